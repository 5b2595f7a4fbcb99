#pragma once

// All that runs on several machines. Link tubal::mpi.

#include <tubal/mpi/fit.hpp>
#include <tubal/mpi/nearest_classifier.hpp>
#include <tubal/mpi/reduce.hpp>
