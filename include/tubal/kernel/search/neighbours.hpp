#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/kernel/search/nearest_set.hpp>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct SketchedPoints;

/// An exact nearest-neighbour search. A float product of sketches rules most points out, with a
/// proven margin; the rest are measured in double. The answer is that of a brute-force search.
class NeighbourIndex {
public:
    /// One point in each column. Searches are tuned for `usual_count` neighbours.
    explicit NeighbourIndex(Dense<double> points, Index usual_count = 1);

    /// Makes the sketches now. Otherwise the first few queries go by brute force, which is cheaper.
    void prepare() const;

    MatrixView<const double> points() const { return points_.view().columns(0, count_); }

    /// Changes nothing if it throws. Room grows by halves, so many small steps cost no more than
    /// one.
    void append(Input<double> more);

    /// The `count` nearest points of each query in turn, nearest first; `count` is at most the
    /// number of points. `stage` advances by one for each query.
    std::vector<Neighbour> search(Input<double> queries, Index count, Stage* stage = nullptr) const;

private:
    struct Lazy;

    /// Null while brute force is cheaper than making the sketches.
    const SketchedPoints* sketched_for(Index queries) const;

    Dense<double> points_;
    Index count_;
    Index usual_count_;
    std::shared_ptr<Lazy> lazy_; ///< copies have the same points
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/search/query_batch.hpp>

#include <mutex>

namespace tubal::inline TUBAL_BUILD::detail {

struct NeighbourIndex::Lazy {
    static constexpr Index patience = 8;
    std::mutex guard;
    Index queries = 0;
    std::unique_ptr<const SketchedPoints> sketches;
};

TUBAL_INLINE const SketchedPoints* NeighbourIndex::sketched_for(Index queries) const {
    const std::scoped_lock lock(lazy_->guard);
    lazy_->queries += queries;
    if (!lazy_->sketches && lazy_->queries > Lazy::patience) {
        const Sketch sketch(points(), usual_count_);
        lazy_->sketches = std::make_unique<const SketchedPoints>(
            SketchedPoints{sketch, sketch.of_points(points())});
    }
    return lazy_->sketches.get();
}

TUBAL_INLINE NeighbourIndex::NeighbourIndex(Dense<double> points, Index usual_count)
    : points_(std::move(points)), count_(points_.cols()), usual_count_(usual_count),
      lazy_(std::make_shared<Lazy>()) {}

TUBAL_INLINE void NeighbourIndex::prepare() const { sketched_for(Lazy::patience + 1); }

TUBAL_INLINE void NeighbourIndex::append(Input<double> more) {
    auto fresh = std::make_shared<Lazy>();
    if (count_ + more.cols > points_.cols()) {
        Dense<double> larger(more.rows, std::max(count_ + more.cols, count_ * 3 / 2));
        copy(points(), larger.view().columns(0, count_));
        points_ = std::move(larger);
    }
    copy(more, points_.view().columns(count_, more.cols));
    count_ += more.cols;
    lazy_ = std::move(fresh);
}

TUBAL_INLINE std::vector<Neighbour> NeighbourIndex::search(Input<double> queries, Index count,
                                                           Stage* stage) const {
    const SketchedPoints* const sketches = sketched_for(queries.cols);
    if (sketches == nullptr) {
        if (stage != nullptr) {
            stage->advance(queries.cols);
        }
        return brute_force_search(points(), queries, count);
    }
    std::vector<Neighbour> found(queries.cols * count);
    const Index share = round_up(divide_up(queries.cols, available_threads()), lane_count<float>());
    const Sketch::Set sketched = sketches->sketch.of_queries(queries);
    const auto search_batch = [&, batch = QueryBatch(points(), *sketches)](Index first,
                                                                           Index size) mutable {
        batch.search(queries, sketched, first, size, count, found.data());
        if (stage != nullptr) {
            stage->advance(size);
        }
    };
    parallel_ranges(queries.cols, std::min(share, tile_height<float>()),
                    Work::product(count_, sketches->sketch.stored_width(), 1), search_batch);
    return found;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
