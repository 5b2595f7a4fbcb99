#pragma once

#include "measure.hpp"

#include <tubal/core/random.hpp>
#include <tubal/io/npy.hpp>
#include <tubal/transform/fft.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace benchmarks {

using tubal::Index;

/// A name such as rank7/dct/mnist or product/fft-float/64x64x9: the task, with its number if it
/// takes one; the transform and the scalar; and a data set or the shape of a seeded tensor.
struct Case {
    std::string task;
    std::optional<Index> number;
    std::string algebra;
    std::string input;
    std::filesystem::path data;

    static Case parse(const std::string& name, const std::filesystem::path& data) {
        Case result{.task = {}, .number = {}, .algebra = {}, .input = {}, .data = data};
        std::istringstream parts(name);
        std::getline(parts, result.task, '/');
        std::getline(parts, result.algebra, '/');
        std::getline(parts, result.input);
        if (const auto digit = result.task.find_first_of("0123456789");
            digit != std::string::npos) {
            result.number = std::stol(result.task.substr(digit));
            result.task.erase(digit);
        }
        return result;
    }

    /// The sizes in an input such as 64x64x9; none for a data set.
    std::vector<Index> sizes() const {
        std::vector<Index> result;
        std::istringstream text(input);
        for (Index size = 0; text >> size; text.ignore()) {
            result.push_back(size);
        }
        return result;
    }

    tubal::io::Array images() const;
    Job job() const;

    template <class Tensor>
    Tensor tensor() const {
        if (const std::vector<Index> n = sizes(); n.size() >= 3) {
            return seeded<Tensor>(n[0], n[1], n[2]);
        }
        const tubal::io::Array set = images();
        const std::vector<Index>& n = set.shape();
        return set.visit(
            [&](const auto* pixels) { return Tensor(tubal::images(pixels, n[0], n[1], n[2])); });
    }

    template <class Tensor>
    static Tensor seeded(Index rows, Index cols, Index depth) {
        return Tensor::random(rows, cols, depth, rows + cols + depth);
    }

    /// For a product. A fourth size gives its columns.
    template <class Tensor>
    Tensor right_factor() const {
        const std::vector<Index> n = sizes();
        return seeded<Tensor>(n.at(1), n.size() > 3 ? n[3] : n[0], n.at(2));
    }

    /// make.operator()<Scalar, Transform>() for this case's algebra.
    template <class Make>
    Job in_algebra(Make make) const {
        if (algebra == "dct" || algebra == "any") {
            return make.template operator()<double, tubal::Dct>();
        }
        if (algebra == "fft") {
            return make.template operator()<double, tubal::Fft>();
        }
        if (algebra == "dct-float") {
            return make.template operator()<float, tubal::Dct>();
        }
        if (algebra == "fft-float") {
            return make.template operator()<float, tubal::Fft>();
        }
        throw std::invalid_argument("the algebra must be dct, fft, dct-float or fft-float");
    }
};

template <class Factors>
void keep_vectors(const Factors& factors) {
    const auto u = factors.u();
    keep(u);
    keep(factors.v());
}

template <class Tensor>
double median_singular_value(const Tensor& a) {
    auto sigma = singular_values(a);
    std::nth_element(sigma.data(), sigma.data() + (sigma.size() / 2), sigma.data() + sigma.size());
    return sigma(sigma.size() / 2);
}

// Each gives no job for a task that is not its own.
Job algebra_job(const Case& c);
Job learning_job(const Case& c);
Job machine_job(const Case& c);
Job toolkit_job(const Case& c);

} // namespace benchmarks
