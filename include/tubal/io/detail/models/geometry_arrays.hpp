#pragma once

#include <tubal/io/detail/models/archive.hpp>
#include <tubal/io/volume.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The 28 numbers of a geometry, in the order of the file.
template <class G>
void for_each_number(G& geometry, const auto& take) {
    auto& place = geometry.orientation;
    for (const auto part : {std::span(geometry.spacing.data(), 3),
                            std::span(place.quatern.data(), 6), std::span(place.srow.data(), 12)}) {
        std::ranges::for_each(part, take);
    }
    take(place.qfac);
    take(place.qform_code);
    take(place.sform_code);
    take(geometry.volumes);
    take(geometry.time_step);
    take(geometry.time_unit);
    take(geometry.channels);
}

inline void write_geometry(ArchiveWriter& out, const io::Geometry& geometry) {
    if (geometry == io::Geometry()) {
        return;
    }
    std::vector<double> numbers;
    for_each_number(geometry, [&](auto value) {
        numbers.push_back(std::isfinite(value) ? static_cast<double>(value) : 0);
    });
    out.list<double>("geometry", numbers);
    if (!geometry.unit.empty()) {
        out.text("unit", geometry.unit);
    }
}

inline io::Geometry read_geometry(const ArchiveReader& in) {
    io::Geometry geometry{.unit = in.has("unit") ? in.text("unit") : ""};
    if (in.has("geometry")) {
        const std::vector<double> numbers = in.reals("geometry", {28});
        auto next = numbers.begin();
        for_each_number(geometry, [&]<class T>(T& field) {
            const double value = *next++;
            field = static_cast<T>(Real<T> ? value : std::clamp(value, 0.0, 1e9));
        });
    }
    return geometry;
}

} // namespace tubal::inline TUBAL_BUILD::detail
