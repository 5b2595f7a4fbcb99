#pragma once

// NumPy's archive of named arrays. Needs libzip: link tubal::npz.

#include <tubal/io/detail/formats/whole_file.hpp>
#include <tubal/io/detail/formats/zip_writer.hpp>
#include <tubal/io/npy.hpp>

#include <zip.h>

#include <array>
#include <memory>
#include <string>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

inline std::string zip_error_text(int code) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    std::string text = zip_error_strerror(&error);
    zip_error_fini(&error);
    return text;
}

class ZipEntry : public ByteReader {
public:
    ZipEntry(const std::filesystem::path& path, zip_t* archive, const std::string& name)
        : ByteReader(path), entry_(zip_fopen(archive, (name + ".npy").c_str(), 0)) {
        if (!entry_) {
            fail("cannot give the array ", name, ": ", zip_strerror(archive));
        }
    }

    Index read_some(void* target, Index size) override {
        Index held = 0;
        for (Index count = 1; held < size && count > 0; held += count) {
            // In pieces, so that the checksum finds them in the cache.
            count = zip_fread(entry_.get(), static_cast<char*>(target) + held,
                              std::min<Index>(size - held, 1 << 18));
            if (count < 0) {
                fail("is corrupt: ", zip_file_strerror(entry_.get()));
            }
        }
        return held;
    }

private:
    struct Close {
        void operator()(zip_file_t* entry) const { zip_fclose(entry); }
    };

    std::unique_ptr<zip_file_t, Close> entry_;
};

} // namespace detail

namespace io {

/// An open .npz file, compressed or not. It must be used by one thread at a time.
/// \snippet examples.cpp io-NpzFile
class NpzFile {
public:
    /// Opens the archive. Throws FileError if it cannot be read, is a pipe, or is not a zip file.
    explicit NpzFile(std::filesystem::path path) : path_(std::move(path)) {
        detail::require_no_pipe(path_);
        detail::open_for_reading(path_);
        int code = 0;
        archive_.reset(zip_open(path_.c_str(), ZIP_RDONLY, &code));
        if (!archive_) {
            throw FileError(path_,
                            "is not a .npz file, or is cut short: ", detail::zip_error_text(code));
        }
    }

    /// The names of its arrays, in the archive's order.
    std::vector<std::string> names() const {
        std::vector<std::string> result;
        for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
            const char* const name = zip_get_name(archive_.get(), i, 0);
            if (const std::string_view text = name != nullptr ? name : ""; text.ends_with(".npy")) {
                result.emplace_back(text.substr(0, text.size() - 4));
            }
        }
        return result;
    }

    /// The type and the shape of an array, without reading its values. Throws FileError if it is
    /// missing, corrupt, or of a type that tubal does not read.
    ArrayHeader header(const std::string& name) const {
        detail::ZipEntry entry(path_, archive_.get(), name);
        try {
            return detail::read_npy_header(entry);
        } catch (detail::NotNumbers& error) {
            // One small pickle is a note, such as a dictionary of settings.
            std::array<char, 1024> rest{};
            error.array.is_list |= error.array.length == 1 &&
                                   entry.read_some(rest.data(), rest.size()) < std::ssize(rest);
            throw;
        }
    }

    /// Reads an array. Throws as header() does.
    Array read(const std::string& name) const {
        detail::ZipEntry entry(path_, archive_.get(), name);
        return entry.read_array(detail::read_npy_header(entry));
    }

private:
    std::filesystem::path path_;
    detail::Zip archive_;
};

/// Writes an uncompressed .npz file. Throws FileError.
inline void write_npz(const std::filesystem::path& path, const NamedArrays& arrays) {
    detail::replace_file(path, [&](const detail::Draft& draft) {
        return detail::write_zip(draft.descriptor(), arrays);
    });
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
