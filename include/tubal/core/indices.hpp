#pragma once

#include <tubal/core/types.hpp>

#include <initializer_list>
#include <iterator>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// A list of positions, from braces or from any range of integers. It is a parameter type.
class Indices {
public:
    Indices(std::initializer_list<Index> positions) : positions_(positions) {}

    template <class Range>
        requires std::integral<std::iter_value_t<decltype(std::declval<const Range&>().begin())>>
    Indices(const Range& positions) { // NOLINT(*-explicit-*)
        for (const auto position : positions) {
            static_assert(!std::same_as<std::iter_value_t<decltype(positions.begin())>, bool>,
                          "tubal: slices are chosen by a list of positions, not by a mask");
            positions_.push_back(static_cast<Index>(position));
        }
    }

    std::span<const Index> positions() const { return positions_; }

private:
    std::vector<Index> positions_;
};

} // namespace tubal::inline TUBAL_BUILD
