#pragma once

// Portable vectors, on the vector extension of GCC and Clang. Only what it cannot express
// names an instruction set.

#include <tubal/core/types.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace tubal::detail {

#if defined(__AVX512F__)
inline constexpr int pack_bytes = 64;
#elif defined(__AVX__)
inline constexpr int pack_bytes = 32;
#else
inline constexpr int pack_bytes = 16;
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr int pack_registers = 32;
#else
inline constexpr int pack_registers = 16;
#endif

template <class T, int Bytes = pack_bytes>
struct PackOf {
    using Type [[gnu::vector_size(Bytes)]] = T;
};

/// One vector register of T.
template <Real T>
using Pack = typename PackOf<T>::Type;

template <Real T>
inline constexpr Index lanes = pack_bytes / sizeof(T);

/// Calls body(0), ..., body(Count - 1) with no loop, so that arrays stay in registers at any
/// level of optimisation.
template <Index Count, class Body>
[[gnu::always_inline]] inline void unrolled(Body body) {
#pragma GCC unroll 16
    for (Index i = 0; i < Count; ++i) {
        body(i);
    }
}

template <Real T>
Pack<T> broadcast(T value) {
    return value - Pack<T>{};
}

template <Real T>
Pack<T> load(const T* source) {
    Pack<T> pack;
    std::memcpy(&pack, source, sizeof pack);
    return pack;
}

template <Real T>
void store(T* target, Pack<T> pack) {
    std::memcpy(target, &pack, sizeof pack);
}

/// The first `count` lanes from memory, and zeros; `count` is at most a whole pack.
template <Real T>
Pack<T> load(const T* source, Index count) {
#ifdef __AVX512F__
    const unsigned mask = (1U << static_cast<unsigned>(count)) - 1;
    if constexpr (std::same_as<T, double>) {
        return _mm512_maskz_loadu_pd(static_cast<__mmask8>(mask), source);
    } else {
        return _mm512_maskz_loadu_ps(static_cast<__mmask16>(mask), source);
    }
#else
    if (count == lanes<T>) {
        return load(source);
    }
    Pack<T> pack{};
    unrolled<lanes<T> - 1>([&](Index i) { pack[i] = i < count ? source[i] : T{0}; });
    return pack;
#endif
}

template <Real T>
void store(T* target, Pack<T> pack, Index count) {
    if (count == lanes<T>) {
        store(target, pack);
        return;
    }
#ifdef __AVX512F__
    const unsigned mask = (1U << static_cast<unsigned>(count)) - 1;
    if constexpr (std::same_as<T, double>) {
        _mm512_mask_storeu_pd(target, static_cast<__mmask8>(mask), pack);
    } else {
        _mm512_mask_storeu_ps(target, static_cast<__mmask16>(mask), pack);
    }
#else
    unrolled<lanes<T> - 1>([&](Index i) {
        if (i < count) {
            target[i] = pack[i];
        }
    });
#endif
}

/// Calls body(first, count) for the packs that cover `size` elements.
template <Real T, class Body>
[[gnu::always_inline]] inline void for_each_pack(Index size, Body body) {
    Index first = 0;
    for (; first + lanes<T> <= size; first += lanes<T>) {
        body(first, lanes<T>);
    }
    if (first < size) {
        body(first, size - first);
    }
}

/// Calls action on the values of `pack` as doubles.
template <class Action>
[[gnu::always_inline]] inline void for_each_wide_pack(Pack<double> pack, Action action) {
    action(pack);
}

template <class Action>
[[gnu::always_inline]] inline void for_each_wide_pack(Pack<float> pack, Action action) {
    using Wide [[gnu::vector_size(2 * pack_bytes)]] = double;
    const Wide wide = __builtin_convertvector(pack, Wide);
    for (const Pack<double> half : __builtin_bit_cast(std::array<Pack<double>, 2>, wide)) {
        action(half);
    }
}

