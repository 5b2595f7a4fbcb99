// The target tubal::compiled_io: the loader of samples, which draws in the reader of every format.

#define TUBAL_IO_DEFINITIONS

#include <tubal/io/load.hpp>
