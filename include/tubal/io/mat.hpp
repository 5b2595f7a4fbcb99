#pragma once

// MATLAB's files, of versions 5 to 7.3. Needs matio: link tubal::mat.

#include <tubal/io/array.hpp>
#include <tubal/io/mat_integrity.hpp>
#include <tubal/io/mat_text.hpp>

#include <matio.h>

#include <array>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace tubal {
namespace detail {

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

/// One thread's turn with matio and HDF5, which are not thread-safe and would print their errors.
class MatSession {
public:
    MatSession(const std::filesystem::path& path, bool for_writing, mat_ft version = MAT_FT_MAT5)
        : lock_(mutex()) {
        complaint().clear();
        Mat_LogInitFunc("tubal", [](int level, char* message) { // NOLINT(*-non-const-parameter)
            if (level <= MATIO_LOG_LEVEL_WARNING && complaint().empty()) {
                complaint() = std::string(message, std::strcspn(message, "\n"));
            }
        });
        file_.reset(for_writing ? Mat_CreateVer(path.c_str(), nullptr, version)
                                : Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    }

    struct Free {
        void operator()(mat_t* file) const { Mat_Close(file); }
        void operator()(matvar_t* variable) const { Mat_VarFree(variable); }
    };

    using Variable = std::unique_ptr<matvar_t, Free>;

    mat_t* file() const { return file_.get(); }

    /// The first since the turn began.
    static std::string& complaint() {
        static std::string text;
        return text;
    }

private:
    static std::mutex& mutex() {
        static std::mutex only;
        return only;
    }

    std::scoped_lock<std::mutex> lock_;
    std::unique_ptr<mat_t, Free> file_;
};

inline bool write_mat_variables(const std::filesystem::path& path, const io::NamedArrays& arrays) {
    const bool needs_hdf5 = std::ranges::any_of(arrays, [&](const auto& named) {
        return named.second.header().bytes(path) > 2'000'000'000;
    });
    const MatSession session(path, true, needs_hdf5 ? MAT_FT_MAT73 : MAT_FT_MAT5);
    return session.file() != nullptr && std::ranges::all_of(arrays, [&](const auto& named) {
               const io::Array array = named.second.dense(true);
               std::vector<std::size_t> sizes(array.shape().begin(), array.shape().end());
               sizes.resize(std::max<std::size_t>(sizes.size(), 2), 1);
               const MatType& type = mat_types.at(array.header().type.index());
               const MatSession::Variable variable(Mat_VarCreate(
                   named.first.c_str(), type.kind, type.stored, static_cast<int>(sizes.size()),
                   sizes.data(), std::bit_cast<void*>(array.data()), MAT_F_DONT_COPY_DATA));
               return variable &&
                      Mat_VarWrite(session.file(), variable.get(), MAT_COMPRESSION_ZLIB) == 0;
           });
}

} // namespace detail

namespace io {

/// The real, dense, numeric variables of a MAT-file, each in the type of its class, and its lists
/// of text.
class MatFile {
public:
    explicit MatFile(std::filesystem::path path) : path_(std::move(path)) {
        if (const std::string fault = detail::mat_file_fault(path_); !fault.empty()) {
            throw FileError(path_, fault);
        }
        const detail::MatSession session(path_, false);
        require(session.file() != nullptr && detail::MatSession::complaint().empty());
        while (const detail::MatSession::Variable variable{Mat_VarReadNextInfo(session.file())}) {
            const auto* const known =
                std::ranges::find(detail::mat_types, variable->class_type, &detail::MatType::kind);
            if (variable->name == nullptr || variable->dims == nullptr) {
                continue;
            }
            if (const auto text = detail::text_header(*variable)) {
                headers_.try_emplace(variable->name, *text);
            } else if (known != detail::mat_types.end() && variable->isComplex == 0) {
                headers_.try_emplace(variable->name,
                                     ArrayHeader{known->type,
                                                 {variable->dims, variable->dims + variable->rank},
                                                 std::endian::native,
                                                 true});
            }
        }
    }

    std::vector<std::string> names() const {
        std::vector<std::string> result;
        for (const auto& [name, header] : headers_) {
            result.push_back(name);
        }
        return result;
    }

    ArrayHeader header(const std::string& name) const {
        if (!headers_.contains(name)) {
            throw FileError(path_, "has no variable of real numbers or text named ", name);
        }
        return headers_.at(name);
    }

    Array read(const std::string& name) const {
        // Deflate shrinks data at most 1032-fold, and MATLAB may store a double as one byte.
        constexpr Index most_growth = Index{1032} * 8;
        const ArrayHeader declared = header(name);
        const Index bytes = declared.bytes(path_);
        if (bytes / most_growth > static_cast<Index>(file_size(path_))) {
            throw FileError(path_, "is corrupt: it is too small to hold ", name, ", of ",
                            shape_text(declared.shape), " values");
        }
        if (bytes == 0) {
            return {path_, declared, detail::Buffer<std::byte>()};
        }
        const detail::MatSession session(path_, false);
        require(session.file() != nullptr);
        detail::MatSession::Variable variable(Mat_VarReadInfo(session.file(), name.c_str()));
        detail::MatSession::complaint().clear(); // about other variables
        detail::room_for(path_, bytes);
        require(variable && Mat_VarReadDataAll(session.file(), variable.get()) == 0 &&
                variable->data != nullptr && detail::MatSession::complaint().empty());
        if (declared.is_text()) {
            require(detail::text_header(*variable).value_or(ArrayHeader()).shape == declared.shape);
            return detail::text_of(path_, *variable, declared);
        }
        require(static_cast<Index>(variable->nbytes) == bytes);
        const void* const values = variable->data;
        return {
            path_, declared,
            std::shared_ptr<const void>(std::shared_ptr<matvar_t>(std::move(variable)), values)};
    }

private:
    void require(bool is_sound) const {
        if (!is_sound) {
            throw FileError(
                path_, "is corrupt or cut short: matio says: ", detail::MatSession::complaint());
        }
    }

    std::filesystem::path path_;
    std::map<std::string, ArrayHeader> headers_;
};

/// Writes version 7, or 7.3 if an array is too large for that.
inline void write_mat(const std::filesystem::path& path, const NamedArrays& arrays) {
    detail::replace_file(path, [&](const std::filesystem::path& draft) {
        errno = EIO;
        const bool is_written = detail::write_mat_variables(draft, arrays);
        const std::string cause = detail::system_error_text();
        // matio does not check its writes.
        return is_written && detail::mat_file_fault(draft).empty() &&
                       MatFile(draft).names().size() == arrays.size()
                   ? ""
                   : cause;
    });
}

} // namespace io
} // namespace tubal
