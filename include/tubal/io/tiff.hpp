#pragma once

// Needs libtiff: link tubal::tiff.

#include <tubal/io/detail/formats/image.hpp>
#include <tubal/io/detail/formats/tiff_file.hpp>
#include <tubal/io/replace_file.hpp>
#include <tubal/io/volume.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <format>
#include <optional>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// How the values of one page are stored.
struct TiffPage {
    std::uint64_t offset;
    Index height;
    Index width;
    Index samples;
    Index bits;
    int format;
    int photometric;
    std::uint64_t raw_start; ///< where its values lie just as in memory, or 0

    explicit TiffPage(const TiffFile& file)
        : offset(TIFFCurrentDirOffset(file.get())),
          height(file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
          width(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
          samples(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
          bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
          format(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)),
          photometric(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
          raw_start(is_plain() ? file.raw_start() : 0) {}

    bool is_grey() const { return photometric <= PHOTOMETRIC_MINISBLACK; }

    /// Whether the numbers are the values. libtiff turns the others, such as palettes, into bytes.
    bool is_plain() const {
        return bits % 8 == 0 && (is_grey() || photometric == PHOTOMETRIC_RGB) &&
               (photometric != PHOTOMETRIC_MINISWHITE || bits > 8 || samples > 1);
    }

    /// As height x width x channels.
    io::ArrayHeader header(const TiffFile& file) const {
        require_sane_image(file.path(), height, width);
        if (!is_plain()) {
            return {std::uint8_t{}, {height, width, is_grey() ? 1 : 3}};
        }
        const std::array<io::ElementType, 4> natural{std::uint8_t{}, std::uint16_t{},
                                                     std::uint32_t{}, std::uint64_t{}};
        const std::array<io::ElementType, 4> whole{std::int8_t{}, std::int16_t{}, std::int32_t{},
                                                   std::int64_t{}};
        const int size = std::countr_zero(static_cast<std::uint64_t>(bits / 8));
        const bool is_real = format == SAMPLEFORMAT_IEEEFP;
        if (size > 3 || bits != 8 << size || format > SAMPLEFORMAT_VOID || (is_real && size == 0)) {
            file.fail("has samples of ", bits, " bits in format ", format,
                      ", but must have integers or real numbers of 8, 16, 32 or 64 bits");
        }
        io::ArrayHeader result{(format == SAMPLEFORMAT_INT ? whole : natural)[size],
                               {height, width, samples}};
        if (is_real) {
            result.type = bits == 64 ? io::ElementType(double{}) : float{};
            result.encoding = bits == 16 ? io::ArrayHeader::Encoding::half : result.encoding;
        }
        return result;
    }

    /// The current page of `file`, through libtiff's conversion to RGBA.
    void read_converted(const TiffFile& file, std::byte* out) const {
        Buffer<std::byte> room = room_for(file.path(), 4 * height * width);
        file.require(TIFFReadRGBAImageOriented(file.get(), width, height, room.as<std::uint32_t>(),
                                               file.field<std::uint16_t>(TIFFTAG_ORIENTATION),
                                               1) != 0);
        for (Index i = 0; i < height * width; ++i) {
            for (unsigned c = 0; c < (is_grey() ? 1U : 3U); ++c) {
                *out++ = static_cast<std::byte>(room.as<std::uint32_t>()[i] >> (8 * c));
            }
        }
    }

    /// The same as it is stored, in strips or in tiles, with the samples side by side or in planes.
    void read_plain(const TiffFile& file, std::byte* out) const {
        const bool is_tiled = TIFFIsTiled(file.get()) != 0;
        const Index down =
            is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                     : std::min<Index>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
        const Index across = is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
        const Index planes =
            file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples : 1;
        const Index pixel = samples * bits / 8;
        const Index part = pixel / planes;
        require_sane_image(file.path(), down, across);
        const bool is_direct = planes == 1 && !is_tiled;
        Buffer<std::byte> room = room_for(file.path(), is_direct ? 0 : down * across * part);
        const Index in_row = divide_up(width, across);
        const Index in_plane = in_row * divide_up(height, down);
        for (Index n = 0; n < planes * in_plane; ++n) {
            const Index top = n % in_plane / in_row * down;
            const Index left = n % in_row * across;
            const Index rows = std::min(down, height - top);
            std::byte* const corner =
                out + (((top * width) + left) * pixel) + (n / in_plane * part);
            const Index size = rows * across * part;
            file.require((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                             file.get(), n, is_direct ? corner : room.data(), size) == size);
            const Index cols = std::min(across, width - left);
            const Index run = planes == 1 ? cols : 1;
            for (Index i = 0; !is_direct && i < rows; ++i) {
                for (Index j = 0; j < cols; j += run) {
                    std::memcpy(corner + (((i * width) + j) * pixel),
                                room.data() + (((i * across) + j) * part), run * part);
                }
            }
        }
    }
};

/// The value of "key=" in the description that ImageJ writes, or nothing.
inline std::string imagej_value(const TiffFile& file, const std::string& key) {
    const char* const field = file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION);
    const std::string_view text = field != nullptr ? field : "";
    const std::size_t start = text.find('\n' + key + '=');
    if (!text.starts_with("ImageJ=") || start == std::string_view::npos) {
        return "";
    }
    const std::string_view rest = text.substr(start + key.size() + 2);
    return std::string(rest.substr(0, rest.find('\n')));
}

inline io::Geometry geometry_of(const TiffFile& file) {
    io::Geometry geometry{.unit = imagej_value(file, "unit")};
    const auto take = [&](const char* key, auto& number) {
        const std::string text = imagej_value(file, key);
        std::from_chars(text.data(), text.data() + text.size(), number);
    };
    take("spacing", geometry.spacing[2]);
    take("channels", geometry.channels);
    take("frames", geometry.volumes);
    take("finterval", geometry.time_step);
    const double down = file.field<float>(TIFFTAG_YRESOLUTION);
    const double across = file.field<float>(TIFFTAG_XRESOLUTION);
    if (down > 0 && across > 0) {
        geometry.spacing = {1 / down, 1 / across, geometry.spacing[2]};
        if (const int unit = file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
            unit != RESUNIT_NONE) {
            geometry.unit = unit == RESUNIT_INCH ? "inch" : "cm";
        }
    }
    return geometry;
}

/// Of one channel of one volume; 0 if the pages do not divide so.
inline Index slices_of(const io::Geometry& geometry, Index pages) {
    const auto [channels, volumes] = std::pair(geometry.channels, geometry.volumes);
    return channels > 0 && volumes > 0 && pages % channels == 0 && pages / channels % volumes == 0
               ? pages / channels / volumes
               : 0;
}

/// The pages of a file, less its thumbnails, once sure that they are alike and all there.
class TiffStack {
public:
    explicit TiffStack(const std::filesystem::path& path) : file_(path) {
        geometry_ = geometry_of(file_);
        std::uint16_t extras = 0;
        const std::uint16_t* kinds = nullptr;
        has_opacity_ = TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds) != 0 &&
                       extras == 1 && *kinds != EXTRASAMPLE_UNSPECIFIED;
        const std::string declared = imagej_value(file_, "images");
        do {
            if (pages_.empty() || (file_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) &
                                   unsigned{FILETYPE_REDUCEDIMAGE | FILETYPE_MASK}) == 0) {
                take_page();
            }
        } while (file_.next_page());
        if (!declared.empty() && declared != std::to_string(pages_.size())) {
            file_.fail("declares ", declared, " images, but has ", pages_.size(),
                       " pages, as ImageJ writes above 4 GB. Save it as BigTIFF");
        }
        header_.shape.insert(header_.shape.begin(), std::ssize(pages_));
        if (slices_of(geometry_, std::ssize(pages_)) == 0) {
            geometry_.channels = geometry_.volumes = 1;
        }
        // No method but that of fax machines shrinks a page of zeros more than Zstandard does.
        if (header_.bytes(path) / (pages_[0].bits == 1 ? 1 << 20 : 1 << 15) > file_.size()) {
            file_.fail("is corrupt: it is too small to hold ", io::shape_text(header_.shape),
                       " values");
        }
    }

