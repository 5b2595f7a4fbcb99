#pragma once

// Merging the accumulators of all ranks.

#include <tubal/learn/class_accumulator.hpp>
#include <tubal/learn/detail/scatter_arrays.hpp>
#include <tubal/mpi/detail/message.hpp>
#include <tubal/mpi/detail/ranks.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// Refuses, on every rank, a setting that is not the same on all.
inline void require_agreed(const Ranks& ranks, std::string_view caller, const char* name,
                           std::vector<double> values) {
    const std::vector<double> own = values;
    ranks.broadcast(values, 0);
    if (values != own) {
        refuse(caller, name, " must be the same on all ranks, but differ from rank 0's");
    }
}

template <class... Values>
std::vector<double> numbers(Values... values) {
    return {static_cast<double>(values)...};
}

inline void require_same_frame(const Ranks& ranks, std::string_view caller,
                               const ImageFrame& frame) {
    const Index width = frame.transform.layout().depth();
    require_agreed(ranks, caller, "the images' height and width", numbers(frame.height, width));
    const std::vector<double> probe = fingerprint(frame.transform.tiles(), width);
    std::vector<double> expected = probe;
    ranks.reduce(expected, MPI_MAX);
    if (!(relative_gap(view_of(probe), view_of(expected)) <= 1e-9)) {
        refuse(caller, "the transform must be the same on all ranks");
    }
}

/// By label.
using Scatters = std::map<int, Scatter>;

inline std::vector<double> packed(const Scatters& scatters) {
    Message out;
    std::vector<int> labels;
    for (const auto& [label, scatter] : scatters) {
        write_scatter(out, join(labels.emplace_back(label), '_'), scatter);
    }
    out.list<int>("labels", labels);
    return out.numbers();
}

inline void merge_packed(std::span<const double> packet, const ImageFrame& frame,
                         Scatters& scatters, std::string_view caller) {
    if (packet.empty()) {
        return;
    }
    const Message in(packet);
    for (const int label : in.reals<std::vector<int>>("labels")) {
        Scatter& own =
            scatters.try_emplace(label, Scatter{frame.transform, frame.height}).first->second;
        own = merged(own, read_scatter(in, join(label, '_'), frame), caller);
    }
}

/// Up a binomial tree to rank 0, and from there to all.
inline Scatters reduced(const Ranks& ranks, Scatters scatters, const ImageFrame& frame,
                        std::string_view caller) {
    require_same_frame(ranks, caller, frame);
    for (int distance = 1; distance < ranks.size(); distance *= 2) {
        const bool sends = ranks.rank() % (2 * distance) == distance;
        merge_packed(ranks.pass_down(sends ? packed(scatters) : std::vector<double>(), distance),
                     frame, scatters, caller);
    }
    std::vector<double> all = ranks.rank() == 0 ? packed(scatters) : std::vector<double>();
    ranks.broadcast(all, 0);
    scatters.clear();
    merge_packed(all, frame, scatters, caller);
    return scatters;
}

inline Scatter reduced(const Ranks& ranks, const Scatter& own, std::string_view caller) {
    return reduced(ranks, {{0, own}}, {own.transform, own.height}, caller).at(0);
}

template <class Scalar, class Transform>
Accumulator<Scalar, Transform>
reduced(const Ranks& ranks, const Accumulator<Scalar, Transform>& seen, std::string_view caller) {
    return Access::make<Accumulator<Scalar, Transform>>(
        reduced(ranks, Access::state(seen), caller));
}

template <class Scalar, class Transform>
ClassAccumulator<Scalar, Transform> reduced(const Ranks& ranks,
                                            const ClassAccumulator<Scalar, Transform>& seen,
                                            std::string_view caller) {
    Scatters scatters;
    for (const auto& [label, each] : seen.classes()) {
        scatters.emplace(label, Access::state(each));
    }
    ClassAccumulator<Scalar, Transform> result(seen.height(), seen.width(), seen.transform());
    for (auto& [label, scatter] :
         reduced(ranks, std::move(scatters), {{seen.transform(), seen.width()}, seen.height()},
                 caller)) {
        result.merge(Access::make<Accumulator<Scalar, Transform>>(std::move(scatter)), label);
    }
    return result;
}

} // namespace detail

namespace mpi {

/// Runs `step()` on every rank, and returns its result. If it throws on any rank, all throw that
/// message. The step must not itself communicate.
template <class Step>
auto together(MPI_Comm communicator, Step step) {
    return detail::Ranks(communicator).run(step);
}

/// The Accumulator or ClassAccumulator of what all ranks have seen, with the same bits on each.
/// Throws std::invalid_argument if their image sizes or transforms differ.
template <class Seen>
    requires requires(Seen seen) { seen.merge(seen); }
Seen reduce(MPI_Comm communicator, const Seen& seen) {
    const detail::Ranks ranks(communicator);
    return ranks.run([&] { return detail::reduced(ranks, seen, "mpi::reduce"); });
}

} // namespace mpi
} // namespace tubal::inline TUBAL_BUILD
