#pragma once

// A file of arrays in any of the formats. Link tubal::io.

#include <tubal/io/detail/formats/signatures.hpp>
#include <tubal/io/gif.hpp>
#include <tubal/io/idx.hpp>
#include <tubal/io/mat.hpp>
#include <tubal/io/nifti.hpp>
#include <tubal/io/npz.hpp>
#include <tubal/io/tiff.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace tubal::inline TUBAL_BUILD::io {

/// A file of real arrays and text, in any supported format. All but .npz and .mat hold one array,
/// whose name is empty. For TIFF and GIF that is a stack of pages or frames; for NIfTI it is the x
/// and y axes by the slices, with the volumes one after another.
/// \snippet examples.cpp io-ArrayFile
class ArrayFile {
public:
    /// The formats that it tells apart.
    enum class Format : std::uint8_t {
        unknown, ///< none of the others
        idx,     ///< MNIST's format
        npy,     ///< one NumPy array
        npz,     ///< an archive of NumPy arrays
        mat,     ///< a MATLAB file
        tiff,    ///< a stack of pages
        gif,     ///< a stack of frames
        nifti    ///< a NIfTI-1 or NIfTI-2 volume
    };

    /// Detects the format from the file's first bytes. Throws FileError for a pipe, or a file that
    /// cannot be read.
    static Format format_of(const std::filesystem::path& path) {
        detail::require_no_pipe(path);
        std::string start(20, '\0');
        start.resize(detail::InputFile(path).read_some(start.data(), std::ssize(start)));
        return format_of_bytes(start);
    }

    /// Detects the format from the first 20 bytes of a file, after any gzip decompression.
    static Format format_of_bytes(std::string_view start) {
        if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) {
            return Format::npz;
        }
        if (start.starts_with(detail::npy_magic)) {
            return Format::npy;
        }
        using namespace std::string_view_literals;
        for (const std::string_view size :
             {"\x5C\1\0\0"sv, "\0\0\1\x5C"sv, "\x1C\2\0\0"sv, "\0\0\2\x1C"sv}) {
            if (start.starts_with(size)) { // of the header
                return Format::nifti;
            }
        }
        if (const auto image = detail::image_format_of(start);
            image == detail::ImageFormat::tiff || image == detail::ImageFormat::gif) {
            return image == detail::ImageFormat::tiff ? Format::tiff : Format::gif;
        }
        if (start.starts_with("MATLAB") || detail::version_4_bytes(start) > 0) {
            return Format::mat;
        }
        return start.size() > 2 && start[0] == 0 && start[1] == 0 && start[2] != 0
                   ? Format::idx
                   : Format::unknown;
    }

    /// Opens the file and reads its headers. Throws FileError if it is unreadable, corrupt or of an
    /// unknown format.
    explicit ArrayFile(const std::filesystem::path& path) : path_(path), format_(format_of(path)) {
        if (format_ == Format::unknown) {
            const std::string cause = detail::unread_format(detail::start_of(path));
            throw FileError(path, cause.empty()
                                      ? "is not an image, nor a .npy, .npz, .mat, NIfTI or IDX file"
                                      : cause);
        }
        if (format_ == Format::npz) {
            list(std::make_shared<const NpzFile>(path));
        } else if (format_ == Format::mat) {
            const auto file = std::make_shared<const MatFile>(path);
            unreadable_ = file->unreadable();
            nested_ = file->nested();
            list(file);
        } else if (format_ == Format::tiff) {
            open_tiff();
        } else if (format_ == Format::gif) {
            const Array frames = read_gif(path);
            hold(frames.header(), [=] { return Array(frames); });
        } else if (format_ == Format::nifti) {
            open_nifti();
        } else {
            detail::InputFile file(path);
            file.require_room_for(
                headers_.emplace("", read_header(file)).first->second.bytes(path));
            read_ = [path, is_idx = format_ == Format::idx](const std::string&) {
                return is_idx ? read_idx(path) : read_npy(path);
            };
        }
    }

    /// The path that was opened.
    const std::filesystem::path& path() const { return path_; }

    /// The detected format.
    Format format() const { return format_; }

    /// The header of each readable array, by name.
    const std::map<std::string, ArrayHeader>& headers() const { return headers_; }

    /// The arrays inside MATLAB's structs and cells, such as `study.scans` and `X{1}`, which
    /// headers() leaves out.
    const std::map<std::string, ArrayHeader>& nested() const { return nested_; }

    /// The voxel spacing and orientation of a TIFF or NIfTI file; the defaults for any other.
    const Geometry& geometry() const { return geometry_; }

    /// Whether, by the format's convention, the last axis of a stack counts its images.
    bool has_count_last() const {
        return format_ == Format::mat || format_ == Format::nifti || has_bands_;
    }

    /// The arrays of types that tubal does not read, which headers() leaves out.
    const std::map<std::string, UnreadableArray>& unreadable() const { return unreadable_; }

    /// Whether the name is in headers(), nested() or unreadable().
    bool has(const std::string& name) const {
        return headers_.contains(name) || unreadable_.contains(name) || nested_.contains(name);
    }

    /// The header of one array. Throws FileError if it is missing, or of a type that tubal does not
    /// read.
    const ArrayHeader& header(const std::string& name) const {
        if (nested_.contains(name)) {
            real_only(nested_.at(name));
            return nested_.at(name);
        }
        if (unreadable_.contains(name)) {
            throw FileError(path_, name, " holds ", unreadable_.at(name).content,
                            ". tubal reads only arrays of real numbers, and lists of text",
                            within(name));
        }
        if (!headers_.contains(name)) {
            throw FileError(path_, "has no array named ", name, ". It holds ", listed());
        }
        return headers_.at(name);
    }

    /// Reads one array. Throws as header() does, and FileError for corrupt data.
    Array read(const std::string& name) const {
        header(name);
        return read_(name);
    }

    /// For the library's batch reader: parses an IDX or .npy header, and leaves `file` at the first
    /// value.
    ArrayHeader read_header(detail::ByteReader& file) const {
        return format_ == Format::idx ? detail::read_idx_header(file)
                                      : real_only(detail::read_npy_header(file));
    }

    /// Describes the named arrays, or all if `names` is empty, such as "fea (400 x 4096), gnd (400
    /// x 1)".
    std::string listed(const std::vector<std::string>& names = {}) const {
        std::string text;
        const auto add = [&](const std::string& name, const std::string& what) {
            if (names.empty() || std::ranges::count(names, name) > 0) {
                text += detail::join(text.empty() ? "" : ", ", name.empty() ? "one array" : name,
                                     " (", what, ")");
            }
        };
        for (const auto& [name, header] : headers_) {
            add(name, shape_text(io::shape_of_entries(header)));
        }
        for (const auto& [name, array] : unreadable_) {
            add(name, within(name).empty() ? "unreadable: " + array.content
                                           : array.content + within(name));
        }
        return text.empty() ? "no array" : text;
    }

