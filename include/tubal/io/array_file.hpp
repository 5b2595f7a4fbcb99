#pragma once

// A file of arrays in any of the formats. Link tubal::npz and tubal::mat.

#include <tubal/io/idx.hpp>
#include <tubal/io/mat.hpp>
#include <tubal/io/npz.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace tubal::io {

/// IDX and .npy hold one array, whose name is empty.
class ArrayFile {
public:
    enum class Format : std::uint8_t { unknown, idx, npy, npz, mat };

    /// Goes by the file's first bytes.
    static Format format_of(const std::filesystem::path& path) {
        std::string start(6, '\0');
        start.resize(detail::InputFile(path).read_some(start.data(), 6));
        if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) {
            return Format::npz;
        }
        if (start.starts_with(std::string(2, '\0'))) {
            return Format::idx;
        }
        if (start == detail::npy_magic) {
            return Format::npy;
        }
        return start == "MATLAB" ? Format::mat : Format::unknown;
    }

    explicit ArrayFile(const std::filesystem::path& path) : path_(path), format_(format_of(path)) {
        if (format_ == Format::unknown) {
            throw FileError(path, is_empty(path)
                                      ? "is empty"
                                      : "is not an image, nor a .npy, .npz, .mat or IDX file");
        }
        if (format_ == Format::npz) {
            list(std::make_shared<const NpzFile>(path));
        } else if (format_ == Format::mat) {
            list(std::make_shared<const MatFile>(path));
        } else {
            detail::InputFile file(path);
            file.require_room_for(
                headers_.emplace("", read_header(file)).first->second.bytes(path));
            read_ = [path, is_idx = format_ == Format::idx](const std::string&) {
                return is_idx ? read_idx(path) : read_npy(path);
            };
        }
    }

    const std::filesystem::path& path() const { return path_; }
    Format format() const { return format_; }
    const std::map<std::string, ArrayHeader>& headers() const { return headers_; }
    Array read(const std::string& name) const { return read_(name); }

    /// Of IDX or .npy, after which `file` stands at the values.
    ArrayHeader read_header(detail::ByteReader& file) const {
        return format_ == Format::idx ? detail::read_idx_header(file)
                                      : detail::read_npy_header(file);
    }

    /// The names of the arrays for which suits(name, header) holds.
    template <class Suits>
    std::vector<std::string> names_where(Suits suits) const {
        std::vector<std::string> names;
        for (const auto& [name, header] : headers_) {
            if (suits(name, header)) {
                names.push_back(name);
            }
        }
        return names;
    }

    /// Such as "fea (400 x 4096), gnd (400 x 1)"; of all the arrays if `names` is empty.
    std::string listed(const std::vector<std::string>& names = {}) const {
        std::string text;
        for (const auto& [name, header] : headers_) {
            if (names.empty() || std::ranges::count(names, name) > 0) {
                text += detail::join(text.empty() ? "" : ", ", name.empty() ? "one array" : name,
                                     " (", shape_text(header.shape), ")");
            }
        }
        return text.empty() ? "no array of real numbers" : text;
    }

private:
    template <class File>
    void list(const std::shared_ptr<const File>& file) {
        for (const std::string& name : file->names()) {
            try {
                headers_.emplace(name, file->header(name));
            } catch (const detail::NotNumbers&) { // NOLINT(*-empty-catch): the others may serve
            }
        }
        read_ = [file](const std::string& name) { return file->read(name); };
    }

    std::filesystem::path path_;
    Format format_;
    std::map<std::string, ArrayHeader> headers_;
    std::function<Array(const std::string&)> read_;
};

} // namespace tubal::io
