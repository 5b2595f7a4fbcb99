#pragma once

#include "text.hpp"

#include <tubal/io/file_error.hpp>

#include <array>
#include <format>
#include <string>

namespace examples {

/// Text that stays text.
inline std::string as_xml(const std::string& name) {
    std::string text;
    for (const char letter : tubal::io::printable(name)) {
        text += letter == '<' || letter == '>' || letter == '&' ? join("&#", int{letter}, ';')
                                                                : std::string(1, letter);
    }
    return text;
}

/// As 0xRRGGBB. The first eight are Okabe and Ito's, which the colour-blind can tell apart.
inline unsigned colour_of_group(int group) {
    constexpr std::array first{0x0072B2U, 0xE69F00U, 0x009E73U, 0xCC79A7U,
                               0x56B4E9U, 0xD55E00U, 0xF0E442U, 0x666666U};
    const auto place = static_cast<unsigned>(group);
    return place < first.size() ? first[place] : (place * 0x9E3779B1U) >> 8U;
}

inline std::string fill_of_group(int group) {
    return std::format(" fill='#{:06x}'", colour_of_group(group));
}

/// A whole file, on white.
inline std::string svg_file(long width, long height, const std::string& content) {
    return join("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 ", width, ' ', height,
                "' font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' "
                "fill='white'/>\n",
                content, "</svg>\n");
}

/// With its anchor, which is "start", "middle" or "end", at (x, y).
inline std::string svg_text(double x, double y, const std::string& text,
                            const char* anchor = "start", bool is_upright = false) {
    return join("<text transform='translate(", x, ' ', y, is_upright ? ") rotate(-90)" : ")",
                "' text-anchor='", anchor, "'>", as_xml(text), "</text>\n");
}

} // namespace examples
