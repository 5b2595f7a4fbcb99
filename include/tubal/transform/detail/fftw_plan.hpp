#pragma once

// The only code that calls FFTW, whose planner we share with the host program.

#include <tubal/core/detail/buffer.hpp>
#include <tubal/core/detail/lifetime.hpp>
#include <tubal/transform/detail/apply.hpp>
#include <tubal/transform/detail/plan_cache.hpp>

#include <fftw3.h>

#include <memory>
#include <mutex>

// FFTW calls these hooks around making and destroying any plan. Its fftw_make_planner_thread_safe
// sets them too, but lies in a library that users need not link.
extern "C" {
[[gnu::weak]] void fftw_set_planner_hooks(void (*before)(), void (*after)());
[[gnu::weak]] void fftwf_set_planner_hooks(void (*before)(), void (*after)());
}

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
struct Fftw;

template <>
struct Fftw<double> {
    using Plan = fftw_plan_s;
    using Complex = fftw_complex;
    static constexpr auto plan_forward = fftw_plan_guru64_dft_r2c;
    static constexpr auto plan_inverse = fftw_plan_guru64_dft_c2r;
    static constexpr auto forward = fftw_execute_dft_r2c;
    static constexpr auto inverse = fftw_execute_dft_c2r;
    static constexpr auto destroy = fftw_destroy_plan;
};

template <>
struct Fftw<float> {
    using Plan = fftwf_plan_s;
    using Complex = fftwf_complex;
    static constexpr auto plan_forward = fftwf_plan_guru64_dft_r2c;
    static constexpr auto plan_inverse = fftwf_plan_guru64_dft_c2r;
    static constexpr auto forward = fftwf_execute_dft_r2c;
    static constexpr auto inverse = fftwf_execute_dft_c2r;
    static constexpr auto destroy = fftwf_destroy_plan;
};

/// Only FFTW's execution is thread-safe: all else takes this lock.
inline std::recursive_mutex& fftw_planner() {
    return per_process<std::recursive_mutex, Fftw<double>>();
}

/// Makes the host's planning take it too. This is done at start-up, before any thread can be
/// between the two hooks.
inline const bool is_fftw_planner_shared = [] { // NOLINT(*-throwing-static-initialization)
    fftw_planner();
    for (const auto set_hooks : {fftw_set_planner_hooks, fftwf_set_planner_hooks}) {
        if (set_hooks != nullptr) {
            set_hooks([] { fftw_planner().lock(); }, [] { fftw_planner().unlock(); });
        }
    }
    // No fork may copy the planner halfway through a plan. The child gets a new lock.
    pthread_atfork([] { fftw_planner().lock(); }, [] { fftw_planner().unlock(); }, nullptr);
    return true;
}();

/// The unnormalised DFT of one real tube, or its unnormalised inverse, which spoils the spectrum.
template <Real Scalar, Direction Way>
class FftwPlan {
public:
    /// The host's fftw_cleanup() makes every plan invalid, so none is held between its calls to us.
    static std::shared_ptr<const FftwPlan> for_this_loop(Index length) {
        return std::static_pointer_cast<const FftwPlan>(
            loop_plan(length, PlanMaker::of([](Index n) { return FftwPlan(n); })));
    }

    explicit FftwPlan(Index length) {
        Buffer<Scalar> tube(length);
        Buffer<Scalar> spectrum(length + 2);
        const fftw_iodim64 axis{length, 1, 1};
        // FFTW_ESTIMATE picks the same algorithm in every run, and so gives the same bits.
        const std::scoped_lock lock(fftw_planner());
        plan_.reset(Way == Direction::forward
                        ? Api::plan_forward(1, &axis, 0, nullptr, tube.data(),
                                            as_complex(spectrum.data()), FFTW_ESTIMATE)
                        : Api::plan_inverse(1, &axis, 0, nullptr, as_complex(spectrum.data()),
                                            tube.data(), FFTW_ESTIMATE));
    }

    /// Both start on a cache line. The spectrum is Re X_0, Im X_0, ..., Im X_{length / 2}.
    void run(Scalar* tube, Scalar* spectrum) const {
        Way == Direction::forward ? Api::forward(plan_.get(), tube, as_complex(spectrum))
                                  : Api::inverse(plan_.get(), as_complex(spectrum), tube);
    }

private:
    using Api = Fftw<Scalar>;

    struct Destroy {
        void operator()(Api::Plan* plan) const {
            const std::scoped_lock lock(fftw_planner());
            Api::destroy(plan);
        }
    };

    static auto* as_complex(Scalar* pairs) {
        return reinterpret_cast<Api::Complex*>(pairs); // NOLINT(*-reinterpret-cast)
    }

    std::unique_ptr<typename Api::Plan, Destroy> plan_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
