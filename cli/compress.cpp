// compress and expand.

#include "../examples/support/table.hpp"
#include "../examples/support/terminal.hpp"
#include "video_files.hpp"

#include <algorithm>
#include <functional>
#include <iostream>
#include <numeric>
#include <optional>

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

/// The bytes of a saved SVD: those that its triplets take, and a bound on the rest.
struct SavedSize {
    double triplets;
    double rest;

    template <class Scalar>
    explicit SavedSize(const tubal::Svd<Scalar, Transform>& factors)
        : triplets(static_cast<double>(factors.rows() * factors.cols() * factors.depth() *
                                       sizeof(Scalar)) /
                   factors.compression_ratio()),
          rest(static_cast<double>(4096 + (16 * factors.depth()) +
                                   (8 * factors.transform().spec().matrix.size()) +
                                   (sizeof(Scalar) * factors.singular_values().size()))) {}

    /// Of the triplets, the share that fits in so many bytes.
    double share_within(double bytes) const { return std::max(0.0, bytes - rest) / triplets; }
};

/// Factors take four or eight bytes a number and pixels often one, so 99.9% of the energy may save
/// nothing. Gives none if a smaller Scalar should be tried first.
template <class Scalar>
std::optional<tubal::Svd<Scalar, Transform>> factored(const tubal::Tensor<Scalar, Transform>& a,
                                                      const Arguments& arguments,
                                                      const Video& video) {
    const tubal::ProgressCallback progress = examples::progress_line("compress");
    if (arguments.rank || arguments.energy) {
        return svd(a, {.rank = arguments.rank, .energy = arguments.energy, .progress = progress});
    }
    const auto bytes = static_cast<double>(video.bytes);
    auto factors = svd(a, {.energy = 0.999, .progress = progress});
    if (const double share = SavedSize(factors).share_within(bytes / 2); share < 1) {
        if (std::same_as<Scalar, double> && norm(a) > 1e-20 && norm(a) < 1e20) {
            return std::nullopt;
        }
        factors = svd(
            a, {.energy = std::max(0.99, energy_of_leading(factors, share)), .progress = progress});
    }
    // Names and headers take 4 kB, so a tiny file cannot help growing.
    for (int round = 0; bytes > 8192 && SavedSize(factors).share_within(bytes) < 1; ++round) {
        const double energy =
            energy_of_leading(factors, SavedSize(factors).share_within(0.9 * bytes));
        if (energy <= 0 || round == 4) {
            throw tubal::io::FileError(video.pixels.source(), "would grow from its ", video.bytes,
                                       " bytes, however little were kept");
        }
        factors = svd(a, {.energy = energy, .progress = progress});
    }
    return factors;
}

/// Returns false if it leaves the work to a smaller Scalar.
template <class Scalar>
bool compress_as(const Arguments& arguments, const Video& video) {
    const std::vector<Index>& n = video.pixels.shape();
    const std::vector<Index>& step = video.pixels.strides();
    const Array by_columns = video.pixels.arranged({n[1], n[0], n[2]}, {step[1], step[0], step[2]});
    const auto tensor =
        video.pixels.tensor<Scalar>(chosen_transform(arguments, video.axes(), by_columns.images()));
    tubal::require_no_wild_value(images_of(arguments, tensor));
    const auto found = factored(tensor, arguments, video);
    if (!found) {
        return false;
    }
    const tubal::Svd<Scalar, Transform>& factors = *found;
    tubal::io::save(arguments.output, factors, {.frames_first = video.frames_first});
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {video.pixels, video_of(factors.reconstruct())});
    }
    std::cerr << video.description << "Kept in " << examples::fixed(compression_ratio(factors), 1)
              << " times fewer numbers, with a relative error of " << std::setprecision(3)
              << factors.relative_error() << " and a PSNR of "
              << examples::psnr(tensor, factors.discarded_norm()) << " dB\n";
    if (std::error_code error; std::filesystem::is_regular_file(arguments.output, error)) {
        const std::uintmax_t bytes = std::filesystem::file_size(arguments.output);
        std::cerr << "From " << video.bytes << " bytes to " << bytes
                  << (bytes < video.bytes ? "\n" : ". To save room, lower --energy or --rank\n");
    }
    return true;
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
    if (tubal::io::bytes_of(type) <= 2 || std::holds_alternative<float>(type) ||
        !compress_as<double>(arguments, video)) {
        compress_as<float>(arguments, video);
    }
}

void expand(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    file.scalar() == "float32" ? expand_as<float>(arguments, file)
                               : expand_as<double>(arguments, file);
}

} // namespace cli
