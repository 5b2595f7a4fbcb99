#pragma once

// Named arrays as a model is written to them and read from them. A reader trusts nothing: each
// array is checked for its shape and its range before it is used.

#include <tubal/algebra/detail/slices.hpp>
#include <tubal/io/labels.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

class ArchiveWriter {
public:
    const io::NamedArrays& arrays() const { return arrays_; }

    /// The values must outlive the writer.
    void view(const std::string& name, const io::Array& array) {
        arrays_.insert_or_assign(name, array);
    }

    /// A column-major matrix has its columns as the rows of the array.
    template <Real T>
    void matrix(const std::string& name, const Dense<T>& values) {
        view(name, io::Array(values.view().data, {values.cols(), values.rows()}));
    }

    template <class T, class Range>
    void list(const std::string& name, const Range& values) {
        view(name, io::Array::made<T>({}, {std::ssize(values)},
                                      [&](T* out) { std::ranges::copy(values, out); }));
    }

    template <class T>
    void number(const std::string& name, T value) {
        view(name, io::Array::made<T>({}, {}, [&](T* out) { *out = value; }));
    }

    /// One vector in each row, plane after plane.
    template <class S>
    void slices(const std::string& name, const Slices<S>& all,
                const std::shared_ptr<const void>& owner = nullptr) {
        view(name, {{},
                    {S{}, {all.first_col(all.layout().planes()), all.rows()}},
                    std::shared_ptr<const void>(owner, all.values().data())});
    }

    void text(const std::string& name, const std::string& value) {
        view(name, io::text_array({value}).arranged({std::ssize(value)}, {1}));
    }

private:
    io::NamedArrays arrays_;
};

class ArchiveReader {
public:
    static constexpr Index any = -1;

    ArchiveReader(std::filesystem::path path, io::NamedArrays arrays)
        : path_(std::move(path)), arrays_(std::move(arrays)) {}

    const std::filesystem::path& path() const { return path_; }
    bool has(const std::string& name) const { return arrays_.contains(name); }

    void require(bool is_sound, const std::string& name, std::string_view fault) const {
        if (!is_sound) {
            throw io::FileError(path_, "is a corrupt model: the array ", name, ' ', fault);
        }
    }

    /// Dense, and of this shape, in which `any` stands for a size of at least 1.
    io::Array array(const std::string& name, const std::vector<Index>& shape) const {
        require(has(name), name, "is missing");
        const io::Array& found = arrays_.at(name);
        const auto fits = [](Index size, Index wanted) {
            return wanted == any ? size > 0 : size == wanted;
        };
        require(!found.header().is_text() && std::ranges::equal(found.shape(), shape, fits), name,
                "has the wrong shape, " + io::shape_text(found.shape()));
        return found.dense();
    }

    /// Copies `count` values of a dense array, which must be at most `most` in size.
    template <Real T>
    void fill(const std::string& name, const io::Array& from, Index first, Index count, T* out,
              double most = HUGE_VAL) const {
        parallel_ranges(count, 65536, Work::pass(1), [&](Index start, Index size) {
            const MatrixView<T> to{out + start, size, 1};
            from.visit([&]<class From>(const From* x) {
                copy(MatrixView<const From>{x + first + start, size, 1}, to);
            });
            require(all_finite(to) && largest_magnitude(to) <= most, name,
                    "holds a value out of range");
        });
    }

    template <class List = std::vector<double>>
    List reals(const std::string& name, const std::vector<Index>& shape) const {
        const io::Array found = array(name, shape);
        List result(found.size());
        fill(name, found, 0, found.size(), result.data());
        return result;
    }

    template <Real T>
    Dense<T> matrix(const std::string& name, Index rows, Index cols) const {
        const io::Array found = array(name, {cols, rows});
        Dense<T> result(found.shape()[1], found.shape()[0]);
        fill(name, found, 0, found.size(), result.view().data);
        return result;
    }

    template <class S>
    Slices<S> slices(const std::string& name, const Layout& layout, Index rows,
                     const std::vector<Index>& ranks) const {
        constexpr Index most = Index{1} << 52;
        Index vectors = 0;
        for (Index f = 0; f < layout.slices(); ++f) {
            vectors += std::min(most - vectors, ranks[f] * (layout[f].is_real() ? 1 : 2));
        }
        const io::Array stored = array(name, {vectors, rows});
        Slices<S> all(layout, rows, ranks);
        fill(name, stored, 0, stored.size(), all.values().data(), 1e30);
        return all;
    }

    double size(const std::string& name) const {
        const double value = reals(name, {})[0];
        require(value >= 0, name, "is negative");
        return value;
    }

    template <class T = Index>
    std::vector<T> integers(const std::string& name, const std::vector<Index>& shape, Index lowest,
                            Index highest) const {
        std::vector<T> result;
        for (const double value : reals(name, shape)) {
            require(value == std::trunc(value) && value >= static_cast<double>(lowest) &&
                        value <= static_cast<double>(highest),
                    name, "holds a value out of range");
            result.push_back(static_cast<T>(value));
        }
        return result;
    }

    Index integer(const std::string& name, Index lowest, Index highest) const {
        return integers(name, {}, lowest, highest)[0];
    }

    std::vector<int> labels(const std::string& name, Index count = any) const {
        return integers<int>(name, {count}, std::numeric_limits<int>::min(),
                             std::numeric_limits<int>::max());
    }

    std::vector<std::string> texts(const std::string& name, Index count) const {
        require(has(name) && arrays_.at(name).header().is_text(), name,
                "is missing, or is not text");
        std::vector<std::string> result = io::texts_of(arrays_.at(name));
        require(std::ssize(result) == count, name, "has the wrong length");
        return result;
    }

    std::string text(const std::string& name) const { return texts(name, 1)[0]; }

private:
    std::filesystem::path path_;
    io::NamedArrays arrays_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
