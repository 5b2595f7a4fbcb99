#pragma once

// The ways in which a new Tensor gets its values.

#include <tubal/algebra/as_tensor.hpp>
#include <tubal/algebra/detail/elementwise.hpp>

#include <algorithm>
#include <cstdint>

namespace tubal::inline TUBAL_BUILD::detail {

template <class T>
concept Copyable = requires(const T& x) { x.view().depth(); } || ForeignArray<T> || EigenDense<T>;

/// Calls take(view) while the source's values are in memory.
template <Copyable Source, class Take>
void with_view_of(const Source& source, const Take& take) {
    if constexpr (requires { source.view(); }) {
        take(source.view());
    } else if constexpr (ForeignArray<Source>) {
        take(as_tensor(source));
    } else {
        const typename Source::PlainObject values = source;
        take(as_tensor(values));
    }
}

template <class Transform, class Source>
Transform transform_or_default(const Source& source) {
    if constexpr (requires {
                      { source.transform() } -> std::same_as<const Transform&>;
                  }) {
        return source.transform();
    } else {
        return Transform{};
    }
}

/// Writes an Eigen expression by columns.
template <class Expression, class Scalar>
void evaluate(const Expression& values, Scalar* out) {
    using Target = Eigen::Map<Eigen::Array<Scalar, Eigen::Dynamic, Eigen::Dynamic>>;
    Target(out, values.rows(), values.cols()) = values.array().template cast<Scalar>();
}

template <class Scalar>
void fill_constant(Scalar* out, Index size, Scalar value) {
    parallel_ranges(size, elements_per_task, Work::pass(1), [=](Index first, Index count) {
        std::fill_n(out + first, std::min<Index>(count, 64), value);
        for (Index done = 64; done < count; done += std::min<Index>(done, 1024)) {
            std::copy_n(out + first, std::min({done, count - done, Index{1024}}),
                        out + first + done);
        }
    });
}

/// Uniform on [-1, 1). Element i is a hash of the seed and of i, so threads can start anywhere.
template <Real Scalar>
void fill_random(Scalar* out, Index size, std::uint64_t seed);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#define TUBAL_SIMD_FILE "tubal/algebra/detail/fill.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
void fill_random(Scalar* out, Index size, std::uint64_t seed) {
    parallel_ranges(size, elements_per_task, Work::pass(2), [=](Index first, Index count) {
        TUBAL_AT_LEVEL(fill_hashed(out + first, count, seed, first));
    });
}
TUBAL_INSTANTIATE(fill_random);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
