#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/load.hpp>

using namespace testing;
using namespace std::string_literals;
using tubal::Index;
using tubal::io::FileError;
using tubal::io::read_idx;

namespace {

std::string idx(char type, const std::vector<unsigned>& shape, const std::string& values) {
    std::string bytes{0, 0, type, static_cast<char>(shape.size())};
    for (const unsigned size : shape) {
        for (const unsigned shift : {24U, 16U, 8U, 0U}) {
            bytes += static_cast<char>(size >> shift);
        }
    }
    return bytes + values;
}

} // namespace

TEST_CASE("an IDX file reads the same plain or gzipped, whatever its name") {
    const ScratchFolder folder;
    const std::string bytes = idx(0x08, {2, 2, 3}, "\0\1\2\3\4\5\6\7\10\11\12\377"s);
    const auto array =
        read_idx(folder.write("a.gz", GENERATE(false, true) ? folder.gzipped(bytes) : bytes));
    CHECK(array.shape() == std::vector<Index>{2, 2, 3});
    std::vector<double> image(6);
    array.images().read(1, image.data());
    CHECK(image == std::vector<double>{6, 7, 8, 9, 10, 255});
}

TEST_CASE("a gzipped file far larger than its size on disk reads whole") {
    const ScratchFolder folder;
    std::string values;
    values.resize(70'000'003, 1);
    values[12345] = 2;
    values.back() = 3;
    const auto array = read_idx(folder.write("a", folder.gzipped(idx(0x08, {70'000'003}, values))));
    CHECK(std::ranges::equal(array.bytes(), values));
}

TEST_CASE("IDX values of every type are big-endian") {
    const ScratchFolder folder;
    const auto value = [&](char type, const std::string& bytes) {
        return tubal::io::labels_of(read_idx(folder.write("a", idx(type, {1}, bytes))))[0];
    };
    CHECK(value(0x09, "\xFE") == -2);
    CHECK(value(0x0B, "\x01\x02") == 258);
    CHECK(value(0x0C, "\xFF\xFF\xFE\xFF") == -257);
    CHECK(value(0x0D, "\x40\x40\0\0"s) == 3);
    CHECK(value(0x0E, "\xC0\x14\0\0\0\0\0\0"s) == -5);
    CHECK_FAILS(FileError, "label 0 is 1.5", value(0x0D, "\x3F\xC0\0\0"s));
}

TEST_CASE("a bad IDX file gets a message with its name and the cause") {
    const ScratchFolder folder;
    const auto read = [&](const std::string& bytes) {
        return read_idx(folder.write("bad", bytes));
    };
    const std::string good = idx(0x08, {2, 2, 2}, "12345678");
    CHECK_FAILS(FileError, "absent: cannot be opened: No such file",
                read_idx(folder.path() / "absent"));
    CHECK_FAILS(FileError, "cannot be read: Is a directory", read_idx(folder.path()));
    CHECK_FAILS(FileError, "bad: is not an IDX file", read("<html>Not Found</html>"));
    CHECK_FAILS(FileError, "bad: is not an IDX file: 7", read(idx(0x07, {1}, "1")));
    CHECK_FAILS(FileError, "bad: holds more data", read(good + "9"));
    CHECK_FAILS(FileError, "declares 8 bytes of data, but it holds 7",
                read(good.substr(0, good.size() - 1)));
    CHECK_FAILS(FileError, "impossible shape", read(idx(0x0E, {~0U, ~0U, ~0U}, "")));

    const std::string zipped = folder.gzipped(good);
    for (const std::string& whole : {good, zipped}) {
        for (std::size_t size = 0; size < whole.size(); ++size) {
            CAPTURE(size);
            CHECK_FAILS(FileError, "bad: is cut short", read(whole.substr(0, size)));
        }
    }
    std::string wrong_sum = zipped;
    ++wrong_sum[wrong_sum.size() - 6];
    CHECK_FAILS(FileError, "bad: is corrupt", read(wrong_sum));

    // No machine could allocate the four petabytes that these declare.
    const std::string boastful = idx(0x08, {4'000'000'000, 100, 100}, "123");
    CHECK_FAILS(FileError, "but it holds 3", read(boastful));
    CHECK_FAILS(FileError, "but it holds 3", read(folder.gzipped(boastful)));
}

TEST_CASE("an MNIST folder is read under the names that its files go by, and checked") {
    const ScratchFolder folder;
    const std::string images = idx(0x08, {2, 2, 2}, "12345678");
    const std::string labels = idx(0x08, {2}, "\7\3");
    folder.write("train-images-idx3-ubyte.gz", folder.gzipped(images));
    folder.write("train-labels-idx1-ubyte", labels);
    folder.write("t10k-images.idx3-ubyte", images);
    const auto test_set = [&] {
        return tubal::io::load_samples(
            folder.path(), {.size = tubal::io::ImageSize{2, 2}, .split = tubal::io::Split::test});
    };
    CHECK_FAILS(FileError, "t10k-labels-idx1-ubyte: cannot be opened", test_set());
    CHECK_FAILS(FileError, "nowhere: cannot be opened",
                tubal::io::load_samples(folder.path() / "nowhere"));

    folder.write("t10k-labels-idx1-ubyte", labels);
    CHECK(test_set().labels() == std::vector{7, 3});
    CHECK(tubal::io::load_samples(folder.path() / "train-images-idx3-ubyte.gz").labels() ==
          std::vector{7, 3});

    const auto with = [&](const std::string& name, const std::string& bytes) {
        const std::string before = folder.read(name);
        folder.write(name, bytes);
        const std::string message = message_of<FileError>(test_set);
        folder.write(name, before);
        return message;
    };
    check_mentions(with("t10k-labels-idx1-ubyte", idx(0x08, {3}, "123")),
                   "t10k-labels-idx1-ubyte: holds 3 labels, but");
    check_mentions(with("t10k-labels-idx1-ubyte", images),
                   "idx1-ubyte: holds a 2 x 2 x 2 array, not a list of labels");
    check_mentions(with("t10k-images.idx3-ubyte", labels),
                   "idx3-ubyte: holds a list of 2 values, not images");
    check_mentions(with("t10k-images.idx3-ubyte", idx(0x08, {2, 1, 4}, "12345678")),
                   "has the size 1 x 4");
}

TEST_CASE("an IDX file is written high byte first") {
    const ScratchFolder folder;
    const std::array<std::int16_t, 4> values{1, 2, 258, -1};
    tubal::io::write_idx(folder.path() / "a", {values.data(), {2, 2}, true});
    CHECK(folder.read("a") == idx(0x0B, {2, 2}, "\0\1\1\2\0\2\xFF\xFF"s));
    const std::uint64_t wide = 0;
    CHECK_FAILS(FileError, "cannot hold 1 of uint64",
                tubal::io::write_idx(folder.path() / "a", {&wide, {1}}));
}
