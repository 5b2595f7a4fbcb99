#pragma once

// MATLAB's files, of versions 4 to 7.3. Needs matio: link tubal::mat.

#include <tubal/io/detail/formats/mat_classes.hpp>
#include <tubal/io/detail/formats/mat_integrity.hpp>
#include <tubal/io/detail/formats/mat_paths.hpp>
#include <tubal/io/detail/formats/mat_session.hpp>
#include <tubal/io/detail/formats/mat_text.hpp>
#include <tubal/io/replace_file.hpp>

#include <matio.h>

#include <map>
#include <memory>
#include <string>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

inline bool write_mat_variables(const std::filesystem::path& path, const io::NamedArrays& arrays,
                                mat_ft version) {
    MatSession session(path, true, version);
    return session.file() != nullptr && std::ranges::all_of(arrays, [&](const auto& named) {
               const io::Array array = named.second.dense(true);
               std::vector<std::size_t> sizes(array.shape().begin(), array.shape().end());
               sizes.resize(std::max<std::size_t>(sizes.size(), 2), 1);
               const MatType& type = mat_types.at(array.header().type.index());
               const bool is_complex = array.header().is_complex();
               std::string parts = is_complex ? separated(array) : "";
               mat_complex_split_t split{parts.data(), parts.data() + (parts.size() / 2)};
               const MatSession::Variable variable(Mat_VarCreate(
                   named.first.c_str(), type.kind, type.stored, static_cast<int>(sizes.size()),
                   sizes.data(), is_complex ? &split : detail::c_pointer<void>(array.data()),
                   MAT_F_DONT_COPY_DATA | (is_complex ? MAT_F_COMPLEX : 0)));
               return variable &&
                      Mat_VarWrite(session.file(), variable.get(), MAT_COMPRESSION_ZLIB) == 0;
           });
}

} // namespace detail

namespace io {

/// A MATLAB file of version 4 to 7.3. It reads numeric variables in their own type, sparse matrices
/// as dense ones, and lists of text.
/// \snippet examples.cpp io-MatFile
class MatFile {
public:
    /// Lists the variables. Throws FileError if the file is unreadable or corrupt.
    explicit MatFile(std::filesystem::path path) : path_(std::move(path)) {
        if (const std::string fault = detail::mat_file_fault(path_); !fault.empty()) {
            throw FileError(path_, fault);
        }
        detail::MatSession session(path_, false);
        require(session, session.file() != nullptr && session.complaint().empty());
        while (const detail::MatSession::Variable variable{Mat_VarReadNextInfo(session.file())}) {
            if (variable->class_type == MAT_C_SPARSE &&
                Mat_GetVersion(session.file()) == MAT_FT_MAT4) {
                // Its size stands among its entries.
                require(session, Mat_VarReadDataAll(session.file(), variable.get()) == 0);
            }
            // matio gives no name for an object. MATLAB's own data for objects has an empty one.
            const bool is_object =
                variable->name == nullptr && variable->class_type == MAT_C_OPAQUE;
            const std::string name = variable->name != nullptr ? variable->name : "";
            const auto header = header_of(*variable);
            if (header && !name.empty()) {
                headers_.try_emplace(name, *header);
            } else if (is_object || !name.empty()) {
                unreadable_.try_emplace(is_object ? "a variable" : name,
                                        detail::unreadable(*variable));
                detail::for_each_nested(name, *variable,
                                        [&](const std::string& inner, const matvar_t& part) {
                                            if (const auto found = header_of(part)) {
                                                nested_.try_emplace(inner, *found);
                                            }
                                        });
            }
        }
    }

    /// The variables of types that tubal does not read, which names() leaves out.
    const std::map<std::string, UnreadableArray>& unreadable() const { return unreadable_; }

    /// The arrays inside structs and cells, by paths such as `study.scans`, `runs(2).x` and `X{1}`,
    /// which header() and read() accept too.
    const std::map<std::string, ArrayHeader>& nested() const { return nested_; }

    /// The names of the readable variables, sorted.
    std::vector<std::string> names() const {
        std::vector<std::string> result;
        for (const auto& [name, header] : headers_) {
            result.push_back(name);
        }
        return result;
    }

    /// The type and the shape of a variable. Throws FileError if it is missing, or of a type that
    /// tubal does not read.
    ArrayHeader header(const std::string& name) const {
        if (nested_.contains(name)) {
            return nested_.at(name);
        }
        if (unreadable_.contains(name)) {
            throw FileError(path_, name, " holds ", unreadable_.at(name).content,
                            ", which tubal does not read");
        }
        if (!headers_.contains(name)) {
            throw FileError(path_, "has no variable of numbers or text named ", name);
        }
        return headers_.at(name);
    }

