#pragma once

// Transforms by name, for files and for programs that choose one while they run.

#include <tubal/transform/dct.hpp>
#include <tubal/transform/fft.hpp>
#include <tubal/transform/matrix_transform.hpp>
#include <tubal/transform/multi_axis.hpp>

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// All that defines one of the library's transforms.
struct TransformSpec {
    /// "dct", "fft", "ortho-dct", "matrix" or "orthogonal-matrix"; "custom" for a user's own.
    std::string name = "dct";
    /// The axes of a MultiAxis of one of the first three.
    std::vector<Index> shape = {};
    /// Of the next two, row after row.
    std::vector<double> matrix = {};

    bool operator==(const TransformSpec&) const = default;
};

template <TransformPolicy Transform>
TransformSpec spec_of(const Transform& transform) {
    if constexpr (std::same_as<Transform, MatrixTransform> ||
                  std::same_as<Transform, OrthogonalMatrixTransform>) {
        const Matrix<double> rows = transform.matrix().transpose();
        return {OrthogonalTransform<Transform> ? "orthogonal-matrix" : "matrix",
                {},
                {rows.data(), rows.data() + rows.size()}};
    } else {
        return {"custom"};
    }
}

inline TransformSpec spec_of(const Dct& /*transform*/) { return {"dct"}; }
inline TransformSpec spec_of(const Fft& /*transform*/) { return {"fft"}; }
inline TransformSpec spec_of(const OrthoDct& /*transform*/) { return {"ortho-dct"}; }

template <class Axis>
    requires std::is_empty_v<Axis>
TransformSpec spec_of(const MultiAxis<Axis>& transform) {
    const TransformSpec axis = spec_of(Axis());
    return axis.name == "custom" ? axis : TransformSpec{axis.name, transform.shape()};
}

/// The reverse. A policy that a spec cannot define is default-constructed.
template <TransformPolicy Transform>
Transform transform_of(const TransformSpec& spec) {
    if constexpr (std::constructible_from<Transform, TransformSpec> &&
                  !std::is_aggregate_v<Transform>) {
        return Transform(spec);
    } else if constexpr (std::derived_from<Transform, MatrixTransform>) {
        const Index n = std::lround(std::sqrt(spec.matrix.size()));
        detail::require_range("transform_of", "the size of the matrix", std::ssize(spec.matrix),
                              n * n, n * n);
        return Transform(Eigen::Map<const Matrix<double>>(spec.matrix.data(), n, n).transpose());
    } else if constexpr (requires(const Transform& transform) { transform.axes(); }) {
        return Transform(spec.shape);
    } else {
        return Transform();
    }
}

/// Any of the library's transforms with orthogonal rows, as one type. It gives the same bits.
class AnyTransform : public detail::ForwardAndInverse<AnyTransform> {
public:
    static constexpr bool orthogonal_rows = true;

    /// Throws std::invalid_argument for a spec that names no such transform.
    explicit AnyTransform(TransformSpec spec);
    AnyTransform() : AnyTransform(TransformSpec()) {}

    const TransformSpec& spec() const { return *spec_; }
    const std::vector<Index>& shape() const { return spec_->shape; }
    bool operator==(const AnyTransform& other) const {
        return spec_ == other.spec_ || spec() == other.spec();
    }
    std::vector<Frequency> frequencies(Index depth) const { return policy_->frequencies(depth); }

    /// Moving entry k of a tube to this place conjugates its spectrum.
    Index reflected(Index k, Index depth) const { return policy_->reflected(k, depth); }

private:
    friend struct detail::Access;

    struct Policy {
        std::shared_ptr<const void> owner;
        std::tuple<detail::TileTransform<float>, detail::TileTransform<double>> run;
        std::function<std::vector<Frequency>(Index)> frequencies;
        std::function<Index(Index, Index)> reflected;
    };

    template <Real Scalar>
    bool run(detail::Direction direction, detail::Input<Scalar> in,
             const detail::MatrixView<Scalar>& out) const {
        return std::get<detail::TileTransform<Scalar>>(policy_->run)(direction, in, out);
    }

    template <class Transform>
    void become(Transform transform) {
        const auto own = std::make_shared<const Transform>(std::move(transform));
        const auto reflect = [own](Index k, [[maybe_unused]] Index depth) {
            if constexpr (requires { own->reflected(k, k); }) {
                return own->reflected(k, depth);
            } else { // the others have real spectra
                return k;
            }
        };
        policy_ = std::make_shared<const Policy>(Policy{
            own, {*own, *own}, [own](Index depth) { return own->frequencies(depth); }, reflect});
    }

    std::shared_ptr<const TransformSpec> spec_;
    std::shared_ptr<const Policy> policy_;
};

inline TransformSpec spec_of(const AnyTransform& transform) { return transform.spec(); }

inline AnyTransform::AnyTransform(TransformSpec spec)
    : spec_(std::make_shared<const TransformSpec>(std::move(spec))) {
    const std::string& name = spec_->name;
    if (!shape().empty()) {
        become(MultiAxis(shape(), AnyTransform(TransformSpec{name})));
    } else if (name == "dct") {
        become(Dct());
    } else if (name == "fft") {
        become(Fft());
    } else if (name == "ortho-dct") {
        become(OrthoDct());
    } else if (name == "orthogonal-matrix") {
        become(transform_of<OrthogonalMatrixTransform>(*spec_));
    } else {
        detail::refuse("AnyTransform", "the transform is ",
                       name == "custom" ? "one of a program's own" : name,
                       ", but must be dct, fft, ortho-dct or orthogonal-matrix");
    }
}

} // namespace tubal::inline TUBAL_BUILD
