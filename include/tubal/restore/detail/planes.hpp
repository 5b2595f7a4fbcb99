#pragma once

// A picture as inpaint and denoise work on it: in float, on a scale of about 1, tile by tile.

#include <tubal/core/view.hpp>
#include <tubal/kernel/factorisations/hermitian_eigen.hpp>
#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/arithmetic.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The channels, bands or frames of a picture. NaN marks a missing entry.
struct Planes {
    Planes() = default;
    Planes(Index rows, Index cols, Index depth, Fill fill = Fill::none)
        : height(rows), width(cols), values(rows * cols, depth, false, fill) {}

    Index depth() const { return values.cols(); }
    Index pixels() const { return values.rows(); }
    MatrixView<float> operator[](Index k) { return {values.view().column(k), height, width}; }
    MatrixView<const float> operator[](Index k) const {
        return {values.view().column(k), height, width};
    }

    Index height = 0;
    Index width = 0;
    Dense<float> values; ///< a tube in each row
};

/// Takes each plane's mean off, and divides by five times the deviation that is left.
class PlaneScale {
public:
    explicit PlaneScale(const View<double>& a) : means_(a.depth()) {
        double largest = 0;
        for_each_known(a, [&](Index /*k*/, double x) { largest = std::max(largest, std::abs(x)); });
        unit_ = unit_scale(largest);
        std::vector<double> counts(a.depth(), 1e-300);
        for_each_known(a, [&](Index k, double x) {
            means_[k] += unit_ * x;
            ++counts[k];
        });
        double count = 0;
        for (Index k = 0; k < a.depth(); ++k) {
            means_[k] /= counts[k];
            count += counts[k];
        }
        double squares = 0;
        for_each_known(a, [&](Index k, double x) {
            squares += ((unit_ * x) - means_[k]) * ((unit_ * x) - means_[k]);
        });
        spread_ = std::max(5 * std::sqrt(squares / count), 1e-14);
    }

    Planes planes_of(const View<double>& a) const {
        Planes planes(a.rows(), a.cols(), a.depth());
        parallel_for(a.cols() * a.depth(), Work::pass(a.rows()), [&](Index column) {
            const Index j = column % a.cols();
            const Index k = column / a.cols();
            for (Index i = 0; i < a.rows(); ++i) {
                planes[k](i, j) = static_cast<float>(((unit_ * a(i, j, k)) - means_[k]) / spread_);
            }
        });
        return planes;
    }

    double value_of(float entry, Index plane) const {
        return ((entry * spread_) + means_[plane]) / unit_;
    }

    /// What a difference of 1 in the planes stands for.
    double step() const { return spread_ / unit_; }

private:
    template <class Action>
    static void for_each_known(const View<double>& a, Action action) {
        for (Index k = 0; k < a.depth(); ++k) {
            for (Index j = 0; j < a.cols(); ++j) {
                for (Index i = 0; i < a.rows(); ++i) {
                    if (const double x = a(i, j, k); !std::isnan(x)) {
                        action(k, x);
                    }
                }
            }
        }
    }

    double unit_ = 1; ///< a power of two, which keeps every sum in range
    double spread_ = 1;
    std::vector<double> means_;
};

/// The orthogonal transform of the tubes under which some of them are uncorrelated.
struct TubeBasis {
    /// Takes tubes in rows.
    explicit TubeBasis(Input<float> tubes) : vectors(tubes.cols, tubes.cols) {
        const Dense<double> wide = copy_of(tubes);
        const HermitianEigen eigen(product_of(wide.view().transposed(), wide.view()).view());
        copy(eigen.vectors(tubes.cols).view(), vectors.view());
        for (Index k = 0; k < tubes.cols; ++k) {
            variances.push_back(eigen.value(k) / static_cast<double>(tubes.rows));
        }
    }

    Dense<float> vectors;          ///< in columns
    std::vector<double> variances; ///< descending
};

/// Where a tile lies along one axis. Beyond the picture's ends it shows a mirror image.
struct Stretch {
    Index first;
    Index size;
    Index core_first; ///< the cores of the tiles share out the axis
    Index core_end;

