#pragma once

// Groups of similar patches. Each is a tensor of pixels x patches x depth, and the planes are
// already in the spectrum, with noise of deviation 1. So shrinking its tubal SVD is work on one
// plane at a time.

#include <tubal/kernel/factorisations/cholesky.hpp>
#include <tubal/kernel/products/gram.hpp>
#include <tubal/kernel/vectors/simd.hpp>
#include <tubal/restore/detail/planes.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct PatchShape {
    Index side;
    Index planes;
    Index col_stride;
    Index plane_stride;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#define TUBAL_SIMD_FILE "tubal/restore/detail/patch_groups.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// For each patch of a grid, those near it that look most like it.
class PatchGroups {
public:
    static constexpr Index window = 32;

    /// Compares the guide's first `planes`. Its sides are at least window + side.
    PatchGroups(const Planes& guide, Index planes, Index side, Index count, Index step)
        : shape_{side, std::min(planes, guide.depth()), guide.height, guide.pixels()},
          count_(count), shares_(guide.pixels(), 1, false, Fill::zeros) {
        const Index last_top = guide.height - side;
        const Index last_left = guide.width - side;
        const Index down = divide_up(last_top, step) + 1;
        corners_.resize(down * (divide_up(last_left, step) + 1) * count);
        parallel_for(size(), Work::pass(side * side * window * 4),
                     [&, distances = std::vector<float>(window * window)](Index g) mutable {
                         const Index top = std::min(g % down * step, last_top);
                         const Index left = std::min(g / down * step, last_left);
                         const Index first_top =
                             std::clamp<Index>(top - (window / 2), 0, last_top + 1 - window);
                         const Index first_left =
                             std::clamp<Index>(left - (window / 2), 0, last_left + 1 - window);
                         TUBAL_AT_LEVEL(measure_patches(&guide[0](top, left),
                                                        &guide[0](first_top, first_left), shape_,
                                                        window, distances.data()));
                         distances[top - first_top + ((left - first_left) * window)] = -1;
                         choose(distances, first_top + (first_left * guide.height),
                                &corners_[g * count]);
                     });
        Dense<float> starts = shares_;
        for (const std::int32_t corner : corners_) {
            ++starts(corner, 0);
        }
        for (Index n = 0; n < side * side; ++n) {
            const Index offset = (n % side) + (n / side * guide.height);
            add_multiple(&shares_(offset, 0), starts.view().data, guide.pixels() - offset);
        }
    }

    Index size() const { return std::ssize(corners_) / count_; }

    /// Group g of `planes` planes from `first` on, less its mean patch, which is a last column.
    MatrixView<double> gather(Index g, const float* first, Index planes,
                              Dense<double>& room) const {
        const Index side = shape_.side;
        const MatrixView<double> all = room.reshape(side * side * planes, count_ + 1);
        double* const mean = all.column(count_);
        std::fill_n(mean, all.rows, 0.0);
        for (Index n = 0; n < count_; ++n) {
            for_each_column(g, n, planes, [&](Index in_planes, Index in_patch) {
                std::copy_n(first + in_planes, side, all.column(n) + in_patch);
            });
            add_multiple(mean, all.column(n), all.rows, 1 / static_cast<double>(count_));
        }
        add_to(all.columns(0, count_), repeated_column(all, count_, count_), -1);
        return all.columns(0, count_);
    }

    /// Sets `planes` planes from `first` on to the mean of all their estimates. estimate(g) gives
    /// what gather() does, with the patches changed.
    template <class Estimate>
    void aggregate(float* first, Index planes, Estimate estimate) const {
        std::fill_n(first, planes * shape_.plane_stride, 0.0F);
        for (Index g = 0; g < size(); ++g) {
            const MatrixView<double> patches = estimate(g);
            add_to(patches, {patches.column(count_), patches.rows, count_, 1, 0});
            for (Index n = 0; n < count_; ++n) {
                for_each_column(g, n, planes, [&](Index in_planes, Index in_patch) {
                    for (Index i = 0; i < shape_.side; ++i) {
                        first[in_planes + i] += static_cast<float>(patches(in_patch + i, n));
                    }
                });
            }
        }
        for (Index i = 0; i < planes * shape_.plane_stride; ++i) {
            first[i] /= shares_(i % shape_.plane_stride, 0);
        }
    }

private:
    template <class Action>
    void for_each_column(Index g, Index n, Index planes, Action action) const {
        for (Index k = 0, in_patch = 0; k < planes; ++k) {
            for (Index j = 0; j < shape_.side; ++j, in_patch += shape_.side) {
                action(corners_[(g * count_) + n] + (k * shape_.plane_stride) +
                           (j * shape_.col_stride),
                       in_patch);
            }
        }
    }