/// std::sqrt may set errno, which keeps compilers from vectorising it.
inline Pack<double> square_root(Pack<double> x) {
#if defined(__AVX512F__)
    return _mm512_sqrt_pd(x);
#elif defined(__AVX__)
    return _mm256_sqrt_pd(x);
#elif defined(__SSE2__)
    return _mm_sqrt_pd(x);
#else
    unrolled<lanes<double>>([&](Index i) { x[i] = __builtin_sqrt(x[i]); });
    return x;
#endif
}

/// max(largest, |x|) in each lane.
template <class Packed>
Packed larger_magnitude(Packed largest, Packed x) {
    x = x > -x ? x : -x;
    return largest > x ? largest : x;
}

template <Real T>
T largest_lane(Pack<T> pack) {
    return std::ranges::max(__builtin_bit_cast(std::array<T, lanes<T>>, pack));
}

#ifdef __AVX512BF16__
inline constexpr bool has_short_floats = true;
#else
inline constexpr bool has_short_floats = false;
#endif

/// Two values, rounded to the 8 digits of bfloat16, in the room of one float.
inline float pair_of_shorts(float low, float high) {
    const auto rounded = [](float x) {
        return (__builtin_bit_cast(std::uint32_t, x) + 0x8000U) >> 16U;
    };
    return __builtin_bit_cast(float, rounded(low) | (rounded(high) << 16U));
}

/// sum + the dot product of each pair in `a` with that in `b`, in the time of one multiply-add.
inline Pack<float> plus_pair_products(Pack<float> sum, [[maybe_unused]] Pack<float> a,
                                      [[maybe_unused]] Pack<float> b) {
#ifdef __AVX512BF16__
    asm("vdpbf16ps %2, %1, %0"
        : "+v"(sum)
        : "v"(a), "v"(b)); // through the intrinsic, g++ 12 spills the sums
#endif
    return sum;
}

/// Bit i is set where a[i] >= b[i].
inline unsigned at_least_mask(Pack<float> a, Pack<float> b) {
#if defined(__AVX512F__)
    return _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ);
#elif defined(__AVX__)
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GE_OQ)));
#elif defined(__SSE2__)
    return static_cast<unsigned>(_mm_movemask_ps(_mm_cmpge_ps(a, b)));
#else
    unsigned mask = 0;
    unrolled<lanes<float>>([&](Index i) { mask |= static_cast<unsigned>(a[i] >= b[i]) << i; });
    return mask;
#endif
}

template <std::size_t Offset, class Packed, std::size_t... Lane>
Packed interleave(Packed a, Packed b, std::index_sequence<Lane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (Offset + (Lane / 2) + (Lane % 2 * sizeof...(Lane)))...);
}

/// Transposes a square of packs: log2(lanes) perfect shuffles of its rows.
template <Real T>
[[gnu::always_inline]] inline void transpose_packs(std::array<Pack<T>, lanes<T>>& rows) {
    constexpr Index half = lanes<T> / 2;
    constexpr auto every_lane = std::make_index_sequence<lanes<T>>();
#pragma GCC unroll 4
    for (Index round = 1; round < lanes<T>; round *= 2) {
        const auto before = rows;
        unrolled<half>([&](Index i) {
            rows[2 * i] = interleave<0>(before[i], before[i + half], every_lane);
            rows[(2 * i) + 1] = interleave<half>(before[i], before[i + half], every_lane);
        });
    }
}

template <std::size_t Distance, class Packed, std::size_t... Lane>
auto sum_by_halves(Packed pack, std::index_sequence<Lane...> every_lane) {
    if constexpr (Distance == 0) {
        return pack[0];
    } else {
        pack += __builtin_shufflevector(pack, pack, (Lane ^ Distance)...);
        return sum_by_halves<Distance / 2>(pack, every_lane);
    }
}

template <Real T>
T sum_lanes(Pack<T> pack) {
    return sum_by_halves<lanes<T> / 2>(pack, std::make_index_sequence<lanes<T>>());
}

} // namespace tubal::detail
