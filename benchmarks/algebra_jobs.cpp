#include "case.hpp"

#include <tubal/algebra/inverse.hpp>
#include <tubal/algebra/least_squares.hpp>
#include <tubal/algebra/qr.hpp>
#include <tubal/algebra/randomized_svd.hpp>
#include <tubal/algebra/shrink.hpp>
#include <tubal/algebra/symmetric_eigen.hpp>
#include <tubal/restore/complete.hpp>
#include <tubal/restore/robust_pca.hpp>
#include <tubal/transform/matrix_transform.hpp>
#include <tubal/transform/multi_axis.hpp>

#include <map>

namespace benchmarks {
namespace {

/// The tasks that need one tensor and nothing else.
template <class T>
Job unary_job(const Case& c) {
    using Number = std::optional<Index>;
    static const std::map<std::string, void (*)(const T&, Number)> tasks{
        {"transpose", [](const T& a, Number) { keep(transpose(a)); }},
        {"add", [](const T& a, Number) { keep(a + a); }},
        {"norm", [](const T& a, Number) { keep(norm(a)); }},
        {"spectrum", [](const T& a, Number) { keep(tubal::Spectrum(a).tensor()); }},
        {"gram", [](const T& a, Number) { keep(transpose_times(a, a)); }},
        {"svd", [](const T& a, Number) { keep_vectors(svd(a)); }},
        {"rank", [](const T& a, Number k) { keep_vectors(svd(a, {.rank = k})); }},
        {"decompose", [](const T& a, Number k) { keep(svd(a, {.rank = k})); }},
        {"energy", [](const T& a, Number) { keep_vectors(svd(a, {.energy = 0.9})); }},
        {"approximate", [](const T& a, Number k) { keep(svd(a, {.rank = k}).reconstruct()); }},
        {"randomized", [](const T& a, Number k) { keep_vectors(randomized_svd(a, {.rank = k})); }},
        {"values", [](const T& a, Number) { keep(singular_values(a)); }},
        {"qr", [](const T& a, Number) { keep(qr(a)); }},
        {"pinv", [](const T& a, Number) { keep(pinv(a)); }},
    };
    if (!tasks.contains(c.task)) {
        return nullptr;
    }
    return [task = tasks.at(c.task), a = c.tensor<T>(), number = c.number] { task(a, number); };
}

template <class T, class Transform>
Job round_trip(const T& a, const Transform& transform) {
    return [b = tubal::Tensor<typename T::scalar_type, Transform>(a.view(), transform)] {
        keep(tubal::Spectrum(b).tensor());
    };
}

template <class T>
Job prepared_job(const Case& c) {
    if (c.task == "product") {
        return [a = c.tensor<T>(), b = c.right_factor<T>()] { keep(a * b); };
    }
    if (c.task == "inverse" || c.task == "solve") { // moved away from singular
        T a = c.tensor<T>();
        a += spectral_norm(a) * 2 * T::identity(a.rows(), a.depth());
        return c.task == "solve" ? Job([a, b = c.tensor<T>()] { keep(solve(a, b)); })
                                 : [a] { keep(inverse(a)); };
    }
    if (c.task == "lstsq") { // for three right-hand sides
        T a = c.tensor<T>();
        T b = Case::seeded<T>(a.rows(), 3, a.depth());
        return [a = std::move(a), b = std::move(b)] { keep(least_squares(a, b)); };
    }
    if (c.task == "matrix") {
        const T a = c.tensor<T>();
        tubal::Matrix<double> m = tubal::Matrix<double>::Identity(a.depth(), a.depth());
        m.array() += 1 / static_cast<double>(a.depth());
        return round_trip(a, tubal::MatrixTransform(m));
    }
    if (c.task == "axes") { // so many values in the first axis of a tube
        const T a = c.tensor<T>();
        const Index first = c.number.value_or(1);
        return round_trip(a,
                          tubal::MultiAxis<typename T::transform_type>({first, a.depth() / first}));
    }
    if (c.task == "eigen") {
        const T a = c.tensor<T>();
        return [symmetric = a + transpose(a)] { keep(symmetric_eigen(symmetric)); };
    }
    if (c.task == "shrink") { // by the median singular value
        T a = c.tensor<T>();
        const double by = median_singular_value(a);
        return [a = std::move(a), by] { keep(shrink(a, by)); };
    }
    if (c.task == "append") { // the last hundredth
        const T a = c.tensor<T>();
        const Index first = a.cols() - (a.cols() / 101);
        return [before = svd(a.laterals(0, first), {.rank = c.number}),
                more = T(a.laterals(first, a.cols() - first))] {
            auto factors = before;
            factors.append(more);
            keep(factors);
        };
    }
    const auto problem = [&] { // which the NumPy side wrote
        return tubal::io::read_npy(c.data / "problem.npy")
            .tensor<typename T::scalar_type, typename T::transform_type>();
    };
    if (c.task == "hilbert" || c.task == "geometric") {
        return [a = problem()] { keep_vectors(svd(a)); };
    }
    if (c.task == "robust" || c.task == "complete") {
        return [a = problem(), is_robust = c.task == "robust"] {
            is_robust ? keep(robust_pca(a)) : keep(tubal::complete(a));
        };
    }
    return unary_job<T>(c);
}

} // namespace

Job algebra_job(const Case& c) {
    return c.in_algebra([&]<class Scalar, class Transform> {
        return prepared_job<tubal::Tensor<Scalar, Transform>>(c);
    });
}

} // namespace benchmarks