    /// The cores have equal sizes of at most `most`. `size_of` gives a tile's, from its core's.
    static std::vector<Stretch> covering(Index length, Index most,
                                         const std::function<Index(Index)>& size_of) {
        const Index count = divide_up(length, most);
        std::vector<Stretch> result;
        for (Index n = 0; n < count; ++n) {
            const Index start = n * length / count;
            const Index core = ((n + 1) * length / count) - start;
            result.push_back(
                {start - ((size_of(core) - core) / 2), size_of(core), start, start + core});
        }
        return result;
    }

    /// The place in the picture of the tile's entry i.
    Index source(Index i, Index length) const {
        const Index place = (((first + i) % (2 * length)) + (2 * length)) % (2 * length);
        return place < length ? place : (2 * length) - 1 - place;
    }

    /// Its share in the result at this place. Neighbours fade into each other, so no seam shows.
    float share(Index place, Index length) const {
        const auto ramp = [](Index inside) {
            return std::clamp((static_cast<float>(inside + fade) + 0.5F) / (2 * fade), 0.0F, 1.0F);
        };
        return (core_first > 0 ? ramp(place - core_first) : 1) *
               (core_end < length ? ramp(core_end - 1 - place) : 1);
    }

    static constexpr Index fade = 6;
};

struct Tile {
    Stretch down;
    Stretch across;
    Index first_plane;
    Index depth;

    Planes cut_from(const Planes& whole) const {
        Planes part(down.size, across.size, depth);
        std::vector<Index> rows(down.size);
        for (Index i = 0; i < down.size; ++i) {
            rows[i] = down.source(i, whole.height);
        }
        for (Index column = 0; column < across.size * depth; ++column) {
            const float* const from = whole[first_plane + (column / across.size)].column(
                across.source(column % across.size, whole.width));
            float* const to = part[0].column(column);
            for (Index i = 0; i < down.size; ++i) {
                to[i] = from[rows[i]];
            }
        }
        return part;
    }

    /// Adds its share of one plane.
    void add_into(const MatrixView<float>& whole, Input<float> part) const {
        const Index top = std::max<Index>(0, down.core_first - Stretch::fade);
        std::vector<float> shares;
        for (Index i = top; i < std::min(whole.rows, down.core_end + Stretch::fade); ++i) {
            shares.push_back(down.share(i, whole.rows));
        }
        for (Index j = std::max<Index>(0, across.core_first - Stretch::fade);
             j < std::min(whole.cols, across.core_end + Stretch::fade); ++j) {
            const float share = across.share(j, whole.cols);
            for (Index i = 0; i < std::ssize(shares); ++i) {
                whole(top + i, j) +=
                    share * shares[i] * part(top + i - down.first, j - across.first);
            }
        }
    }
};

/// Tubes longer than 210 are cut too, at a whole number of colours.
inline std::vector<Tile> tiles_covering(const Planes& whole, Index most_side,
                                        const std::function<Index(Index)>& size_of) {
    const Index step = round_up(divide_up(whole.depth(), divide_up(whole.depth(), 210)), 3);
    std::vector<Tile> tiles;
    for (Index plane = 0; plane < whole.depth(); plane += step) {
        for (const Stretch& across : Stretch::covering(whole.width, most_side, size_of)) {
            for (const Stretch& down : Stretch::covering(whole.height, most_side, size_of)) {
                tiles.push_back({down, across, plane, std::min(step, whole.depth() - plane)});
            }
        }
    }
    return tiles;
}

/// The picture that is made of restore(tile), for all the tiles, on all threads.
inline Planes assembled(const Planes& original, const std::vector<Tile>& tiles,
                        const std::function<Planes(const Tile&)>& restore) {
    std::vector<Planes> parts(tiles.size());
    parallel_for(std::ssize(tiles), Work::pass(1 << 20),
                 [&](Index t) { parts[t] = restore(tiles[t]); });
    Planes whole(original.height, original.width, original.depth(), Fill::zeros);
    parallel_for(whole.depth(), Work::pass(whole.pixels()), [&](Index k) {
        for (std::size_t t = 0; t < tiles.size(); ++t) {
            if (const Index own = k - tiles[t].first_plane; own >= 0 && own < tiles[t].depth) {
                tiles[t].add_into(whole[k], parts[t][own]);
            }
        }
    });
    return whole;
}

} // namespace tubal::inline TUBAL_BUILD::detail
