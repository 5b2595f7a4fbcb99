#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/load.hpp>
#include <tubal/io/name_pattern.hpp>

#include <set>

using namespace testing;
using namespace std::string_literals;
using tubal::Index;
using tubal::io::Array;
using tubal::io::FileError;
using tubal::io::ImageSize;
using tubal::io::load_samples;
using tubal::io::OtherSize;
using Names = std::vector<std::string>;

namespace {

Names label_texts(const tubal::io::SampleSource& set) {
    Names names;
    for (const int label : set.labels()) {
        names.push_back(tubal::io::name_of(label, set.label_names()));
    }
    return names;
}

/// 0, 1, 2, ... in the order of C.
Array counting(const std::vector<Index>& shape) {
    const Index size = std::reduce(shape.begin(), shape.end(), Index{1}, std::multiplies());
    return Array::made<std::int16_t>("", shape,
                                     [&](std::int16_t* out) { std::iota(out, out + size, 0); });
}

} // namespace

TEST_CASE("a folder gives its images in natural order, labelled by subfolder or by pattern") {
    const ScratchFolder folder;
    folder.write("s10/a_1.PGM", "P2 1 1 255 4");
    folder.write("s2/b_10.pgm", "P2 1 1 255 2");
    folder.write("s2/b_9.pgm", "P2 1 1 255 1");
    folder.write("s2/deeper/a_1.ppm", "P3 1 1 255 100 0 10");
    for (const char* const other : {"README", "s2/._b_9.pgm", ".git/a.pgm"}) {
        folder.write(other, "");
    }
    std::filesystem::create_directory_symlink("..", folder.path() / "s2/loop");
    const auto set = load_samples(folder.path());
    CHECK(set.array().values() == std::vector<double>{1, 2, 31.04F, 4});
    CHECK(set.name(1) == "s2/b_10.pgm");
    CHECK(set.labels() == std::vector{0, 0, 0, 1});
    CHECK(set.label_names().at(1) == "s10");
    CHECK(set.skipped().size() == 3);
    CHECK(load_samples(folder.path(), {.colour = true}).array().values().at(8) == 10);

    const auto by = [&](const char* pattern) {
        return load_samples(folder.path(), {.label_of_name = tubal::io::name_pattern(pattern)});
    };
    CHECK(label_texts(by("^(\\w)_")) == Names{"b", "b", "a", "a"});
    CHECK_FAILS(FileError, "a_1.ppm: has no label", by("b").labels());
    CHECK_REFUSED("is not a regular expression", by("("));
}

TEST_CASE("a name has one number in a training set and in a test set that lacks some") {
    const ScratchFolder folder;
    for (const std::string name :
         {"Training/Ann", "Training/Zo\u00EB", "val/Zoe\u0308", "val/new"}) {
        folder.write(name + "/1.pgm", "P2 1 1 255 0");
    }
    using tubal::io::Split;
    const auto train = load_samples(folder.path(), {.split = Split::train});
    CHECK(train.labels() == std::vector{0, 1});
    for (const auto& test :
         {load_samples(folder.path(), {.split = Split::test}),
          load_samples(folder.path() / "val", {.label_names = train.label_names()})}) {
        CHECK(test.labels() == std::vector{1, 2});
        CHECK(label_texts(test) == Names{"Zo\u00EB", "new"});
    }
    const auto table =
        folder.write("l.csv", "Training/Ann/1.pgm,u\nval/new/1.pgm,v\nval/Zo\u00EB/1.pgm,w\n");
    CHECK(label_texts(load_samples(folder.path(), {.labels = table, .split = Split::test})) ==
          Names{"w", "v"});
    const tubal::Labels all = load_samples(folder.path()).labels();
    CHECK(all[1] == all[2]);
    CHECK(std::set(all.begin(), all.end()).size() == 3);
}

TEST_CASE("folders that are named by numbers have those labels") {
    const ScratchFolder folder;
    folder.write("7/a.pgm", "P2 1 1 255 0");
    folder.write("12/a.pgm", "P2 1 1 255 0");
    CHECK(load_samples(folder.path()).labels() == std::vector{7, 12});
    folder.write("07/a.pgm", "P2 1 1 255 0");
    CHECK(label_texts(load_samples(folder.path())) == Names{"07", "7", "12"});
}

TEST_CASE("images in another format are counted apart, and a class of them is refused") {
    const ScratchFolder folder;
    CHECK_FAILS(FileError, "holds no image", load_samples(folder.path()));
    folder.write("a/1.pgm", "P2 1 1 255 0");
    folder.write("a/2.HEIC", "");
    CHECK(load_samples(folder.path()).skipped().other_format == Names{"a/2.HEIC"});
    CHECK_FAILS(
        FileError, "holds no image of 2 x 2",
        load_samples(folder.path(), {.size = ImageSize{2, 2}, .other_size = OtherSize::skip}));
    folder.write("b/1.webp", "");
    CHECK_FAILS(FileError, "1.webp: is in a format that tubal does not read",
                load_samples(folder.path()).labels());
}

