#include "support/oracles.hpp"

#include <Eigen/LU>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace testing {
namespace {

constexpr long double pi = std::numbers::pi_v<long double>;

template <class Entry>
MatrixXcd tabulated(Index n, Entry entry) {
    MatrixXcd m(n, n);
    for (Index f = 0; f < n; ++f) {
        for (Index k = 0; k < n; ++k) {
            m(f, k) = entry(static_cast<long double>(f), static_cast<long double>(k),
                            static_cast<long double>(n));
        }
    }
    return m;
}

template <class Block>
Faces block_product(Block block, const Faces& b) {
    Faces c;
    for (Index i = 0; i < std::ssize(b); ++i) {
        c.push_back(times(block(i, 0), b[0]));
        for (Index j = 1; j < std::ssize(b); ++j) {
            c.back() += times(block(i, j), b[j]);
        }
    }
    return c;
}

/// Rotates each pair of columns of x until they are orthogonal, and v alike. Returns whether any
/// pair needed it.
bool jacobi_sweep(MatrixXcd& x, MatrixXcd& v) {
    bool has_rotated = false;
    for (Index q = 1; q < x.cols(); ++q) {
        for (Index p = 0; p < q; ++p) {
            const double pp = x.col(p).squaredNorm();
            const double qq = x.col(q).squaredNorm();
            const std::complex<double> pq = x.col(p).dot(x.col(q));
            if (!(std::norm(pq) > std::max(1e-29 * pp * qq, 1e-80))) {
                continue;
            }
            has_rotated = true;
            const double angle = std::atan(2 * std::abs(pq) / (qq - pp)) / 2;
            const std::complex<double> sine = std::sin(angle) * pq / std::abs(pq);
            for (MatrixXcd* const m : {&x, &v}) {
                const Eigen::VectorXcd first = m->col(p);
                m->col(p) = (std::cos(angle) * first) - (std::conj(sine) * m->col(q));
                m->col(q) = (sine * first) + (std::cos(angle) * m->col(q));
            }
        }
    }
    return has_rotated;
}

Faces centred(Faces images, const Faces& train) {
    for (Index k = 0; k < std::ssize(images); ++k) {
        images[k].colwise() -= Eigen::VectorXcd(train[k].rowwise().mean());
    }
    return images;
}

} // namespace

MatrixXcd transform_matrix(tubal::OrthoDct /*policy*/, Index n) {
    return tabulated(n, [](auto f, auto k, auto size) {
        return static_cast<double>(std::sqrt((f == 0 ? 1 : 2) / size) *
                                   std::cos(pi * f * (k + 0.5L) / size));
    });
}

MatrixXcd transform_matrix(tubal::Dct /*policy*/, Index n) {
    const MatrixXcd c = transform_matrix(tubal::OrthoDct{}, n);
    return c.col(0).cwiseInverse().asDiagonal() * c;
}

MatrixXcd transform_matrix(tubal::Fft /*policy*/, Index n) {
    return tabulated(n, [](auto f, auto k, auto size) {
        return std::complex<double>(std::polar(1.0L, -2 * pi * f * k / size));
    });
}

Faces along_tubes(const MatrixXcd& m, const Faces& a) {
    MatrixXcd tubes(m.cols(), a[0].size());
    for (Index k = 0; k < m.cols(); ++k) {
        tubes.row(k) = a[k].reshaped();
    }
    tubes = times(m, tubes);
    Faces result;
    for (Index f = 0; f < m.rows(); ++f) {
        result.emplace_back(tubes.row(f).reshaped(a[0].rows(), a[0].cols()));
    }
    return result;
}

MatrixXcd inverse_of(const MatrixXcd& m) { return m.partialPivLu().inverse(); }

MatrixXcd times(const MatrixXcd& a, const MatrixXcd& b) { return a * b; }

Faces times(const Faces& a, const Faces& b) {
    Faces c;
    for (Index f = 0; f < std::ssize(a); ++f) {
        c.push_back(times(a[f], b[f]));
    }
    return c;
}

Faces adjoints(const Faces& a) {
    Faces result;
    for (const MatrixXcd& face : a) {
        result.emplace_back(face.adjoint());
    }
    return result;
}

Faces convolution(tubal::Fft /*policy*/, const Faces& a, const Faces& b) {
    const Index n = std::ssize(a);
    return block_product([&](Index i, Index j) { return a[(i - j + n) % n]; }, b);
}

Faces convolution(tubal::Dct /*policy*/, const Faces& a, const Faces& b) {
    // Toeplitz plus Hankel in t, chosen so that the first block column is a.
    const Index n = std::ssize(a);
    Faces t(n + 1, MatrixXcd::Zero(a[0].rows(), a[0].cols()));
    for (Index i = n - 1; i >= 0; --i) {
        t[i] = a[i] - t[i + 1];
    }
    return block_product(
        [&](Index i, Index j) -> MatrixXcd {
            return t[std::abs(i - j)] + t[std::min(i + j + 1, (2 * n) - i - j - 1)];
        },
        b);
}

