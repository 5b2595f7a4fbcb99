#pragma once

#include <tubal/core/detail/matrix_view.hpp>

#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct Partition {
    std::vector<int> labels;
    Dense<double> centres;
    double squared_error = 0;
};

} // namespace tubal::inline TUBAL_BUILD::detail
