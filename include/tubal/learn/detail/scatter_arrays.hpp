#pragma once

// A Scatter as named arrays, for a model file or a message to another rank. `out` and `in` are an
// ArchiveWriter and an ArchiveReader, or have the same members.

#include <tubal/algebra/detail/slices.hpp>
#include <tubal/learn/detail/scatter.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// What arrays are read against.
struct ImageFrame {
    ImageTransform transform;
    Index height;
};

template <class Out>
void write_centre(Out& out, const std::string& prefix, const Centre& centre) {
    out.template list<double>(prefix + "origin", centre.origin);
    out.template list<double>(prefix + "offset", centre.offset);
    out.number(prefix + "spread", centre.spread);
    if (const auto [lowest, highest, usual_width] = centre.range; std::isfinite(highest - lowest)) {
        out.template list<double>(prefix + "value_range", std::array{lowest, highest, usual_width});
    }
}

template <class In>
Centre read_centre(In& in, const std::string& prefix, const ImageFrame& frame) {
    const Index pixels = frame.height * frame.transform.layout().depth();
    Centre centre{in.template reals<Pixels>(prefix + "origin", {pixels}),
                  in.template reals<Pixels>(prefix + "offset", {pixels}),
                  in.size(prefix + "spread")};
    if (in.has(prefix + "value_range")) {
        const std::vector<double> range = in.reals(prefix + "value_range", {3});
        centre.range = {range[0], range[1], range[2]};
    } else { // roughly
        const Extent mean = extent_of(centre.mean().data(), pixels);
        centre.range = {mean.lowest - centre.spread, mean.highest + centre.spread,
                        mean.width() / 2};
    }
    return centre;
}

template <class Out>
void write_scatter(Out& out, const std::string& prefix, const Scatter& scatter) {
    out.number(prefix + "count", scatter.count);
    if (scatter.count > 0) {
        std::vector<Index> ranks;
        for (const Dense<double>& factor : scatter.factors) {
            ranks.push_back(factor.rows());
        }
        const auto factors =
            std::make_shared<Slices<double>>(scatter.layout(), scatter.height, ranks);
        for (Index f = 0; f < factors->count(); ++f) {
            copy(scatter.factors[f].view().adjoint(), (*factors)[f]);
        }
        write_centre(out, prefix, scatter.centre);
        out.number(prefix + "weight", scatter.weight);
        out.template list<std::int64_t>(prefix + "ranks", ranks);
        out.slices(prefix + "factors", *factors, factors);
    }
}

template <class In>
Scatter read_scatter(In& in, const std::string& prefix, const ImageFrame& frame) {
    Scatter scatter{frame.transform, frame.height, in.integer(prefix + "count", 0, Index{1} << 52)};
    if (scatter.count > 0) {
        scatter.centre = read_centre(in, prefix, frame);
        scatter.weight = in.has(prefix + "weight") ? in.size(prefix + "weight") : scatter.weight;
        const std::vector<Index> ranks =
            in.integers(prefix + "ranks", {frame.transform.layout().slices()}, 0, frame.height);
        const Slices<double> factors = in.template slices<double>(
            prefix + "factors", frame.transform.layout(), frame.height, ranks);
        for (Index f = 0; f < factors.count(); ++f) {
            scatter.factors.push_back(copy_of(factors[f].adjoint()));
        }
    }
    return scatter;
}

} // namespace tubal::inline TUBAL_BUILD::detail
