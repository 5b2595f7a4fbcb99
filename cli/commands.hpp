#pragma once

// The subcommands of `tubal`, and their arguments as the user typed them.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// Options that make no sense, whatever the data.
class UsageError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

inline constexpr std::array<std::string_view, 3> tube_axis_names{"rows", "columns", "frames"};

/// The enumerator of this name, which the parser has checked, or nothing.
template <class Enum, class Names>
std::optional<Enum> named(const std::string& name, const Names& names) {
    return name.empty()
               ? std::nullopt
               : std::optional(static_cast<Enum>(std::ranges::find(names, name) - names.begin()));
}

struct Arguments {
    std::string data;
    std::vector<std::string> more_data;
    std::string model;
    std::string output;

    std::string array;
    std::string labels;
    std::string label_column;
    std::optional<std::ptrdiff_t> neighbourhood;
    std::string pattern;
    std::string size;
    std::string other_size;
    std::string count_axis;
    std::string channels;
    bool colour = false;
    bool grey = false;
    bool unscreened = false;

    std::string checkpoint;
    std::optional<double> forget;

    std::string method;
    std::string transform;
    std::optional<std::ptrdiff_t> rank;
    std::optional<std::ptrdiff_t> second_rank;
    std::optional<double> energy;
    std::optional<std::ptrdiff_t> coefficients;
    std::optional<std::ptrdiff_t> clusters;
    std::uint64_t seed = 0;

    std::string representation;
    std::string rule;
    std::optional<bool> mirror;
    std::optional<double> penalty;
    std::optional<double> bandwidth;
    bool confidence = false;
    std::optional<std::ptrdiff_t> runners_up;

    std::ptrdiff_t folds = 5;
    std::string groups;
    std::string group_pattern;
    std::string confusion;

    std::string mask;
    std::string holes;
    std::optional<double> missing;
    std::optional<double> keep;
    std::string tube_axis;
    std::optional<double> sigma;
    std::optional<double> lambda;
    std::string foreground;

    std::optional<double> error;

    std::string subject;
    std::string time;
    std::vector<std::string> ignored;
    std::optional<double> baseline;

    std::string picture;

    /// Those that may name a file to read.
    std::vector<std::string*> inputs() {
        std::vector<std::string*> all{&data, &model, &labels, &groups, &mask, &holes};
        for (std::string& path : more_data) {
            all.push_back(&path);
        }
        return all;
    }
};

/// Copies each input that is a pipe to a file, which can be read more than once.
void store_pipes(Arguments& arguments);

/// Has ffmpeg decode each input that is a video into a temporary array, which stands in for it.
void decode_videos(Arguments& arguments);

/// The text, with the videos' own names in place of their stand-ins'.
std::string as_typed(std::string text);

/// Ctrl-C and its like then leave no part of a file behind.
void clean_up_on_signals();

/// A short run otherwise spends a tenth of its time on pages that malloc gave back.
void keep_freed_memory();

void fit(const Arguments& arguments);
void update(const Arguments& arguments);
void predict(const Arguments& arguments);
void evaluate(const Arguments& arguments);
void validate(const Arguments& arguments);
void features(const Arguments& arguments);
void tcam(const Arguments& arguments);
void cluster(const Arguments& arguments);
void compress(const Arguments& arguments);
void expand(const Arguments& arguments);
void complete(const Arguments& arguments);
void denoise(const Arguments& arguments);
void background(const Arguments& arguments);
void info(const Arguments& arguments);
void basis(const Arguments& arguments);
void reconstruct(const Arguments& arguments);

} // namespace cli
