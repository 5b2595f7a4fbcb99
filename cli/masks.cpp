#include "masks.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace cli {
namespace {

/// The furthest that a mark may lie from the level that means "known", on a scale of `white`.
///
/// Lossy compression leaves two levels with ripples about them and next to nothing between. A soft
/// edge has every level, and the pixels under it are partly spoiled, so they count as missing.
double allowance(std::span<const double> marks, double known, double white) {
    const auto beyond = [&](double share) {
        return std::ranges::count_if(
            marks, [&](double mark) { return std::abs(mark - known) > share * white; });
    };
    return 50 * (beyond(1.0 / 3) - beyond(2.0 / 3)) < beyond(2.0 / 3) ? white / 2 : white / 1000;
}

void mark_missing(const std::string& path, bool is_white_known, const Arguments& arguments,
                  const Array& video, std::vector<bool>& is_missing) {
    const tubal::io::LoadOptions given = load_options(arguments, tubal::io::Split::none);
    const Array mask = tubal::io::load_cube(
        path, {.size = tubal::io::ImageSize{video.shape()[0], video.shape()[1]},
               .count_axis = given.count_axis,
               .colour = channels_of(video) == 3,
               .channels = given.channels});
    std::vector<Index> one_frame = video.shape();
    one_frame.back() = 1;
    if (mask.shape() != video.shape() && mask.shape() != one_frame) {
        throw tubal::io::FileError(path, "is ", tubal::io::shape_text(mask.shape()),
                                   ", but must be ", tubal::io::shape_text(video.shape()),
                                   ", or one frame of that");
    }
    const auto tensor = mask.tensor();
    const std::span marks(tensor.data(), tensor.size());
    if (std::ranges::any_of(marks, [](double mark) { return !std::isfinite(mark); })) {
        throw tubal::io::FileError(path, "holds NaN or infinity, but a mask must be finite");
    }
    // An array on any other scale holds counts or numbers of regions, where only 0 is black.
    const double white = std::ranges::max(marks);
    const bool is_picture =
        white == 1 || white == 255 || (white > 0 && !tubal::io::is_array_name(path));
    const double known = is_white_known ? white : 0;
    const double allowed = is_picture ? allowance(marks, known, white) : 0;
    for (std::size_t i = 0; i < is_missing.size(); ++i) {
        const double mark = marks[i % marks.size()];
        if (is_picture ? std::abs(mark - known) > allowed : (mark == 0) == is_white_known) {
            is_missing[i] = true;
        }
    }
}

} // namespace

std::vector<bool> masked_values(const Arguments& arguments, const Array& video) {
    std::vector<bool> is_missing(video.size());
    if (!arguments.mask.empty()) {
        mark_missing(arguments.mask, true, arguments, video, is_missing);
    }
    if (!arguments.holes.empty()) {
        mark_missing(arguments.holes, false, arguments, video, is_missing);
    }
    return is_missing;
}

} // namespace cli
