#pragma once

// MATLAB's lists of text: a char matrix, with a padded string in each row, or a cell of strings.

#include <tubal/io/array.hpp>

#include <matio.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The char matrices that make up a variable; none if it holds anything else.
inline std::vector<const matvar_t*> text_parts(const matvar_t& variable) {
    const auto is_matrix = [](const matvar_t* part, matio_classes kind) {
        return part != nullptr && part->class_type == kind && part->rank == 2 &&
               part->dims != nullptr;
    };
    if (is_matrix(&variable, MAT_C_CHAR)) {
        return {&variable};
    }
    if (!is_matrix(&variable, MAT_C_CELL) || variable.data == nullptr ||
        std::min(variable.dims[0], variable.dims[1]) != 1) {
        return {};
    }
    const std::span cells(static_cast<const matvar_t* const*>(variable.data),
                          variable.nbytes / sizeof(void*));
    const auto is_string = [&](const matvar_t* cell) {
        return is_matrix(cell, MAT_C_CHAR) && cell->dims[0] == 1;
    };
    return std::ranges::all_of(cells, is_string) ? std::vector(cells.begin(), cells.end())
                                                 : std::vector<const matvar_t*>();
}

/// From a variable whose data need not be read yet.
inline std::optional<io::ArrayHeader> text_header(const matvar_t& variable) {
    Index rows = 0;
    Index longest = 0;
    for (const matvar_t* part : text_parts(variable)) {
        rows += static_cast<Index>(part->dims[0]);
        longest = std::max(longest, static_cast<Index>(part->dims[1]));
    }
    if (rows <= 0 || longest <= 0) {
        return std::nullopt;
    }
    return io::ArrayHeader{.type = std::uint32_t{},
                           .shape = {rows, longest},
                           .encoding = io::ArrayHeader::Encoding::text};
}

/// Throws std::system_error if it is not Unicode.
template <class Unit>
std::u32string decoded(const matvar_t& part, Index first, Index step) {
    std::basic_string<Unit> units;
    for (Index i = first; std::cmp_less(i, part.nbytes / sizeof(Unit)); i += step) {
        units += static_cast<const Unit*>(part.data)[i];
    }
    return std::filesystem::path(units).u32string();
}

/// MATLAB's dimensions count units of UTF-16, and those of SciPy's UTF-8 count code points.
inline std::vector<std::u32string> rows_of_text(const matvar_t& part) {
    std::vector<std::u32string> rows(part.dims[0]);
    const Index count = part.data != nullptr ? std::ssize(rows) : 0;
    if (part.data_type == MAT_T_UTF16 || part.data_type == MAT_T_UINT16) {
        for (Index i = 0; i < count; ++i) {
            rows[i] = decoded<char16_t>(part, i, count);
        }
    } else if (count > 0) {
        Index place = 0;
        for (const char32_t letter : decoded<char8_t>(part, 0, 1)) {
            rows[place++ % count] += letter;
        }
    }
    return rows;
}

/// From a variable that is read, and has this header.
inline io::Array text_of(const std::filesystem::path& path, const matvar_t& variable,
                         const io::ArrayHeader& header) {
    Buffer<std::byte> bytes = room_for(path, header.bytes(path));
    std::fill_n(bytes.data(), bytes.size(), std::byte{});
    auto* next = bytes.as<std::uint32_t>();
    try {
        for (const matvar_t* part : text_parts(variable)) {
            for (const std::u32string& row : rows_of_text(*part)) {
                std::copy_n(row.begin(),
                            std::min<std::size_t>(row.find_last_not_of(U' ') + 1, header.shape[1]),
                            next);
                next += header.shape[1];
            }
        }
    } catch (const std::system_error&) {
        throw io::FileError(path, "is corrupt: its text is not Unicode");
    }
    return {path, header, std::move(bytes)};
}

} // namespace tubal::inline TUBAL_BUILD::detail
