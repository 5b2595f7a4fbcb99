#pragma once

#include <tubal/core/detail/error.hpp>
#include <tubal/core/detail/ordering.hpp>
#include <tubal/transform/detail/plan_cache.hpp>
#include <tubal/transform/detail/probe.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Where the stored slices of a spectrum lie among its real planes: `depth` of them, or twice
/// that for a complex tensor. Plane f is the real part of slice f; the imaginary parts follow.
/// Copies share one table.
class Layout {
public:
    Layout() = default;

    /// Refuses a user's policy that does not do what it declares.
    template <TransformPolicy Transform>
    Layout(const Transform& transform, Index depth) {
        const auto make = [&](Index n) {
            Table table = tabulate(checked(transform.frequencies(n), n), n);
            if constexpr (!is_own_policy<Transform>) {
                probe_policy(transform, table.frequencies, n, OrthogonalTransform<Transform>,
                             reflection_of(transform, n));
                if (RealTransform<Transform> && std::ssize(table.frequencies) < n) {
                    refuse("TransformPolicy", "at depth ", n,
                           " some slices are complex, but with real_spectrum none may be");
                }
            }
            return table;
        };
        if constexpr (std::is_empty_v<Transform>) {
            table_ = cached_plan(depth, make);
        } else {
            table_ = std::make_shared<const Table>(make(depth));
        }
    }

    Layout(std::vector<Frequency> frequencies, Index depth)
        : table_(std::make_shared<const Table>(
              tabulate(checked(std::move(frequencies), depth), depth))) {}

    /// That of complex tubes under the same transform, which has every slice, in order.
    Layout for_complex_tubes() const;

    Index depth() const { return table().depth; }
    Index planes() const { return std::ssize(table().slice_of_plane); }
    /// 2 for a complex tensor, and else 1.
    Index parts() const { return planes() / depth(); }
    Index slices() const { return std::ssize(table().frequencies); }
    bool is_real() const { return slices() == planes(); }
    const std::vector<Frequency>& frequencies() const { return table().frequencies; }
    const Frequency& operator[](Index f) const { return table_->frequencies[f]; }
    /// What slice f is multiplied by if its row of M is cut to the length of the shortest.
    /// It is at most 1, so that weighing cannot overflow.
    double row_scale(Index f) const { return table_->row_scales[f]; }
    Index imag_plane(Index f) const { return table_->imag_plane[f]; }
    Index slice_of_plane(Index plane) const { return table_->slice_of_plane[plane]; }

    /// Where stored slice f and its conjugate stand in the full spectrum; one place twice if it
    /// stands for itself alone.
    std::array<Index, 2> places_of(Index f) const {
        const Frequency& frequency = (*this)[f];
        return {frequency.index, frequency.conjugate < 0 ? frequency.index : frequency.conjugate};
    }

private:
    struct Table {
        Index depth;
        std::vector<Frequency> frequencies;
        std::vector<Index> imag_plane;
        std::vector<Index> slice_of_plane;
        std::vector<double> row_scales = {};
    };

    /// Every use of a spectrum, an SVD or a model begins by asking for its depth or its slices.
    const Table& table() const {
        if (!table_) {
            refuse_moved_from();
        }
        return *table_;
    }

    static std::vector<Frequency> checked(std::vector<Frequency> frequencies, Index depth);

    static Table tabulate(std::vector<Frequency> frequencies, Index depth);

    std::shared_ptr<const Table> table_;
};

template <TransformPolicy Transform>
bool are_same_transform(const Transform& left, const Transform& right) {
    if constexpr (std::is_empty_v<Transform>) {
        return true;
    } else {
        return left == right;
    }
}

template <TransformPolicy Transform>
void require_same_transform(std::string_view caller, const Transform& left,
                            const Transform& right) {
    if (!are_same_transform(left, right)) {
        refuse(caller, "the operands have different transforms, but must have equal ones");
    }
}

/// The tube whose spectrum is all ones, as a row.
Dense<double> unit_tube(TileTransform<double> transform, const Layout& layout);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE std::vector<Frequency> Layout::checked(std::vector<Frequency> frequencies,
                                                    Index depth) {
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
               " as an index or a conjugate ", *odd, " times. A real slice is its own conjugate");
    }
    return frequencies;
}

TUBAL_INLINE Layout::Table Layout::tabulate(std::vector<Frequency> frequencies, Index depth) {

    const Index slices = std::ssize(frequencies);
    Table table{depth, std::move(frequencies), std::vector<Index>(slices),
                std::vector<Index>(slices)};
    const double most =
        greatest(table.frequencies, [](const Frequency& each) { return each.weight; });
    for (Index f = 0; f < slices; ++f) {
        table.row_scales.push_back(std::sqrt(table.frequencies[f].weight / most));
        table.slice_of_plane[f] = f;
        if (!table.frequencies[f].is_real()) {
            table.imag_plane[f] = std::ssize(table.slice_of_plane);
            table.slice_of_plane.push_back(f);
        }
    }
    return table;
}

TUBAL_INLINE Layout Layout::for_complex_tubes() const {
    std::vector<Frequency> all(depth());
    for (Index f = 0; f < slices(); ++f) {
        for (const Index k : places_of(f)) {
            all[k] = {k, -1, (*this)[f].weight};
        }
    }
    Layout result;
    result.table_ = std::make_shared<const Table>(tabulate(std::move(all), depth()));
    return result;
}

TUBAL_INLINE Dense<double> unit_tube(TileTransform<double> transform, const Layout& layout) {
    Dense<double> ones(1, layout.depth(), false, Fill::zeros);
    std::fill_n(ones.view().data, layout.slices(), 1.0);
    Dense<double> tube = transformed(transform, Direction::inverse, ones.view());
    // Under a convolution it is the first unit vector: give that without the rounding.
    Dense<double> gap = tube;
    gap(0, 0) -= 1;
    if (largest_magnitude(gap.view()) < 1e-14) {
        set_zero(tube.view());
        tube(0, 0) = 1;
    }
    return tube;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
