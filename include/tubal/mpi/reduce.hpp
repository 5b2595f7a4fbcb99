#pragma once

// Merging the accumulators of all ranks.

#include <tubal/learn/class_accumulator.hpp>
#include <tubal/mpi/detail/ranks.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

namespace tubal {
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

template <class Transform>
void require_same_frame(const Ranks& ranks, std::string_view caller, Index height, Index width,
                        const Transform& transform) {
    require_agreed(ranks, caller, "the images' height and width", numbers(height, width));
    const Vector<double> probe = fingerprint(transform, width);
    Vector<double> expected = probe;
    ranks.reduce({expected.data(), static_cast<std::size_t>(width)}, MPI_MAX);
    if (!probe.isApprox(expected, 1e-9)) {
        refuse(caller, "the transform must be the same on all ranks");
    }
}

/// Labelled scatters as numbers to send.
template <class Scalar, class Transform>
std::vector<double> packed(const ClassAccumulator<Scalar, Transform>& seen) {
    std::vector<double> out;
    const auto put = [&](const auto& values) {
        out.insert(out.end(), values.begin(), values.end());
    };
    for (const auto& [label, each] : seen.classes()) {
        const Scatter& scatter = state_of(each);
        const ValueRange& range = scatter.centre.range;
        put(numbers(label, scatter.count, scatter.weight, scatter.centre.spread, range.lowest,
                    range.highest, range.usual_width));
        put(scatter.centre.origin);
        put(scatter.centre.offset);
        for (Dense<double> factor : scatter.factors) {
            put(numbers(factor.rows()));
            put(factor.values());
        }
    }
    return out;
}

template <class Scalar, class Transform>
void merge_packed(std::span<const double> in, ClassAccumulator<Scalar, Transform>& seen) {
    const auto fill = [&](auto&& values) {
        std::ranges::copy(in.first(values.size()), values.begin());
        in = in.subspan(values.size());
    };
    while (!in.empty()) {
        std::array<double, 7> head{};
        fill(head);
        const Pixels zeros(seen.height() * seen.width());
        Scatter scatter{{seen.transform(), seen.width()},
                        seen.height(),
                        static_cast<Index>(head[1]),
                        {zeros, zeros, head[3], {head[4], head[5], head[6]}},
                        {},
                        head[2]};
        fill(scatter.centre.origin);
        fill(scatter.centre.offset);
        for (const Frequency& frequency : scatter.layout.frequencies()) {
            std::array<double, 1> rows{};
            fill(rows);
            fill(scatter.factors
                     .emplace_back(static_cast<Index>(rows[0]), seen.height(), !frequency.is_real())
                     .values());
        }
        seen.merge({std::move(scatter), seen.transform()}, static_cast<int>(head[0]));
    }
}

/// Up a binomial tree to rank 0, and from there to all.
template <class Scalar, class Transform>
ClassAccumulator<Scalar, Transform>
reduced(const Ranks& ranks, ClassAccumulator<Scalar, Transform> seen, std::string_view caller) {
    require_same_frame(ranks, caller, seen.height(), seen.width(), seen.transform());
    for (int distance = 1; distance < ranks.size(); distance *= 2) {
        const bool sends = ranks.rank() % (2 * distance) == distance;
        merge_packed(ranks.pass_down(sends ? packed(seen) : std::vector<double>(), distance), seen);
    }
    std::vector<double> all = ranks.rank() == 0 ? packed(seen) : std::vector<double>();
    ranks.broadcast(all, 0);
    ClassAccumulator<Scalar, Transform> result(seen.height(), seen.width(), seen.transform());
    merge_packed(all, result);
    return result;
}

template <class Scalar, class Transform>
Accumulator<Scalar, Transform>
reduced(const Ranks& ranks, const Accumulator<Scalar, Transform>& seen, std::string_view caller) {
    ClassAccumulator<Scalar, Transform> one(seen.height(), seen.width(), seen.transform());
    one.merge(seen, 0);
    one = reduced(ranks, std::move(one), caller);
    return one.classes().empty() ? seen : one.classes().at(0);
}

} // namespace detail

namespace mpi {

/// Runs step() on every rank. If it throws on any, all throw that message.
template <class Step>
auto together(MPI_Comm communicator, Step step) {
    return detail::Ranks(communicator).run(step);
}

/// The Accumulator or ClassAccumulator of what all ranks have seen, with the same bits on each.
template <class Seen>
    requires requires(Seen seen) { seen.merge(seen); }
Seen reduce(MPI_Comm communicator, const Seen& seen) {
    const detail::Ranks ranks(communicator);
    return ranks.run([&] { return detail::reduced(ranks, seen, "mpi::reduce"); });
}

} // namespace mpi
} // namespace tubal
