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

/// An element type, represented by a zero of that type.
using ElementType =
    std::variant<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                 std::int32_t, std::uint64_t, std::int64_t, float, double>;

/// The size of one element of this type.
inline Index bytes_of(const ElementType& type) {
    return std::visit([](auto zero) -> Index { return sizeof zero; }, type);
}

/// A shape as text, such as "60000 x 28 x 28".
inline std::string shape_text(const std::vector<Index>& shape) {
    std::string text;
    for (const Index size : shape) {
        text += (text.empty() ? "" : " x ") + std::to_string(size);
    }
    return text.empty() ? "1" : text;
}

/// The type, the shape and the storage of an array, as its file declares them.
struct ArrayHeader {
    /// How the stored bytes stand for values.
    enum class Encoding : std::uint8_t {
        plain,       ///< numbers of the element type
        text,        ///< the last axis holds bytes of UTF-8 or code points, padded with zeros
        half,        ///< two bytes each, read as float
        long_double, ///< read as double
        complex      ///< each element is a real and an imaginary part, of float or double
    };

    /// The largest array that a file may declare: 64 TiB.
    static constexpr Index most_bytes = Index{1} << 46;

    ElementType type;         ///< of the values, or of each part of a complex one
    std::vector<Index> shape; ///< the length of each axis
    std::endian byte_order = std::endian::native; ///< of each stored value
    bool first_axis_fastest = false;              ///< true for Fortran order, false for C order
    Encoding encoding = Encoding::plain;          ///< how the bytes stand for values

    /// Whether it holds strings.
    bool is_text() const { return encoding == Encoding::text; }

    /// Whether it holds complex numbers.
    bool is_complex() const { return encoding == Encoding::complex; }

    /// The stored size of one element.
    Index element_bytes() const {
        if (encoding == Encoding::long_double) {
            return detail::bytes_of<long double>;
        }
        return encoding == Encoding::half ? 2 : bytes_of(type) * (is_complex() ? 2 : 1);
    }

    /// The name of the element type, such as "uint8", "complex128" or "text".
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

    /// The stored size of all the values. Throws FileError, naming `path`, for a negative length or
    /// a size above #most_bytes.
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
    std::optional<Index> length; ///< its number of entries, or that of its longest list
    bool is_list;                ///< whether it is known to hold nothing but lists
};

/// The shape, without the last axis if that holds the characters of strings.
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
