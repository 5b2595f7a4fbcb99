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

/// A description of one of the library's transforms, from which it can be rebuilt.
struct TransformSpec {
    /// "dct", "fft", "ortho-dct", "matrix" or "orthogonal-matrix"; "custom" for a user's own.
    std::string name = "dct";
    /// For a MultiAxis of "dct", "fft" or "ortho-dct", the lengths of its axes; otherwise empty.
    std::vector<Index> shape = {};
    /// For "matrix" and "orthogonal-matrix", the entries, row after row.
    std::vector<double> matrix = {};

    /// Whether all fields are equal.
    bool operator==(const TransformSpec&) const = default;
};

/// Describes a matrix transform by its entries. Any user's policy is named "custom".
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

/// The spec named "dct".
inline TransformSpec spec_of(const Dct& /*transform*/) { return {"dct"}; }

/// The spec named "fft".
inline TransformSpec spec_of(const Fft& /*transform*/) { return {"fft"}; }

/// The spec named "ortho-dct".
inline TransformSpec spec_of(const OrthoDct& /*transform*/) { return {"ortho-dct"}; }

/// The name of the transform on each axis, with the lengths of the axes.
template <class Axis>
    requires std::is_empty_v<Axis>
TransformSpec spec_of(const MultiAxis<Axis>& transform) {
    const TransformSpec axis = spec_of(Axis());
    return axis.name == "custom" ? axis : TransformSpec{axis.name, transform.shape()};
}

/// Builds a policy of the given type from a spec: the inverse of spec_of(). A policy that a spec
/// cannot define is default-constructed. Throws std::invalid_argument if the spec's matrix or shape
/// does not suit the type.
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

/// Any of the library's transforms with orthogonal rows, chosen at run time. Results have the same
/// bits as under the policy that it stands for. It has the `forward` and `inverse` of a
/// TransformPolicy.
/// \snippet examples.cpp AnyTransform
class AnyTransform : public detail::ForwardAndInverse<AnyTransform> {
public:
    static constexpr bool orthogonal_rows = true; ///< it satisfies OrthogonalTransform

    /// Throws std::invalid_argument unless the spec names "dct", "fft", "ortho-dct" or a valid
    /// "orthogonal-matrix".
    explicit AnyTransform(TransformSpec spec);

    /// Stands for Dct.
    AnyTransform() : AnyTransform(TransformSpec()) {}

    /// The description that it was built from.
    const TransformSpec& spec() const { return *spec_; }

    /// The lengths of a tube's axes if it stands for a MultiAxis; otherwise empty.
    const std::vector<Index>& shape() const { return spec_->shape; }

    /// Whether the specs are equal.
    bool operator==(const AnyTransform& other) const {
        return spec_ == other.spec_ || spec() == other.spec();
    }

    /// The stored slices at this depth. Throws std::invalid_argument for a depth that the transform
    /// cannot serve.
    std::vector<Frequency> frequencies(Index depth) const { return policy_->frequencies(depth); }

    /// The position to which entry k of a tube must move to conjugate the tube's spectrum.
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

/// The spec that it was built from.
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
