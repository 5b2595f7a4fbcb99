#pragma once

#include <tubal/kernel/search/neighbours.hpp>
#include <tubal/mpi/fit.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::mpi {

/// A distributed tubal::NearestClassifier, whose training points stay on the ranks that gave them.
/// It predicts what the serial one would for the ranks' samples joined in order. Every rank must
/// make each call.
/// \snippet examples.cpp mpi-NearestClassifier
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class NearestClassifier {
public:
    /// Fits to the samples of all ranks. The communicator must outlive the model. Throws as
    /// mpi::projection() does, and std::invalid_argument unless there is a label for each image.
    NearestClassifier(MPI_Comm communicator, const Batches& samples, std::span<const int> labels,
                      const ProjectionOptions& options = {}, const Transform& transform = {})
        : NearestClassifier(fit(communicator, samples, labels, options, transform)) {}

    /// The labels of this rank's own queries; all ranks take part in the search. Throws on every
    /// rank if any has images of another size or scale.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        using namespace detail;
        constexpr Index step = 16384;
        const Ranks ranks(communicator_);
        return ranks.run([&] {
            constexpr std::string_view caller = "mpi::NearestClassifier::predict";
            const Dense<double> own = subspace_.coordinates(
                queries_for(subspace_.centre().range, samples, caller), progress, caller);
            const std::vector<double> counts =
                ranks.processes().gather(static_cast<double>(own.cols()));
            std::vector<int> result;
            for (int asker = 0; asker < ranks.size(); ++asker) {
                const auto total = static_cast<Index>(counts[asker]);
                for (Index first = 0; first < total; first += step) {
                    const Index count = std::min(step, total - first);
                    std::vector<double> queries;
                    if (asker == ranks.rank()) {
                        queries.assign(own.view().column(first), own.view().column(first + count));
                    }
                    ranks.broadcast(queries, asker);
                    const std::vector<double> found =
                        search(ranks, {queries.data(), own.rows(), count});
                    result.insert(result.end(), found.begin(),
                                  found.begin() + (asker == ranks.rank() ? count : 0));
                }
            }
            return result;
        });
    }

private:
    NearestClassifier(MPI_Comm communicator, std::span<const int> labels, detail::Subspace subspace,
                      detail::Dense<double> points)
        : communicator_(communicator), labels_(labels.begin(), labels.end()),
          subspace_(std::move(subspace)), index_(std::move(points)) {}

    static NearestClassifier fit(MPI_Comm communicator, const Batches& samples,
                                 std::span<const int> labels, const ProjectionOptions& options,
                                 const Transform& transform) {
        constexpr std::string_view caller = "mpi::NearestClassifier";
        const detail::Ranks ranks(communicator);
        return ranks.run([&] {
            detail::require_label_count(caller, samples, labels);
            auto subspace = detail::ManyProcesses{&ranks}.fit(samples, options,
                                                              {transform, samples.width()}, caller);
            detail::Dense<double> points = subspace.coordinates(samples, options.progress, caller);
            return NearestClassifier(communicator, labels, std::move(subspace), std::move(points));
        });
    }

    /// The least distance, then the lowest rank that has it, then that rank's label.
    std::vector<double> search(const detail::Ranks& ranks, detail::Input<double> queries) const {
        const std::vector<detail::Neighbour> found =
            labels_.empty() ? std::vector<detail::Neighbour>() : index_.search(queries, 1);
        const auto least = [&](auto value) {
            std::vector<double> values(queries.cols, HUGE_VAL);
            for (std::size_t j = 0; j < found.size(); ++j) {
                values[j] = value(j);
            }
            ranks.reduce(values, MPI_MIN);
            return values;
        };
        const double rank = ranks.rank();
        const std::vector<double> distances =
            least([&](auto j) { return found[j].squared_distance; });
        const std::vector<double> owners = least(
            [&](auto j) { return found[j].squared_distance == distances[j] ? rank : HUGE_VAL; });
        return least(
            [&](auto j) { return owners[j] == rank ? labels_[found[j].index] : HUGE_VAL; });
    }

    MPI_Comm communicator_;
    std::vector<int> labels_;
    detail::Subspace subspace_;
    detail::NeighbourIndex index_;
};

} // namespace tubal::inline TUBAL_BUILD::mpi
