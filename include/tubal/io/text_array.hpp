#pragma once

// Arrays of text, as NumPy's types S and U hold it.

#include <tubal/io/array.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// An array that holds a list of UTF-8 strings, to be written to a file.
inline Array text_array(const std::vector<std::string>& texts) {
    Index longest = 1;
    for (const std::string& text : texts) {
        longest = std::max(longest, std::ssize(text));
    }
    detail::Buffer<std::byte> bytes(std::ssize(texts) * longest, detail::Fill::zeros);
    for (Index i = 0; i < std::ssize(texts); ++i) {
        std::ranges::copy(texts[i], bytes.as<char>() + (i * longest));
    }
    return {{},
            {.type = std::uint8_t{},
             .shape = {std::ssize(texts), longest},
             .encoding = ArrayHeader::Encoding::text},
            std::move(bytes)};
}

/// The strings of an array of text, as UTF-8 and in C order. Throws FileError for invalid code
/// points.
inline std::vector<std::string> texts_of(const Array& text) {
    const Array array = text.dense();
    const Index length = array.shape().back();
    std::vector<std::string> texts;
    for (Index first = 0; first < array.size(); first += length) {
        if (bytes_of(array.header().type) == 1) {
            const char* const start = static_cast<const char*>(array.data()) + first;
            texts.emplace_back(start, std::find(start, start + length, '\0'));
            continue;
        }
        const auto* const start = static_cast<const std::uint32_t*>(array.data()) + first;
        try {
            texts.push_back(
                std::filesystem::path(std::u32string(start, std::find(start, start + length, 0U)))
                    .string());
        } catch (const std::system_error&) {
            throw FileError(array.source(), "is corrupt: its text is not Unicode");
        }
    }
    return texts;
}

} // namespace tubal::inline TUBAL_BUILD::io
