#pragma once

#include <tubal/io/file_error.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// Holds a zero of the type that it stands for.
using ElementType =
    std::variant<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                 std::int32_t, std::uint64_t, std::int64_t, float, double>;

inline Index bytes_of(const ElementType& type) {
    return std::visit([](auto zero) -> Index { return sizeof zero; }, type);
}

/// Such as "60000 x 28 x 28".
inline std::string shape_text(const std::vector<Index>& shape) {
    std::string text;
    for (const Index size : shape) {
        text += (text.empty() ? "" : " x ") + std::to_string(size);
    }
    return text.empty() ? "1" : text;
}

/// What a file says of its array, before the values.
struct ArrayHeader {
    enum class Encoding : std::uint8_t {
        plain,
        text,        ///< the last axis holds bytes of UTF-8 or code points, padded with zeros
        half,        ///< two bytes each, read as float
        long_double, ///< read as double
        complex      ///< each element is a real and an imaginary part, of float or double
    };

    static constexpr Index most_bytes = Index{1} << 46;

    ElementType type;
    std::vector<Index> shape;
    std::endian byte_order = std::endian::native;
    bool first_axis_fastest = false;
    Encoding encoding = Encoding::plain;

    bool is_text() const { return encoding == Encoding::text; }

    bool is_complex() const { return encoding == Encoding::complex; }

    Index element_bytes() const {
        if (encoding == Encoding::long_double) {
            return detail::bytes_of<long double>;
        }
        return encoding == Encoding::half ? 2 : bytes_of(type) * (is_complex() ? 2 : 1);
    }

    /// Such as "uint8".
    std::string type_name() const {
        const auto kind = []<class T>(T /*zero*/) {
            if constexpr (std::is_integral_v<T>) {
                return std::is_signed_v<T> ? "int" : "uint";
            } else {
                return "float";
            }
        };
        const std::string name = is_complex() ? "complex" : std::visit(kind, type);
        return is_text() ? "text" : name + std::to_string(8 * element_bytes());
    }

    /// The size of the values. Refuses, for the file at `path`, one past the limit.
    Index bytes(const std::filesystem::path& path) const {
        Index total = element_bytes();
        Index without_zeros = total;
        for (const Index size : shape) {
            if (size < 0 || size > most_bytes / without_zeros) {
                throw FileError(path, "declares the impossible shape ", shape_text(shape),
                                ": the limit is 64 TiB");
            }
            total *= size;
            without_zeros *= std::max<Index>(size, 1);
        }
        return total;
    }
};

/// What is known of an array that tubal does not read.
struct UnreadableArray {
    std::string content;         ///< such as "a function"
    std::optional<Index> length; ///< the entries that it has, or that its longest list has
    bool is_list;                ///< whether it is sure to hold no more than lists
};

/// Without the axis of a text's characters.
inline std::vector<Index> shape_of_entries(const ArrayHeader& header) {
    return {header.shape.begin(), header.shape.end() - (header.is_text() ? 1 : 0)};
}

} // namespace tubal::inline TUBAL_BUILD::io

namespace tubal::inline TUBAL_BUILD::detail {

/// The axes that are longer than 1.
inline Index long_axes(std::span<const Index> shape) {
    return std::ranges::count_if(shape, [](Index n) { return n > 1; });
}

inline bool is_list(const io::ArrayHeader& header) {
    return long_axes(shape_of_entries(header)) <= 1;
}

/// Of a list.
inline Index length_of(std::span<const Index> shape) {
    return std::ranges::count(shape, 0) > 0
               ? 0
               : std::accumulate(shape.begin(), shape.end(), Index{1}, std::ranges::max);
}

/// Thrown for a sound array that tubal does not read.
class NotNumbers : public io::FileError {
public:
    NotNumbers(const std::filesystem::path& path, io::UnreadableArray found)
        : FileError(path, "holds ", found.content, ", but must hold real numbers or text"),
          array(std::move(found)) {}

    io::UnreadableArray array;
};

} // namespace tubal::inline TUBAL_BUILD::detail
