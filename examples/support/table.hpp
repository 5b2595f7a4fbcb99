#pragma once

#include <tubal/io/file_error.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

namespace examples {

inline std::string fixed(double value, int digits) {
    return tubal::detail::join(std::fixed, std::setprecision(digits), value);
}

/// Rows of cells under a header. The cells are the examples' own words and numbers.
class Table {
public:
    using Row = std::vector<std::string>;

    explicit Table(Row header) : rows_{std::move(header)} {}

    void add(Row row) { rows_.push_back(std::move(row)); }

    Table transposed() const {
        Table result(Row{});
        result.rows_.resize(rows_.front().size());
        for (const Row& row : rows_) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                result.rows_[i].push_back(row[i]);
            }
        }
        return result;
    }

    /// The first column goes to the left, and the others to the right.
    void print() const {
        std::vector<std::size_t> widths(rows_.front().size());
        for (const Row& row : rows_) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                widths[i] = std::max(widths[i], row[i].size());
            }
        }
        std::cout << '\n';
        for (const Row& row : rows_) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                const std::string padding(widths[i] - row[i].size(), ' ');
                std::cout << (i == 0 ? row[i] + padding : "  " + padding + row[i]);
            }
            std::cout << '\n';
        }
    }

    void write_csv(const std::filesystem::path& path) const {
        std::ofstream file(path);
        for (const Row& row : rows_) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                file << (i == 0 ? "" : ",");
                if (row[i].find_first_of(",\"") == std::string::npos) {
                    file << row[i];
                } else {
                    file << std::quoted(row[i], '"', '"');
                }
            }
            file << '\n';
        }
        if (!file.flush()) {
            throw tubal::io::FileError(path, "cannot be written");
        }
    }

private:
    std::vector<Row> rows_;
};

} // namespace examples