    /// Reads a variable, in MATLAB's shape and Fortran order. Throws as header() does, and
    /// FileError for corrupt data.
    Array read(const std::string& name) const {
        const ArrayHeader declared = header(name);
        const Index bytes = declared.bytes(path_);
        if (bytes == 0) {
            return {path_, declared, detail::Buffer<std::byte>()};
        }
        detail::MatSession session(path_, false);
        require(session, session.file() != nullptr);
        const std::string outer =
            nested_.contains(name) ? name.substr(0, name.find_first_of(".{(")) : name;
        detail::MatSession::Variable whole(Mat_VarReadInfo(session.file(), outer.c_str()));
        require(session, whole != nullptr);
        session.complaint().clear(); // about other variables
        const matvar_t* variable = whole.get();
        detail::for_each_nested(outer, *whole, [&](const std::string& inner, const matvar_t& part) {
            if (const auto found = detail::number_header(part)) {
                require_room(inner, *found, part.class_type == MAT_C_SPARSE);
            }
        });
        if (outer == name) {
            require_room(name, declared, variable->class_type == MAT_C_SPARSE);
        }
        require(session, Mat_VarReadDataAll(session.file(), whole.get()) == 0);
        detail::for_each_nested(outer, *whole, [&](const std::string& inner, const matvar_t& part) {
            variable = inner == name ? &part : variable;
        });
        require(session, variable->data != nullptr && session.complaint().empty() &&
                             header_of(*variable).value_or(ArrayHeader()).shape == declared.shape);
        if (variable->class_type == MAT_C_SPARSE) {
            return detail::dense_of(path_, *variable, declared);
        }
        if (declared.is_complex()) {
            return detail::interleaved(path_, *variable, declared);
        }
        if (declared.is_text()) {
            return detail::text_of(path_, *variable, declared);
        }
        require(session, std::cmp_equal(variable->nbytes, bytes));
        return {path_, declared,
                std::shared_ptr<const void>(std::shared_ptr<matvar_t>(std::move(whole)),
                                            variable->data)};
    }

private:
    static std::optional<ArrayHeader> header_of(const matvar_t& variable) {
        const auto text = detail::text_header(variable);
        return text ? text : detail::number_header(variable);
    }

    void require(detail::MatSession& session, bool is_sound) const {
        if (!is_sound) {
            throw FileError(path_, "is corrupt or cut short: matio says: ", session.complaint());
        }
    }

    void require_room(const std::string& name, const ArrayHeader& declared, bool is_sparse) const {
        // Deflate shrinks data at most 1032-fold, and MATLAB may store a double as one byte.
        constexpr Index most_growth = Index{1032} * 8;
        const Index bytes = declared.bytes(path_);
        if (is_sparse && bytes > Index{1} << 34) {
            throw FileError(path_, name, " is a sparse matrix of ", shape_text(declared.shape),
                            ", but as a dense one may take at most 16 GiB");
        }
        if (!is_sparse && bytes / most_growth > static_cast<Index>(file_size(path_))) {
            throw FileError(path_, "is corrupt: it is too small to hold ", name, ", of ",
                            shape_text(declared.shape), " values");
        }
        detail::room_for(path_, bytes);
    }

    std::filesystem::path path_;
    std::map<std::string, ArrayHeader> headers_;
    std::map<std::string, ArrayHeader> nested_;
    std::map<std::string, UnreadableArray> unreadable_;
};

/// Writes a MATLAB file of version 7, or 7.3 if an array is too large for that. Throws FileError.
inline void write_mat(const std::filesystem::path& path, const NamedArrays& arrays) {
    using Name = detail::Draft::Name;
    const bool needs_hdf5 = std::ranges::any_of(arrays, [&](const auto& named) {
        return named.second.header().bytes(path) > 2'000'000'000;
    });
    const auto write = [&](const detail::Draft& draft) {
        errno = EIO;
        const bool is_written = detail::write_mat_variables(
            draft.path(), arrays, needs_hdf5 ? MAT_FT_MAT73 : MAT_FT_MAT5);
        const std::string cause = detail::system_error_text();
        // matio does not check its writes.
        return is_written && detail::mat_file_fault(draft.path()).empty() &&
                       MatFile(draft.path()).names().size() == arrays.size()
                   ? ""
                   : cause;
    };
    // HDF5 opens only a file that has a name.
    detail::replace_file(path, write, needs_hdf5 ? Name::hidden : Name::none_if_possible);
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
