#pragma once

// Policies written as a user would write them, outside the library.

#include "support/oracles.hpp"

#include <numbers>
#include <vector>

namespace testing {

/// A complex transform with state: the DFT at half-integer frequencies, which gives the skew
/// circulant product, times `gain`. Its only real slice is the middle one, at odd depth.
struct SkewFft {
    static constexpr bool orthogonal_rows = true;
    double gain = 2;

    bool operator==(const SkewFft&) const = default;

    std::vector<tubal::Frequency> frequencies(Index depth) const {
        std::vector<tubal::Frequency> stored;
        for (Index f = 0; 2 * f < depth; ++f) {
            stored.push_back({f, depth - 1 - f, 1 / (gain * gain * static_cast<double>(depth))});
        }
        return stored;
    }

    template <class Scalar>
    void forward(tubal::ConstTubes<Scalar> in, tubal::Tubes<Scalar> out) const {
        out = in.lazyProduct(planes(in.cols()).transpose().template cast<Scalar>().eval());
    }

    template <class Scalar>
    void inverse(tubal::ConstTubes<Scalar> in, tubal::Tubes<Scalar> out) const {
        const MatrixXd m = planes(in.cols());
        const MatrixXd back = m.rowwise().squaredNorm().cwiseInverse().asDiagonal() * m;
        out = in.lazyProduct(back.cast<Scalar>().eval());
    }

    MatrixXcd matrix(Index n) const {
        return MatrixXcd::NullaryExpr(n, n, [&](Index f, Index k) {
            const auto turns = static_cast<double>(((2 * f) + 1) * k % (2 * n));
            return std::polar(gain, -std::numbers::pi * turns / static_cast<double>(n));
        });
    }

    MatrixXd planes(Index n) const {
        const MatrixXcd m = matrix(n);
        MatrixXd result(n, n);
        result.topRows(n - (n / 2)) = m.topRows(n - (n / 2)).real();
        result.bottomRows(n / 2) = m.topRows(n / 2).imag();
        return result;
    }
};

/// A real transform whose rows are not orthogonal: x_k + x_{k+1} / 2.
struct Blur {
    static std::vector<tubal::Frequency> frequencies(Index depth) {
        std::vector<tubal::Frequency> stored;
        for (Index f = 0; f < depth; ++f) {
            stored.push_back({f, f, f + 1 < depth ? 0.8 : 1});
        }
        return stored;
    }

    template <class Scalar>
    void forward(tubal::ConstTubes<Scalar> in, tubal::Tubes<Scalar> out) const {
        out = in;
        out.leftCols(in.cols() - 1) += in.rightCols(in.cols() - 1) / 2;
    }

    template <class Scalar>
    void inverse(tubal::ConstTubes<Scalar> in, tubal::Tubes<Scalar> out) const {
        out = in;
        for (Index k = in.cols() - 2; k >= 0; --k) {
            out.col(k) -= out.col(k + 1) / 2;
        }
    }

    static MatrixXcd matrix(Index n) {
        MatrixXcd m = MatrixXcd::Identity(n, n);
        m.topRightCorner(n - 1, n - 1).diagonal().setConstant(0.5);
        return m;
    }
};

} // namespace testing
