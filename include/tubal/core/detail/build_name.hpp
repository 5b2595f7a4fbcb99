#pragma once

// The linker keeps one copy of each inline function, from whichever file it meets first. So that a
// file for any processor is never handed code for a better one, the library stands in an inline
// namespace that is named for the file's instructions. The types that files exchange (tensors,
// views, policies and exceptions) stand outside it, and their members that do any work are tagged
// with the same name. The compiled library is one build, and has one name.

// A file that -march lets use a level everywhere has no code for the lower ones.
#if defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__FMA__) && \
    defined(__BMI2__)
#define TUBAL_LEAST_LEVEL 2
#elif defined(__AVX2__) && defined(__FMA__) && defined(__BMI2__)
#define TUBAL_LEAST_LEVEL 1
#else
#define TUBAL_LEAST_LEVEL 0
#endif

#ifdef TUBAL_COMPILED
#define TUBAL_BUILD compiled
#elif TUBAL_LEAST_LEVEL == 2
#define TUBAL_BUILD for_x86_64_v4
#elifdef __AVX512F__
#define TUBAL_BUILD for_avx512f
#elif TUBAL_LEAST_LEVEL == 1
#define TUBAL_BUILD for_x86_64_v3
#elifdef __AVX2__
#define TUBAL_BUILD for_avx2
#elifdef __AVX__
#define TUBAL_BUILD for_avx
#elifdef __SSE3__
#define TUBAL_BUILD for_x86_64_v2
#elifdef __ARM_FEATURE_SVE
#define TUBAL_BUILD for_sve
#else
#define TUBAL_BUILD for_any
#endif

#define TUBAL_QUOTE(name) #name
#define TUBAL_TAG(name) [[gnu::abi_tag(TUBAL_QUOTE(name))]]
#define TUBAL_PER_BUILD TUBAL_TAG(TUBAL_BUILD)
