#pragma once

#include <tubal/core/detail/watch.hpp>

#include <functional>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

/// While it lives, any long call that this thread makes asks `should_stop` about ten times a
/// second, on this thread. Once that returns true, the call throws Cancelled and changes nothing,
/// and so do later ones. `should_stop` must neither throw nor call the library.
class Interruption {
public:
    explicit Interruption(std::function<bool()> should_stop) : watch_(std::move(should_stop)) {}

private:
    detail::Watch watch_;
    detail::WatchScope scope_{&watch_};
};

} // namespace tubal::inline TUBAL_BUILD
