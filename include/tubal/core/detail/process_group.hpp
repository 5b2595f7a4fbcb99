#pragma once

#include <tubal/core/types.hpp>

#include <functional>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The processes that each hold a part of the data, in order. By default there is only this one.
/// All of them make the same calls, from one thread.
struct ProcessGroup {
    Index member = 0;
    Index size = 1;
    std::function<void(std::span<double>)> reduction = nullptr;

    /// Replaces each value by its sum over the members, with the same bits for all.
    void add_up(std::span<double> values) const {
        if (size > 1) {
            reduction(values);
        }
    }

    double sum(double value) const {
        add_up({&value, 1});
        return value;
    }

    /// The value of each member.
    std::vector<double> gather(double value) const {
        std::vector<double> all(size);
        all[member] = value;
        add_up(all);
        return all;
    }
};

} // namespace tubal::inline TUBAL_BUILD::detail
