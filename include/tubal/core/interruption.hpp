#pragma once

#include <tubal/core/detail/watch.hpp>

#include <functional>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

/// Cancels long calls on this thread. While it lives, each such call polls `should_stop` about ten
/// times a second, on this thread. Once that returns true, the call throws Cancelled and changes
/// nothing, and so do later ones.
/// \snippet examples.cpp Interruption
class Interruption {
public:
    /// Starts polling. `should_stop` must neither throw nor call the library.
    explicit Interruption(std::function<bool()> should_stop) : watch_(std::move(should_stop)) {}

private:
    detail::Watch watch_;
    detail::WatchScope scope_{&watch_};
};

} // namespace tubal::inline TUBAL_BUILD
