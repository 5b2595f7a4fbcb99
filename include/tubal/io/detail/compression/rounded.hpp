#pragma once

// Triplets in whole steps: which to keep, their bytes, and the tensor that they give back.

#include <tubal/io/detail/compression/triplets.hpp>
#include <tubal/io/detail/compression/whole_numbers.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#include <cmath>
#include <functional>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct RoundingCost {
    double error;  ///< squared
    double digits; ///< binary, of all the whole numbers
};

} // namespace tubal::inline TUBAL_BUILD::detail

#define TUBAL_SIMD_FILE "tubal/io/detail/compression/rounded.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

struct Rounded {
    Turning turning;
    bool is_learned;
    double step;
    std::vector<Index> counts = {}; ///< the triplets of each plane
    Dense<double> vectors = {};
    Dense<double> tubes = {}; ///< if learned, of the planes that have triplets
};

/// Which triplets pay for their bits at one step: the leading ones of each plane.
struct Selection {
    std::vector<Index> triplets;
    std::vector<Index> planes; ///< that have any
    double gain = 0;           ///< the energy that is kept, less about that of the rounding
};

inline Selection selected(const Triplets& all, double step) {
    const double price = 0.15 * step * step;
    const Shape shape = all.turning.shape();
    std::vector<double> gains(all.planes.size());
    parallel_for(std::ssize(gains), Work::pass(2 * all.vectors.rows()),
                 [&, room = std::vector<double>(all.vectors.rows())](Index t) mutable {
                     const std::span<const double> both = column_of(all.vectors, t);
                     const RoundingCost u =
                         TUBAL_AT_LEVEL(round_row(both.first(shape.rows), step, room.data()));
                     const RoundingCost v =
                         TUBAL_AT_LEVEL(round_row(both.last(shape.cols), step, room.data()));
                     const double gain = all.energies[t] - u.error - v.error;
                     const double bits =
                         (2 * (u.digits + v.digits)) + (0.3 * static_cast<double>(both.size()));
                     gains[t] = u.digits > 0 && v.digits > 0 && gain > price * bits ? gain : 0;
                 });
    Selection result;
    std::vector<double> room(shape.depth);
    for (Index t = 0, end = 0; t < std::ssize(gains); t = end) {
        const Index f = all.planes[t];
        end = std::upper_bound(all.planes.begin() + t, all.planes.end(), f) - all.planes.begin();
        const RoundingCost tube =
            all.is_learned ? TUBAL_AT_LEVEL(round_row(column_of(all.tubes, f), step, room.data()))
                           : RoundingCost{0, 1};
        if (gains[t] > 0 && tube.digits > 0) {
            result.planes.push_back(f);
            result.gain -= tube.error;
            for (; t < end && gains[t] > 0; ++t) {
                result.gain += gains[t];
                result.triplets.push_back(t);
            }
        }
    }
    return result;
}

inline Rounded rounded(const Triplets& all, double step) {
    const auto columns_at = [&](const Dense<double>& from, const std::vector<Index>& places) {
        Dense<double> to(from.rows(), std::ssize(places));
        parallel_for(to.cols(), Work::pass(2 * to.rows()), [&](Index j) {
            TUBAL_AT_LEVEL(round_row(column_of(from, places[j]), step, to.view().column(j)));
        });
        return to;
    };
    const Selection kept = selected(all, step);
    Rounded result{all.turning,
                   all.is_learned,
                   step,
                   std::vector<Index>(all.turning.shape().depth),
                   columns_at(all.vectors, kept.triplets),
                   all.is_learned ? columns_at(all.tubes, kept.planes) : Dense<double>()};
    for (const Index t : kept.triplets) {
        ++result.counts[all.planes[t]];
    }
    return result;
}

inline NumberWriter written(const Rounded& factors) {
    NumberWriter out;
    for (const Index count : factors.counts) {
        out.put_count(count);
    }
    for (const Dense<double>* const matrix : {&factors.vectors, &factors.tubes}) {
        for (Index j = 0; j < matrix->cols(); ++j) {
            out.put_row(column_of(*matrix, j), column_of(*matrix, j - 1));
        }
    }
    return out;
}