private:
    /// Such as ". Name one within it: study.ages, study.scans", or nothing.
    std::string within(const std::string& name) const {
        std::string text;
        for (int count = 0; const auto& [inner, header] : nested_) {
            if (inner.starts_with(name) && inner.find_first_of(".{(", name.size()) == name.size() &&
                ++count <= 7) {
                text +=
                    (count == 1 ? ". Name one within it: " : ", ") + (count < 7 ? inner : "...");
            }
        }
        return text;
    }

    /// One array: what `values` reads, under this header.
    void hold(const ArrayHeader& header, const std::function<Array()>& values) {
        headers_.emplace("", real_only(header));
        read_ = [=](const std::string& /*name*/) {
            const Array all = values();
            return Array(all.source(), header,
                         std::shared_ptr<const void>(std::make_shared<Array>(all), all.data()));
        };
    }

    /// One page of many bands is height x width x bands.
    void open_tiff() {
        const auto stack = std::make_shared<const detail::TiffStack>(path_);
        geometry_ = stack->geometry();
        ArrayHeader header = stack->header();
        header.encoding = ArrayHeader::Encoding::plain;
        has_bands_ = stack->has_bands();
        header.shape.erase(header.shape.begin(), header.shape.begin() + (has_bands_ ? 1 : 0));
        hold(header, [=] { return stack->read(); });
    }

    void open_nifti() {
        detail::InputFile file(path_);
        const detail::NiftiHeader found = detail::read_nifti_header(file);
        file.require_room_for(found.stored.bytes(path_));
        geometry_ = found.geometry;
        ArrayHeader header = found.stored;
        header.type = found.is_scaled() ? double{} : header.type;
        header.byte_order = std::endian::native;
        header.shape.resize(3, 1);
        header.shape[2] *= geometry_.volumes;
        hold(header, [path = path_] { return read_nifti(path).values; });
    }

    ArrayHeader real_only(ArrayHeader header) const {
        if (header.is_complex()) {
            throw detail::NotNumbers(path_, {"complex numbers", detail::length_of(header.shape),
                                             detail::is_list(header)});
        }
        return header;
    }

    template <class File>
    void list(const std::shared_ptr<const File>& file) {
        for (const std::string& name : file->names()) {
            try {
                headers_.emplace(name, real_only(file->header(name)));
            } catch (const detail::NotNumbers& error) {
                unreadable_.emplace(name, error.array);
            }
        }
        read_ = [file](const std::string& name) { return file->read(name); };
    }

    std::filesystem::path path_;
    Format format_;
    std::map<std::string, ArrayHeader> headers_;
    std::map<std::string, UnreadableArray> unreadable_;
    std::map<std::string, ArrayHeader> nested_;
    Geometry geometry_;
    bool has_bands_ = false;
    std::function<Array(const std::string&)> read_;
};

} // namespace tubal::inline TUBAL_BUILD::io
