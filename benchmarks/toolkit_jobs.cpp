#include "case.hpp"

#include <tubal/tubal.hpp>

#include <map>

namespace benchmarks {
namespace {

/// Tasks on a tensor and another of its shape.
template <class T>
Job everyday_job(const Case& c) {
    using Scalar = T::scalar_type;
    using Other = std::conditional_t<std::same_as<Scalar, float>, double, float>;
    static const std::map<std::string, void (*)(const T&, const T&)> tasks{
        {"random", [](const T& a, const T&) { keep(T::random(a.rows(), a.cols(), a.depth(), 1)); }},
        {"constant",
         [](const T& a, const T&) { keep(T::constant(a.rows(), a.cols(), a.depth(), 1)); }},
        {"permute", [](const T& a, const T&) { keep(permute(a, {1, 2, 0})); }},
        {"concatenate", [](const T& a, const T& b) { keep(concatenate(1, a, b)); }},
        {"unfold", [](const T& a, const T&) { keep(unfold(a, 1)); }},
        {"cast", [](const T& a, const T&) { keep(a.template cast<Other>()); }},
        {"dot", [](const T& a, const T& b) { keep(dot(a, b)); }},
        {"equal", [](const T& a, const T& b) { keep(a == b); }},
        {"tube", [](const T& a, const T& b) { keep(b.block({0, 0, 0}, {1, 1, b.depth()}) * a); }},
        {"slices",
         [](const T& a, const T&) {
             keep(map_slices(
                 a, [](const auto& x) { return (x.rowwise() - x.colwise().mean()).eval(); }));
         }},
    };
    if (!tasks.contains(c.task)) {
        return nullptr;
    }
    return [task = tasks.at(c.task), a = c.tensor<T>(), b = c.tensor<T>()] { task(a, b); };
}

/// The memory of a tensor, taken as an array of its shape in the order of C.
template <class T>
auto by_rows(const T& a) {
    return tubal::TensorView(a.data(), a.rows(), a.cols(), a.depth(),
                             {a.cols() * a.depth(), a.depth(), 1}, a.transform());
}

template <class T>
Job slice_job(const Case& c) {
    if (c.task == "view-product") {
        return [a = c.tensor<T>(), b = c.right_factor<T>()] { keep(by_rows(a) * by_rows(b)); };
    }
    if (c.task == "view-svd") {
        return [a = c.tensor<T>()] { keep_vectors(svd(by_rows(a))); };
    }
    if (c.task == "weighted") {
        T a = c.tensor<T>();
        const double by = median_singular_value(a);
        return [a = std::move(a), by] {
            keep(map_singular_values(a, [=](double sigma) { return std::max(sigma - by, 0.0); }));
        };
    }
    if (c.task == "exp") {
        const T a = c.tensor<T>();
        return [scaled = 4 / spectral_norm(a) * a] { keep(matrix_exp(scaled)); };
    }
    if (c.task == "cholesky" || c.task == "sqrt") {
        T a = c.tensor<T>();
        a = ((a + transpose(a)) / spectral_norm(a)) + (3 * T::identity(a.rows(), a.depth()));
        return c.task == "sqrt" ? Job([a] { keep(matrix_sqrt(a)); }) : [a] { keep(cholesky(a)); };
    }
    return everyday_job<T>(c);
}

template <class Z>
Job complex_job(const Case& c) {
    if (c.task == "complex-product") {
        return [a = c.tensor<Z>(), b = c.right_factor<Z>()] { keep(a * b); };
    }
    return c.task == "complex-svd" ? Job([a = c.tensor<Z>()] { keep_vectors(svd(a)); }) : nullptr;
}

} // namespace

Job toolkit_job(const Case& c) {
    return c.in_algebra([&]<class Scalar, class Transform> {
        const Job job = complex_job<tubal::Tensor<std::complex<Scalar>, Transform>>(c);
        return job ? job : slice_job<tubal::Tensor<Scalar, Transform>>(c);
    });
}

} // namespace benchmarks