    /// pages x height x width x channels.
    const io::ArrayHeader& header() const { return header_; }
    const io::Geometry& geometry() const { return geometry_; }

    /// Whether it is one page, whose samples are not grey or RGB with or without opacity.
    bool has_bands() const {
        const Index samples = header_.shape[3];
        return pages_.size() == 1 && (samples > 4 || (samples % 2 == 0 && !has_opacity_));
    }

    bool is_white_at_zero() const {
        return pages_[0].is_plain() && pages_[0].photometric == PHOTOMETRIC_MINISWHITE;
    }

    io::Array read() const {
        const Index each = header_.bytes(file_.path()) / std::ssize(pages_);
        Buffer<std::byte> bytes = room_for(file_.path(), header_.bytes(file_.path()));
        parallel_ranges(std::ssize(pages_), divide_up(1 << 21, each), Work::pass(each),
                        [&](Index first, Index count) {
                            std::optional<TiffFile> own;
                            for (Index k = first; k < first + count; ++k) {
                                const TiffPage& page = pages_[k];
                                std::byte* const out = bytes.data() + (k * each);
                                if (page.raw_start == 0 ||
                                    pread(TIFFFileno(file_.get()), out, each,
                                          static_cast<off_t>(page.raw_start)) != each) {
                                    const TiffFile& file = own ? *own : own.emplace(file_.path());
                                    file.require(TIFFCurrentDirOffset(file.get()) == page.offset ||
                                                 TIFFSetSubDirectory(file.get(), page.offset) != 0);
                                    page.is_plain() ? page.read_plain(file, out)
                                                    : page.read_converted(file, out);
                                }
                            }
                        });
        return {file_.path(), header_, std::move(bytes)};
    }

private:
    void take_page() {
        const io::ArrayHeader own = pages_.emplace_back(file_).header(file_);
        if (pages_.size() == 1) {
            header_ = own;
        } else if (own.shape != header_.shape || own.type_name() != header_.type_name()) {
            file_.fail("has ", io::shape_text(own.shape), ' ', own.type_name(), " on page ",
                       pages_.size(), ", but every page must have the first one's ",
                       io::shape_text(header_.shape), ' ', header_.type_name());
        }
        file_.require_whole_page();
    }

