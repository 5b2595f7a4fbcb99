#pragma once

// One batch of images, reduced to what a fit needs.

#include <tubal/algebra/detail/truncation.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/kernel/factorisations/scatter_factor.hpp>
#include <tubal/learn/detail/scatter.hpp>
#include <tubal/learn/detail/tile_reader.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

class ScatterBuilder {
public:
    /// The factors are right for the singular values and vectors that `rule` keeps.
    static Scatter build(const Samples& samples, const ImageTransform& transform,
                         const Truncation& rule, const ProgressCallback& progress,
                         std::string_view caller) {
        Scatter scatter{transform, samples.height(), samples.count(), centre_of(samples, caller)};
        scatter.factors.resize(scatter.layout().slices());
        ScatterBuilder builder(scatter, {samples, scatter.centre, transform}, progress);
        if (samples.count() <= samples.height()) {
            builder.keep_images();
        } else {
            builder.reduce_images(rule);
        }
        return scatter;
    }

private:
    using Matrices = std::vector<Dense<double>>;

    ScatterBuilder(Scatter& scatter, TileReader reader, const ProgressCallback& progress)
        : scatter_(&scatter), reader_(std::move(reader)), progress_(&progress) {}

    Index slices() const { return scatter_->layout().slices(); }
    Work eigen_work() const {
        return Work::product(scatter_->height + 32, scatter_->height + 32, 4 * scatter_->height);
    }

    /// So few images are their own factor. They sum to zero, so a reflection removes the first.
    void keep_images() {
        const Index count = scatter_->count;
        const Stage stage(*progress_, "accumulating", count);
        const Slices<double>& x = reader_.read(0, count);
        const double share = 1 / (std::sqrt(static_cast<double>(count)) + 1);
        parallel_for(slices(), Work::pass(2 * x.rows() * count), [&](Index f) {
            Dense<double> images = copy_of(x[f]);
            add_to(images.view().columns(1, count - 1), repeated_column(x[f], 0, count - 1),
                   -share);
            scatter_->factors[f] = copy_of(images.view().columns(1, count - 1).adjoint());
        });
        stage.finish();
    }

    /// The Gram matrix gives the large singular values. If small ones are wanted too, a second pass
    /// measures the images along the remaining directions, away from the large ones' rounding.
    void reduce_images(const Truncation& rule) {
        const Matrices weak = factor_grams(sum_grams("accumulating", nullptr), rule);
        if (std::ranges::all_of(weak, [](const auto& rows) { return rows.rows() == 0; })) {
            return;
        }
        Matrices weak_grams = sum_grams("refining", &weak);
        parallel_for(slices(), eigen_work(), [&](Index f) {
            if (weak[f].rows() > 0) {
                const Dense<double> root = graded_root_of(std::move(weak_grams[f]));
                scatter_->factors[f] = stacked(
                    {scatter_->factors[f].view(), product_of(root.view(), weak[f].view()).view()});
            }
        });
    }

    /// Sets the factors' accurate rows. Returns, as rows, the directions that need the second pass.
    Matrices factor_grams(Matrices grams, const Truncation& rule) {
        const Index height = scatter_->height;
        std::vector<HermitianEigen> eigens(slices());
        const auto solve = [&](Index f) {
            eigens[f] = HermitianEigen(std::exchange(grams[f], {}).view());
        };
        std::vector<Index> wanted(slices(), rule.rank.value_or(height));
        // The Gram matrix cannot judge an energy cut that leaves out less than its own rounding.
        if (rule.is_global() && rule.energy.value_or(0) < 1 - 1e-9) {
            Dense<double> sigma(height, slices());
            parallel_for(slices(), eigen_work(), [&](Index f) {
                solve(f);
                for (Index i = 0; i < height; ++i) {
                    sigma(i, f) = std::sqrt(std::max(0.0, eigens[f].value(i)));
                }
            });
            wanted = rule.widths(scatter_->layout(), sigma.view());
        }
        Matrices weak(slices());
        std::vector<double> unlisted(slices());
        parallel_for(slices(), eigen_work(), [&](Index f) {
            if (eigens[f].size() == 0) {
                // A whole factor needs no eigenvectors.
                if (auto r =
                        wanted[f] == height ? trusted_cholesky(grams[f].view()) : std::nullopt) {
                    scatter_->factors[f] = std::move(*r);
                    return;
                }
                solve(f);
            }
            const HermitianEigen eigen = std::move(eigens[f]);
            const Index trusted = trusted_count(eigen, wanted[f], least_gram_ratio(height));
            // A global cut is made again on the factors: one more row lets it fall a little later.
            const Index rows =
                trusted < wanted[f] ? trusted : std::min(height, trusted + Index{rule.is_global()});
            const Dense<double> vectors = eigen.vectors(trusted < wanted[f] ? height : rows);
            scatter_->factors[f] = root_of(eigen, vectors.view().columns(0, rows));
            weak[f] = copy_of(vectors.view().columns(rows, vectors.cols() - rows).adjoint());
            for (Index i = vectors.cols(); i < height; ++i) {
                unlisted[f] +=
                    scatter_->layout()[f].energy_weight() * std::max(0.0, eigen.value(i));
            }
        });
        scatter_->unlisted_energy = std::accumulate(unlisted.begin(), unlisted.end(), 0.0);
        return weak;
    }

    /// For each slice, the upper triangle of Y Y^H, where Y is X or else rotations[f] * X.
    ///
    /// Small sums are shared out among the threads by images, and large ones by slices. The shares
    /// depend on the shape alone, so every number of threads gives the same bits.
    Matrices sum_grams(std::string_view name, const Matrices* rotations) const {
        const Index height = scatter_->height;
        const Index count = scatter_->count;
        const Index entries = height * height * scatter_->layout().depth();
        const Index tile = reader_.tile_size(std::min<Index>(height, 128));
        const Index share = divide_up(
            count, entries > (1 << 17) ? 1 : std::clamp<Index>(count / (8 * tile) * 2, 2, 64));

        Stage stage(*progress_, name, count);
        const auto sum_share = [&, reader = reader_](Index first, Index size) mutable {
            Matrices sum;
            for (Index f = 0; f < slices(); ++f) {
                const Index rows = rotations != nullptr ? (*rotations)[f].rows() : height;
                sum.emplace_back(rows, rows, !scatter_->layout()[f].is_real(), Fill::zeros);
            }
            for (Index j = first; j < first + size; j += tile) {
                const Slices<double>& x = reader.read(j, std::min(tile, first + size - j));
                add_grams(x, rotations, sum);
                stage.advance(x.cols());
            }
            return sum;
        };
        Matrices total = sum_of_grams(count, share, Work::product(entries, 1, 2), sum_share);
        stage.finish();
        return total;
    }

    static void add_grams(const Slices<double>& x, const Matrices* rotations, Matrices& sum) {
        const auto add = [&, scratch = Dense<double>()](Index f) mutable {
            if (sum[f].rows() == 0) {
                return;
            }
            MatrixView<const double> y = x[f];
            if (rotations != nullptr) {
                const auto rotated = scratch.reshape(sum[f].rows(), y.cols, y.is_complex());
                multiply((*rotations)[f].view(), y, rotated);
                y = rotated;
            }
            multiply(y, y.adjoint(), sum[f].view(), Update::add, Region::upper);
        };
        parallel_for(x.count(), Work::product(x.rows(), x.rows(), x.cols()), add);
    }

    Scatter* scatter_;
    TileReader reader_;
    const ProgressCallback* progress_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