/// Fills in all but the first three members.
inline void read_into(Rounded& factors, std::string_view bytes) {
    const Shape shape = factors.turning.shape();
    NumberReader in(bytes);
    Index total = 0;
    Index used = 0;
    for (Index f = 0; f < shape.depth; ++f) {
        total += factors.counts.emplace_back(in.take_count(std::min(shape.rows, shape.cols)));
        used += factors.is_learned && factors.counts.back() > 0 ? 1 : 0;
    }
    if (total > in.size() / (shape.rows + shape.cols) || used > in.size() / shape.depth) {
        refuse_code();
    }
    factors.vectors = Dense<double>(shape.rows + shape.cols, total);
    factors.tubes = Dense<double>(shape.depth, used);
    for (Dense<double>* const matrix : {&factors.vectors, &factors.tubes}) {
        for (Index j = 0; j < matrix->cols(); ++j) {
            in.take_row(column_of(*matrix, j), column_of(*matrix, j - 1));
        }
    }
}

/// A triplet is (sigma u)(sigma v)^T / sigma, where sigma is the mean of the two norms.
inline Tensor<> rebuilt(const Rounded& factors) {
    const Turning& turning = factors.turning;
    const Shape shape = turning.shape();
    Dense<double> vectors = copy_of(factors.vectors.view());
    const MatrixView<double> u = vectors.view().row_range(0, shape.rows);
    const MatrixView<double> v = vectors.view().row_range(shape.rows, shape.cols);
    for (Index t = 0; t < u.cols; ++t) {
        const double square =
            std::sqrt(squared_norm(u.columns(t, 1)) * squared_norm(v.columns(t, 1)));
        scale_column(u, t, factors.step / std::sqrt(std::max(square, 1.0)));
    }
    turning.cosine_of_columns(Direction::inverse, 0, u);
    turning.cosine_of_columns(Direction::inverse, 1, v);

    std::vector<Index> starts{0};
    for (const Index count : factors.counts) {
        if (count > 0 || !factors.is_learned) {
            starts.push_back(starts.back() + count);
        }
    }
    Dense<double> x(shape.rows * shape.cols, std::ssize(starts) - 1);
    parallel_for(
        x.cols(), Work::product(shape.rows, shape.cols, 16 + (u.cols / shape.depth)), [&](Index p) {
            const Index count = starts[p + 1] - starts[p];
            multiply<double>(u.columns(starts[p], count), v.columns(starts[p], count).transposed(),
                             {x.view().column(p), shape.rows, shape.cols});
        });
    if (factors.is_learned) {
        Dense<double> tubes = copy_of(factors.tubes.view());
        normalise_columns(tubes.view());
        turning.cosine_of_columns(Direction::inverse, 2, tubes.view());
        x = product_of(x.view(), tubes.view().transposed());
    } else {
        turning.cosine(Direction::inverse, 2, x.view());
    }
    auto result = Access::make<Tensor<>>(turning.given, Fill::none, Dct());
    copy_window(Window<const double>{x.view().data, shape},
                Window<double>{result.data(), turning.given}.permuted(turning.order()));
    return result;
}

/// The largest step that it finds whose error(step) is at most 1, or 0. It stops at an error within
/// `tolerance` of 1. The error rises about as a power of the step, at first taken as 2/3.
inline double largest_step(double step, double tolerance,
                           const std::function<double(double)>& error) {
    double good = 0;
    double bad = HUGE_VAL;
    double power = 2.0 / 3;
    std::pair before(0.0, 0.0);
    for (int round = 0; round < 16 && bad > good * (1 + tolerance); ++round) {
        const double found = std::max(error(step), 1e-3);
        (found <= 1 ? good : bad) = step;
        if (found <= 1 && found >= 1 - tolerance) {
            break;
        }
        if (round > 0) {
            power = std::clamp(std::log(found / before.second) / std::log(step / before.first), 0.2,
                               3.0);
        }
        before = {step, found};
        step *= std::clamp(std::pow((1 - (tolerance / 2)) / found, 1 / power), 0.5, 2.0);
        step = step > good && step < bad ? step : std::sqrt(good * bad);
    }
    return good;
}

} // namespace tubal::inline TUBAL_BUILD::detail
