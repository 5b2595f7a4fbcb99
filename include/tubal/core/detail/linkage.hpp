#pragma once

// Where the library's heavy code is compiled. A header declares that code first, and defines it
// last, under TUBAL_DEFINITIONS. By default every file sees the definitions. With TUBAL_COMPILED
// only src/ does, and other files link to that.

#include <tubal/core/detail/build_name.hpp>

#if defined(TUBAL_COMPILED) && defined(__clang_analyzer__)
#define TUBAL_INLINE [[gnu::used]] inline // the linter cannot know that one file alone sees these
#elifdef TUBAL_COMPILED
#define TUBAL_INLINE
#else
#define TUBAL_INLINE [[gnu::noinline]] inline // inlining these would only lengthen the build
#endif

#ifndef TUBAL_COMPILED
#define TUBAL_DEFINITIONS
#define TUBAL_INSTANTIATE_FOR(name, ...) static_assert(true)
#elifdef TUBAL_BUILDING_LIBRARY
#define TUBAL_DEFINITIONS
// NOLINTNEXTLINE(*-macro-parentheses): `name` is a template
#define TUBAL_INSTANTIATE_FOR(name, ...) template decltype(name<__VA_ARGS__>) name<__VA_ARGS__>
#endif

// The same for the loader of samples, which needs libraries of its own and so is compiled apart.
#ifdef TUBAL_COMPILED_IO
#define TUBAL_IO_INLINE TUBAL_INLINE
#else
#define TUBAL_IO_INLINE inline
#define TUBAL_IO_DEFINITIONS
#endif

/// Puts a function template into the compiled library, for both scalar types.
#define TUBAL_INSTANTIATE(name)                                                                    \
    TUBAL_INSTANTIATE_FOR(name, float);                                                            \
    TUBAL_INSTANTIATE_FOR(name, double)
