#pragma once

// NumPy's archive of named arrays. Needs libzip: link tubal::npz.

#include <tubal/io/npy.hpp>

#include <zip.h>

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace tubal {
namespace detail {

struct DiscardZip {
    void operator()(zip_t* archive) const { zip_discard(archive); }
};

using Zip = std::unique_ptr<zip_t, DiscardZip>;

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

/// Returns the cause of a failure, or nothing.
inline std::string write_zip(const std::filesystem::path& path, const io::NamedArrays& arrays) {
    std::deque<std::pair<std::string, io::Array>> held; // libzip reads them when it closes
    int code = 0;
    Zip archive(zip_open(path.c_str(), ZIP_CREATE | ZIP_EXCL, &code));
    if (!archive) {
        return zip_error_text(code);
    }
    const auto fragment = [](std::string_view bytes) {
        return zip_buffer_fragment_t{std::bit_cast<zip_uint8_t*>(bytes.data()), bytes.size()};
    };
    for (const auto& [name, array] : arrays) {
        const io::Array stored = stored_form(array);
        held.emplace_back(npy_header_bytes(stored.header()), stored);
        const std::array parts{fragment(held.back().first), fragment(stored.bytes())};
        zip_source_t* const source =
            zip_source_buffer_fragment(archive.get(), parts.data(), stored.size() > 0 ? 2 : 1, 0);
        const zip_int64_t index = zip_file_add(archive.get(), (name + ".npy").c_str(), source, 0);
        if (index < 0) {
            zip_source_free(source);
            return zip_strerror(archive.get());
        }
        zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0);
        zip_file_set_dostime(archive.get(), index, 0, 33,
                             0); // 1980, so equal arrays give equal files
    }
    if (zip_close(archive.get()) != 0) {
        const int cause = zip_error_code_system(zip_get_error(archive.get()));
        return cause != 0 ? std::generic_category().message(cause) : zip_strerror(archive.get());
    }
    static_cast<void>(archive.release()); // NOLINT(*-unused-return-value): closing freed it
    return "";
}

} // namespace detail

namespace io {

/// An open .npz file, compressed or not. It serves one thread.
class NpzFile {
public:
    explicit NpzFile(std::filesystem::path path) : path_(std::move(path)) {
        detail::open_for_reading(path_);
        int code = 0;
        archive_.reset(zip_open(path_.c_str(), ZIP_RDONLY, &code));
        if (!archive_) {
            throw FileError(path_,
                            "is not a .npz file, or is cut short: ", detail::zip_error_text(code));
        }
    }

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

    ArrayHeader header(const std::string& name) const {
        detail::ZipEntry entry(path_, archive_.get(), name);
        return detail::read_npy_header(entry);
    }

    Array read(const std::string& name) const {
        detail::ZipEntry entry(path_, archive_.get(), name);
        return entry.read_array(detail::read_npy_header(entry));
    }

private:
    std::filesystem::path path_;
    detail::Zip archive_;
};

inline void write_npz(const std::filesystem::path& path, const NamedArrays& arrays) {
    detail::replace_file(
        path, [&](const std::filesystem::path& draft) { return detail::write_zip(draft, arrays); });
}

} // namespace io
} // namespace tubal
