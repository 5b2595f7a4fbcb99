#pragma once

#include <tubal/core/detail/matrix_view.hpp>
#include <tubal/transform/detail/fftw_plan.hpp>

#include <algorithm>

namespace tubal::inline TUBAL_BUILD::detail {

/// The unnormalised DFT of `count` real tubes, or its unnormalised inverse, a few at a time.
///
/// FFTW is fast only on contiguous data, so tubes pass through scratch space; the caller moves them
/// in and out, and does its own reordering and scaling on the way. It gets on_tubes(first, batch)
/// and on_spectra(first, batch), one before the DFT to fill the batch and one after it to drain it.
/// Each tube is a row. The columns of the spectra are contiguous, and hold Re X_0, Im X_0, ..., Im
/// X_{length / 2}; the imaginary parts of the real frequencies need not be filled.
template <Real Scalar, Direction Way, class OnTubes, class OnSpectra>
void real_fft(Index count, Index length, OnTubes on_tubes, OnSpectra on_spectra) {
    const auto plan = FftwPlan<Scalar, Way>::for_this_loop(length);
    const Index most = std::min(count, (length > 16384 ? 64 : 256) / bytes_of<Scalar>);
    // Every row starts on a cache line, and an odd number of lines after the last.
    const Index stride = round_up(length + 2, 128 / bytes_of<Scalar>) + (64 / bytes_of<Scalar>);
    Buffer<Scalar> scratch(2 * most * stride);
    for (Index first = 0; first < count; first += most) {
        const Index rows = std::min(most, count - first);
        const MatrixView<Scalar> tubes{scratch.data(), rows, length, stride, 1};
        const MatrixView<Scalar> spectra{scratch.data() + (most * stride), rows,
                                         2 * ((length / 2) + 1), stride, 1};
        const MatrixView<Scalar> pairs{scratch.data(), rows, spectra.cols}; // in the tubes' place
        if constexpr (Way == Direction::forward) {
            on_tubes(first, tubes);
        } else {
            on_spectra(first, pairs);
            copy(pairs, spectra);
        }
        for (Index i = 0; i < rows; ++i) {
            spectra(i, 1) = spectra(i, length + 1) = 0;
            plan->run(&tubes(i, 0), &spectra(i, 0));
        }
        if constexpr (Way == Direction::forward) {
            copy(spectra, pairs);
            on_spectra(first, pairs);
        } else {
            on_tubes(first, tubes);
        }
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
