#pragma once

// Transforms by name, for files and for programs that choose one while they run.

#include <tubal/transform/dct.hpp>
#include <tubal/transform/fft.hpp>

#include <functional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace tubal::io {

/// All that defines one of the library's transforms. A user's own is named "custom".
struct TransformSpec {
    std::string name = "dct";

    bool operator==(const TransformSpec&) const = default;
};

template <TransformPolicy Transform>
TransformSpec spec_of(const Transform& /*transform*/) {
    return {"custom"};
}

inline TransformSpec spec_of(const Dct& /*transform*/) { return {"dct"}; }
inline TransformSpec spec_of(const Fft& /*transform*/) { return {"fft"}; }
inline TransformSpec spec_of(const OrthoDct& /*transform*/) { return {"ortho-dct"}; }

/// Any of the library's transforms with orthogonal rows, as one type. It gives the same bits.
class AnyTransform {
public:
    static constexpr bool orthogonal_rows = true;

    explicit AnyTransform(TransformSpec spec) : spec_(std::move(spec)) {
        if (!become(Dct()) && !become(Fft()) && !become(OrthoDct())) {
            detail::refuse("io::AnyTransform", "the transform is ", spec_.name,
                           ", but must be dct, fft or ortho-dct");
        }
    }

    AnyTransform() : AnyTransform(TransformSpec()) {}

    const TransformSpec& spec() const { return spec_; }
    bool operator==(const AnyTransform& other) const { return spec_ == other.spec_; }
    std::vector<Frequency> frequencies(Index depth) const { return frequencies_(depth); }

    template <Real Scalar>
    void forward(ConstTubes<Scalar> in, Tubes<Scalar> out) const {
        std::get<Apply<Scalar>>(apply_)(true, in, out);
    }

    template <Real Scalar>
    void inverse(ConstTubes<Scalar> in, Tubes<Scalar> out) const {
        std::get<Apply<Scalar>>(apply_)(false, in, out);
    }

private:
    template <class Scalar>
    using Apply = std::function<void(bool is_forward, ConstTubes<Scalar>, Tubes<Scalar>)>;

    template <class Transform>
    bool become(const Transform& transform) {
        if (spec_of(transform) != spec_) {
            return false;
        }
        const auto apply = [transform](bool is_forward, auto in, auto out) {
            is_forward ? transform.forward(in, out) : transform.inverse(in, out);
        };
        apply_ = {apply, apply};
        frequencies_ = [transform](Index depth) { return transform.frequencies(depth); };
        return true;
    }

    TransformSpec spec_;
    std::function<std::vector<Frequency>(Index)> frequencies_;
    std::tuple<Apply<float>, Apply<double>> apply_;
};

inline TransformSpec spec_of(const AnyTransform& transform) { return transform.spec(); }

} // namespace tubal::io
