#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/array_file.hpp>
#include <tubal/io/text_array.hpp>

#include <sys/resource.h>

#include <csignal>

using namespace testing;
using tubal::io::Array;
using tubal::io::ArrayFile;
using tubal::io::FileError;

namespace {

Array noise_array(tubal::Index size) {
    return Array::made<double>("", {2, size, 3}, [&](double* out) {
        std::generate_n(out, 6 * size, [x = 0.0]() mutable { return std::sin(++x); });
    });
}

/// While this lives, a write past 1000 bytes fails as it would on a full disk.
class SmallDisk {
public:
    SmallDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit small{1000, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &small);
    }
    SmallDisk(const SmallDisk&) = delete;
    SmallDisk(SmallDisk&&) = delete;
    SmallDisk& operator=(const SmallDisk&) = delete;
    SmallDisk& operator=(SmallDisk&&) = delete;
    ~SmallDisk() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

} // namespace

TEST_CASE("named arrays come back whole, and a damaged file is refused") {
    const ScratchFolder folder;
    const auto write = GENERATE(&tubal::io::write_npz, &tubal::io::write_mat);
    const std::array<std::int16_t, 2> small{-3, 7};
    write(folder.path() / "a", {{"x", noise_array(500)}, {"y", {small.data(), {2, 1}}}});
    const ArrayFile file(folder.path() / "a");
    CHECK(file.listed() == "x (2 x 500 x 3), y (2 x 1)");
    CHECK(file.read("x").values() == noise_array(500).values());
    CHECK(file.read("y").header().type_name() == "int16");

    std::string bytes = folder.read("a");
    CHECK_FAILS(FileError, "cut short",
                ArrayFile(folder.write("b", bytes.substr(0, 9000))).read("x"));
    bytes[9000] ^= 1;
    CHECK_FAILS(FileError, "b: is corrupt", ArrayFile(folder.write("b", bytes)).read("x"));
}

TEST_CASE("a MAT-file of version 7.3 reads, unless it is cut") {
    const ScratchFolder folder;
    std::array<double, 6> values{1, 2, 3, 4, 5, 6};
    std::array<std::size_t, 2> sizes{2, 3};
    {
        const tubal::detail::MatSession session(folder.path() / "a", true, MAT_FT_MAT73);
        const tubal::detail::MatSession::Variable x(
            Mat_VarCreate("x", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, sizes.data(), values.data(), 0));
        Mat_VarWrite(session.file(), x.get(), MAT_COMPRESSION_NONE);
    }
    CHECK(ArrayFile(folder.path() / "a").read("x").values() ==
          std::vector<double>{1, 3, 5, 2, 4, 6});
    CHECK_FAILS(FileError, "cut short",
                ArrayFile(folder.write("b", folder.read("a").substr(0, 1500))));
}

TEST_CASE("a MAT-file's char matrices and cells of strings are lists of text") {
    using tubal::detail::MatSession;
    const ScratchFolder folder;
    const auto chars = [](const char* name, std::size_t rows, std::u16string units) {
        std::array sizes{rows, units.size() / rows};
        return Mat_VarCreate(name, MAT_C_CHAR, MAT_T_UINT16, 2, sizes.data(), units.data(), 0);
    };
    {
        const MatSession session(folder.path() / "a", true, GENERATE(MAT_FT_MAT5, MAT_FT_MAT73));
        std::array<std::size_t, 2> sizes{2, 1};
        std::array cells{chars(nullptr, 1, u"Zoë"), chars(nullptr, 1, u"a")};
        const MatSession::Variable cell(Mat_VarCreate(
            "cell", MAT_C_CELL, MAT_T_CELL, 2, sizes.data(), static_cast<void*>(cells.data()), 0));
        Mat_VarWrite(session.file(), cell.get(), MAT_COMPRESSION_NONE);
        Mat_VarWrite(session.file(), MatSession::Variable(chars("matrix", 2, u"Zao ë ")).get(),
                     MAT_COMPRESSION_NONE);
    }
    for (const char* const name : {"cell", "matrix"}) {
        CHECK(texts_of(ArrayFile(folder.path() / "a").read(name)) ==
              std::vector<std::string>{"Zoë", "a"});
    }
}

TEST_CASE("a write that fails leaves the earlier file whole, and nothing else") {
    const ScratchFolder folder;
    const auto path = folder.write("a", "earlier");
    std::vector<std::string> messages;
    {
        const SmallDisk full;
        messages = {
            message_of<FileError>([&] { tubal::io::write_npz(path, {{"x", noise_array(500)}}); }),
            message_of<FileError>([&] { tubal::io::write_mat(path, {{"x", noise_array(500)}}); }),
            message_of<FileError>([&] { write_npy(path, noise_array(500)); })};
    }
    for (const std::string& message : messages) {
        check_mentions(message, "a: cannot be written: File too large");
    }
    CHECK(folder.read("a") == "earlier");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a write through a link keeps the link and the permissions") {
    namespace fs = std::filesystem;
    const ScratchFolder folder;
    const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
    permissions(folder.write("a", ""), owner_only);
    fs::create_symlink("a", folder.path() / "link");
    write_npy(folder.path() / "link", noise_array(1));
    CHECK(is_symlink(folder.path() / "link"));
    CHECK(status(folder.path() / "a").permissions() == owner_only);
    CHECK(!folder.read("a").empty());
}

TEST_CASE("a write follows a dangling link, and appends to an open descriptor") {
    const ScratchFolder folder;
    std::filesystem::create_symlink("target", folder.path() / "link");
    tubal::detail::write_whole(folder.path() / "link", {"first "});
    CHECK(folder.read("target") == "first ");
    const tubal::detail::File log(std::fopen((folder.path() / "target").c_str(), "a"));
    tubal::detail::write_whole("/dev/fd/" + std::to_string(fileno(log.get())), {"second"});
    CHECK(folder.read("target") == "first second");
}
