#pragma once

#include <tubal/core/error.hpp>
#include <tubal/transform/plan_cache.hpp>
#include <tubal/transform/probe.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

namespace tubal::detail {

/// Where the stored slices of a spectrum lie among its `depth` real planes. Plane f is the real
/// part of slice f; the imaginary parts follow. Copies share one table.
class Layout {
public:
    /// Refuses a user's policy that does not do what it declares.
    template <TransformPolicy Transform>
    Layout(const Transform& transform, Index depth) {
        const auto make = [&](Index n) {
            std::shared_ptr<const Table> table = tabulate(transform.frequencies(n), n);
            if constexpr (!InPlaceTransform<Transform>) {
                const PolicyProbe probe(transform, table->frequencies, n);
            }
            return table;
        };
        if constexpr (std::is_empty_v<Transform>) {
            table_ = cached_plan(depth, make);
        } else {
            table_ = make(depth);
        }
    }

    Layout(std::vector<Frequency> frequencies, Index depth)
        : table_(tabulate(std::move(frequencies), depth)) {}

    Index depth() const { return std::ssize(table_->slice_of_plane); }
    Index slices() const { return std::ssize(table_->frequencies); }
    bool is_real() const { return slices() == depth(); }
    const std::vector<Frequency>& frequencies() const { return table_->frequencies; }
    const Frequency& operator[](Index f) const { return table_->frequencies[f]; }
    Index imag_plane(Index f) const { return table_->imag_plane[f]; }
    Index slice_of_plane(Index plane) const { return table_->slice_of_plane[plane]; }

private:
    struct Table {
        std::vector<Frequency> frequencies;
        std::vector<Index> imag_plane;
        std::vector<Index> slice_of_plane;
    };

    static void check(const std::vector<Frequency>& frequencies, Index depth) {
        std::vector<Index> uses(depth);
        for (const Frequency& frequency : frequencies) {
            require_range("TransformPolicy", "an index", frequency.index, 0, depth - 1);
            require_range("TransformPolicy", "a conjugate", frequency.conjugate, 0, depth - 1);
            if (!std::isfinite(frequency.weight) || frequency.weight <= 0) {
                refuse("TransformPolicy", "slice ", frequency.index, " has the weight ",
                       frequency.weight, ", but weights must be positive and finite");
            }
            ++uses[frequency.index];
            uses[frequency.conjugate] += frequency.multiplicity() - 1;
        }
        if (const auto odd = std::ranges::find_if(uses, [](Index n) { return n != 1; });
            odd != uses.end()) {
            refuse("TransformPolicy", "frequencies(", depth, ") must stand for each of the ", depth,
                   " slices exactly once, but has slice ", odd - uses.begin(),
                   " as an index or a conjugate ", *odd,
                   " times. A real slice is its own conjugate");
        }
    }

    static std::shared_ptr<const Table> tabulate(std::vector<Frequency> frequencies, Index depth) {
        check(frequencies, depth);
        const Index slices = std::ssize(frequencies);
        Table table{std::move(frequencies), std::vector<Index>(slices), std::vector<Index>(depth)};
        for (Index f = 0, next = slices; f < slices; ++f) {
            table.slice_of_plane[f] = f;
            if (!table.frequencies[f].is_real()) {
                table.imag_plane[f] = next;
                table.slice_of_plane[next++] = f;
            }
        }
        return std::make_shared<const Table>(std::move(table));
    }

    std::shared_ptr<const Table> table_;
};

template <TransformPolicy Transform>
void require_same_transform(std::string_view caller, const Transform& left,
                            const Transform& right) {
    if constexpr (!std::is_empty_v<Transform>) {
        if (!(left == right)) {
            refuse(caller, "the operands have different transforms, but must have equal ones");
        }
    }
}

} // namespace tubal::detail
