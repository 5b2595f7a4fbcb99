#pragma once

#include <tubal/core/types.hpp>

#include <string_view>

namespace tubal::inline TUBAL_BUILD {

/// The vector instructions that the kernels use: "avx512", "avx2" or "baseline" on x86-64, and
/// "neon" on ARM64. It is the best that the processor has, unless the variable TUBAL_INSTRUCTIONS
/// names a lower one. Throws std::invalid_argument if that holds any other word.
std::string_view instruction_set();

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/core/detail/level.hpp>

namespace tubal::inline TUBAL_BUILD {

TUBAL_INLINE std::string_view instruction_set() {
    return detail::level_names.at(static_cast<std::size_t>(detail::level()));
}

} // namespace tubal::inline TUBAL_BUILD

#endif
