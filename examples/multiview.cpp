// Multi-view clustering with a weighted tensor nuclear norm (Gao, Xia, Wan, Xie and Zhang, 2020).
// Each view's points are written in terms of each other, X_v = X_v Z_v. Turned so that the views
// are its columns, the tensor of all the Z_v has low rank where they agree.

#include <tubal/tubal.hpp>

#include <print>
#include <vector>

namespace {

using tubal::Index, tubal::Tensor;
// Under the identity as its transform, a tensor's algebra is that of each frontal slice.
using Views = Tensor<double, tubal::MatrixTransform>;

/// Minimises lambda / 2 |X - X Z|^2 + the weighted nuclear norm of Z, by ADMM.
Views self_expression(const Views& x, double lambda) {
    const Views gram = lambda * transpose_times(x, x);
    const Views identity = Views::identity(x.cols(), x.depth(), x.transform());
    Views g = 0 * gram;
    Views y = g;
    double rho = 0.1;
    for (int step = 0; step < 30; ++step, rho *= 1.2) {
        const Views z = solve(gram + (rho * identity), gram + (rho * g) - y);
        const Tensor<double, tubal::Fft> turned(permute(z + (y / rho), {0, 2, 1}));
        const auto shrunk = map_singular_values(turned, [=](double sigma, Index place) {
            return std::max(sigma - ((place == 0 ? 0.5 : 1) / rho), 0.0);
        });
        g = Views(permute(shrunk, {0, 2, 1}), x.transform());
        y += rho * (z - g);
    }
    return g;
}

/// Spectral clustering, where the affinity is |Z_v| + |Z_v|^T summed over the views.
std::vector<int> groups_of(const Views& z, Index clusters) {
    Eigen::MatrixXd w = Eigen::MatrixXd::Zero(z.rows(), z.rows());
    for (Index v = 0; v < z.depth(); ++v) {
        w += z.frontal(v).cwiseAbs() + z.frontal(v).cwiseAbs().transpose();
    }
    const Eigen::VectorXd scale = w.rowwise().sum().cwiseSqrt().cwiseInverse();
    const auto [vectors, values] =
        symmetric_eigen(Tensor<>(scale.asDiagonal() * w * scale.asDiagonal()));
    const Eigen::MatrixXd points = vectors.frontal(0).leftCols(clusters).transpose();
    return tubal::kmeans(points, {.clusters = clusters, .distance = tubal::Distance::cosine})
        .labels;
}

} // namespace

int main() {
    // Six classes, each in a plane of its own; but every view puts two pairs of them in one plane.
    const Index classes = 6;
    const Index each = 25;
    const tubal::MatrixTransform apart(Eigen::MatrixXd::Identity(3, 3));
    const Views planes = Views::random(30, 2 * classes, 3, 1, apart);
    Views x = 0.2 * Views::random(30, classes * each, 3, 2, apart);
    std::vector<int> truth;
    for (int c = 0; c < classes; ++c) {
        truth.insert(truth.end(), each, c);
        for (Index v = 0; v < 3; ++v) {
            const Index plane = c % 3 == v ? (c + 1) % classes : c;
            x.frontal(v).middleCols(c * each, each) +=
                planes.frontal(v).middleCols(2 * plane, 2) *
                Tensor<>::random(2, each, 1, 3 + c + (classes * v)).frontal(0);
        }
    }
    const Views first(x.frontals(0, 1), tubal::MatrixTransform(Eigen::MatrixXd::Identity(1, 1)));
    std::println("one view: NMI {:g}",
                 tubal::nmi(truth, groups_of(self_expression(first, 0.01), classes)));
    std::println("three views: NMI {:g}",
                 tubal::nmi(truth, groups_of(self_expression(x, 0.01), classes)));
}
