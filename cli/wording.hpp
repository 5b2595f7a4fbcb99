#pragma once

// How the subcommands speak of data.

#include "../examples/support/table.hpp"
#include "commands.hpp"

#include <tubal/io/load.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

using examples::join;
using tubal::io::printable;

/// A message of the library's, with the command's flags in place of the options that it names.
inline std::string with_flags(std::string message) {
    constexpr std::string_view mark = "LoadOptions::";
    for (std::size_t start = 0; (start = message.find(mark, start)) != std::string::npos;) {
        const std::size_t first = start + mark.size();
        std::string flag = message.substr(first, message.find_first_of(" ,.:", first) - first);
        const std::size_t length = mark.size() + flag.size();
        std::ranges::replace(flag, '_', '-');
        message.replace(start, length, flag == "label-of-name" ? "--pattern" : "--" + flag);
    }
    return message;
}

inline std::string percent(double share) { return examples::fixed(100 * share, 2) + '%'; }

/// Such as "1 image" and "2 images".
inline std::string counted(std::size_t count, const char* noun) {
    return join(count, ' ', noun, count == 1 ? "" : "s");
}

/// Such as "; skipped 3 files: 2 of another size (a.png, ...), 1 hidden or not an image (README)".
inline std::string skipped_text(const tubal::io::Skipped& skipped) {
    std::string causes;
    const auto add = [&](const std::vector<std::string>& names, const char* cause) {
        if (!names.empty()) {
            causes += join(causes.empty() ? ": " : ", ", names.size(), ' ', cause, " (",
                           names.front(), names.size() > 1 ? ", ...)" : ")");
        }
    };
    add(skipped.other_size, "of another size");
    add(skipped.other_format, "in a format that tubal does not read");
    add(skipped.not_images, "hidden or not an image");
    return causes.empty() ? "" : "; skipped " + counted(skipped.size(), "file") + causes;
}

/// One line on the images and on the files that were skipped.
inline std::string description(const tubal::io::SampleSource& data, const char* noun = "image") {
    const bool is_worth_naming =
        !data.label_array().empty() && !tubal::io::is_label_heading(data.label_array());
    if (const auto map = data.map_size()) {
        return printable(join(data.path().string(), ": ", counted(data.count(), "pixel"),
                              " of a cube of ", map->height, " x ", map->width, " with ",
                              counted(data.size().width, "band"))) +
               '\n';
    }
    return printable(join(as_typed(data.path().string()), ": ", counted(data.count(), noun), " of ",
                          data.size().height, " x ", data.size().width,
                          data.channels() == 3 ? ", in colour" : "",
                          is_worth_naming ? ", labelled by " + data.label_array() : "",
                          skipped_text(data.skipped()))) +
           '\n';
}

/// One line with the first few of the distinct labels.
inline std::string labels_line(const std::vector<int>& labels, const tubal::io::LabelNames& names) {
    const std::set<int> distinct(labels.begin(), labels.end());
    std::string text = counted(distinct.size(), "label") + ':';
    int shown = 0;
    for (const int label : distinct) {
        const std::string name = printable(tubal::io::name_of(label, names));
        if (++shown > 20 || text.size() + name.size() > 400) {
            return text + " ...\n";
        }
        text += join(shown > 1 ? ", " : " ", !name.contains(',') ? name : join('[', name, ']'));
    }
    return text + '\n';
}

} // namespace cli
