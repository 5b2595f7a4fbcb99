// Portable vectors, on the vector extension of GCC and Clang. Only what it cannot express
// names an instruction set.

inline constexpr int pack_bytes = TUBAL_PACK_BYTES;

#if TUBAL_PACK_BYTES == 64 || defined(__aarch64__)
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
using Pack = PackOf<T>::Type;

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

#if TUBAL_PACK_BYTES == 32
template <Real T>
__m256i first_lanes_mask(Index count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(count * bytes_of<T> / 4)),
                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}
#endif

/// The first `count` lanes from memory, and zeros; `count` is from 1 to a whole pack.
template <Real T>
Pack<T> load(const T* source, Index count) {
#if TUBAL_PACK_BYTES == 64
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
#if TUBAL_PACK_BYTES == 32
    if constexpr (std::same_as<T, double>) {
        return _mm256_maskload_pd(source, first_lanes_mask<T>(count));
    } else {
        return _mm256_maskload_ps(source, first_lanes_mask<T>(count));
    }
#else
    if constexpr (std::same_as<T, double>) {
        return Pack<T>{source[0], 0};
    } else {
        return Pack<T>{source[0], count > 1 ? source[1] : 0, count > 2 ? source[2] : 0, 0};
    }
#endif
#endif
}

template <Real T>
void store(T* target, Pack<T> pack, Index count) {
    if (count == lanes<T>) {
        return store(target, pack);
    }
#if TUBAL_PACK_BYTES == 64
    const unsigned mask = (1U << static_cast<unsigned>(count)) - 1;
    if constexpr (std::same_as<T, double>) {
        _mm512_mask_storeu_pd(target, static_cast<__mmask8>(mask), pack);
    } else {
        _mm512_mask_storeu_ps(target, static_cast<__mmask16>(mask), pack);
    }
#elif TUBAL_PACK_BYTES == 32
    if constexpr (std::same_as<T, double>) {
        _mm256_maskstore_pd(target, first_lanes_mask<T>(count), pack);
    } else {
        _mm256_maskstore_ps(target, first_lanes_mask<T>(count), pack);
    }
#else
    target[0] = pack[0];
    for (Index i = 1; i + 1 < lanes<T> && i < count; ++i) {
        target[i] = pack[i];
    }
#endif
}

/// a * b + c, in one rounding at the levels that have it. Left to itself, GCC fuses some loops and
/// not others, so that equal inputs would give unequal bits.
template <class Packed>
[[gnu::always_inline]] inline Packed multiply_add(Packed a, Packed b, Packed c) {
    [[maybe_unused]] constexpr bool is_double = std::same_as<Packed, Pack<double>>;
#if TUBAL_PACK_BYTES == 64
    if constexpr (is_double) {
        return _mm512_fmadd_pd(a, b, c);
    } else {
        return _mm512_fmadd_ps(a, b, c);
    }
#elif TUBAL_PACK_BYTES == 32
    if constexpr (is_double) {
        return _mm256_fmadd_pd(a, b, c);
    } else {
        return _mm256_fmadd_ps(a, b, c);
    }
#else
    return (a * b) + c;
#endif
}

/// The first `count` lanes, and zeros.
inline Pack<double> first_lanes(Pack<double> pack, Index count) {
    const auto values = __builtin_bit_cast(std::array<double, lanes<double>>, pack);
    return load(values.data(), count);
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
#if TUBAL_PACK_BYTES == 64
    return _mm512_sqrt_pd(x);
#elif TUBAL_PACK_BYTES == 32
    return _mm256_sqrt_pd(x);
#elifdef __SSE2__
    return _mm_sqrt_pd(x);
#else
    unrolled<lanes<double>>([&](Index i) { x[i] = __builtin_sqrt(x[i]); });
    return x;
#endif
}

inline Pack<float> square_root(Pack<float> x) {
#if TUBAL_PACK_BYTES == 64
    return _mm512_maskz_sqrt_ps(0xFFFF, x);
#elif TUBAL_PACK_BYTES == 32
    return _mm256_sqrt_ps(x);
#elifdef __SSE2__
    return _mm_sqrt_ps(x);
#else
    unrolled<lanes<float>>([&](Index i) { x[i] = __builtin_sqrtf(x[i]); });
    return x;
#endif
}

/// Adding to `sum` and then calling this makes two chains of additions, which run at once.
template <class Packed>
[[gnu::always_inline]] inline void take_turns(Packed& sum, Packed& other) {
    const Packed before = sum;
    sum = other;
    other = before;
}

/// max(largest, |x|) in each lane. NaN does not count.
template <class Packed>
Packed larger_magnitude(Packed largest, Packed x) {
    x = x > -x ? x : -x;
    return x > largest ? x : largest;
}

template <Real T>
T largest_lane(Pack<T> pack) {
    T largest = pack[0];
    unrolled<lanes<T>>([&](Index i) { largest = pack[i] > largest ? pack[i] : largest; });
    return largest;
}

/// sum + the dot product of each pair of bfloat16 in `a` with that in `b`, in the time of one
/// multiply-add. Only where has_bfloat16().
inline Pack<float> plus_pair_products(Pack<float> sum, [[maybe_unused]] Pack<float> a,
                                      [[maybe_unused]] Pack<float> b) {
#if TUBAL_PACK_BYTES == 64
    asm("vdpbf16ps %2, %1, %0"
        : "+v"(sum)
        : "v"(a), "v"(b)); // the intrinsic would need a target of its own
#endif
    return sum;
}

/// Bit i is set where a[i] >= b[i].
inline unsigned at_least_mask(Pack<float> a, Pack<float> b) {
#if TUBAL_PACK_BYTES == 64
    return _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ);
#elif TUBAL_PACK_BYTES == 32
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GE_OQ)));
#elifdef __SSE2__
    return static_cast<unsigned>(_mm_movemask_ps(_mm_cmpge_ps(a, b)));
#else
    unsigned mask = 0;
    unrolled<lanes<float>>([&](Index i) { mask |= static_cast<unsigned>(a[i] >= b[i]) << i; });
    return mask;
#endif
}

/// Exchanges the odd runs of `Distance` lanes in `a` with the even ones in `b`.
template <std::size_t Distance, class Packed, std::size_t... Lane>
[[gnu::always_inline]] inline void exchange_runs(Packed& a, Packed& b,
                                                 std::index_sequence<Lane...> /*lanes*/) {
    constexpr std::size_t size = sizeof...(Lane);
    const Packed even =
        __builtin_shufflevector(a, b, ((Lane & Distance) == 0 ? Lane : size + Lane - Distance)...);
    b = __builtin_shufflevector(a, b, ((Lane & Distance) == 0 ? Lane + Distance : size + Lane)...);
    a = even;
}

/// Transposes a square of packs, by exchanging ever larger blocks across the diagonal (Eklundh,
/// 1972).
template <Real T, Index Distance = 1>
[[gnu::always_inline]] inline void transpose_packs(std::array<Pack<T>, lanes<T>>& rows) {
    if constexpr (Distance < lanes<T>) {
        unrolled<lanes<T>>([&](Index i) __attribute__((always_inline)) {
            if ((i & Distance) == 0) {
                exchange_runs<Distance>(rows[i], rows[i + Distance],
                                        std::make_index_sequence<lanes<T>>());
            }
        });
        transpose_packs<T, 2 * Distance>(rows);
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
