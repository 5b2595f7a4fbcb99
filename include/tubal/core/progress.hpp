#pragma once

#include <tubal/core/detail/error.hpp>

#include <atomic>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <thread>

namespace tubal {

/// How far one stage of a long job has come.
struct Progress {
    std::string_view stage; ///< what is being done, such as "k-means"
    Index done;             ///< the steps finished so far
    Index total;            ///< the steps in this stage
    double residual = 0;    ///< of an iteration, relative to its input; `total` is then its limit
};

/// Receives reports on the thread that started the job. If it returns false, the job throws
/// Cancelled. Options have one as `progress`, and methods that read samples take one last.
using ProgressCallback = std::function<bool(const Progress&)>;

/// Thrown when a ProgressCallback returns false, or an Interruption fires.
/// \snippet examples.cpp Cancelled
class Cancelled : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown by an iterative method that reaches its limit of iterations.
/// \snippet examples.cpp NotConverged
class NotConverged : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

inline namespace TUBAL_BUILD {
namespace detail {

/// Counts the steps that any thread completes, and reports them from the thread that made it.
class Stage {
public:
    Stage(const ProgressCallback& callback, std::string_view name, Index total)
        : callback_(callback ? &callback : nullptr), name_(name), total_(total) {
        report(0);
    }

    void advance(Index steps = 1) {
        if (callback_ != nullptr) {
            const Index done = done_ += steps;
            if (done < total_ && std::this_thread::get_id() == owner_) {
                report(done);
            }
        }
    }

    /// For an iteration, from the thread that made this.
    void report_residual(Index done, double residual) {
        residual_ = residual;
        report(done);
    }

    void finish() const { report(total_); }

private:
    void report(Index done) const {
        if (callback_ != nullptr && !(*callback_)({name_, done, total_, residual_})) {
            throw Cancelled(join("tubal: cancelled while ", name_));
        }
    }

    const ProgressCallback* callback_;
    std::string_view name_;
    Index total_;
    double residual_ = 0;
    std::atomic<Index> done_ = 0;
    std::thread::id owner_ = std::this_thread::get_id();
};

} // namespace detail
} // namespace TUBAL_BUILD
} // namespace tubal