TEST_CASE("an image of another size is named, skipped or resized") {
    const ScratchFolder folder;
    folder.write("0.pgm", "P2 4 1 255 0 70 140 210");
    folder.write("1.pgm", "P2 2 1 255 1 2");
    folder.write("2.pgm", "P2 2 1 255 3 4");
    CHECK_FAILS(
        FileError,
        "0.pgm: has the size 1 x 4, but the images must be 1 x 2. Set LoadOptions::other_size",
        load_samples(folder.path()));
    const auto fewer = load_samples(folder.path(), {.other_size = OtherSize::skip});
    CHECK(fewer.array().values() == std::vector<double>{1, 2, 3, 4});
    CHECK(fewer.array().header().type_name() == "uint8");
    // The weights are 3/7, 3/7 and 1/7.
    CHECK(load_samples(folder.path(), {.other_size = OtherSize::resize}).array().values() ==
          std::vector<double>{50, 160, 1, 2, 3, 4});
}

TEST_CASE("every layout of an array gives the same images") {
    const ScratchFolder folder;
    const auto path = folder.path() / "data";
    const Array images = counting({5, 2, 3});
    const Array labels = counting({5});
    const Array by_columns = images.arranged({5, 3, 2}, {6, 1, 3}).dense();
    const auto check = [&](std::optional<ImageSize> size = std::nullopt) {
        const auto set = load_samples(path, {.size = size});
        CHECK(set.array().shape() == images.shape());
        CHECK(set.array().values() == images.values());
        CHECK(set.read(3, 1).values().front() == 18);
        return set.has_labels();
    };
    for (const Array& array : {images, images.dense(true), counting({5, 2, 3, 1}),
                               images.arranged({5, 2, 3, 3}, {6, 3, 1, 0})}) {
        write_npy(path, array);
        CHECK(!check());
    }
    write_idx(path, counting({5, 6}));
    CHECK(!check(ImageSize{2, 3}));
    CHECK_FAILS(FileError, "Give LoadOptions::size", load_samples(path));
    tubal::io::write_npz(path, {{"arr_0", images}, {"arr_1", labels}});
    CHECK(check());
    tubal::io::write_mat(path, {{"stack", images.arranged({2, 3, 5}, {3, 1, 6})}});
    CHECK(!check());
    CHECK(tubal::io::load_cube(path).tensor()(1, 2, 4) == 29);
    for (const Array& fea :
         {by_columns.arranged({5, 6}, {6, 1}), by_columns.arranged({6, 5}, {1, 6})}) {
        tubal::io::write_mat(path, {{"fea", fea}, {"gnd", labels}, {"order", labels}});
        CHECK(check(ImageSize{2, 3}));
    }
}

TEST_CASE("a stack in the other format's order is known by its labels or by its size") {
    const ScratchFolder folder;
    const auto path = folder.path() / "data";
    const Array images = counting({5, 2, 3});
    const std::array labels{1, 1, 2, 2, 2};
    tubal::io::write_mat(path, {{"X", images}, {"y", {labels.data(), {5}}}});
    CHECK(load_samples(path).array().shape() == images.shape());
    CHECK_FAILS(FileError, "z: is neither a file nor an array",
                load_samples(path, {.labels = "z"}));
    tubal::io::write_mat(path, {{"X", images}, {"y", counting({5})}}); // the rows' coordinates
    CHECK(load_samples(path).count() == 3);
    write_npy(path, counting({2, 3, 7}));
    CHECK(tubal::io::load_cube(path).shape() == std::vector<Index>{3, 7, 2});
    CHECK(tubal::io::load_cube(path, {.size = ImageSize{2, 3}}).values() ==
          counting({42}).values());
    write_npy(path, counting({2, 3, 3}));
    CHECK(load_samples(path, {.size = ImageSize{2, 3}}).count() == 1);
    CHECK(load_samples(path, {.size = ImageSize{2, 3}, .count_axis = tubal::io::CountAxis::last})
              .count() == 3);
    CHECK_FAILS(FileError, "give LoadOptions::count_axis",
                load_samples(path, {.labels = folder.write("l.txt", "a\na\nb\n")}));
    write_npy(path, counting({2, 5, 3, 5}));
    CHECK_FAILS(FileError, "at most 4 channels", load_samples(path));
}

