#pragma once

#include <tubal/algebra/detail/slices.hpp>
#include <tubal/kernel/products/multiply.hpp>

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The V of an SVD that may grow: blocks of rows, each with a small rotation that it has yet to be
/// multiplied by. An update thus never touches the rows that are there. Blocks of like height are
/// joined, so there are only log(rows) of them.
template <Real Scalar>
class RightVectors {
public:
    using Shared = std::shared_ptr<const Slices<Scalar>>;

    explicit RightVectors(Slices<Scalar> v)
        : rows_(v.rows()), blocks_{{std::make_shared<const Slices<Scalar>>(std::move(v))}} {}

    Index rows() const { return rows_; }

    /// All the rows; a copy only after an update.
    Shared whole() const {
        return blocks_.size() == 1 && !blocks_[0].rotation ? blocks_[0].rows : joined(0);
    }

    /// diag(V, I) W. In each slice, the last `added` rows of W go with I, and the first with V.
    RightVectors updated(const Slices<Scalar>& w, Index added) const {
        RightVectors result = *this;
        for (Block& block : result.blocks_) {
            Slices<double> rotation(w.layout(), block.rows->cols(), w.widths());
            const Slices<double>* const before = block.rotation ? &*block.rotation : nullptr;
            for (Index f = 0; f < w.count(); ++f) {
                const Index rank = before != nullptr ? before->width(f) : block.rows->width(f);
                const Dense<double> top = copy_of(w[f].row_range(0, rank));
                if (before != nullptr) {
                    multiply((*before)[f], top.view(), rotation[f]);
                } else {
                    set_zero(rotation[f]);
                    copy(top.view(), rotation[f].row_range(0, rank));
                }
            }
            block.rotation = std::move(rotation);
        }
        Slices<Scalar> last(w.layout(), added, w.widths());
        for (Index f = 0; f < w.count(); ++f) {
            copy(w[f].row_range(w.rows() - added, added), last[f]);
        }
        result.rows_ += added;
        result.push(std::make_shared<const Slices<Scalar>>(std::move(last)));
        return result;
    }

private:
    struct Block {
        Shared rows;
        std::optional<Slices<double>> rotation = std::nullopt;
    };

    void push(Shared rows) {
        Index height = rows->rows();
        Index first = std::ssize(blocks_);
        blocks_.push_back({std::move(rows)});
        while (first > 0 && blocks_[first - 1].rows->rows() <= 2 * height) {
            height += blocks_[--first].rows->rows();
        }
        if (first + 1 < std::ssize(blocks_)) {
            Block all{joined(first)};
            blocks_.resize(first);
            blocks_.push_back(std::move(all));
        }
    }

    /// The blocks from `first` on, multiplied out. The last has no rotation.
    Shared joined(Index first) const {
        const std::span parts = std::span(blocks_).subspan(first);
        Index height = 0;
        for (const Block& block : parts) {
            height += block.rows->rows();
        }
        Slices<Scalar> all(parts.back().rows->layout(), height, parts.back().rows->widths());
        parallel_for(all.count(), Work::product(height, all.cols(), all.cols() + 16),
                     [&, room = Dense<Scalar>()](Index f) mutable {
                         Index top = 0;
                         for (const Block& block : parts) {
                             const MatrixView<const Scalar> rows = (*block.rows)[f];
                             const MatrixView<Scalar> out = all[f].row_range(top, rows.rows);
                             if (block.rotation) {
                                 copy((*block.rotation)[f].row_range(0, rows.cols),
                                      room.reshape(rows.cols, out.cols, out.is_complex()));
                                 multiply<Scalar>(rows, room.view(), out);
                             } else {
                                 copy(rows, out);
                             }
                             top += rows.rows;
                         }
                     });
        return std::make_shared<const Slices<Scalar>>(std::move(all));
    }

    Index rows_;
    std::vector<Block> blocks_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
