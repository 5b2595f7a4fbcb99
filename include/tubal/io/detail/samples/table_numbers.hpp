#pragma once

// The numbers of a table, as people and spreadsheets write them. Needs utf8proc: link tubal::io.

#include <tubal/io/csv.hpp>
#include <tubal/io/detail/samples/same_names.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>

namespace tubal::inline TUBAL_BUILD::detail {

/// With ordinary spaces and digits, and no space at its ends.
inline std::string plain_text(const std::string& cell) {
    const bool is_ascii = std::ranges::all_of(cell, [](unsigned char c) { return c < 128; });
    return std::string(trimmed(is_ascii ? cell : normalised(cell, utf8proc_NFKC)));
}

inline bool means_missing(const std::string& cell) {
    constexpr std::array marks{"", "na", "nan", "n/a", "#n/a", "null", "none", "-", ".", "?"};
    return cell.size() < 8 && std::ranges::count(marks, lower_case(plain_text(cell))) > 0;
}

/// "none" and "-" may be groups.
inline bool means_no_label(const std::string& cell) {
    return means_missing(cell) && lower_case(plain_text(cell)) != "none" && plain_text(cell) != "-";
}

/// Learns from all the cells of a table whether its commas are decimal marks or group digits.
class TableNumbers {
public:
    explicit TableNumbers(std::span<const Row> rows) {
        for (const Row& row : rows) {
            for (const std::string& cell : row) {
                if (cell.contains(',')) {
                    has_decimal_comma_ |= !parsed(cell, '.') && parsed(cell, ',');
                    doubtful_ = doubtful_.empty() && parsed(cell, '.') && parsed(cell, ',')
                                    ? cell
                                    : doubtful_;
                }
            }
        }
        const auto needs_point = [](const std::string& cell) {
            return parsed(cell, '.') && !parsed(cell, ',');
        };
        has_decimal_point_ = (has_decimal_comma_ || !doubtful_.empty()) &&
                             std::ranges::any_of(rows, [&](const Row& row) {
                                 return std::ranges::any_of(row, needs_point);
                             });
        if (has_decimal_comma_ != has_decimal_point_) {
            doubtful_.clear();
        }
    }

    /// Refuses a table in which nothing tells.
    void require_clear(const std::filesystem::path& path) const {
        if (!doubtful_.empty()) {
            throw io::FileError(path, "has numbers such as ", doubtful_,
                                ", whose comma may mark decimals or thousands. Save them with a "
                                "decimal point, and no groups of digits");
        }
    }

    std::optional<double> operator()(const std::string& cell) const {
        if (const auto value =
                has_decimal_comma_ && !has_decimal_point_ ? std::nullopt : parsed_number(cell)) {
            return value;
        }
        return parsed(cell, has_decimal_comma_ ? ',' : '.');
    }

private:
    /// With this decimal mark. The other, a space or an apostrophe may stand between threes of
    /// digits.
    static std::optional<double> parsed(const std::string& cell, char mark) {
        std::string text = plain_text(cell);
        if (const std::size_t minus = text.find("\u2212"); minus != std::string::npos) {
            text.replace(minus, 3, "-");
        }
        text.erase(0, text.starts_with('+') ? 1 : 0);
        const std::size_t first = text.starts_with('-') ? 1 : 0;
        const std::string groups{mark == ',' ? '.' : ',', ' ', '\''};
        if (const std::size_t lead = text.find_first_of(groups);
            lead > first && lead <= first + 3 && text[first] != '0') {
            const std::size_t end = std::min(text.find_first_of({mark, 'e', 'E'}), text.size());
            const char group = text[lead];
            for (std::size_t at = end; at > lead && at >= 4 && text[at - 4] == group; at -= 4) {
                text.erase(at - 4, 1);
            }
        }
        if (text.find_first_of(groups) != std::string::npos) {
            return std::nullopt;
        }
        std::ranges::replace(text, mark, '.');
        return parsed_number(text);
    }

    bool has_decimal_comma_ = false;
    bool has_decimal_point_ = false; ///< looked for only where there are commas
    std::string doubtful_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
