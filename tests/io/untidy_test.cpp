// Files as users really have them: each is read rightly, or refused with its cause.

#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/load.hpp>
#include <tubal/io/model.hpp>

#include <unistd.h>

using namespace testing;
using namespace std::string_literals;
using tubal::detail::MatSession;
using tubal::io::Array;
using tubal::io::FileError;
using tubal::io::ImageSize;
using tubal::io::load_samples;

namespace {

/// Six images of 2 x 2, and lists to go with them.
struct Small {
    std::vector<double> pixels = std::vector<double>(24);
    std::vector<double> classes{0, 1, 2, 0, 1, 2};
    std::vector<double> ages{20, 21, 20, 21, 20, 21};

    Small() { std::ranges::iota(pixels, 0); }
    Array images() const { return {pixels.data(), {6, 2, 2}}; }
    Array labels(Index count = 6) const { return {classes.data(), {count}}; }
    Array age() const { return {ages.data(), {6}}; }
};

std::string npy_file(const std::string& code, const std::string& shape, const std::string& data,
                     bool is_fortran = false) {
    const std::string header = "{'descr': '" + code +
                               "', 'fortran_order': " + (is_fortran ? "True" : "False") +
                               ", 'shape': " + shape + "}\n";
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

/// Adds a list of six pickled objects, as NumPy saves a column of pandas.
void add_objects(const std::filesystem::path& path, const std::string& name) {
    const std::string bytes = npy_file("|O", "(6,)", "pickle");
    zip_t* const archive = zip_open(path.c_str(), 0, nullptr);
    zip_file_add(archive, (name + ".npy").c_str(),
                 zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    zip_close(archive);
}

matvar_t* mat_matrix(const char* name, std::size_t rows, std::size_t cols,
                     std::vector<double> values) {
    std::array sizes{rows, cols};
    return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, sizes.data(), values.data(), 0);
}

matvar_t* mat_cell(const char* name, std::vector<matvar_t*> parts) {
    std::array<std::size_t, 2> sizes{1, parts.size()};
    return Mat_VarCreate(name, MAT_C_CELL, MAT_T_CELL, 2, sizes.data(),
                         static_cast<void*>(parts.data()), 0);
}

void write_variables(const std::filesystem::path& path, std::initializer_list<matvar_t*> variables,
                     mat_ft version = MAT_FT_MAT5) {
    const MatSession session(path, true, version);
    for (matvar_t* const variable : variables) {
        Mat_VarWrite(session.file(), MatSession::Variable(variable).get(), MAT_COMPRESSION_NONE);
    }
}

std::vector<std::string> names_in(const tubal::io::SampleSource& set) {
    std::vector<std::string> names;
    for (const int label : set.labels()) {
        names.push_back(tubal::io::name_of(label, set.label_names()));
    }
    return names;
}

} // namespace

TEST_CASE("images that cannot be read are not passed over for another array") {
    const ScratchFolder folder;
    const Small small;
    const auto path = folder.path() / "a.mat";
    const auto views = [&] { return mat_cell("views", {mat_matrix(nullptr, 6, 4, small.pixels)}); };
    write_variables(path, {views(), mat_matrix("y", 6, 1, small.classes)});
    CHECK_FAILS(FileError, "views holds a cell array", load_samples(path));
    write_variables(path, {views(), mat_matrix("mask", 6, 4, small.pixels)});
    CHECK_FAILS(FileError,
                "mask (6 x 4), views (a cell array. Name one within it: views{1}). Choose",
                load_samples(path));
    CHECK(load_samples(path, {.array = "mask"}).count() == 6);
    write_variables(path, {mat_cell("notes", {mat_matrix(nullptr, 1, 1, {7})}),
                           mat_matrix("scans", 6, 4, small.pixels)});
    CHECK(load_samples(path).count() == 6);
    write_variables(path, {mat_matrix("y", 4, 1, small.classes)});
    CHECK_FAILS(FileError, "a list of 4 x 1 values, not images", load_samples(path));

    tubal::io::write_npz(path, {{"mask", small.images()}});
    add_objects(path, "ragged");
    CHECK_FAILS(FileError, "ragged (unreadable: pickled Python objects", load_samples(path));
    tubal::io::write_npz(path, {{"images", small.images()}, {"labels", small.labels()}});
    add_objects(path, "paths");
    CHECK(load_samples(path).labels() == std::vector{0, 1, 2, 0, 1, 2});
}

TEST_CASE("labels that cannot be used are not passed over for another list") {
    const ScratchFolder folder;
    const Small small;
    const auto path = folder.path() / "a.npz";
    const auto save = [&](tubal::io::NamedArrays more) {
        more.insert({{"scans", small.images()}, {"age", small.age()}});
        tubal::io::write_npz(path, more);
    };
    save({});
    CHECK(load_samples(path).labels().front() == 20);
    add_objects(path, "labels");
    CHECK_FAILS(FileError, "labels holds pickled Python objects", load_samples(path).labels());
    save({{"labels", small.labels(GENERATE(2, 5))}});
    CHECK_FAILS(FileError, "a.npz: labels holds", load_samples(path).labels());
    save({{"diagnosis", small.labels(5)}});
    CHECK_FAILS(FileError, "could be the labels: age (6), diagnosis (5)",
                load_samples(path).labels());
}

TEST_CASE("a sparse matrix and a MAT-file of version 4 read as any other") {
    const ScratchFolder folder;
    const auto path = folder.path() / "a.mat";
    const std::vector<double> dense{0, 5, 0, 0, 0, 0, 7, 0, 0, 0, 0, 9};
    write_variables(path, {mat_matrix("fea", 3, 4, dense)});
    const std::vector<double> expected = load_samples(path).array().values();
    std::array<mat_uint32_t, 3> rows{1, 0, 2};
    std::array<mat_uint32_t, 5> starts{0, 1, 1, 2, 3};
    std::array<double, 3> values{5, 7, 9};
    mat_sparse_t sparse{3, rows.data(), 3, starts.data(), 5, 3, values.data()};
    std::array<std::size_t, 2> sizes{3, 4};
    write_variables(path,
                    {Mat_VarCreate("fea", MAT_C_SPARSE, MAT_T_DOUBLE, 2, sizes.data(), &sparse,
                                   MAT_F_DONT_COPY_DATA)},
                    GENERATE(MAT_FT_MAT4, MAT_FT_MAT5, MAT_FT_MAT73));
    CHECK(load_samples(path).array().values() == expected);
    write_variables(path, {mat_matrix("fea", 3, 4, dense)}, MAT_FT_MAT4);
    CHECK(load_samples(path).array().values() == expected);
    CHECK_FAILS(FileError, "cut short",
                load_samples(folder.write("b.mat", folder.read("a.mat").substr(0, 100))));
}

TEST_CASE("MATLAB's own data for objects is not an array") {
    const ScratchFolder folder;
    write_variables(folder.path() / "a.mat", {mat_matrix("", 6, 4, Small().pixels)});
    CHECK_FAILS(FileError, "holds no array", load_samples(folder.path() / "a.mat"));
}

TEST_CASE("a variable of a class that matio does not know is named") {
    const ScratchFolder folder;
    write_variables(folder.path() / "a.mat", {mat_matrix("video", 6, 4, Small().pixels)},
                    MAT_FT_MAT73);
    std::string bytes = folder.read("a.mat");
    bytes.replace(bytes.find("double"), 6, "doubl\0"s); // as matio 1.5.23 reads hdf5storage's
    CHECK_FAILS(FileError, "video holds a class that matio",
                load_samples(folder.write("a.mat", bytes)));
}

TEST_CASE("a format that tubal does not read is named") {
    const ScratchFolder folder;
    CHECK_FAILS(FileError, "is an MP4",
                load_samples(folder.write("a.mp4", "\0\0\0\x20"
                                                   "ftypisom\0\0\2\0isomiso2"s)));
    CHECK_FAILS(FileError, "save -v7",
                load_samples(folder.write("a.mat", "# Created by Octave 7.3.0\n")));
}

TEST_CASE("a matrix of text in Fortran's order is not scrambled") {
    const ScratchFolder folder;
    CHECK(texts_of(tubal::io::read_npy(
              folder.write("a.npy", npy_file("|S2", "(2, 2)", "aaccbbdd", true)))) ==
          std::vector<std::string>{"aa", "bb", "cc", "dd"});
}

TEST_CASE("no class is dropped for its format") {
    const ScratchFolder folder;
    for (const char* const name : {"a/1.pgm", "b/1.jfif", "c/subject01.happy", "c/2.pgm.bad"}) {
        folder.write(name, "P2 1 1 255 0");
    }
    folder.write("notes/README", "Taken in May");
    CHECK(names_in(load_samples(folder.path())) == std::vector<std::string>{"a", "b", "c"});
    folder.write("d/1.jp2", "");
    CHECK_FAILS(FileError, "1.jp2: is in a format that tubal does not read",
                load_samples(folder.path()));
    const auto table =
        folder.write("l.csv", "a/1.pgm,u\nb/1.jfif,u\nc/subject01.happy,v\nd/1.jp2,w\n");
    CHECK_FAILS(FileError, "1.jp2: is in a format", load_samples(folder.path(), {.labels = table}));
}

TEST_CASE("an array's opacity is laid over white, and PyTorch's order is read") {
    const ScratchFolder folder;
    const auto path = folder.path() / "a.npy";
    const std::array<std::uint8_t, 8> bytes{0, 0, 0, 51, 9, 9, 9, 255};
    write_npy(path, Array(bytes.data(), {1, 1, 2, 4}));
    CHECK(load_samples(path).array().values() == std::vector<double>{204, 9});
    const std::array<std::uint8_t, 8> infrared{0, 0, 0, 51, 9, 9, 9, 200};
    write_npy(path, Array(infrared.data(), {1, 1, 2, 4}));
    CHECK_FAILS(FileError, "is not opacity", load_samples(path));
    const std::array<float, 4> flow{0, -3, 1, 2};
    write_npy(path, Array(flow.data(), {1, 1, 2, 2}));
    CHECK_FAILS(FileError, "is not opacity", load_samples(path));

    const auto values = random_tensor(90, 2, 1);
    const Array pixels(values.data(), {2, 6, 5, 3});
    write_npy(path, pixels.arranged({2, 3, 6, 5}, {90, 1, 15, 3}));
    CHECK(load_samples(path, {.colour = true}).array().values() == pixels.values());
    write_npy(path, pixels.arranged({2, 90}, {90, 1}));
    CHECK_FAILS(FileError, "Give LoadOptions::channels",
                load_samples(path, {.size = ImageSize{6, 5}, .colour = true}));
}

TEST_CASE("labels read alike under a title, after Excel's sep= line and through a pipe") {
    const ScratchFolder folder;
    for (const char* const name : {"a", "b", "c", "d"}) {
        folder.write("images/"s + name + ".pgm", "P2 1 1 255 0");
    }
    const auto labels = [&](const std::string& text) {
        return names_in(
            load_samples(folder.path() / "images", {.labels = folder.write("l.csv", text)}));
    };
    const std::vector<std::string> expected{"0", "1", "1", "1"};
    const std::string table = "file;label\nb.pgm;1\nd.pgm;1\nc.pgm;1\na.pgm;0\n";
    for (const std::string& text :
         {"Labels, May 2020\n\n" + table, "Labels;;\n" + table, "sep=;\r\n" + table,
          "0E+00\n1E+00\n1\n1\n"s, "digit\n0\n\n1\n1\n1\n"s,
          "a.pgm 0\nc.pgm 1\nd.pgm 1\nb.pgm 1\n"s, "0\n1\n\uFF11\n1\n"s}) {
        CAPTURE(text);
        CHECK(labels(text) == expected);
    }
    CHECK_FAILS(FileError, "none is headed",
                labels("file,age\na.pgm,3\nb.pgm,3\nc.pgm,4\nd.pgm,4\n"));
    CHECK_FAILS(FileError, "none is headed", labels("1;u\n2;u\n3;v\n4;v\n"));
    CHECK_FAILS(FileError, "no number twice", labels("id\n1\n2\n3\n4\n"));
    CHECK_FAILS(FileError, "holds 3 labels", labels("digit\n1\n1\n2\n"));
    CHECK_FAILS(FileError, "row 2 alone has the label \"Dog\"", labels("dog\nDog\ndog\ndog\n"));

    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    REQUIRE(write(ends[1], table.data(), table.size()) == std::ssize(table));
    close(ends[1]);
    CHECK(names_in(load_samples(folder.path() / "images",
                                {.labels = "/dev/fd/" + std::to_string(ends[0])})) == expected);
    close(ends[0]);
}

namespace {

/// A training folder of three classes, and a second folder that lacks the first.
void write_two_folders(const ScratchFolder& folder) {
    for (const auto& [name, pixels] :
         {std::pair("ant", "200 0 0"), std::pair("bee", "0 200 0"), std::pair("cat", "0 0 200")}) {
        folder.write("train/"s + name + "/1.pgm", "P2 3 1 255 "s + pixels);
        folder.write("second/"s + name + "/1.pgm", "P2 3 1 255 "s + pixels);
    }
    remove_all(folder.path() / "second/ant");
}

} // namespace

TEST_CASE("two folders that number their names differently are not mixed up") {
    const ScratchFolder folder;
    write_two_folders(folder);
    const auto train = load_samples(folder.path() / "train");
    const auto second = load_samples(folder.path() / "second");
    tubal::LocalClassifier<> model(train.samples(), train.labels());
    CHECK_REFUSED("number their names differently",
                  tubal::ConfusionMatrix(second.labels(), model.predict(second.samples())));
    model.add(second.samples(), second.labels());
    CHECK(model.predict(train.samples()) == train.labels());
}

TEMPLATE_TEST_CASE("labels are matched by name, in a model and in its file", "",
                   tubal::LocalClassifier<>, tubal::NearestClassifier<>,
                   tubal::ResidualClassifier<>) {
    const ScratchFolder folder;
    write_two_folders(folder);
    const auto train = load_samples(folder.path() / "train");
    const auto second = load_samples(folder.path() / "second");
    tubal::io::save(folder.path() / "m", TestType(train.samples(), train.labels()));
    const auto model = tubal::io::load<TestType>(folder.path() / "m");
    CHECK(model.label_names().at(2) == "cat");
    CHECK(evaluate(model, second.samples(), second.labels()).matrix() ==
          tubal::Matrix<Index>::Identity(2, 2));

    tubal::ClassAccumulator<> seen(1, 3);
    seen.add(second.samples(), second.labels());
    seen.add(train.samples(), train.labels());
    CHECK(seen.classes().at(0).count() == 2);
    CHECK(evaluate(tubal::ResidualClassifier<>(seen), train.samples(), train.labels()).accuracy() ==
          1);
}

TEST_CASE("flat colour images are read in the order that the caller names") {
    const ScratchFolder folder;
    const auto path = folder.path() / "a.npy";
    const auto values = random_tensor(75, 2, 1);
    const Array pixels(values.data(), {2, 5, 5, 3});
    write_npy(path, pixels.arranged({2, 75}, {75, 1}));
    CHECK(load_samples(path, {.colour = true, .channels = tubal::io::Channels::interleaved})
              .array()
              .values() == pixels.values());
    write_npy(path,
              pixels.arranged({2, 3, 5, 5}, {75, 1, 15, 3}).dense().arranged({2, 75}, {75, 1}));
    CHECK(load_samples(path, {.colour = true, .channels = tubal::io::Channels::planar})
              .array()
              .values() == pixels.values());
}

TEST_CASE("the labels of one part of a set are not taken for another's") {
    const ScratchFolder folder;
    const Small small;
    const auto path = folder.path() / "a.npz";
    tubal::io::write_npz(path, {{"x", small.images()},
                                {"y", small.labels()},
                                {"x_test", small.images()},
                                {"y_test", small.age()},
                                {"train_x", small.images()}});
    CHECK(load_samples(path, {.array = "x"}).labels().front() == 0);
    CHECK(load_samples(path, {.array = "x_test"}).labels().front() == 20);
    CHECK(load_samples(path, {.array = "train_x"}).labels().front() == 0);
}

TEST_CASE("a list of y and n has no heading, and a class that leads nowhere is refused") {
    const ScratchFolder folder;
    write_npy(folder.path() / "a.npy", Small().images());
    CHECK(load_samples(folder.path() / "a.npy",
                       {.labels = folder.write("l.txt", "n\ny\nn\ny\ny\nn\n\n")})
              .labels() == std::vector{0, 1, 0, 1, 1, 0});
    folder.write("set/a/1.pgm", "P2 1 1 255 0");
    std::filesystem::create_directory_symlink("unmounted", folder.path() / "set/b");
    CHECK_FAILS(FileError, "b: is a link that leads nowhere", load_samples(folder.path() / "set"));
}
