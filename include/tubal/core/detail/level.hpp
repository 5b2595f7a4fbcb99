#pragma once

// The levels of vector instructions, and the choice among them at run time.

#include <tubal/core/detail/error.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string_view>

/// TUBAL_AT_LEVEL(f(x)) calls the f of a .simd.hpp file, as compiled for the chosen level.
#ifndef __x86_64__
#define TUBAL_AT_LEVEL(...) baseline::__VA_ARGS__
#elif TUBAL_LEAST_LEVEL == 2
#define TUBAL_AT_LEVEL(...) avx512::__VA_ARGS__
#elif TUBAL_LEAST_LEVEL == 1
#define TUBAL_AT_LEVEL(...) (level() == Level::avx512 ? avx512::__VA_ARGS__ : avx2::__VA_ARGS__)
#else
#define TUBAL_AT_LEVEL(...)                                                                        \
    (level() == Level::avx512 ? avx512::__VA_ARGS__                                                \
     : level() == Level::avx2 ? avx2::__VA_ARGS__                                                  \
                              : baseline::__VA_ARGS__)
#endif

namespace tubal::inline TUBAL_BUILD::detail {

enum class Level : std::uint8_t { baseline, avx2, avx512 };

#ifdef __aarch64__
inline constexpr std::array<std::string_view, 3> level_names{"neon", "avx2", "avx512"};
#else
inline constexpr std::array<std::string_view, 3> level_names{"baseline", "avx2", "avx512"};
#endif

/// These also ask whether the operating system saves the registers.
inline Level processor_level() {
#ifdef __x86_64__
    __builtin_cpu_init(); // a static initialiser may call before the runtime's own has run
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2")) {
        return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                       __builtin_cpu_supports("avx512dq")
                   ? Level::avx512
                   : Level::avx2;
    }
#endif
    return Level::baseline;
}

/// The level that a value of TUBAL_INSTRUCTIONS allows.
inline Level allowed_level(std::string_view setting) {
    if (setting.empty()) {
        return Level::avx512;
    }
    if (setting == "baseline" || setting == "neon") {
        return Level::baseline;
    }
    if (setting != "avx2" && setting != "avx512") {
        refuse("instruction_set", "TUBAL_INSTRUCTIONS is ", setting,
               ", but must be baseline, avx2, avx512 or neon");
    }
    return setting == "avx2" ? Level::avx2 : Level::avx512;
}

[[gnu::cold, gnu::noinline]] inline Level choose_level() {
    const char* const setting = std::getenv("TUBAL_INSTRUCTIONS"); // NOLINT(*-mt-unsafe)
    return std::max(Level{TUBAL_LEAST_LEVEL},
                    std::min(processor_level(), allowed_level(setting != nullptr ? setting : "")));
}

inline Level level() {
    static const Level chosen = choose_level();
    return chosen;
}

/// Whether the processor multiplies pairs of bfloat16, which only some with AVX-512 do.
inline bool has_bfloat16() {
#ifdef __x86_64__
    return level() == Level::avx512 && __builtin_cpu_supports("avx512bf16");
#else
    return false;
#endif
}

} // namespace tubal::inline TUBAL_BUILD::detail
