#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/image_file.hpp>

using namespace testing;
using namespace std::string_literals;
using tubal::io::FileError;

namespace {

std::vector<double> pixels_of(const std::string& bytes) {
    return tubal::io::read_image(ScratchFolder().write("a.pgm", bytes)).values();
}

/// A PNG file of one row, put together from its chunks.
std::string png_of(int width, char depth, char colour_type, const std::string& row,
                   const std::string& palette = "", int height = 1) {
    const auto word = [](std::uint64_t n) {
        return std::string{static_cast<char>(n >> 24U), static_cast<char>(n >> 16U),
                           static_cast<char>(n >> 8U), static_cast<char>(n)};
    };
    const auto chunk = [&](const std::string& body) {
        return word(body.size() - 4) + body +
               word(crc32_z(0, tubal::detail::c_pointer<const Bytef>(body.data()), body.size()));
    };
    std::string packed(200, 0);
    uLongf size = packed.size();
    compress(tubal::detail::c_pointer<Bytef>(packed.data()), &size,
             tubal::detail::c_pointer<const Bytef>(('\0' + row).data()), row.size() + 1);
    return "\x89PNG\r\n\x1A\n" +
           chunk("IHDR" + word(width) + word(height) + depth + colour_type + "\0\0\0"s) +
           (palette.empty() ? "" : chunk("PLTE" + palette)) +
           chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

} // namespace

TEST_CASE("a PGM file reads as text or bytes, with comments and either line ending") {
    const std::string bytes = GENERATE("P5 3 1 255\n#\n\xff"s, "P5\r\n3 1\r\n255\r\n#\n\xff"s,
                                       "P5\n# a note\n3# more\n1\n255 #\n\xff"s,
                                       "P2\r\n# 9 9\r\n3 1 255\r\n35 10 # 7\n 255"s);
    CHECK(pixels_of(bytes) == std::vector<double>{35, 10, 255});
    CHECK(pixels_of("P5 2 1 255\r\n ") == std::vector<double>{10, 32});
}

TEST_CASE("every depth of PGM lands on the scale of 255") {
    CHECK(pixels_of("P5 2 1 65535\n\x01\x01\xff\xff") == std::vector<double>{1, 255});
    CHECK(pixels_of("P5 1 1 65535\n\x01\x02")[0] == Approx(258.0 / 257));
    CHECK(pixels_of("P2 2 1 15 1 15") == std::vector<double>{17, 255});
}

TEST_CASE("a bad PGM file is refused with its cause") {
    CHECK_FAILS(FileError, "a.pgm: is a WebP image", pixels_of("RIFF....WEBP"));
    CHECK_FAILS(FileError, "a.pgm: is not a", pixels_of("Plain text"));
    CHECK_FAILS(FileError, "is cut short", pixels_of("P5 2 2 255\nabc"));
    CHECK_FAILS(FileError, "but the limit is 268435456",
                pixels_of("P5 900000000 900000000 255\nabc"));
    CHECK_FAILS(FileError, "ends before a height", pixels_of("P5 2 "));
    CHECK_FAILS(FileError, "a width must be", pixels_of("P5 -2 1 255\nab"));
    CHECK_FAILS(FileError, "a pixel must be a whole number from 0 to 9", pixels_of("P2 1 1 9 10"));
}

TEST_CASE("a PPM file keeps its colours") {
    CHECK(pixels_of(GENERATE("P6 1 1 255 \1\2\3"s, "P3 1 1 255 1 2 3"s)) ==
          std::vector<double>{1, 2, 3});
}

TEST_CASE("every kind of PNG file lands on the scale of 255, whatever its name") {
    using Values = std::vector<double>;
    CHECK(pixels_of(png_of(2, 1, 0, "\x80")) == Values{255, 0});
    CHECK(pixels_of(png_of(2, 4, 0, "\x1F")) == Values{17, 255});
    CHECK(pixels_of(png_of(1, 16, 0, "\x01\x02"))[0] == Approx(258.0 / 257));
    CHECK(pixels_of(png_of(1, 8, 4, "\x07\xff")) == Values{7});
    CHECK(pixels_of(png_of(1, 8, 6, "\1\2\3\xff")) == Values{1, 2, 3});
    CHECK(pixels_of(png_of(1, 8, 3, "\1", "\1\2\3\4\5\6")) == Values{4, 5, 6});
    CHECK_FAILS(FileError, "but the limit is", pixels_of(png_of(900'000, 8, 0, "a", "", 900'000)));
}

TEST_CASE("images come back from each writer, and a cut file is refused") {
    const ScratchFolder folder;
    const tubal::Index channels = GENERATE(1, 3);
    std::vector<double> ramp(channels * 5 * 16);
    std::ranges::iota(ramp, 3);
    const tubal::io::Array image(ramp.data(), {5, 16, channels});
    write_png(folder.path() / "png", image);
    write_pnm(folder.path() / "pnm", image);
    write_jpeg(folder.path() / "jpeg", image, 100);
    for (const std::string name : {"png", "pnm", "jpeg"}) {
        const std::string bytes = folder.read(name);
        const auto near = [&](double a, double b) {
            return std::abs(a - b) <= (name == "jpeg" ? 2 : 0);
        };
        CHECK(std::ranges::equal(pixels_of(bytes), ramp, near));
        CHECK_FAILS(FileError, "a.pgm: is cut short",
                    pixels_of(bytes.substr(0, bytes.size() - 20)));
    }
}

TEST_CASE("a JPEG file comes upright, as its EXIF tag says") {
    const ScratchFolder folder;
    const std::vector<double> stored{0, 40, 80, 120, 160, 200};
    tubal::io::write_jpeg(folder.path() / "a", {stored.data(), {2, 3}}, 100);
    // The orders in which Pillow's exif_transpose leaves the pixels.
    const auto [orientation, order] =
        GENERATE(std::pair(1, "012345"), std::pair(2, "210543"), std::pair(3, "543210"),
                 std::pair(4, "345012"), std::pair(5, "031425"), std::pair(6, "304152"),
                 std::pair(7, "524130"), std::pair(8, "251403"));
    const std::string segment = "\xFF\xE1\0\x22"
                                "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0"s +
                                static_cast<char>(orientation) + std::string(6, '\0');
    const auto image = tubal::io::read_jpeg(folder.write("b", folder.read("a").insert(2, segment)));
    std::string found;
    for (const double value : image.values()) {
        found += std::to_string(std::lround(value / 40));
    }
    CHECK(found == order);
    CHECK(image.shape()[0] == (orientation > 4 ? 3 : 2));
}

TEST_CASE("a JPEG file in CMYK becomes red, green and blue") {
    const ScratchFolder folder;
    const auto path = folder.path() / "a";
    {
        const tubal::detail::File file(std::fopen(path.c_str(), "wb"));
        tubal::detail::JpegCodec<jpeg_compress_struct> codec(path, "");
        std::array<unsigned char, 4> inverted_inks{255, 100, 0, 102};
        unsigned char* row = inverted_inks.data();
        jpeg_compress_struct* const jpeg = &codec.state;
        jpeg_create_compress(jpeg);
        jpeg_stdio_dest(jpeg, file.get());
        jpeg->image_height = jpeg->image_width = 1;
        jpeg->input_components = 4;
        jpeg->in_color_space = JCS_CMYK;
        jpeg_set_defaults(jpeg);
        jpeg_set_quality(jpeg, 100, TRUE);
        jpeg_start_compress(jpeg, TRUE);
        jpeg_write_scanlines(jpeg, &row, 1);
        jpeg_finish_compress(jpeg);
    }
    CHECK(tubal::io::read_jpeg(path).values() == std::vector<double>{102, 40, 0});
}

TEST_CASE("what is no image is neither written nor read") {
    const ScratchFolder folder;
    const auto path = folder.path() / "a";
    const std::array<double, 2> values{7, NAN};
    CHECK_FAILS(FileError, "a pixel is NaN", tubal::io::write_png(path, {values.data(), {1, 2}}));
    CHECK_FAILS(FileError, "with 1 or 3 channels",
                tubal::io::write_png(path, {values.data(), {1, 1, 2}}));
    CHECK_FAILS(FileError, "cannot be opened", tubal::io::read_png(path));
    CHECK_FAILS(FileError, "does not begin with P2",
                tubal::io::read_pnm(folder.write("b", "P7 1")));
    CHECK_FAILS(FileError, "above its maximum", pixels_of("P5 1 1 9\n\xFF"));
}

TEST_CASE("what is transparent is laid over white") {
    using Values = std::vector<double>;
    CHECK(pixels_of(png_of(3, 8, 4, "\0\0\0\xff\0\x33"s)) == Values{255, 0, 204});
    CHECK(pixels_of(png_of(1, 8, 6, "\0\x05\xff\x33"s)) == Values{204, 205, 255});
    CHECK(pixels_of(png_of(1, 16, 4, "\0\0\x33\x33"s)) == Values{204});
}

TEST_CASE("white ink on a transparent ground stays visible") {
    CHECK(pixels_of(png_of(2, 8, 4, "\xff\0\xff\x33"s)) == std::vector<double>{0, 51});
}
