#pragma once

// Needs libzip: link tubal::npz.

#include <tubal/io/npy.hpp>

#include <zip.h>

#include <array>
#include <cstring>
#include <deque>
#include <memory>
#include <string>

namespace tubal::inline TUBAL_BUILD::detail {

struct DiscardZip {
    void operator()(zip_t* archive) const { zip_discard(archive); }
};

using Zip = std::unique_ptr<zip_t, DiscardZip>;

/// An empty, open file as libzip's target. Given a path, it would write a named draft of its own.
struct ZipOutput {
    int file;
    std::array<int, 2> error{}; ///< libzip's code and the system's

    static zip_int64_t serve(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
        auto& [file, error] = *static_cast<ZipOutput*>(self);
        zip_int64_t result = 0;
        switch (command) {
        case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
        case ZIP_SOURCE_STAT:
            zip_stat_init(static_cast<zip_stat_t*>(data));
            static_cast<zip_stat_t*>(data)->valid = ZIP_STAT_SIZE;
            return sizeof(zip_stat_t);
        case ZIP_SOURCE_ERROR: std::memcpy(data, error.data(), sizeof error); return sizeof error;
        case ZIP_SOURCE_WRITE:
            result = write_all(file, {static_cast<const char*>(data), size})
                         ? static_cast<zip_int64_t>(size)
                         : -1;
            break;
        case ZIP_SOURCE_TELL_WRITE: result = lseek(file, 0, SEEK_CUR); break;
        case ZIP_SOURCE_SEEK_WRITE: {
            const auto& [offset, whence] = *static_cast<const zip_source_args_seek_t*>(data);
            result = lseek(file, offset, whence) < 0 ? -1 : 0;
            break;
        }
        default: break; // there is nothing to read, to commit or to roll back
        }
        if (result < 0) {
            error = {ZIP_ER_WRITE, errno};
        }
        return result;
    }
};

/// Returns the cause of a failure, or nothing.
inline std::string write_zip(int file, const io::NamedArrays& arrays) {
    std::deque<std::pair<std::string, io::Array>> held; // libzip reads them when it closes
    ZipOutput output{file};
    zip_source_t* const target = zip_source_function_create(ZipOutput::serve, &output, nullptr);
    Zip archive(target != nullptr ? zip_open_from_source(target, ZIP_CREATE | ZIP_TRUNCATE, nullptr)
                                  : nullptr);
    if (!archive) {
        zip_source_free(target);
        return "libzip cannot make an archive";
    }
    const auto fragment = [](std::string_view bytes) {
        return zip_buffer_fragment_t{detail::c_pointer<zip_uint8_t>(std::data(bytes)),
                                     bytes.size()};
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

} // namespace tubal::inline TUBAL_BUILD::detail