    TiffFile file_;
    std::vector<TiffPage> pages_;
    io::ArrayHeader header_;
    io::Geometry geometry_;
    bool has_opacity_ = false;
};

/// One page as an image.
inline io::Array decode_tiff(const std::filesystem::path& path, Reading reading) {
    const TiffStack stack(path);
    const std::vector<Index>& n = stack.header().shape;
    if (n[0] > 1 || n[3] > 4) {
        throw io::FileError(path, "has ", n[0] > 1 ? join(n[0], " pages") : join(n[3], " bands"),
                            ", so it is a stack of its own, and not one image");
    }
    const io::Array image = stack.read().arranged({n[1], n[2], n[3]}, {n[2] * n[3], n[3], 1});
    return reading == Reading::picture && std::holds_alternative<std::uint16_t>(image.header().type)
               ? on_byte_scale(image, stack.is_white_at_zero())
               : image;
}

inline void set_geometry(TIFF* tiff, const io::Geometry& geometry, const std::vector<Index>& n) {
    if (geometry.unit.empty() && geometry.spacing == io::Geometry().spacing &&
        geometry.channels == 1 && geometry.volumes == 1) {
        return;
    }
    const bool is_inch = geometry.unit == "inch";
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1 / geometry.spacing[0]);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1 / geometry.spacing[1]);
    const int metric = geometry.unit == "cm" ? RESUNIT_CENTIMETER : RESUNIT_NONE;
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, is_inch ? RESUNIT_INCH : metric);
    const Index slices = slices_of(geometry, n[0]);
    std::string text = std::format("ImageJ=1.11a\nimages={}\nslices={}\nspacing={}\n", n[0],
                                   slices > 0 ? slices : n[0], geometry.spacing[2]);
    if (slices > 0 && slices < n[0]) {
        text += std::format("channels={}\nframes={}\nfinterval={}\nhyperstack=true\n",
                            geometry.channels, geometry.volumes, geometry.time_step);
    }
    text += geometry.unit.empty() ? "" : "unit=" + io::printable(geometry.unit) + '\n';
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text.c_str());
}

} // namespace detail

namespace io {

/// Reads a TIFF file as pages x height x width x channels, in its own element type. Palettes, pages
/// of under 8 bits and other colour models become bytes of grey or RGB. Throws FileError.
inline Volume read_tiff(const std::filesystem::path& path) {
    const detail::TiffStack stack(path);
    return {stack.read(), stack.geometry()};
}

/// Writes pages x height x width, with an optional axis of 1 or 3 channels, in its own element
/// type. The spacing is written as ImageJ reads it. Throws FileError, also for another shape.
inline void write_tiff(const std::filesystem::path& path, const Volume& volume) {
    const Array values = volume.values.dense();
    std::vector<Index> n = values.shape();
    n.resize(n.size() == 3 ? 4 : n.size(), 1);
    if (n.size() != 4 || (n[3] != 1 && n[3] != 3) || values.size() == 0) {
        throw FileError(path, "cannot be written: ", shape_text(values.shape()),
                        " is not pages x height x width, with 1 or 3 channels");
    }
    detail::require_sane_image(path, n[1], n[2]);
    const int format = values.visit([]<class T>(const T* /*values*/) {
        const int whole = std::is_signed_v<T> ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
        return Real<T> ? SAMPLEFORMAT_IEEEFP : whole;
    });
    const std::string_view bytes = values.bytes();
    const Index each = std::ssize(bytes) / n[0];
    detail::replace_file(path, [&](const detail::Draft& draft) {
        const detail::TiffFile file(path, draft.path(), bytes.size() < 3'000'000'000 ? "w" : "w8");
        TIFF* const tiff = file.get();
        for (Index k = 0; k < n[0]; ++k) {
            TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(n[1]));
            TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(n[2]));
            TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(n[1]));
            TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(n[3]));
            TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE,
                         static_cast<int>(8 * values.header().element_bytes()));
            TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, format);
            TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
            TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                         n[3] == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
            detail::set_geometry(tiff, volume.geometry, n);
            if (TIFFWriteRawStrip(tiff, 0, detail::c_pointer<void>(bytes.data() + (k * each)),
                                  each) != each ||
                TIFFWriteDirectory(tiff) == 0) {
                return detail::system_error_text();
            }
        }
        return std::string();
    });
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
