#pragma once

// NIfTI-1 and NIfTI-2 in one file, plain or gzipped. Needs nifti_clib and zlib: link tubal::nifti.

#include <tubal/io/detail/formats/input_file.hpp>
#include <tubal/io/file_names.hpp>
#include <tubal/io/replace_file.hpp>
#include <tubal/io/volume.hpp>

#include <nifti2_io.h>
#undef DT_UNKNOWN // which <dirent.h> declares too

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// In the order of io::ElementType.
inline constexpr std::array<std::pair<int, io::ElementType>, 12> nifti_types{{
    {DT_UINT8, std::uint8_t{}},
    {DT_INT8, std::int8_t{}},
    {DT_UINT16, std::uint16_t{}},
    {DT_INT16, std::int16_t{}},
    {DT_UINT32, std::uint32_t{}},
    {DT_INT32, std::int32_t{}},
    {DT_UINT64, std::uint64_t{}},
    {DT_INT64, std::int64_t{}},
    {DT_FLOAT32, float{}},
    {DT_FLOAT64, double{}},
    {DT_COMPLEX64, float{}},
    {DT_COMPLEX128, double{}},
}};

/// By NIfTI's codes.
inline constexpr std::array<std::string_view, 4> nifti_units{"", "m", "mm", "micron"};

struct NiftiHeader {
    io::ArrayHeader stored;
    double slope;
    double intercept;
    io::Geometry geometry;

    bool is_scaled() const {
        return std::isfinite(slope) && slope != 0 && (slope != 1 || intercept != 0);
    }
};

/// Either version, after its first four bytes. `file` then stands at the values.
template <class Fields>
NiftiHeader read_nifti_fields(ByteReader& file, bool is_swapped) {
    Fields h{};
    file.read_header(detail::c_pointer<char>(&h) + 4, sizeof h - 4);
    if (is_swapped) {
        swap_nifti_header(&h, sizeof h == sizeof(nifti_1_header) ? 1 : 2);
    }
    if (h.magic[0] != 'n' || h.magic[1] != '+') {
        file.fail(
            "is the header of a pair of .hdr and .img files. Save the volume as one .nii file");
    }
    const auto* const type =
        std::ranges::find(nifti_types, h.datatype, &std::pair<int, io::ElementType>::first);
    if (type == nifti_types.end()) {
        file.fail("has voxels of NIfTI's type ", h.datatype,
                  ", but must have integers, or real or complex numbers of 32 or 64 bits");
    }
    const auto start = static_cast<double>(h.vox_offset);
    if (h.dim[0] < 1 || h.dim[0] > 7 || !(start >= 0) || start >= 1e9) {
        file.fail("is corrupt: its NIfTI header is malformed");
    }
    constexpr std::endian other =
        std::endian::native == std::endian::big ? std::endian::little : std::endian::big;
    NiftiHeader result{{type->second,
                        {&h.dim[1], &h.dim[1] + h.dim[0]},
                        is_swapped ? other : std::endian::native,
                        true},
                       h.scl_slope,
                       h.scl_inter,
                       {}};
    if (h.datatype == DT_COMPLEX64 || h.datatype == DT_COMPLEX128) {
        result.stored.encoding = io::ArrayHeader::Encoding::complex;
    }
    if (result.is_scaled() && !std::isfinite(result.intercept)) {
        file.fail("is corrupt: it scales its values, but the intercept is not a number");
    }
    const Index size = result.stored.bytes(file.path()) / result.stored.element_bytes();
    io::Geometry& geometry = result.geometry;
    geometry.spacing = {h.pixdim[1], h.pixdim[2], h.pixdim[3]};
    geometry.unit = XYZT_TO_SPACE(h.xyzt_units) < 4 ? nifti_units[XYZT_TO_SPACE(h.xyzt_units)] : "";
    geometry.orientation = {
        h.qform_code,
        h.sform_code,
        h.pixdim[0] < 0 ? -1.0 : 1.0,
        {h.quatern_b, h.quatern_c, h.quatern_d, h.qoffset_x, h.qoffset_y, h.qoffset_z}};
    std::ranges::copy(
        h.srow_z, std::ranges::copy(
                      h.srow_y, std::ranges::copy(h.srow_x, geometry.orientation.srow.begin()).out)
                      .out);
    geometry.volumes =
        h.dim[0] > 3 && size > 0 ? size / (Index{h.dim[1]} * h.dim[2] * h.dim[3]) : 1;
    geometry.time_step = h.pixdim[4];
    geometry.time_unit = XYZT_TO_TIME(h.xyzt_units);

    // Four bytes follow the header, and then any extensions.
    std::array<char, 4096> skipped{};
    for (Index left = std::max<Index>(4, static_cast<Index>(start) - bytes_of<Fields>); left > 0;
         left -= std::ssize(skipped)) {
        file.read_header(skipped.data(), std::min(left, std::ssize(skipped)));
    }
    return result;
}

inline NiftiHeader read_nifti_header(ByteReader& file) {
    std::uint32_t size = 0;
    file.read_header(&size, sizeof size);
    for (const bool is_swapped : {false, true}) {
        if (size == sizeof(nifti_1_header)) {
            return read_nifti_fields<nifti_1_header>(file, is_swapped);
        }
        if (size == sizeof(nifti_2_header)) {
            return read_nifti_fields<nifti_2_header>(file, is_swapped);
        }
        size = std::byteswap(size);
    }
    file.fail("is not a NIfTI file");
}

