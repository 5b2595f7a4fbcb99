#pragma once

// The only code that calls FFTW.

#include <tubal/core/error.hpp>
#include <tubal/core/matrix_view.hpp>

#include <fftw3.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <stdexcept>

namespace tubal::detail {

/// Only FFTW's execution is thread-safe: plans are made and destroyed under this lock.
inline std::mutex fftw_planner; // NOLINT(*-avoid-non-const-global-variables)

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

/// The unnormalised DFT of real tubes and its unnormalised inverse. FFTW is fast only on
/// contiguous data, so tubes pass through scratch space a few at a time; the caller moves them in
/// and out, and does its own reordering and scaling on the way.
template <Real Scalar>
class RealFft {
public:
    using View = MatrixView<Scalar>;

    explicit RealFft(Index length)
        : length_(length),
          stride_(round_up(length + 2, 128 / bytes_of<Scalar>) + (64 / bytes_of<Scalar>)) {
        Buffer<Scalar> sample(2 * stride_);
        Scalar* const tube = sample.data();
        const fftw_iodim64 axis{length, 1, 1};
        // FFTW_ESTIMATE picks the same algorithm in every run, and so gives the same bits.
        const std::scoped_lock lock(fftw_planner);
        forward_.reset(Api::plan_forward(1, &axis, 0, nullptr, tube, as_complex(tube + stride_),
                                         FFTW_ESTIMATE));
        inverse_.reset(Api::plan_inverse(1, &axis, 0, nullptr, as_complex(tube + stride_), tube,
                                         FFTW_ESTIMATE));
    }

    /// For each batch of `count` tubes from `first` on: fill(first, tubes), then the DFT, then
    /// drain(first, spectra). A row of `spectra` is Re X_0, Im X_0, ..., Im X_{length / 2}.
    template <class Fill, class Drain>
    void forward(Index count, Fill fill, Drain drain) const {
        for_each_batch(count, [&](Index first, const View& tubes, const View& spectra) {
            fill(first, tubes);
            for (Index i = 0; i < tubes.rows; ++i) {
                Api::forward(forward_.get(), &tubes(i, 0), as_complex(&spectra(i, 0)));
            }
            drain(first, spectra);
        });
    }

    /// Likewise fill(first, spectra), then drain(first, tubes). The imaginary parts of the real
    /// frequencies need not be filled.
    template <class Fill, class Drain>
    void inverse(Index count, Fill fill, Drain drain) const {
        for_each_batch(count, [&](Index first, const View& tubes, const View& spectra) {
            fill(first, spectra);
            for (Index i = 0; i < tubes.rows; ++i) {
                spectra(i, 1) = 0;
                spectra(i, length_ + 1) = 0;
                Api::inverse(inverse_.get(), as_complex(&spectra(i, 0)), &tubes(i, 0));
            }
            drain(first, tubes);
        });
    }

private:
    using Api = Fftw<Scalar>;

    struct Destroy {
        void operator()(typename Api::Plan* plan) const {
            const std::scoped_lock lock(fftw_planner);
            Api::destroy(plan);
        }
    };

    static auto* as_complex(Scalar* pairs) {
        return reinterpret_cast<typename Api::Complex*>(pairs); // NOLINT(*-reinterpret-cast)
    }

    /// Every row starts on a cache line, as in the plan, and an odd number of lines after the last.
    template <class Action>
    void for_each_batch(Index count, Action action) const {
        const Index most = std::min(count, 256 / bytes_of<Scalar>);
        Scalar* const scratch = scratch_.at_least(2 * most * stride_);
        for (Index first = 0; first < count; first += most) {
            const Index rows = std::min(most, count - first);
            action(first, View{scratch, rows, length_, stride_, 1},
                   View{scratch + (most * stride_), rows, 2 * ((length_ / 2) + 1), stride_, 1});
        }
    }

    Index length_;
    Index stride_;
    std::unique_ptr<typename Api::Plan, Destroy> forward_;
    std::unique_ptr<typename Api::Plan, Destroy> inverse_;
    mutable Buffer<Scalar> scratch_; // a plan belongs to one thread
};

} // namespace tubal::detail
