// Long tables, folders of tables, and the pixels of a cube.

#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/load.hpp>
#include <tubal/io/long_table.hpp>

using namespace testing;
namespace io = tubal::io;
using tubal::io::FileError;

namespace {

using Texts = std::vector<std::string>;
using Reals = std::vector<double>;

io::LongTable long_table(const std::string& text) {
    const ScratchFolder folder;
    return io::read_long_table(folder.write("t.csv", text), {"id", "day", "arm"});
}

} // namespace

TEST_CASE("a long table becomes features x subjects x times, however it was saved") {
    const std::string text = GENERATE(
        "\"id\",\"day\",\"arm\",\"site\",\"a\",\"b\"\n\"1\",s10,0,x,N,1.5,2\n\"2\",s10,4,x,N,3.5,"
        "2000\n\"3\",s2,4,y,S,7,8\n\"4\",s2,0,y,S,5,6\n\"5\",s2,1,y,S,NA,0\n",
        "id,day,arm,site,a,b\ns10,0,x,N,1.5,2\ns10,4,x,N,3.5,2000\ns2,4,y,S,7,8\ns2,0,y,S,5,6\ns2,"
        "1,y,S,,0\n",
        "\xEF\xBB\xBFOur study\r\n\r\n;ID; Day;arm;site;a;b\r\n0;s10;Day 0;x;N;1,5;2\r\n1;s10;Day "
        "4;x;N;3,5;2.000\r\n;;\r\n"
        "2;s2;Day 4;y;S;7;8\r\n3;s2;Day 0;y;S;5;6\r\n4;s2;Day 1;y;S;NA;0\r\nEnd of table\r\n",
        "id\tday\tarm\tsite\ta\tb\ns10\t0\tx\tN\t1.5\t2\ns10\t4\tx\tN\t+3.5\t2,"
        "000\ns2\t4\ty\tS\t7\t8\ns2\t0\ty\tS\t5\t6\ns2\t1\ty\tS\t-\t0");
    const io::LongTable table = long_table(text);
    CHECK((table.subjects == Texts{"s2", "s10"} && table.groups == Texts{"y", "x"} &&
           table.features == Texts{"a", "b"}));
    CHECK((table.times == Reals{0, 1, 4} && table.text_columns == Texts{"site"}));
    CHECK((table.missed_visits == 1 && table.missing_values == 1));
    CHECK(Reals(table.values.begin(), table.values.end()) ==
          Reals{5, 6, 1.5, 2, 5.5, 0, 2, 501.5, 7, 8, 3.5, 2000});
}

TEST_CASE("a long table that could be misread is refused with its row") {
    const auto refused = [](const std::string& words, const std::string& rows) {
        CHECK_FAILS(FileError, words, long_table("id,day,arm,a\n" + rows));
    };
    refused("rows 2 and 3 are both of subject p at time 1", "p,1,x,1\np,1.0,x,2\n");
    refused("row 3 puts subject p in the group y", "p,1,x,1\np,2,y,2\n");
    refused("row 4 has \"<0.1\" under a", "p,1,x,1\np,2,x,2\np,3,x,<0.1\n");
    refused("row 2 has \"5%\" under a", "p,1,x,5%\np,2,x,6%\n");
    refused("row 2 has the time \"2020-01-02\"", "p,2020-01-02,x,1\n");
    refused("row 2 has 5 cells", "p,1,x,1,5\n");
    refused("may mark decimals or thousands", "p,1,x,\"1,500\"\n");
    refused("no value of a for subject q", "p,1,x,1\nq,1,x,\n");
    refused("has no rows", "");
    CHECK_FAILS(FileError, "no column headed \"id\". It has who, day",
                long_table("who,day\n1,2\n"));
    CHECK(long_table("id,day,arm,age\np,1,x,30\np,2,x,30\nq,1,x,40\n").fixed_features ==
          Texts{"age"});
}

TEST_CASE("loadings are the singular vectors of each slice, and give the scores") {
    const auto x = tubal::Tensor<>::random(6, 9, 4, 1);
    const tubal::Projection<double, tubal::OrthoDct> model(x, {.coefficients = 10});
    const MatrixXd loadings = model.loadings();
    const MatrixXd scores = model.coefficients(x);
    const Faces slices = along_tubes(transform_matrix(tubal::OrthoDct(), 4), faces_of(x));
    for (Index c = 0; c < 10; ++c) {
        const auto gives_scores = [&](const MatrixXcd& slice) {
            const MatrixXd centred = slice.real().colwise() - slice.real().rowwise().mean();
            const VectorXd along = centred.transpose() * loadings.col(c);
            return (along - scores.row(c).transpose()).norm() < 1e-12 &&
                   (centred * along - along.squaredNorm() * loadings.col(c)).norm() < 1e-12;
        };
        CHECK(std::ranges::count_if(slices, gives_scores) == 1);
    }
}