inline io::Volume read_nifti_from(ByteReader& file) {
    const NiftiHeader header = read_nifti_header(file);
    const Index bytes = header.stored.bytes(file.path());
    const io::Array stored(file.path(), header.stored, file.read_declared(bytes, 0, bytes));
    char spare = 0;
    file.read_some(&spare, 1); // so that zlib compares its checksum
    if (!header.is_scaled()) {
        return {stored, header.geometry};
    }
    const io::ArrayHeader scaled{double{}, stored.shape(), std::endian::native, true};
    Buffer<std::byte> values = room_for(file.path(), scaled.bytes(file.path()));
    stored.visit([&](const auto* x) {
        parallel_ranges(stored.size(), 65536, Work::pass(1), [&](Index first, Index count) {
            std::transform(
                x + first, x + first + count, values.as<double>() + first, [&](auto value) {
                    return (static_cast<double>(value) * header.slope) + header.intercept;
                });
        });
    });
    return {{file.path(), scaled, std::move(values)}, header.geometry};
}

/// With the four bytes that follow it.
template <class Fields>
std::string nifti_header_bytes(const io::ArrayHeader& array, const io::Geometry& geometry,
                               std::string_view magic) {
    const auto set = [](auto& field, auto value) {
        field = static_cast<std::remove_reference_t<decltype(field)>>(value);
    };
    const io::Orientation& place = geometry.orientation;
    Fields h{};
    h.sizeof_hdr = sizeof h;
    magic.copy(&h.magic[0], sizeof h.magic);
    set(h.vox_offset, sizeof h + 4);
    set(h.datatype, nifti_types.at(array.type.index() + (array.is_complex() ? 2 : 0)).first);
    set(h.bitpix, 8 * array.element_bytes());
    set(h.dim[0], array.shape.size());
    for (std::size_t i = 0; i < 7; ++i) {
        set(h.dim[i + 1], i < array.shape.size() ? array.shape[i] : 1);
        set(h.pixdim[i + 1], i < 3 ? geometry.spacing[i] : 1);
    }
    set(h.pixdim[0], place.qfac);
    set(h.pixdim[4], geometry.time_step);
    const auto* const unit = std::ranges::find(
        nifti_units,
        geometry.unit == "um" || geometry.unit == "\\u00B5m" ? "micron" : geometry.unit);
    set(h.xyzt_units, SPACE_TIME_TO_XYZT(unit != nifti_units.end() ? unit - nifti_units.begin() : 0,
                                         geometry.time_unit));
    set(h.scl_slope, 1);
    set(h.qform_code, place.qform_code);
    set(h.sform_code, place.sform_code);
    const auto& [b, c, d, x, y, z] = place.quatern;
    set(h.quatern_b, b);
    set(h.quatern_c, c);
    set(h.quatern_d, d);
    set(h.qoffset_x, x);
    set(h.qoffset_y, y);
    set(h.qoffset_z, z);
    for (std::size_t i = 0; i < 4; ++i) {
        set(h.srow_x[i], place.srow[i]);
        set(h.srow_y[i], place.srow[4 + i]);
        set(h.srow_z[i], place.srow[8 + i]);
    }
    return std::string(detail::c_pointer<const char>(&h), sizeof h) + std::string(4, '\0');
}

} // namespace detail

namespace io {

/// Reads a NIfTI file with the axes x, y, z and any further ones, as nibabel does. Values that the
/// file scales are returned as double. Throws FileError.
inline Volume read_nifti(const std::filesystem::path& path) {
    detail::InputFile file(path);
    return detail::read_nifti_from(file);
}

/// Writes a NIfTI file, gzipped if the name ends in .gz. It is of version 1 unless an axis is too
/// long for that. Throws FileError, also for text, an empty array, or more than 7 axes.
inline void write_nifti(const std::filesystem::path& path, const Volume& volume) {
    const Array values = volume.values.dense(true);
    if (values.size() == 0 || values.shape().empty() || values.shape().size() > 7 ||
        values.header().is_text()) {
        throw FileError(path, "cannot be written: NIfTI cannot hold ", shape_text(values.shape()),
                        " of ", values.header().type_name());
    }
    const std::string header =
        std::ranges::max(values.shape()) <= 32767
            ? detail::nifti_header_bytes<nifti_1_header>(values.header(), volume.geometry, "n+1")
            : detail::nifti_header_bytes<nifti_2_header>(values.header(), volume.geometry,
                                                         {"n+2\0\r\n\32\n", 8});
    detail::replace_file(path, [&](const detail::Draft& draft) {
        gzFile file =
            gzdopen(dup(draft.descriptor()), has_extension(path, {".gz"}) ? "wb1" : "wbT");
        const auto put = [&](std::string_view part) {
            return gzfwrite(part.data(), 1, part.size(), file) == part.size();
        };
        const bool is_written = file != nullptr && put(header) && put(values.bytes());
        return gzclose(file) == Z_OK && is_written ? "" : detail::system_error_text();
    });
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
