#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/npy.hpp>
#include <tubal/io/text_array.hpp>

using namespace testing;
using namespace std::string_literals;
using tubal::io::FileError;

namespace {

std::string npy(const std::string& type, const std::string& order, const std::string& shape,
                const std::string& values, char version = 1) {
    const std::string text =
        "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }  \n";
    return "\x93NUMPY"s + version + '\0' + static_cast<char>(text.size()) +
           std::string(version == 1 ? 1 : 3, 0) + text + values;
}

tubal::io::Array read(const std::string& bytes) {
    return tubal::io::read_npy(ScratchFolder().write("a.npy", bytes));
}

} // namespace

TEST_CASE("a .npy file reads in either memory order") {
    const std::string values = "\0\1\2\3\4\5\6\7\10\11\12\13"s;
    const auto by_rows = read(npy("'|u1'", "False", "(2, 3, 2)", values)).tensor();
    const auto by_columns = read(npy("'|u1'", "True", "(2L, 3L, 2L)", values, 2)).tensor();
    CHECK(by_rows(1, 1, 0) == 8);
    CHECK(by_columns(1, 1, 0) == 3);
    CHECK(by_columns(0, 2, 1) == 10);
}

TEST_CASE("a .npy file reads in either byte order") {
    const auto value = [](const std::string& type, const std::string& bytes) {
        return read(npy(type, "False", "(1,)", bytes)).values()[0];
    };
    CHECK(value("'<i2'", "\x01\x02") == 513);
    CHECK(value("'>u2'", "\x01\x02") == 258);
    CHECK(value("'<i8'", "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF") == -2);
    CHECK(value("'<f4'", "\0\0\x40\x40"s) == 3);
    CHECK(value("'>f8'", "\xC0\x14\0\0\0\0\0\0"s) == -5);
    CHECK(value("'<f2'", "\0\x3E"s) == 1.5);
    CHECK(value("'|b1'", "\1") == 1);
}

TEST_CASE("a bad .npy file gets a message with its name and the cause") {
    const std::string good = npy("'<i2'", "False", "(2,)", "1234");
    for (std::size_t size = 0; size < good.size(); ++size) {
        CHECK_FAILS(FileError, "a.npy: is cut short", read(good.substr(0, size)));
    }
    CHECK_FAILS(FileError, "is not a .npy file", read("PK\3\4 an archive"));
    CHECK_FAILS(FileError, "version 4", read(npy("'<i2'", "False", "(2,)", "1234", 4)));
    CHECK_FAILS(FileError, "type 'c32'", read(npy("'<c32'", "False", "(2,)", "")));
    CHECK_FAILS(FileError, "type 'O'", read(npy("'|O'", "False", "(2,)", "")));
    CHECK_FAILS(FileError, "records", read(npy("[('x', '<i2')]", "False", "(2,)", "1234")));
    CHECK_FAILS(FileError, "malformed", read(npy("'<i2'", "Maybe", "(2,)", "1234")));
    CHECK_FAILS(FileError, "malformed", read(npy("'<i2'", "False", "(2.5,)", "1234")));
    CHECK_FAILS(FileError, "impossible shape -2", read(npy("'<i2'", "False", "(-2,)", "1234")));
    CHECK_FAILS(FileError, "but it holds 4",
                read(npy("'<f8'", "False", "(1000000, 1000000)", "1234")));
}

TEST_CASE("a .npy file of text gives UTF-8") {
    CHECK(texts_of(read(npy("'<U2'", "False", "(2,)", "\xE9\0\0\0\0\0\0\0a\0\0\0b\0\0\0"s))) ==
          std::vector{"é"s, "ab"s});
    CHECK(texts_of(read(npy("'|S2'", "False", "(2,)", "a\0bc"s))) == std::vector{"a"s, "bc"s});
}

TEST_CASE("a .npy file is written as the format says") {
    const ScratchFolder folder;
    const std::array<std::uint8_t, 6> values{1, 2, 3, 4, 5, 6};
    const tubal::io::Array array(values.data(), {2, 3});
    write_npy(folder.path() / "a.npy", array.arranged({2, 2}, {1, 3}, 1));
    const std::string bytes = folder.read("a.npy");
    CHECK(bytes.starts_with(
        "\x93NUMPY\1\0\x76\0{'descr': '<u1', 'fortran_order': False, 'shape': (2, 2, )} "s));
    CHECK(bytes.substr(127) == "\n\2\5\3\6");
}

TEST_CASE("a .npy file of long double reads, and further axes join a tensor's third") {
    const long double value = 2.5;
    std::string bytes(sizeof value, 0);
    std::memcpy(bytes.data(), &value, sizeof value);
    CHECK(
        read(npy("'<f" + std::to_string(sizeof value) + "'", "False", "(1,)", bytes)).values()[0] ==
        2.5);
    const auto joined = read(npy("'|u1'", "False", "(1, 1, 2, 3)", "\0\1\2\3\4\5"s)).tensor();
    CHECK(joined.tube(0, 0) == tubal::Vector<double>{{0, 3, 1, 4, 2, 5}});
    CHECK_FAILS(FileError, "a list of 1 values, not a tensor",
                read(npy("'|u1'", "False", "(1,)", "a")).tensor());
}

TEMPLATE_TEST_CASE("an array is made dense from any order of its axes", "", float, std::int16_t) {
    using tubal::Index;
    const std::array<Index, 4> sizes{19, 1, 35, 3};
    const std::array<Index, 4> steps{105, 105, 3, 1};
    std::vector<TestType> values(sizes[0] * steps[0]);
    std::iota(values.begin(), values.end(), TestType{});
    const tubal::io::Array all(values.data(), {std::ssize(values)});
    std::array order{0, 1, 2, 3};
    while (std::ranges::next_permutation(order).found) {
        std::vector<Index> shape;
        std::vector<Index> strides;
        std::vector<double> expected{0};
        for (const int axis : order) {
            shape.push_back(sizes[axis]);
            strides.push_back(steps[axis]);
            for (const double start : std::exchange(expected, {})) {
                for (Index i = 0; i < sizes[axis]; ++i) {
                    expected.push_back(start + static_cast<double>(i * steps[axis]));
                }
            }
        }
        REQUIRE(all.arranged(shape, strides).values() == expected);
        REQUIRE(all.arranged(shape, strides).dense(true).values() == expected);
    }
    CHECK(all.arranged({3}, {-2}, 9).values() == std::vector<double>{9, 7, 5});
}
