#pragma once

#include <tubal/core/types.hpp>

#include <initializer_list>
#include <iterator>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// A list of positions along one axis, from 0. It is a parameter type: pass braces or a container.
/// \snippet examples.cpp Indices
class Indices {
public:
    /// From a braced list, such as `{2, 0, 1}`.
    Indices(std::initializer_list<Index> positions) : positions_(positions) {}

    /// Copies any range of integers. A mask of `bool` does not compile.
    template <class Range>
        requires std::integral<std::iter_value_t<decltype(std::declval<const Range&>().begin())>>
    Indices(const Range& positions) { // NOLINT(*-explicit-*)
        for (const auto position : positions) {
            static_assert(!std::same_as<std::iter_value_t<decltype(positions.begin())>, bool>,
                          "tubal: slices are chosen by a list of positions, not by a mask");
            positions_.push_back(static_cast<Index>(position));
        }
    }

    /// The positions, in the order given.
    std::span<const Index> positions() const { return positions_; }

private:
    std::vector<Index> positions_;
};

} // namespace tubal::inline TUBAL_BUILD