JacobiFactors jacobi_svd(const MatrixXcd& a) {
    if (a.rows() < a.cols()) {
        const JacobiFactors flipped = jacobi_svd(a.adjoint());
        return {flipped.v, flipped.sigma, flipped.u};
    }
    const double largest = largest_entry({a});
    const double scale = largest > 0 ? std::ldexp(1.0, -std::ilogb(largest)) : 1;
    MatrixXcd x = a * scale;
    MatrixXcd v = MatrixXcd::Identity(a.cols(), a.cols());
    // Thirty sweeps are ample; rounding alone can keep a pair turning for ever.
    for (int sweeps = 0; sweeps < 30 && jacobi_sweep(x, v); ++sweeps) {
    }
    VectorXd sigma = x.colwise().norm();
    for (Index j = 0; j < x.cols(); ++j) {
        Index next = 0;
        sigma.tail(x.cols() - j).maxCoeff(&next);
        std::swap(sigma[j], sigma[j + next]);
        x.col(j).swap(x.col(j + next));
        v.col(j).swap(v.col(j + next));
        x.col(j).normalize();
    }
    return {x, sigma / scale, v};
}

double largest_entry(const Faces& a) {
    double largest = 0;
    for (const MatrixXcd& face : a) {
        for (const std::complex<double> entry : face.reshaped()) {
            largest = std::isnan(std::abs(entry)) ? HUGE_VAL : std::max(largest, std::abs(entry));
        }
    }
    return largest;
}

double relative_error(const Faces& a, const Faces& b) {
    if (a.size() != b.size() || a[0].rows() != b[0].rows() || a[0].cols() != b[0].cols()) {
        return HUGE_VAL;
    }
    Faces gap = a;
    for (Index f = 0; f < std::ssize(a); ++f) {
        gap[f] -= b[f];
    }
    const double size = largest_entry(b);
    return largest_entry(gap) / (size > 0 ? size : 1);
}

double orthogonality_error(const MatrixXcd& q) {
    return largest_entry({times(q.adjoint(), q) - MatrixXcd::Identity(q.cols(), q.cols())});
}

Faces projected_spectrum(const MatrixXcd& m, const Faces& train, const Faces& images, Index rank) {
    Faces basis;
    for (const MatrixXcd& slice : along_tubes(m, centred(train, train))) {
        MatrixXcd u = jacobi_svd(slice).u.leftCols(rank);
        for (auto column : u.colwise()) {
            Index largest = 0;
            const double size = column.cwiseAbs().maxCoeff(&largest);
            column *= std::conj(column[largest]) / size;
        }
        basis.push_back(u);
    }
    return times(adjoints(basis), along_tubes(m, centred(images, train)));
}

std::vector<Index> brute_force_nearest(const MatrixXd& points, const MatrixXd& queries) {
    std::vector<Index> nearest;
    for (const auto query : queries.colwise()) {
        double least = HUGE_VAL;
        nearest.push_back(0);
        for (Index j = 0; j < points.cols(); ++j) {
            if (const double distance = (points.col(j) - query).squaredNorm(); distance < least) {
                least = distance;
                nearest.back() = j;
            }
        }
    }
    return nearest;
}

MatrixXd flattened(const Faces& a) {
    const Index rows = a[0].rows();
    MatrixXd result(rows * std::ssize(a), a[0].cols());
    for (Index k = 0; k < std::ssize(a); ++k) {
        result.middleRows(k * rows, rows) = a[k].real();
    }
    return result;
}

Faces faces_of(const tubal::Samples& a) {
    Faces faces(a.width(), MatrixXcd(a.height(), a.count()));
    MatrixXd image(a.width(), a.height());
    for (Index j = 0; j < a.count(); ++j) {
        a.read(j, image.data());
        for (Index k = 0; k < a.width(); ++k) {
            faces[k].col(j) = image.row(k).transpose();
        }
    }
    return faces;
}

Faces each_of(const Faces& a, const std::function<MatrixXcd(const MatrixXcd&)>& function) {
    Faces result(a.size());
    std::ranges::transform(a, result.begin(), function);
    return result;
}

MatrixXcd exponential_of(const MatrixXcd& a) {
    using Wide = tubal::Matrix<std::complex<long double>>;
    const int squarings = std::max(0, std::ilogb(a.norm() + 1) + 1);
    const Wide small = (a * std::ldexp(1.0, -squarings)).cast<Wide::Scalar>();
    Wide sum = Wide::Identity(a.rows(), a.cols());
    Wide term = sum;
    for (int k = 1; k < 30; ++k) {
        term = (term.lazyProduct(small) / static_cast<long double>(k)).eval();
        sum += term;
    }
    for (int k = 0; k < squarings; ++k) {
        sum = sum.lazyProduct(sum).eval();
    }
    return sum.cast<std::complex<double>>();
}

MatrixXcd with_mapped_values(const MatrixXcd& a,
                             const std::function<double(double, Index)>& function) {
    auto [u, sigma, v] = jacobi_svd(a);
    for (Index i = 0; i < sigma.size(); ++i) {
        u.col(i) *= function(sigma[i], i);
    }
    return times(u, v.adjoint());
}

} // namespace testing