TEST_CASE("a folder with a table for each subject loads, with labels from tables") {
    const ScratchFolder folder;
    folder.write("sub-1/aal.csv", "0.5,2,3\n4,5,-6\n");
    folder.write("sub-2/aal.csv", "region;t1;t2;t3;t4\nA;7,25;8,5;9,5;1,5\nB;10,5;11,5;12,5;2,5\n");
    folder.write("sub-3/aal.1D", "# notes\n 1.5  0 1\n 2  1 0\n");
    for (const std::string subject : {"1", "2", "3"}) {
        folder.write("sub-" + subject + "/own.csv",
                     "Subj,DX\nsub-" + subject + (subject == "2" ? ",Control\n" : ",ADHD\n"));
    }
    const auto all = folder.write(
        "all.tsv", "participant_id\tsex\tDX\nsub-3\tF\tADHD\nsub-2\tM\tControl\nsub-1\tF\tADHD\n");
    for (const std::string& labels : {all.string(), std::string("own.csv")}) {
        const auto set = io::load_samples(
            folder.path(),
            {.labels = labels, .other_size = io::OtherSize::crop, .label_column = "DX"});
        CHECK(set.array().values() ==
              Reals{0.5, 2, 3, 4, 5, -6, 7.25, 8.5, 9.5, 10.5, 11.5, 12.5, 1.5, 0, 1, 2, 1, 0});
        CHECK((set.labels() == std::vector{0, 1, 0} && set.label_names().at(1) == "Control"));
    }
    CHECK_FAILS(FileError, "or to crop", io::load_samples(folder.path()));
    CHECK_FAILS(FileError, "a folder for each subject", io::SampleSource(folder.path()).labels());
    CHECK_FAILS(FileError, "no column that names the subjects",
                io::SampleSource(folder.path(),
                                 {.labels = folder.write("l.csv", "id,label\na,x\nb,y\nc,x\n")}));
    folder.write("sub-1/aal.csv", "0.5,2,3\n4,NA,-6\n");
    CHECK_FAILS(FileError, "row 2 has \"NA\" in column 2", io::SampleSource(folder.path()));
}

TEST_CASE("subjects are matched as consortia name them, and no region is cropped away") {
    const ScratchFolder folder;
    folder.write("Pitt_0050003_rois_aal.1D", "1.5 2 3\n4 5 6\n");
    folder.write("0050004/aal.1D", "1.5 2 3\n4 5 7\n");
    const auto labels_from = [&](const std::string& rows) {
        return io::SampleSource(folder.path(), {.labels = folder.write("l.csv", "id,DX\n" + rows),
                                                .label_column = "DX"})
            .labels();
    };
    CHECK(labels_from("Pitt_0050003,1\n50004,2\n") == std::vector{2, 1});
    CHECK_FAILS(FileError, "row 3 has no label, but only NA",
                labels_from("Pitt_0050003,1\n50004,NA\n"));
    CHECK_FAILS(FileError, "cannot be cropped to 1 x 2",
                io::load_samples(folder.path(), {.array = "aal",
                                                 .size = io::ImageSize{1, 2},
                                                 .other_size = io::OtherSize::crop}));
}

TEST_CASE("a map's transparent pixels have no label, and its palette gives its indices") {
    const ScratchFolder folder;
    io::write_npy(folder.path() / "cube.npy", io::Array(tubal::Tensor<>::random(2, 2, 5, 1)));
    const auto labels_from = [&](png_uint_32 format, std::array<png_byte, 8> pixels,
                                 std::array<png_byte, 9> palette) {
        png_image png{};
        std::tie(png.version, png.width, png.height, png.format, png.colormap_entries) =
            std::tuple(PNG_IMAGE_VERSION, 2, 2, format, 3);
        const auto map = folder.path() / "map.png";
        REQUIRE(png_image_write_to_file(&png, map.c_str(), 0, pixels.data(), 0, palette.data()) !=
                0);
        return io::SampleSource(folder.path() / "cube.npy", {.labels = map}).labels();
    };
    CHECK(labels_from(PNG_FORMAT_GA, {7, 0, 3, 255, 0, 0, 4, 255}, {}) == std::vector{3, 4});
    CHECK(labels_from(PNG_FORMAT_RGB_COLORMAP, {2, 0, 1, 0}, {0, 0, 0, 255, 0, 0, 0, 255, 0}) ==
          std::vector{2, 1});
    CHECK(labels_from(PNG_FORMAT_RGB_COLORMAP, {2, 0, 1, 1}, {0, 0, 5, 0, 0, 0, 0, 1, 0}) ==
          std::vector{256, 5});
}

TEST_CASE("the pixels of a cube are samples, labelled by a map, wherever its bands stand") {
    const ScratchFolder folder;
    const auto cube = tubal::Tensor<>::random(4, 6, 7, 1);
    std::vector<int> map(24);
    map[0] = 3;
    map[15] = 1;
    io::write_npy(folder.path() / "map.npy", {map.data(), {4, 6}});
    const tubal::Tensor<> stored = GENERATE(true, false) ? cube : permute(cube, {2, 0, 1});
    const auto path = folder.path() / "cube.npy";
    io::write_npy(path, io::Array(stored));

    const auto set =
        io::load_samples(path, {.labels = folder.path() / "map.npy", .neighbourhood = 3});
    REQUIRE((set.labels() == std::vector{3, 1} && set.name(1) == "2:3" &&
             set.size() == io::ImageSize{2, 7}));
    const auto samples = set.array().tensor();
    CHECK(samples(1, 0, 5) == cube(2, 3, 5));
    CHECK(samples(1, 1, 5) == Approx(cube.frontal(5).block(1, 2, 3, 3).mean()).epsilon(1e-13));
    CHECK(samples(0, 1, 5) == Approx(cube.frontal(5).block(0, 0, 2, 2).mean()).epsilon(1e-13));
    CHECK(set.with_all_pixels().count() == 24);
    CHECK(io::SampleSource(path, {.size = io::ImageSize{2, 7}, .neighbourhood = 3}).count() == 24);
    CHECK_FAILS(FileError, "bands may come first or last",
                io::SampleSource(path, {.neighbourhood = 3}));
    CHECK_REFUSED("must be odd", io::SampleSource(path, {.neighbourhood = 4}));
}
