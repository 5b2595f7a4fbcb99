#pragma once

// What MATLAB's classes are to tubal: numbers, sparse matrices, or something that it does not read.

#include <tubal/io/array.hpp>

#include <matio.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// In the order of io::ElementType.
struct MatType {
    matio_classes kind;
    matio_types stored;
    io::ElementType type;
};

inline constexpr std::array<MatType, 10> mat_types{{
    {MAT_C_UINT8, MAT_T_UINT8, std::uint8_t{}},
    {MAT_C_INT8, MAT_T_INT8, std::int8_t{}},
    {MAT_C_UINT16, MAT_T_UINT16, std::uint16_t{}},
    {MAT_C_INT16, MAT_T_INT16, std::int16_t{}},
    {MAT_C_UINT32, MAT_T_UINT32, std::uint32_t{}},
    {MAT_C_INT32, MAT_T_INT32, std::int32_t{}},
    {MAT_C_UINT64, MAT_T_UINT64, std::uint64_t{}},
    {MAT_C_INT64, MAT_T_INT64, std::int64_t{}},
    {MAT_C_SINGLE, MAT_T_SINGLE, float{}},
    {MAT_C_DOUBLE, MAT_T_DOUBLE, double{}},
}};

inline std::vector<Index> shape_of(const matvar_t& variable) {
    return {variable.dims, variable.dims + (variable.dims != nullptr ? variable.rank : 0)};
}

/// For a variable of numbers, whose data need not be read yet. A sparse one is read as double, and
/// so are complex integers.
inline std::optional<io::ArrayHeader> number_header(const matvar_t& variable) {
    const bool is_sparse = variable.class_type == MAT_C_SPARSE && variable.rank == 2;
    const auto* const known = std::ranges::find(
        mat_types, is_sparse ? MAT_C_DOUBLE : variable.class_type, &MatType::kind);
    if (known == mat_types.end() || (variable.isComplex != 0 && is_sparse) ||
        variable.dims == nullptr) {
        return std::nullopt;
    }
    io::ArrayHeader header{known->type, shape_of(variable), std::endian::native, true};
    if (variable.isComplex != 0) {
        header.type = known->kind == MAT_C_SINGLE ? known->type : double{};
        header.encoding = io::ArrayHeader::Encoding::complex;
    }
    return header;
}

/// From a complex variable that is read, and has this header. MATLAB keeps the two parts apart.
inline io::Array interleaved(const std::filesystem::path& path, const matvar_t& variable,
                             const io::ArrayHeader& header) {
    const auto& parts = *static_cast<const mat_complex_split_t*>(variable.data);
    const auto* const known = std::ranges::find(mat_types, variable.class_type, &MatType::kind);
    const Index count = header.bytes(path) / header.element_bytes();
    if (known == mat_types.end() || parts.Re == nullptr || parts.Im == nullptr ||
        static_cast<Index>(variable.nbytes) != count * io::bytes_of(known->type)) {
        throw io::FileError(path, "is corrupt: the parts of a complex array do not fit it");
    }
    Buffer<std::byte> bytes = room_for(path, header.bytes(path));
    std::visit(
        [&]<class T>(T /*zero*/) {
            using Part = std::conditional_t<Real<T>, T, double>;
            for (Index i = 0; i < count; ++i) {
                bytes.as<std::complex<Part>>()[i] = {
                    static_cast<Part>(static_cast<const T*>(parts.Re)[i]),
                    static_cast<Part>(static_cast<const T*>(parts.Im)[i])};
            }
        },
        known->type);
    return {path, header, std::move(bytes)};
}

/// The reverse, for a dense array: all the real parts, and then the imaginary ones.
inline std::string separated(const io::Array& array) {
    const std::string_view from = array.bytes();
    const auto width = static_cast<std::size_t>(io::bytes_of(array.header().type));
    std::string to(from.size(), '\0');
    for (std::size_t i = 0; i < from.size() / 2; i += width) {
        from.copy(&to[i], width, 2 * i);
        from.copy(&to[(to.size() / 2) + i], width, (2 * i) + width);
    }
    return to;
}

/// From a sparse variable that is read, and has this header.
inline io::Array dense_of(const std::filesystem::path& path, const matvar_t& variable,
                          const io::ArrayHeader& header) {
    const auto require = [&](bool is_sound) {
        if (!is_sound) {
            throw io::FileError(path, "is corrupt: the entries of a sparse matrix do not fit it");
        }
    };
    const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
    const auto* const stored = std::ranges::find(mat_types, variable.data_type, &MatType::stored);
    const Index rows = header.shape[0];
    const Index count = std::min<Index>(sparse.nir, sparse.ndata);
    require(count == 0 ||
            (stored != mat_types.end() && sparse.data != nullptr && sparse.ir != nullptr));
    require(static_cast<Index>(sparse.njc) == header.shape[1] + 1 && sparse.jc != nullptr);
    Buffer<std::byte> bytes = room_for(path, header.bytes(path), Fill::zeros);
    for (Index j = 0; j < header.shape[1]; ++j) {
        for (Index e = sparse.jc[j]; std::cmp_less(e, sparse.jc[j + 1]); ++e) {
            require(e < count && std::cmp_less(sparse.ir[e], rows));
            bytes.as<double>()[sparse.ir[e] + (j * rows)] += std::visit(
                [&]<class T>(T /*zero*/) {
                    return static_cast<double>(static_cast<const T*>(sparse.data)[e]);
                },
                stored->type);
        }
    }
    return {path, header, std::move(bytes)};
}

/// Of the arrays within cells and structs, counting the axes of what holds them too.
struct Nesting {
    Index axes = 0; ///< that are longer than 1
    Index length = 1;

    static Nesting of(const matvar_t& variable) {
        std::vector<Index> shape = shape_of(variable);
        if (variable.class_type == MAT_C_CHAR && !shape.empty()) {
            shape.pop_back();
        }
        Nesting inner;
        if ((variable.class_type == MAT_C_CELL || variable.class_type == MAT_C_STRUCT) &&
            variable.data != nullptr) {
            for (const matvar_t* part :
                 std::span(static_cast<const matvar_t* const*>(variable.data),
                           variable.nbytes / sizeof(void*))) {
                const Nesting own = part != nullptr ? of(*part) : Nesting();
                inner = {std::max(inner.axes, own.axes), std::max(inner.length, own.length)};
            }
        }
        return {long_axes(shape) + inner.axes,
                long_axes(shape) > 0 ? length_of(shape) : inner.length};
    }
};

/// For a variable that is neither numbers nor a list of text.
inline io::UnreadableArray unreadable(const matvar_t& variable) {
    const Nesting nesting = Nesting::of(variable);
    const auto holding = [&](std::string content) {
        return io::UnreadableArray{std::move(content), nesting.length, nesting.axes <= 1};
    };
    switch (variable.class_type) {
    case MAT_C_CELL: return holding("a cell array");
    case MAT_C_STRUCT: return holding("a struct");
    case MAT_C_CHAR: return holding("text that is not a list");
    case MAT_C_FUNCTION: return holding("a function");
    case MAT_C_OBJECT:
    case MAT_C_OPAQUE:
        return {"a MATLAB object, such as a string array, a categorical or a table", std::nullopt,
                true};
    default: break;
    }
    return holding(variable.isComplex != 0
                       ? "sparse complex numbers"
                       : "a class that matio " MATIO_VERSION_STR
                         " does not know (a later matio may, or save it with -v7)");
}

} // namespace tubal::inline TUBAL_BUILD::detail
