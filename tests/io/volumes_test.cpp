// TIFF, GIF, BMP and NIfTI, from files that their own libraries write or that are spelt out here.

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/load.hpp>

#include <numeric>

using namespace testing;
namespace io = tubal::io;
using tubal::Index;
using tubal::io::FileError;

namespace {

using Numbers = std::vector<double>;
using Sizes = std::vector<Index>;

template <class T>
io::Array counting(const Sizes& shape) {
    return io::Array::made<T>("", shape, [&](T* out) {
        std::iota(out, out + std::reduce(shape.begin(), shape.end(), Index{1}, std::multiplies()),
                  0);
    });
}

/// 20 x 18 x 5 values that count up, in LZW tiles of one band each.
void write_tiled_bands(const std::filesystem::path& path) {
    TIFF* const tiff = TIFFOpen(path.c_str(), "wb");
    for (const auto& [tag, value] :
         std::map<int, int>{{TIFFTAG_IMAGELENGTH, 20},
                            {TIFFTAG_IMAGEWIDTH, 18},
                            {TIFFTAG_SAMPLESPERPIXEL, 5},
                            {TIFFTAG_BITSPERSAMPLE, 16},
                            {TIFFTAG_TILEWIDTH, 16},
                            {TIFFTAG_TILELENGTH, 16},
                            {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                            {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                            {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}}) {
        TIFFSetField(tiff, tag, value);
    }
    for (int n = 0; n < 20; ++n) {
        std::array<std::uint16_t, 256> tile{};
        const int top = n / 2 % 2 * 16;
        const int left = n % 2 * 16;
        for (int i = 0; i < 256; ++i) {
            tile[i] = ((((top + (i / 16)) * 18) + left + (i % 16)) * 5) + (n / 4);
        }
        TIFFWriteTile(tiff, tile.data(), left, top, 0, n / 4);
    }
    TIFFClose(tiff);
}

/// An interlaced 9 x 2 frame whose row i has the grey 10 i, and then a dot of 70 beside a clear
/// pixel.
void write_two_frames(const std::filesystem::path& path) {
    std::array<GifColorType, 16> greys{};
    for (int i = 0; i < 16; ++i) {
        greys[i].Red = greys[i].Green = greys[i].Blue = 10 * i;
    }
    const ColorMapObject map{16, 4, false, greys.data()};
    GifFileType* const gif = EGifOpenFileName(path.c_str(), false, nullptr);
    EGifSetGifVersion(gif, true);
    EGifPutScreenDesc(gif, 2, 9, 4, 0, &map);
    EGifPutImageDesc(gif, 0, 0, 2, 9, true, nullptr);
    for (const GifPixelType row : {0, 8, 4, 2, 6, 1, 3, 5, 7}) {
        EGifPutLine(gif, std::array{row, row}.data(), 2);
    }
    EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, 4, "\1\0\0\17");
    EGifPutImageDesc(gif, 0, 1, 2, 1, false, nullptr);
    EGifPutLine(gif, std::array<GifPixelType, 2>{7, 15}.data(), 2);
    EGifCloseFile(gif, nullptr);
}

std::string bmp(int width, int height, int bits, int method, const std::string& palette,
                const std::string& pixels) {
    const std::array<std::int32_t, 13> fields{
        0, 0, 54 + static_cast<int>(palette.size()), 40, width, height, 1 + (bits * 65536), method};
    return "BM" + std::string(tubal::detail::c_pointer<const char>(fields.data()), sizeof fields) +
           palette + pixels;
}

} // namespace

TEST_CASE("a TIFF stack keeps its type, its values and its spacing") {
    const ScratchFolder folder;
    const auto path = folder.path() / "stack";
    const io::Geometry geometry{
        .spacing = {0.5, 0.25, 2}, .unit = "micron", .volumes = 3, .time_step = 4, .channels = 2};
    for (const io::Array& stack :
         {counting<std::uint16_t>({12, 40, 50, 1}), counting<float>({6, 4, 5, 3})}) {
        io::write_tiff(path, {stack, geometry});
        const io::Volume back = io::read_tiff(path);
        CHECK((back.values.values() == stack.values() &&
               back.values.header().type == stack.header().type));
        CHECK(back.geometry == geometry);
        CHECK(io::load_samples(path, {.colour = stack.shape()[3] == 3}).array().values() ==
              stack.values());
    }
    CHECK_FAILS(FileError, "has 6 pages, so it is a stack", io::read_image(path));
    const std::string whole = folder.read("stack");
    for (const std::size_t kept : {whole.size() / 3, whole.size() * 2 / 3}) {
        CHECK_FAILS(FileError, "is cut short",
                    io::read_tiff(folder.write("cut", whole.substr(0, kept))));
    }

    io::write_tiff(path, {counting<std::uint16_t>({1, 20, 20})});
    CHECK(io::load_samples(path).array().values()[257] == 1);
    CHECK(io::load_cube(path, {.keeps_scale = true}).values()[257] == 257);
}

TEST_CASE("PNG and PGM frames of 16 bits keep their scale and their type where asked") {
    const ScratchFolder folder;
    const std::array<std::uint16_t, 2> values{3580, 65535};
    io::write_png(folder.path() / "1.png", {values.data(), {1, 2}}, 16);
    folder.write("2.pgm", "P5 2 1 4095\n\1\2\17\377");
    const io::Array cube = io::load_cube(folder.path(), {.keeps_scale = true});
    CHECK((cube.values() == Numbers{3580, 258, 65535, 4095} &&
           cube.header().type_name() == "uint16"));
    CHECK(io::load_cube(folder.path()).values()[0] == Approx(3580.0 / 257));
}

TEST_CASE("a tiled TIFF page of many bands is a cube") {
    const ScratchFolder folder;
    write_tiled_bands(folder.path() / "a.tif");
    const io::Array cube = io::load_cube(folder.path() / "a.tif");
    CHECK(cube.shape() == Sizes{20, 18, 5});
    CHECK(cube.values() == counting<int>({20, 18, 5}).values());
}

TEST_CASE("a GIF file's frames are drawn over each other") {
    const ScratchFolder folder;
    write_two_frames(folder.path() / "subject01.happy");
    const io::Array frames = io::load_samples(folder.path() / "subject01.happy").array();
    REQUIRE(frames.shape() == Sizes{2, 9, 2});
    Numbers expected(36);
    for (int i = 0; i < 36; ++i) {
        const int row = i / 2 % 9;
        expected[i] = i == 20 ? 70 : 10 * row;
    }
    CHECK(frames.values() == expected);
    CHECK_FAILS(FileError, "is cut short",
                io::read_gif(folder.write("cut", folder.read("subject01.happy").substr(0, 80))));
}

TEST_CASE("a BMP file is read in either direction, with a palette, and in runs") {
    using namespace std::string_literals;
    const ScratchFolder folder;
    const auto read = [&](const std::string& bytes) {
        return io::read_image(folder.write("a", bytes)).values();
    };
    const std::string greys = "\5\5\5\0\7\7\7\0"s;
    CHECK(read(bmp(1, 2, 24, 0, "", "\1\2\3\0\4\5\6\0"s)) == Numbers{6, 5, 4, 3, 2, 1});
    CHECK(read(bmp(1, -2, 24, 0, "", "\1\2\3\0\4\5\6\0"s)) == Numbers{3, 2, 1, 6, 5, 4});
    CHECK(read(bmp(3, 1, 1, 0, greys, "\xA0\0\0\0"s)) == Numbers{7, 5, 7});
    CHECK(read(bmp(1, 1, 16, 0, "", "\x1F\x7C\0\0"s)) == Numbers{255, 0, 255});
    CHECK(read(bmp(3, 2, 8, 1, greys, "\3\1\0\0\0\3\0\1\0\0\0\1"s)) == Numbers{5, 7, 5, 7, 7, 7});
    CHECK(read(bmp(3, 1, 4, 2, greys, "\3\x10\0\1"s)) == Numbers{7, 5, 7});
    CHECK_FAILS(FileError, "is cut short", read(bmp(10000, 10000, 24, 0, "", "abc")));
    CHECK_FAILS(FileError, "is cut short", read(bmp(3, 2, 8, 1, greys, "\3\1"s)));
    CHECK_FAILS(FileError, "the limit is", read(bmp(100000, 100000, 24, 0, "", "abc")));
}

TEST_CASE("a few bytes cannot declare a huge blank picture") {
    const ScratchFolder folder;
    const std::string runs = bmp(16000, 16000, 8, 1, std::string(4, '\0'), {0, 1});
    CHECK_FAILS(FileError, "too few for 256000000 pixels", io::read_bmp(folder.write("b", runs)));
    write_two_frames(folder.path() / "g");
    const std::string wide = folder.read("g").replace(6, 4, "\1\70\1\70");
    CHECK_FAILS(FileError, "bytes are too few", io::read_gif(folder.write("g", wide)));
}

TEST_CASE("a NIfTI file is scaled, in either byte order, and goes out as nifti_clib reads it") {
    const ScratchFolder folder;
    nifti_1_header h{};
    h.sizeof_hdr = sizeof h;
    std::ranges::copy(std::array<short, 5>{4, 2, 1, 1, 2}, &h.dim[0]);
    h.datatype = DT_INT16;
    h.vox_offset = 352;
    h.scl_slope = 0.5;
    h.scl_inter = -1;
    std::ranges::copy("n+1", &h.magic[0]);
    nifti_swap_as_nifti1(&h);
    const std::string bytes = std::string(tubal::detail::c_pointer<const char>(&h), sizeof h) +
                              std::string("\0\0\0\0\0\2\0\4\1\0\xFF\xFE", 12);
    CHECK(io::read_nifti(folder.write("a.nii", bytes)).values.values() == Numbers{0, 127, 1, -2});
    CHECK(io::load_cube(folder.write("a.nii.gz", folder.gzipped(bytes))).shape() == Sizes{2, 1, 2});
    CHECK_FAILS(FileError, "is cut short",
                io::load_cube(folder.write("cut.nii", bytes.substr(0, 355))));

    const io::Geometry geometry{
        {1, 2, 3}, "mm", {0, 1, -1, {}, {0, 2, 0, -90, 1, 0, 0, 5, 0, 0, 3, 7}}};
    const auto path = folder.path() / "out.nii.gz";
    io::write_nifti(path, {counting<std::int16_t>({2, 3, 4}), geometry});
    CHECK(io::read_nifti(path).geometry == geometry);
    const std::unique_ptr<nifti_image, void (*)(nifti_image*)> theirs(
        nifti_image_read(path.c_str(), 1), nifti_image_free);
    REQUIRE(theirs);
    CHECK((theirs->nz == 4 && theirs->dy == 2 && theirs->sto_xyz.m[0][3] == -90 &&
           theirs->xyz_units == NIFTI_UNITS_MM));
    CHECK(static_cast<const std::int16_t*>(theirs->data)[1] == 12);
    io::write_nifti(path, {counting<float>({40000, 1, 2})});
    CHECK(io::read_nifti(path).values.values() == counting<float>({40000, 1, 2}).values());
}

TEST_CASE("a path reaches into MATLAB's structs and cells") {
    const ScratchFolder folder;
    const auto path = folder.path() / "a.mat";
    mat_t* const file = Mat_CreateVer(path.c_str(), nullptr, GENERATE(MAT_FT_MAT5, MAT_FT_MAT73));
    std::array<std::size_t, 3> sizes{1, 2, 3};
    std::array<double, 6> values{1, 2, 3, 4, 5, 6};
    const auto matrix = [&](int rank) {
        return Mat_VarCreate(nullptr, MAT_C_DOUBLE, MAT_T_DOUBLE, rank, sizes.data(), values.data(),
                             0);
    };
    std::array<const char*, 2> fields{"scans", nullptr};
    matvar_t* const runs = Mat_VarCreateStruct2("runs", 2, sizes.data(), fields.data());
    matvar_t* const cell =
        Mat_VarCreate(nullptr, MAT_C_CELL, MAT_T_CELL, 2, sizes.data(), nullptr, 0);
    Mat_VarSetCell(cell, 0, matrix(2));
    Mat_VarSetCell(cell, 1, matrix(3));
    Mat_VarSetStructFieldByName(runs, "scans", 0, matrix(2));
    Mat_VarSetStructFieldByName(runs, "scans", 1, cell);
    Mat_VarWrite(file, runs, MAT_COMPRESSION_ZLIB);
    Mat_VarFree(runs);
    Mat_Close(file);

    CHECK(io::MatFile(path).read("runs(1).scans").values() == Numbers{1, 2});
    CHECK(io::load_cube(path, {.array = "runs(2).scans{2}"}).values() == Numbers{1, 3, 5, 2, 4, 6});
    CHECK_FAILS(FileError, "Name one within it: runs(1).scans, runs(2).scans{1}",
                io::load_cube(path));
}
