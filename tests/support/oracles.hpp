#pragma once

// The definitions, written out slowly with Eigen and none of the library's arithmetic.

#include <tubal/tubal.hpp>

#include <functional>
#include <vector>

namespace testing {

using Eigen::MatrixXcd;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using tubal::Index;
using tubal::detail::Complex;

/// The frontal slices of a tensor, or all the slices of a spectrum.
using Faces = std::vector<MatrixXcd>;

MatrixXcd transform_matrix(tubal::Dct /*policy*/, Index n);
MatrixXcd transform_matrix(tubal::OrthoDct /*policy*/, Index n);
MatrixXcd transform_matrix(tubal::Fft /*policy*/, Index n);

template <class Policy>
MatrixXcd transform_matrix(const Policy& policy, Index n) {
    if constexpr (std::derived_from<Policy, tubal::MatrixTransform>) {
        return policy.matrix();
    } else {
        return policy.matrix(n);
    }
}

/// The Kronecker product, with the first axis fastest.
template <class Axis>
MatrixXcd transform_matrix(const tubal::MultiAxis<Axis>& policy, Index n) {
    MatrixXcd m = MatrixXcd::Ones(n, n);
    for (Index a = 0, stride = 1; a < std::ssize(policy.shape()); stride *= policy.shape()[a++]) {
        const MatrixXcd axis = transform_matrix(policy.axes()[a], policy.shape()[a]);
        for (Index i = 0; i < n * n; ++i) {
            m(i % n, i / n) *= axis(i % n / stride % axis.rows(), i / n / stride % axis.rows());
        }
    }
    return m;
}

/// m times every tube.
Faces along_tubes(const MatrixXcd& m, const Faces& a);
MatrixXcd inverse_of(const MatrixXcd& m);
MatrixXcd times(const MatrixXcd& a, const MatrixXcd& b);
Faces times(const Faces& a, const Faces& b);
Faces adjoints(const Faces& a);

/// The block convolution with a mirror boundary and with a periodic one. They use no transform.
Faces convolution(tubal::Dct /*policy*/, const Faces& a, const Faces& b);
Faces convolution(tubal::Fft /*policy*/, const Faces& a, const Faces& b);

struct JacobiFactors {
    MatrixXcd u;
    VectorXd sigma;
    MatrixXcd v;
};

/// Thin, by one-sided Jacobi rotations; the longer vectors of a zero singular value are arbitrary.
/// Eigen's JacobiSVD will not do: it is off by 2e-4 on complex matrices with equal rows.
JacobiFactors jacobi_svd(const MatrixXcd& a);

double largest_entry(const Faces& a);

/// The largest entry of a - b over the largest of b, or over 1 where b is zero.
double relative_error(const Faces& a, const Faces& b);

/// The largest entry of Q^H Q - I.
double orthogonality_error(const MatrixXcd& q);

/// Image j, less the mean of `train`, along the `rank` leading directions of `train`: a spectrum.
Faces projected_spectrum(const MatrixXcd& m, const Faces& train, const Faces& images, Index rank);

/// For each column of `queries`, the first nearest column of `points`.
std::vector<Index> brute_force_nearest(const MatrixXd& points, const MatrixXd& queries);

/// One column for each lateral slice.
MatrixXd flattened(const Faces& a);

Faces faces_of(const tubal::Samples& a);

template <tubal::TensorLike A>
    requires(!tubal::RealTensorLike<A>)
Faces faces_of(const A& a) {
    Faces faces(a.depth(), MatrixXcd(a.rows(), a.cols()));
    for (Index n = 0; n < a.size(); ++n) {
        const Index i = n % a.rows();
        const Index j = n / a.rows() % a.cols();
        const Index k = n / a.rows() / a.cols();
        faces[k](i, j) = a(i, j, k);
    }
    return faces;
}

/// function(slice) for each.
Faces each_of(const Faces& a, const std::function<MatrixXcd(const MatrixXcd&)>& function);

/// By the series, in long double.
MatrixXcd exponential_of(const MatrixXcd& a);

/// U diag(function(sigma, place)) V^H, by jacobi_svd().
MatrixXcd with_mapped_values(const MatrixXcd& a,
                             const std::function<double(double, Index)>& function);

template <class Tensor>
Faces spectrum_of(const Tensor& a) {
    return along_tubes(transform_matrix(a.transform(), a.depth()), faces_of(a));
}

template <class Tensor>
double relative_error(const Tensor& a, const Tensor& b) {
    return relative_error(faces_of(a), faces_of(b));
}

template <class Scalar>
constexpr double tolerance = std::same_as<tubal::RealOf<Scalar>, float> ? 1e-5 : 1e-12;

template <class Scalar>
constexpr double orthogonality_tolerance = std::same_as<Scalar, float> ? 1e-4 : 1e-10;

} // namespace testing