    /// The nearest, by bisection on their distance. Ties are taken last.
    void choose(const std::vector<float>& distances, Index origin, std::int32_t* corners) const {
        float low = -0.5F;
        float high = static_cast<float>(largest_magnitude(view_of(distances)));
        for (int round = 0; round < 24; ++round) {
            const float middle = low + ((high - low) / (low < 0 ? 8.0F : 2.0F));
            const Index within =
                TUBAL_AT_LEVEL(count_up_to(distances.data(), window * window, middle));
            low = within <= count_ ? middle : low;
            high = within >= count_ ? middle : high;
            if (within == count_) {
                break;
            }
        }
        Index found = 0;
        const auto take = [&](float above, float most) {
            for (Index n = 0; n < window * window && found < count_; ++n) {
                corners[found] = static_cast<std::int32_t>(origin + (n % window) +
                                                           (n / window * shape_.col_stride));
                found += static_cast<Index>(distances[n] > above) &
                         static_cast<Index>(distances[n] <= most);
            }
        };
        take(-2, low);
        take(low, high);
    }

    PatchShape shape_;
    Index count_;
    std::vector<std::int32_t> corners_;
    Dense<float> shares_; ///< the patches that hold each pixel
};

/// Shrinks the singular values of each group as Gavish and Donoho (2017) show to be best.
inline Planes shrink_groups(const Planes& noisy, const PatchGroups& groups, double sigma) {
    Planes result(noisy.height, noisy.width, noisy.depth());
    parallel_for(noisy.depth(), Work::pass(1024 * groups.size()), [&](Index k) {
        Dense<double> room;
        Dense<double> gram;
        groups.aggregate(result[k].data, 1, [&](Index g) {
            const MatrixView<double> a = groups.gather(g, noisy[k].data, 1, room);
            multiply(a.transposed(), a, gram.reshape(a.cols, a.cols));
            const HermitianEigen eigen(gram.view());
            const double aspect = static_cast<double>(a.cols) / static_cast<double>(a.rows);
            std::vector<double> gains;
            for (Index i = 0; i < a.cols; ++i) {
                const double y = eigen.value(i) / (static_cast<double>(a.rows) * sigma * sigma);
                if (y > 1 + aspect + (2 * std::sqrt(aspect))) {
                    gains.push_back(std::sqrt(std::max(0.0, ((y - aspect - 1) * (y - aspect - 1)) -
                                                                (4 * aspect))) /
                                    y);
                }
            }
            if (gains.empty()) {
                set_zero(a);
                return a;
            }
            const Dense<double> v = eigen.vectors(std::ssize(gains));
            Dense<double> scaled = product_of(a, v.view());
            scale_columns<double>(scaled.view(), gains);
            multiply(scaled.view(), v.view().transposed(), a);
            return a;
        });
    });
    return result;
}

/// A Wiener filter in the singular vectors of the pilot's groups: with C their covariance, a patch
/// a becomes a - variance (C + variance I)^-1 a. It takes `joint` planes at a time as one patch.
inline Planes filter_groups(const Planes& noisy, const Planes& pilot, const PatchGroups& groups,
                            Index joint, double variance) {
    Planes result(noisy.height, noisy.width, noisy.depth());
    parallel_ranges(
        noisy.depth(), joint, Work::pass(1024 * groups.size()), [&](Index k, Index planes) {
            std::array<Dense<double>, 3> room;
            Cholesky cholesky;
            groups.aggregate(result[k].data, planes, [&](Index g) {
                const MatrixView<double> b = groups.gather(g, pilot[k].data, planes, room[0]);
                const MatrixView<double> a = groups.gather(g, noisy[k].data, planes, room[1]);
                const MatrixView<double> gram = room[2].reshape(b.rows, b.rows);
                multiply(b, b.transposed(), gram);
                const double ridge =
                    (variance * static_cast<double>(b.cols)) + (1e-13 * trace_of(gram));
                for (Index i = 0; i < gram.rows; ++i) {
                    gram(i, i) += ridge;
                }
                cholesky.factor(gram);
                copy(a, b);
                cholesky.solve(b);
                add_to(a, b, -ridge);
                return a;
            });
        });
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail
