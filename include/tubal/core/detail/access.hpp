#pragma once

#include <tubal/core/detail/build_name.hpp>

#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// The one way to what a public class keeps private. Such a class is its friend, has its data in
/// `state_`, and is made from that by a constructor whose first parameter is an Access.
struct Access {
    template <class T>
    static auto& state(T& object) {
        return object.state_;
    }

    /// The same for the `run` of one of the library's own policies.
    template <class Scalar, class Policy, class... Arguments>
    static bool run(const Policy& policy, const Arguments&... arguments) {
        return policy.template run<Scalar>(arguments...);
    }

    template <class T, class... State>
    static T make(State&&... state) {
        return T(Access(), std::forward<State>(state)...);
    }
};

} // namespace tubal::inline TUBAL_BUILD::detail
