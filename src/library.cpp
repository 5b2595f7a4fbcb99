// The compiled target: every definition that the headers leave out under TUBAL_COMPILED.

#define TUBAL_BUILDING_LIBRARY

#include <tubal/core/detail/shared_loop.hpp>
#include <tubal/learn/baselines/hosvd.hpp>
#include <tubal/learn/baselines/nmf.hpp>

#include <tubal/tubal.hpp>
