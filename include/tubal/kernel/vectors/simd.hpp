#pragma once

// What every .simd.hpp file builds on. docs/architecture.md explains them.

#include <tubal/kernel/vectors/elements.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define TUBAL_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define TUBAL_BEGIN_TARGET(features)                                                               \
    TUBAL_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define TUBAL_END_TARGET TUBAL_PRAGMA(clang attribute pop)
#else
#define TUBAL_BEGIN_TARGET(features)                                                               \
    TUBAL_PRAGMA(GCC push_options) TUBAL_PRAGMA(GCC target(features))
#define TUBAL_END_TARGET TUBAL_PRAGMA(GCC pop_options)
#endif

#define TUBAL_SIMD_FILE "tubal/kernel/vectors/pack.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/vectors/complex_pack.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>
