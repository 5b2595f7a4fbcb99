#pragma once

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The upper triangle of x^H x. Long sums go in pieces, which keeps their error from growing.
Dense<double> gram_of(Input<double> x);

inline double trace_of(Input<double> gram) {
    double sum = 0;
    for (Index i = 0; i < gram.rows; ++i) {
        sum += gram(i, i);
    }
    return sum;
}

/// The Gram matrix of scale * x, where the scale is 1 unless the squares would leave the range.
struct ScaledGram {
    /// A scaled x is a copy in `room`, which may be its own memory.
    ScaledGram(Input<double> original, Dense<double>& room) : x(original), gram(gram_of(x)) {
        if (!is_safe_square(trace_of(gram.view()))) {
            scale = unit_scale(largest_magnitude(x));
            room = copy_of(x, scale);
            x = room.view();
            gram = gram_of(x);
        }
    }

    MatrixView<const double> x;
    Dense<double> gram;
    double scale = 1;
};

/// The upper triangle of a Gram matrix for each slice.
using Grams = std::vector<Dense<double>>;

/// The sum of part(first, size) over shares of `count` columns, as in sum_over_ranges.
inline Grams sum_of_grams(Index count, Index share, Work each,
                          const std::function<Grams(Index, Index)>& part) {
    std::vector<Grams> terms(divide_up(count, share));
    parallel_ranges(count, share, each, [&, own = part](Index first, Index size) {
        terms[first / share] = own(first, size);
    });
    Grams sum = std::move(terms[0]);
    parallel_for(std::ssize(sum), Work::pass(std::ssize(terms) * sum[0].rows() * sum[0].rows()),
                 [&](Index f) {
                     for (const Grams& term : std::span(terms).subspan(1)) {
                         add_to(sum[f].view(), term[f].view());
                     }
                 });
    return sum;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Dense<double> gram_of(Input<double> x) {
    const Index longest_sum = std::max<Index>(8192, 8 * x.cols);
    if (x.rows <= longest_sum) {
        Dense<double> gram(x.cols, x.cols, x.is_complex(), Fill::zeros);
        multiply(x.adjoint(), x, gram.view(), Update::assign, Region::upper);
        return gram;
    }
    const Index pieces = std::min<Index>(32, round_up(divide_up(x.rows, longest_sum), 2));
    return sum_over_ranges(
        x.rows, divide_up(x.rows, pieces), Work::product(x.cols, x.cols, 1),
        [&](Index first, Index rows) { return gram_of(x.row_range(first, rows)); },
        [](Dense<double>& sum, const Dense<double>& term) { add_to(sum.view(), term.view()); });
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
