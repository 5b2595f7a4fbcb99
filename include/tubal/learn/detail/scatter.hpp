#pragma once

#include <tubal/learn/detail/centre.hpp>
#include <tubal/learn/detail/image_transform.hpp>

#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The images' count and centre and, for each stored slice X of their scaled and centred spectrum,
/// a factor R of at most min(count - 1, height) rows with R^H R = X X^H.
struct Scatter {
    ImageTransform transform;
    Index height;
    Index count = 0;
    Centre centre = {};
    std::vector<Dense<double>> factors = {};
    double weight = static_cast<double>(count); ///< the count, less what has been forgotten
    double unlisted_energy = 0;                 ///< what factors made for one truncation leave out

    const Layout& layout() const { return transform.layout(); }
};

} // namespace tubal::inline TUBAL_BUILD::detail
