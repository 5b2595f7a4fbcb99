#pragma once

// The matrix of a transform, factored into a few block-diagonal ones (Cooley and Tukey, 1965).
//
// After a stage of length m, a tube of depth n is n / m interleaved sequences, each expanded in m
// cosines; row p * (n / m) + s of the working array holds wave p of sequence s. The next stage
// joins r sequences into one. A wave of the longer sequence draws on only one frequency of the
// shorter ones, so that stage has blocks of at most 2r. The first stage is halved by folding.

#include <tubal/core/detail/matrix_view.hpp>
#include <tubal/kernel/products/tile.hpp>
#include <tubal/transform/detail/cosine_basis.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The lengths of the stages that serve a depth best, and their multiply-adds for each element.
struct StageLengths {
    std::vector<Index> lengths;
    Index cost;

    static StageLengths best_for(Index depth) {
        constexpr Index pass = 8;       // storing and loading again, in multiply-adds
        std::vector<StageLengths> best; // for each divisor
        for (Index length = 1; length <= depth; ++length) {
            if (depth % length != 0) {
                continue;
            }
            StageLengths found{{}, length / 2};
            for (const StageLengths& before : best) {
                const Index shorter = before.lengths.back();
                const Index scatter = before.lengths.size() == 1 ? pass / 2 : 0;
                if (const Index cost = before.cost + (2 * length / shorter) + pass + scatter;
                    length % shorter == 0 && cost < found.cost) {
                    found = {before.lengths, cost};
                }
            }
            found.lengths.push_back(length);
            best.push_back(std::move(found));
        }
        return best.back();
    }
};

/// The stages for tubes of this depth, unless FFTW is faster. It is several times slower at a
/// depth with a large prime factor.
template <Real Scalar>
std::optional<StageLengths> stages_for(Index depth) {
    Index rest = depth;
    for (const Index prime : {2, 3, 5, 7, 11, 13}) {
        while (rest % prime == 0) {
            rest /= prime;
        }
    }
    if (depth > (rest == 1 ? 2048 : 8192)) { // a strip would outgrow the cache
        return std::nullopt;
    }
    const Index width = lane_count<Scalar>();
    const Index most = rest == 1 ? 40 + (4 * width) : std::min<Index>(96 * width, 1024);
    StageLengths best = StageLengths::best_for(depth);
    return best.cost <= most ? std::optional(std::move(best)) : std::nullopt;
}

struct BlockFactors {
    /// Two entries of a tube, and the rows for their sum and difference. An entry that is its own
    /// mirror is only moved.
    struct Fold {
        Index entry;
        Index sum;
        Index mirror = entry;
        Index difference = sum;
    };

    /// Takes `size` places from `from` on to the places to, to + step, ... Its matrix stands at
    /// `start`, output after output.
    struct Block {
        Index length;
        Index from;
        Index to;
        Index step;
        Index size;
        Index start;
    };

    std::vector<Fold> folds;
    std::vector<Block> blocks;       ///< stage after stage
    std::vector<Index> plane_of_row; ///< after the last stage; none if that is the first
    std::vector<double> forward;
    std::vector<double> inverse;

    /// Any matrix and its inverse, as one block.
    BlockFactors(Input<double> m, Input<double> m_inverse) : depth_(m.rows) {
        blocks.push_back({depth_, 0, 0, 1, depth_, 0});
        for (Index i = 0; i < depth_; ++i) {
            folds.push_back({i, i});
            for (Index j = 0; j < depth_; ++j) {
                forward.push_back(m(i, j));
                inverse.push_back(m_inverse(i, j));
            }
        }
    }

    [[gnu::noinline]] BlockFactors(const CosineBasis& cosines, const std::vector<Index>& lengths)
        : depth_(lengths.back()) {
        for (Index j = 0; j < 4 * depth_; ++j) {
            cosines_.push_back(cos_pi(j, 2 * depth_));
        }
        if (lengths.size() == 1) {
            std::vector<Index> entries(depth_);
            std::vector<Index> samples(depth_);
            for (Index k = 0; k < depth_; ++k) {
                entries[k] = samples[cosines.entries[k]] = k;
            }
            add_first(cosines.planes, cosines.folding, entries, samples);
            return;
        }
        std::vector<Index> samples(lengths.front());
        std::ranges::iota(samples, 0);
        std::vector<SampledCosine> basis = centred_waves(lengths.front());
        add_first(basis, Folding::centred(lengths.front()), cosines.entries, samples);
        for (Index i = 1; i < std::ssize(lengths); ++i) {
            basis =
                add_next(basis, lengths[i] == depth_ ? cosines.planes : centred_waves(lengths[i]));
        }
    }

private:
    double cosine(Index angle) const { return cosines_[std::abs(angle) % (4 * depth_)]; }

