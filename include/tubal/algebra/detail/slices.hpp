#pragma once

#include <tubal/core/detail/ordering.hpp>
#include <tubal/kernel/vectors/copy.hpp>
#include <tubal/transform/detail/layout.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The stored slices of a spectrum, plane after plane. They have the same number of rows. If their
/// widths differ, the columns that a slice lacks count as zeros and take no room.
template <Real Scalar>
class Slices {
public:
    Slices() = default;

    Slices(Layout layout, Index rows, Index cols, Fill fill = Fill::none)
        : layout_(std::move(layout)), rows_(rows), cols_(cols),
          values_(checked_size("Spectrum", {rows, cols, layout_.planes()}), fill) {}

    /// Takes over `values`, which has room for them.
    Slices(Layout layout, Index rows, Index cols, Buffer<Scalar> values)
        : layout_(std::move(layout)), rows_(rows), cols_(cols), values_(std::move(values)) {}

    /// Slices of these widths.
    Slices(Layout layout, Index rows, const std::vector<Index>& widths)
        : layout_(std::move(layout)), rows_(rows), cols_(std::max<Index>(1, greatest(widths))) {
        if (greatest(widths, [&](Index width) { return width < cols_; })) {
            first_col_.push_back(0);
            for (Index plane = 0; plane < layout_.planes(); ++plane) {
                first_col_.push_back(first_col_.back() + widths[layout_.slice_of_plane(plane)]);
            }
        }
        values_ = Buffer<Scalar>(rows_ * first_col(layout_.planes()));
    }

    const Layout& layout() const { return layout_; }
    Index count() const { return layout_.slices(); }
    Index rows() const { return rows_; }
    Index cols() const { return cols_; }
    Shape shape() const { return {rows_, cols_, layout_.depth()}; }
    bool is_ragged() const { return !first_col_.empty(); }
    Index width(Index plane) const { return first_col(plane + 1) - first_col(plane); }

    /// The width of each stored slice.
    std::vector<Index> widths() const {
        std::vector<Index> result;
        for (Index f = 0; f < count(); ++f) {
            result.push_back(width(f));
        }
        return result;
    }

    /// The width of each slice of the full spectrum.
    std::vector<Index> full_widths() const {
        std::vector<Index> result(layout_.depth());
        for (Index f = 0; f < count(); ++f) {
            for (const Index k : layout_.places_of(f)) {
                result[k] = width(f);
            }
        }
        return result;
    }

    /// A copy with at most limits[f] columns in slice f.
    Slices narrowed(std::vector<Index> limits) const {
        for (Index f = 0; f < count(); ++f) {
            limits[f] = std::min(limits[f], width(f));
        }
        Slices result(layout_, rows_, limits);
        for (Index f = 0; f < count(); ++f) {
            copy((*this)[f].columns(0, limits[f]), result[f]);
        }
        return result;
    }

    /// How many columns the planes before this one hold.
    Index first_col(Index plane) const { return is_ragged() ? first_col_[plane] : plane * cols_; }

    Buffer<Scalar>& values() { return values_; }
    const Buffer<Scalar>& values() const { return values_; }
    // Inlined, so that the compiled library never calls a debug build's copy.
    [[gnu::always_inline]] MatrixView<Scalar> operator[](Index f) {
        return slice_at(values_.data(), f);
    }
    [[gnu::always_inline]] MatrixView<const Scalar> operator[](Index f) const {
        return slice_at(values_.data(), f);
    }

    /// One tube in each row, one plane in each column. Not if ragged.
    MatrixView<Scalar> tubes() { return {values_.data(), rows_ * cols_, layout_.planes()}; }

private:
    template <class T>
    [[gnu::always_inline]] MatrixView<T> slice_at(T* data, Index f) const {
        T* const imag =
            layout_[f].is_real() ? nullptr : data + (rows_ * first_col(layout_.imag_plane(f)));
        return {data + (rows_ * first_col(f)), rows_, width(f), 1, rows_, imag};
    }

    Layout layout_;
    Index rows_ = 0;
    Index cols_ = 0;
    std::vector<Index> first_col_;
    Buffer<Scalar> values_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
