#pragma once

// Rows of whole numbers, deflated. Each number goes to one of several streams by the size of its
// neighbours, so that each stream's Huffman code suits it.

#include <tubal/core/detail/parallel.hpp>
#include <tubal/io/detail/compression/deflate.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

inline constexpr int stream_count = 12;

/// 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
inline std::uint64_t zigzag(double whole) {
    const auto n = static_cast<std::int64_t>(whole);
    return n >= 0 ? 2 * n : (-2 * n) - 1;
}

/// Calls code(i, stream) for each number of a row, which has row[i] once that returns. `above` is
/// the row before, or empty.
template <class Code>
void for_each_in_context(std::span<const double> row, std::span<const double> above, Code code) {
    double recent = 0; // the sum of the last four sizes
    for (std::size_t i = 0; i < row.size(); ++i) {
        const double near =
            std::clamp(recent + (above.empty() ? 0 : 2 * std::abs(above[i])), 0.0, 1e6);
        code(i,
             std::min<int>(std::bit_width(static_cast<unsigned>(near) + 1) - 1, stream_count - 2));
        recent += std::abs(row[i]) - (i >= 4 ? std::abs(row[i - 4]) : 0);
    }
}

/// A number takes one byte of its stream. The last stream has what is over 254, and all counts.
class NumberWriter {
public:
    void put_count(std::uint64_t count) {
        for (; count >= 128; count /= 128) {
            streams_.back() += static_cast<char>(128 + (count % 128));
        }
        streams_.back() += static_cast<char>(count);
    }

    void put_row(std::span<const double> row, std::span<const double> above) {
        for_each_in_context(row, above, [&](std::size_t i, int stream) {
            const std::uint64_t code = zigzag(row[i]);
            streams_[stream] += static_cast<char>(std::min<std::uint64_t>(code, 255));
            if (code >= 255) {
                put_count(code - 255);
            }
        });
    }

    /// About what finish() gives, from the streams' entropy.
    double estimated_bytes() const {
        double bits = 0;
        for (const std::string& stream : streams_) {
            std::array<double, 256> counts{};
            for (const char byte : stream) {
                ++counts[static_cast<unsigned char>(byte)];
            }
            for (const double count : counts) {
                bits +=
                    count > 0 ? count * std::log2(static_cast<double>(stream.size()) / count) : 0;
            }
        }
        return bits / 8;
    }

    std::string finish() const {
        std::array<std::string, 2 * std::size_t{stream_count}> tries;
        parallel_for(std::ssize(tries), Work::pass(20 * std::ssize(streams_[0])), [&](Index i) {
            tries[i] = deflated(streams_[i / 2], i % 2 == 0 ? Z_RLE : Z_HUFFMAN_ONLY).value_or("");
        });
        std::string all;
        for (std::size_t i = 0; i < tries.size(); i += 2) {
            all += tries[tries[i].size() <= tries[i + 1].size() ? i : i + 1];
        }
        return all;
    }

private:
    std::array<std::string, stream_count> streams_;
};

class NumberReader {
public:
    /// Takes the streams off the front of `bytes`.
    explicit NumberReader(std::string_view& bytes) {
        for (std::string& stream : streams_) {
            stream = take_inflated(bytes);
            size_ += std::ssize(stream);
        }
    }

    /// At least as many as the numbers that it holds.
    Index size() const { return size_; }

    Index take_count(Index most) {
        std::uint64_t count = 0;
        for (unsigned shift = 0, byte = 128; byte >= 128; shift += 7) {
            byte = next(stream_count - 1);
            count += std::uint64_t{byte % 128} << std::min(shift, 56U);
        }
        if (std::cmp_greater(count, most)) {
            refuse_code();
        }
        return static_cast<Index>(count);
    }

    void take_row(std::span<double> row, std::span<const double> above) {
        for_each_in_context(row, above, [&](std::size_t i, int stream) {
            Index code = next(stream);
            code += code == 255 ? take_count(Index{1} << 50) : 0;
            const Index whole = code % 2 == 0 ? code / 2 : -(code + 1) / 2;
            row[i] = static_cast<double>(whole);
        });
    }

private:
    unsigned next(int stream) {
        if (places_[stream] == streams_[stream].size()) {
            refuse_code();
        }
        return static_cast<unsigned char>(streams_[stream][places_[stream]++]);
    }

    std::array<std::string, stream_count> streams_;
    std::array<std::size_t, stream_count> places_{};
    Index size_ = 0;
};

/// Column j of a matrix, or nothing for -1.
template <class Matrix>
auto column_of(Matrix& matrix, Index j) {
    return std::span(matrix.view().column(std::max<Index>(j, 0)), j >= 0 ? matrix.rows() : 0);
}

} // namespace tubal::inline TUBAL_BUILD::detail
