#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/pgm.hpp>

using namespace testing;
using namespace std::string_literals;
using tubal::io::FileError;

namespace {

std::vector<double> pgm_values(const std::string& bytes) {
    const tubal::io::Array image = tubal::io::read_pgm(ScratchFolder().write("a.pgm", bytes));
    return image.visit([&](const auto* x) { return std::vector<double>(x, x + image.size()); });
}

} // namespace

TEST_CASE("a PGM file reads as text or bytes, with comments and either line ending") {
    const std::string bytes = GENERATE("P5 3 1 255\n#\n\xff"s, "P5\r\n3 1\r\n255\r\n#\n\xff"s,
                                       "P5\n# a note\n3# more\n1\n255 #\n\xff"s,
                                       "P2\r\n# 9 9\r\n3 1 255\r\n35 10 # 7\n 255"s);
    CHECK(pgm_values(bytes) == std::vector<double>{35, 10, 255});
    CHECK(pgm_values("P5 2 1 255\r\n ") == std::vector<double>{10, 32});
}

TEST_CASE("every depth of PGM lands on the scale of 255") {
    CHECK(pgm_values("P5 2 1 65535\n\x01\x01\xff\xff") == std::vector<double>{1, 255});
    CHECK(pgm_values("P5 1 1 65535\n\x01\x02")[0] == Approx(258.0 / 257));
    CHECK(pgm_values("P2 2 1 15 1 15") == std::vector<double>{17, 255});
}

TEST_CASE("a bad PGM file is refused with its cause") {
    CHECK_FAILS(FileError, "a.pgm: is not a", pgm_values("GIF89a"));
    CHECK_FAILS(FileError, "is cut short", pgm_values("P5 2 2 255\nabc"));
    CHECK_FAILS(FileError, "is cut short", pgm_values("P5 900000000 900000000 255\nabc"));
    CHECK_FAILS(FileError, "ends before a height", pgm_values("P5 2 "));
    CHECK_FAILS(FileError, "a width must be", pgm_values("P5 -2 1 255\nab"));
    CHECK_FAILS(FileError, "a pixel must be a whole number from 0 to 9", pgm_values("P2 1 1 9 10"));
}
