#pragma once

#include "text.hpp"

#include <tubal/io/csv.hpp>
#include <tubal/io/replace_file.hpp>

#include <algorithm>
#include <filesystem>
#include <format>
#include <iostream>
#include <string>
#include <vector>

namespace examples {

inline std::string fixed(double value, int digits) { return std::format("{:.{}f}", value, digits); }

/// Rows of cells under a header.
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
    std::string text() const {
        std::vector<std::size_t> widths(rows_.front().size());
        for (const Row& row : rows_) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                widths[i] = std::max(widths[i], letters_in(row[i]));
            }
        }
        std::string result = "\n";
        for (const Row& row : rows_) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                const std::string padding(widths[i] - letters_in(row[i]), ' ');
                result += i == 0 ? row[i] + padding : "  " + padding + row[i];
            }
            result += '\n';
        }
        return result;
    }

    void print() const { std::cout << text(); }

    void write_csv(const std::filesystem::path& path) const {
        std::string lines;
        for (const Row& row : rows_) {
            lines += tubal::io::csv_line(row);
        }
        tubal::io::write_text(path, lines);
    }

private:
    /// In UTF-8, bytes from 0x80 to 0xBF go on with a letter.
    static std::size_t letters_in(const std::string& cell) {
        return std::ranges::count_if(cell, [](unsigned char c) { return c < 0x80 || c > 0xBF; });
    }

    std::vector<Row> rows_;
};

} // namespace examples
