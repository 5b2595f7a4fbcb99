// Compiles TUBAL_SIMD_FILE once for each level of instructions, in a namespace of that name. Such a
// file includes nothing, since whatever it brought in would get the level's instructions too. For
// the same reason it passes no Pack by value to a function outside.

#include <tubal/core/detail/level.hpp>

#if TUBAL_LEAST_LEVEL == 0
#define TUBAL_PACK_BYTES 16
namespace tubal::inline TUBAL_BUILD::detail::baseline {
#include TUBAL_SIMD_FILE
}
#undef TUBAL_PACK_BYTES
#endif

#if defined(__x86_64__) && TUBAL_LEAST_LEVEL <= 1
#define TUBAL_PACK_BYTES 32
TUBAL_BEGIN_TARGET("avx2,fma,bmi2")
namespace tubal::inline TUBAL_BUILD::detail::avx2 {
#include TUBAL_SIMD_FILE
}
TUBAL_END_TARGET
#undef TUBAL_PACK_BYTES
#endif

#ifdef __x86_64__
#define TUBAL_PACK_BYTES 64
TUBAL_BEGIN_TARGET("avx2,fma,bmi2,avx512f,avx512vl,avx512bw,avx512dq")
namespace tubal::inline TUBAL_BUILD::detail::avx512 {
#include TUBAL_SIMD_FILE
}
TUBAL_END_TARGET
#undef TUBAL_PACK_BYTES
#endif

#undef TUBAL_SIMD_FILE
