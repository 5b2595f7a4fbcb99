#pragma once

// A transform as a model's file holds it, with `prefix` before the name of each array.

#include <tubal/io/detail/models/archive.hpp>
#include <tubal/transform/any_transform.hpp>
#include <tubal/transform/detail/probe.hpp>

#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

template <class Transform>
void write_transform(ArchiveWriter& out, const std::string& prefix, const Transform& transform,
                     Index depth) {
    const TransformSpec spec = spec_of(transform);
    out.text(prefix + "transform", spec.name);
    if (!spec.shape.empty()) {
        out.list<std::int64_t>(prefix + "transform_shape", spec.shape);
    }
    if (!spec.matrix.empty()) {
        out.view(prefix + "transform_matrix",
                 io::Array::made<double>({}, {depth, depth}, [&](double* entries) {
                     std::ranges::copy(spec.matrix, entries);
                 }));
    }
    out.list<double>(prefix + "transform_probe", fingerprint(transform, depth));
}

inline TransformSpec read_transform(const ArchiveReader& in, const std::string& prefix,
                                    Index depth) {
    TransformSpec spec{in.text(prefix + "transform")};
    in.array(prefix + "transform_probe", {depth}); // so that the depth is no more than the file
    if (const std::string name = prefix + "transform_shape"; in.has(name)) {
        spec.shape = in.integers(name, {ArchiveReader::any}, 1, depth);
        double size = 1;
        for (const Index axis : spec.shape) {
            size *= static_cast<double>(axis);
        }
        in.require(size == static_cast<double>(depth), name, "does not suit the width");
    }
    if (const std::string name = prefix + "transform_matrix"; in.has(name)) {
        spec.matrix = in.reals(name, {depth, depth});
    }
    return spec;
}

template <class Transform>
void require_saved_transform(const ArchiveReader& in, const std::string& prefix,
                             const Transform& transform, Index depth) {
    const std::vector<double> saved = in.reals(prefix + "transform_probe", {depth});
    const std::vector<double> probe = fingerprint(transform, depth);
    if (!(relative_gap(view_of(probe), view_of(saved)) <= 1e-9)) {
        throw io::FileError(in.path(),
                            "was saved under another transform than the one that is given");
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