TEST_CASE("where a file leaves a choice, the candidates are listed") {
    const ScratchFolder folder;
    const auto path = folder.path() / "a.npz";
    tubal::io::write_npz(path, {{"a", counting({2, 3, 3})},
                                {"b", counting({4, 3, 3})},
                                {"p", counting({2})},
                                {"q", tubal::io::text_array({"v", "v"})},
                                {"files", tubal::io::text_array({"v", "u"})},
                                {"classes", tubal::io::text_array({"u", "v", "w"})}});
    CHECK_FAILS(FileError, "holds a (2 x 3 x 3), b (4 x 3 x 3). Choose", load_samples(path));
    CHECK_FAILS(FileError, "has no array named c", load_samples(path, {.array = "c"}));
    CHECK_FAILS(FileError, "could be the labels: p (2), q",
                load_samples(path, {.array = "a"}).labels());
    CHECK(label_texts(load_samples(path, {.array = "a", .labels = "files"})) == Names{"v", "u"});
    CHECK_FAILS(FileError, "holds 2 labels, but",
                load_samples(path, {.array = "b", .labels = "p"}));
}

TEST_CASE("label files read alike however they were saved") {
    const ScratchFolder folder;
    for (const char* const name : {"images/a.pgm", "images/b.pgm", "images/c.pgm"}) {
        folder.write(name, "P2 1 1 255 0");
    }
    const auto labels = [&](const char* name, const std::string& text) {
        return label_texts(
            load_samples(folder.path() / "images", {.labels = folder.write(name, text)}));
    };
    const Names expected{"café, \"x\"", "=1+1", "007"};
    CHECK(labels("l.txt", "café, \"x\"\n=1+1\n007") == expected);
    CHECK(labels("l.txt", "\xEF\xBB\xBF"
                          "café, \"x\" \r\n=1+1\r\n007\r\n\r\n") == expected);
    CHECK(labels("l.csv", "Label,,\r\n\"café, \"\"x\"\"\",,\r\n'=1+1,,\r\n007,,\r\n,,\r\n") ==
          expected);
    CHECK(labels("l.csv", "file;class\nc.pgm;007\na.pgm;café, \"x\"\nb.pgm;=1+1\n") == expected);
    CHECK(labels("l.csv", "b.pgm,u\nc.pgm,v\na.pgm,w\n") == Names{"w", "u", "v"});
    CHECK(labels("l.txt", "1.000e+00\n-2\n0.0e+00\n") == Names{"1", "-2", "0"});
    CHECK(tubal::io::csv_line({expected[0], "=1+1", "-3", "@a"}) ==
          "\"café, \"\"x\"\"\",'=1+1,-3,'@a\n");

    CHECK_FAILS(FileError, "is not text in UTF-8", labels("l.csv", "caf\xE9\nb\nc\n"));
    CHECK_FAILS(FileError, "is not text in UTF-8", labels("l.txt", "\xFF\xFEx\0\n\0"s));
    CHECK_FAILS(FileError, "never closes", labels("l.csv", "a\n\"b\nc\n"));
    CHECK_FAILS(FileError, "is a workbook", labels("l.xlsx", ""));
    CHECK_FAILS(FileError, "holds no labels", labels("l.txt", "\n"));
    CHECK_FAILS(FileError, "row 2 has no label", labels("l.txt", "a\n\nc\n"));
    CHECK_FAILS(FileError, "holds 2 labels, but", labels("l.txt", "label\na\nb\n"));
    CHECK_FAILS(FileError, "none is headed", labels("l.csv", "1,a\n2,b\n3,c\n"));
    CHECK_FAILS(FileError, "one row for c.pgm", labels("l.csv", "a.pgm,u\nb.pgm,v\nd.pgm,w\n"));
}

TEST_CASE("a source gives its images in batches, as often as asked") {
    const ScratchFolder folder;
    const auto pixels = random_tensor(4, 3, 50);
    const Array array(pixels.data(), {50, 3, 4});
    tubal::io::write_npy(folder.path() / "a.npy", array);
    const tubal::io::SampleSource source(folder.path() / "a.npy",
                                         {.batch_bytes = Index{7} * 12 * 8});
    for (const Index start : {0, 20, 45}) {
        std::vector<Index> firsts;
        source.batches(start).for_each([&](Index first, const tubal::Samples& batch) {
            firsts.push_back(first);
            CHECK(relative_error(faces_of(batch), faces_of(array.images().range(
                                                      start + first, batch.count()))) == 0);
        });
        CHECK(std::ssize(firsts) == (50 - start + 6) / 7);
    }
    CHECK(source.batches(50).count() == 0);
    resize_file(folder.path() / "a.npy", 3000);
    CHECK_FAILS(FileError, "cut short", tubal::Projection<>(source.batches()));
}
