// compress and expand.

#include "../support/table.hpp"
#include "../support/terminal.hpp"
#include "video_files.hpp"

#include <algorithm>
#include <functional>
#include <iostream>
#include <numeric>

namespace cli {
namespace {

/// The share of a tensor's energy in the leading `share` of the triplets that `factors` has.
template <class Scalar>
double energy_of_leading(const tubal::Svd<Scalar, Transform>& factors, double share) {
    const tubal::Matrix<double> sigma = factors.singular_values().template cast<double>();
    const std::vector<Index> ranks = factors.ranks();
    const double largest = sigma.maxCoeff();
    std::vector<double> energies;
    for (const tubal::Frequency& frequency : factors.transform().frequencies(factors.depth())) {
        for (const double value : sigma.col(frequency.index).head(ranks[frequency.index])) {
            energies.insert(energies.end(), frequency.multiplicity(),
                            frequency.weight * std::pow(value / largest, 2));
        }
    }
    std::ranges::sort(energies, std::greater<>());
    const auto end =
        energies.begin() + static_cast<Index>(share * static_cast<double>(energies.size()));
    const double all = std::reduce(energies.begin(), energies.end());
    return all > 0 ? (1 - std::pow(factors.relative_error(), 2)) *
                         std::reduce(energies.begin(), end) / all
                   : 1;
}

/// Factors take four bytes a number and pixels often one, so 99.9% of the energy may save nothing.
template <class Scalar>
tubal::Svd<Scalar, Transform> factored(const tubal::Tensor<Scalar, Transform>& a,
                                       const Arguments& arguments, std::uintmax_t bytes) {
    const tubal::ProgressCallback progress = examples::progress_line("compress");
    if (arguments.rank || arguments.energy) {
        return svd(a, {.rank = arguments.rank, .energy = arguments.energy, .progress = progress});
    }
    auto factors = svd(a, {.energy = 0.999, .progress = progress});
    const double share = static_cast<double>(bytes) / 2 * factors.compression_ratio() /
                         static_cast<double>(a.size() * sizeof(Scalar));
    if (share < 1) {
        factors = svd(
            a, {.energy = std::max(0.99, energy_of_leading(factors, share)), .progress = progress});
    }
    return factors;
}

template <class Scalar>
void compress_as(const Arguments& arguments, const Video& video) {
    const std::vector<Index>& n = video.pixels.shape();
    const std::vector<Index>& step = video.pixels.strides();
    const Array by_columns = video.pixels.arranged({n[1], n[0], n[2]}, {step[1], step[0], step[2]});
    const auto tensor =
        video.pixels.tensor<Scalar>(chosen_transform(arguments, video.axes(), by_columns.images()));
    const auto factors = factored(tensor, arguments, video.bytes);
    tubal::io::save(arguments.output, factors, {.frames_first = video.frames_first});
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {video.pixels, video_of(factors.reconstruct())});
    }
    std::cerr << video.description << "Kept in " << examples::fixed(factors.compression_ratio(), 1)
              << " times fewer numbers, with a relative error of " << std::setprecision(3)
              << factors.relative_error() << " and a PSNR of "
              << examples::psnr(tensor, factors.discarded_norm()) << " dB\n";
    if (std::error_code error; std::filesystem::is_regular_file(arguments.output, error)) {
        const std::uintmax_t bytes = std::filesystem::file_size(arguments.output);
        std::cerr << "From " << video.bytes << " bytes to " << bytes
                  << (bytes < video.bytes ? "\n" : ". To save room, lower --energy or --rank\n");
    }
}

template <class Scalar>
void expand_as(const Arguments& arguments, const tubal::io::ModelFile& file) {
    const auto tensor = file.load<tubal::Svd<Scalar, Transform>>().reconstruct();
    write_video(arguments.output, video_of(tensor), {video_of(tensor), file.notes().frames_first});
}

} // namespace

void compress(const Arguments& arguments) {
    const Video video = load_video(arguments);
    // Float holds every digit of values of 16 bits, in half the room.
    const tubal::io::ElementType& type = video.pixels.header().type;
    tubal::io::bytes_of(type) <= 2 || std::holds_alternative<float>(type)
        ? compress_as<float>(arguments, video)
        : compress_as<double>(arguments, video);
}

void expand(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    file.scalar() == "float32" ? expand_as<float>(arguments, file)
                               : expand_as<double>(arguments, file);
}

} // namespace cli
