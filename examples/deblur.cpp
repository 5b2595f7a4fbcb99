// Deblurring by Tikhonov's method and conjugate gradients (Kilmer, Braman, Hao and Hoover, 2013).
// A picture is height x 3 x width, and a blur is a height x height x width tensor. The transform
// decides what lies beyond the left and right edges: a mirror image, or the opposite side.

#include <tubal/tubal.hpp>

#include <print>

namespace {

using tubal::Index, tubal::Spectrum, tubal::Tensor;

constexpr Index radius = 3;

Index mirrored(Index i, Index n) { return i < 0 ? -1 - i : std::min(i, (2 * n) - 1 - i); }
Index periodic(Index i, Index n) { return (i + n) % n; }

/// The mean over a disc. Each tube is the response to the picture's first column.
template <class Transform>
Tensor<double, Transform> blur(Index n, Index (*beyond)(Index, Index)) {
    Tensor<double, Transform> a(n, n, n);
    for (Index k = 0; k < n; ++k) {
        for (Index dx = -radius; dx <= radius; ++dx) {
            for (Index dy = -radius; dy <= radius && beyond(k + dx, n) == 0; ++dy) {
                for (Index i = 0; i < n && (dx * dx) + (dy * dy) <= radius * radius; ++i) {
                    a(i, mirrored(i + dy, n), k) += 1.0 / 29; // the disc has 29 pixels
                }
            }
        }
    }
    return a;
}

/// The X of least |A * X - B|^2 + lambda |X|^2. It stays in the spectrum from start to end.
template <class S>
S tikhonov(const S& a, const S& b, double lambda, int iterations) {
    S x(a.cols(), b.cols(), a.depth());
    S r = transpose_times(a, b);
    S p = r;
    for (int i = 0; i < iterations; ++i) {
        const S q = transpose_times(a, a * p) + (lambda * p);
        const double before = dot(r, r);
        const double alpha = before / dot(p, q);
        x += alpha * p;
        r -= alpha * q;
        p = r + (dot(r, r) / before * p);
    }
    return x;
}

template <class Transform>
void restore(const char* name, Index (*beyond)(Index, Index), const Tensor<>& seen,
             const Tensor<>& truth, int iterations) {
    const Spectrum a(blur<Transform>(truth.rows(), beyond));
    const Spectrum b(tubal::TensorView(seen.view(), Transform()));
    const Tensor<> error = Tensor<>(tikhonov(a, b, 1e-3, iterations).tensor()) - truth;
    std::println("{}: error {:g}, at the left edge {:g}", name, norm(error) / norm(truth),
                 norm(error.frontals(0, 8)) / norm(truth.frontals(0, 8)));
}

} // namespace

int main(int count, char** arguments) {
    constexpr Index n = 128;
    const int iterations = count > 1 ? std::stoi(arguments[1]) : 40;
    // Tiles in a light that rises to the right. The camera sees the middle of a wider scene.
    Tensor<> scene(n + 16, 3, n + 16);
    for (Index i = 0; double& value : scene) {
        const auto [line, y] = std::div(i++, n + 16); // line is 3 x + colour
        const Index level = (line / 3) + (40 * (((line / 39) + (y / 11) + line) % 3));
        value = static_cast<double>(level) / n;
    }
    const Tensor<> blurred = blur<tubal::Dct>(n + 16, mirrored) * scene;
    const auto seen = blurred.block({8, 0, 8}, {n, 3, n}) + (Tensor<>::random(n, 3, n, 1) / 300);
    const Tensor<> truth = scene.block({8, 0, 8}, {n, 3, n});
    std::println("blurred: error {:g}", norm(seen - truth) / norm(truth));
    restore<tubal::Dct>("mirror", mirrored, seen, truth, iterations);
    restore<tubal::Fft>("periodic", periodic, seen, truth, iterations);
}
