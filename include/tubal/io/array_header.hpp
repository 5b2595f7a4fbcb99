#pragma once

#include <tubal/io/file_error.hpp>

#include <bit>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace tubal::io {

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
        text,       ///< the last axis holds bytes of UTF-8 or code points, padded with zeros
        half,       ///< two bytes each, read as float
        long_double ///< read as double
    };

    static constexpr Index most_bytes = Index{1} << 46;

    ElementType type;
    std::vector<Index> shape;
    std::endian byte_order = std::endian::native;
    bool first_axis_fastest = false;
    Encoding encoding = Encoding::plain;

    bool is_text() const { return encoding == Encoding::text; }

    Index element_bytes() const {
        if (encoding == Encoding::long_double) {
            return detail::bytes_of<long double>;
        }
        return encoding == Encoding::half ? 2 : bytes_of(type);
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
        return is_text() ? "text" : std::visit(kind, type) + std::to_string(8 * element_bytes());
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

} // namespace tubal::io
