// The pool is an object file of its own, so that benchmarks/cores.cpp can stand in for it.

#include <tubal/core/detail/thread_pool.hpp>
