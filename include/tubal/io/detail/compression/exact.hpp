#pragma once

// A tensor without loss, as the differences down its columns: of its values if they are whole, and
// else of their places among the distinct ones, as suits a scan that was stored with a scale.

#include <tubal/algebra/tensor.hpp>
#include <tubal/io/detail/compression/whole_numbers.hpp>

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Nothing if the values are neither whole nor few.
inline std::optional<std::string> coded_differences(const Tensor<>& a, bool is_whole) {
    std::unordered_set<double> distinct;
    for (Index i = 0; !is_whole && i < a.size(); ++i) {
        if (distinct.insert(a.data()[i]).second && distinct.size() > 65536) {
            return std::nullopt;
        }
    }
    std::vector<double> table(distinct.begin(), distinct.end());
    std::ranges::sort(table);
    NumberWriter out;
    Dense<double> rows(a.rows(), 2);
    for (Index j = 0; j < a.cols() * a.depth(); ++j) {
        double before = 0;
        for (Index i = 0; i < a.rows(); ++i) {
            const double value = a.data()[i + (j * a.rows())];
            const double code =
                is_whole
                    ? value
                    : static_cast<double>(std::ranges::lower_bound(table, value) - table.begin());
            rows(i, j % 2) = code - std::exchange(before, code);
        }
        out.put_row(column_of(rows, j % 2), column_of(rows, j > 0 ? 1 - (j % 2) : -1));
    }
    const std::string_view bytes(detail::c_pointer<const char>(table.data()),
                                 table.size() * sizeof(double));
    return out.finish() + deflated(bytes, Z_DEFAULT_STRATEGY).value_or("");
}

inline Tensor<> decoded_differences(std::string_view bytes, const Shape& shape) {
    NumberReader in(bytes);
    const std::string table = take_inflated(bytes);
    const Index entries = std::ssize(table) / bytes_of<double>;
    if (shape.rows * shape.cols * shape.depth > in.size()) {
        refuse_code();
    }
    Tensor<> a(shape.rows, shape.cols, shape.depth);
    Dense<double> rows(a.rows(), 2);
    double* out = a.data();
    for (Index j = 0; j < a.cols() * a.depth(); ++j) {
        in.take_row(column_of(rows, j % 2), column_of(rows, j > 0 ? 1 - (j % 2) : -1));
        double code = 0;
        for (Index i = 0; i < a.rows(); ++i, ++out) {
            *out = code += rows(i, j % 2);
            if (entries > 0 && (!(code >= 0) || code >= static_cast<double>(entries))) {
                refuse_code();
            }
            if (entries > 0) {
                std::memcpy(out, &table[static_cast<Index>(code) * bytes_of<double>],
                            sizeof(double));
            }
        }
    }
    return a;
}

} // namespace tubal::inline TUBAL_BUILD::detail