    Index angle(const SampledCosine& wave, Index length, Index k) const {
        return (4 * (depth_ / length) * wave.frequency * k) + wave.phase;
    }

    /// Cosines and sines about the middle of a sequence: cos 0, sin 1, cos 1, sin 2, ...
    std::vector<SampledCosine> centred_waves(Index length) const {
        std::vector<SampledCosine> cosines;
        for (Index p = 0; p < length; ++p) {
            const Index frequency = (p + 1) / 2;
            cosines.push_back({frequency, (2 * frequency * (depth_ / length)) - (p % 2 * depth_)});
        }
        return cosines;
    }

    /// weight(i, j) is that of input j in output i, and counts uses(j) times in the length of
    /// that row. With orthogonal rows, the inverse is the transpose over their squared lengths.
    template <class Weight, class Uses>
    void add_block(Block block, Weight weight, Uses uses) {
        block.start = std::ssize(forward);
        blocks.push_back(block);
        inverse.resize(block.start + (block.size * block.size));
        for (Index i = 0; i < block.size; ++i) {
            long double square = 0;
            for (Index j = 0; j < block.size; ++j) {
                const double value = forward.emplace_back(weight(i, j));
                square += uses(j) * value * value;
            }
            for (Index j = 0; j < block.size; ++j) {
                inverse[block.start + (j * block.size) + i] =
                    forward[block.start + (i * block.size) + j] / static_cast<double>(square);
            }
        }
    }

    /// Entry k of sequence s is entries[s + k * sequences], and meets sample samples[k].
    void add_first(const std::vector<SampledCosine>& cosines, const Folding& folding,
                   const std::vector<Index>& entries, const std::vector<Index>& samples) {
        const Index sequences = depth_ / folding.length;
        const auto is_paired = [&](Index k) {
            return k >= folding.first_pair() && k - folding.first_pair() < folding.pairs();
        };
        for (Index row = 0; row < folding.evens() * sequences; ++row) {
            Fold& fold = folds.emplace_back(Fold{entries[row], row});
            if (const Index k = row / sequences; is_paired(k)) {
                fold.mirror = entries[row + ((folding.reflection - (2 * k)) * sequences)];
                fold.difference = row + ((folding.evens() - folding.first_pair()) * sequences);
            }
        }
        const auto add_half = [&](Index from, Index to, Index size, Index first_k) {
            add_block(
                {folding.length, from, to, folding.step, size, 0},
                [&](Index i, Index j) {
                    const SampledCosine& wave = cosines[to + (i * folding.step)];
                    return wave.scale * cosine(angle(wave, folding.length, samples[first_k + j]));
                },
                [&](Index j) { return is_paired(first_k + j) ? 2 : 1; });
        };
        add_half(0, 0, folding.evens(), 0);
        if (folding.pairs() > 0) {
            add_half(folding.evens(), folding.first_odd, folding.pairs(), folding.first_pair());
        }
    }

    /// Returns the cosines in the order of the stage's outputs: by the frequency that they draw on.
    std::vector<SampledCosine> add_next(const std::vector<SampledCosine>& basis,
                                        const std::vector<SampledCosine>& cosines) {
        const Index shorter = std::ssize(basis);
        const Index length = std::ssize(cosines);
        const Index radix = length / shorter;
        std::vector<std::vector<Index>> drawing_on((shorter / 2) + 1);
        for (Index p = 0; p < length; ++p) {
            const Index alias = cosines[p].frequency % shorter;
            drawing_on[std::min(alias, shorter - alias)].push_back(p);
        }
        std::vector<SampledCosine> ordered;
        plane_of_row.clear();
        for (Index first = 0; first < length; first = std::ssize(ordered)) {
            const Index frequency = basis[first / radix].frequency;
            for (const Index p : drawing_on[frequency]) {
                ordered.push_back(cosines[p]);
                plane_of_row.push_back(p);
            }
            const auto weight = [&](Index i, Index j) {
                const SampledCosine& wave = ordered[first + i];
                const Index direction = wave.frequency % shorter == frequency ? 1 : -1;
                return wave.scale * cosine((direction * angle(wave, length, j % radix)) -
                                           basis[(first + j) / radix].phase);
            };
            add_block({length, first, first, 1, std::ssize(ordered) - first, 0}, weight,
                      [](Index /*j*/) { return 1; });
        }
        return ordered;
    }

    Index depth_;
    std::vector<double> cosines_; ///< a matrix has far more entries than angles
};

} // namespace tubal::inline TUBAL_BUILD::detail
