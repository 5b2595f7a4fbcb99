#include "support/catch.hpp"
#include "support/oracles.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/array_file.hpp>

#include <fstream>

using namespace testing;

TEMPLATE_TEST_CASE("complex tensors and views are saved and read as they are", "", float, double) {
    using namespace tubal::io;
    using Scalar = std::complex<TestType>;
    const ScratchFolder folder;
    const auto z = tubal::Tensor<Scalar>::random(3, 4, 5, 1);
    write_npy(folder.path() / "z.npy", Array(z));
    write_npz(folder.path() / "z.npz", {{"z", Array(z.horizontals(1, 2))}});
    write_mat(folder.path() / "z.mat", {{"z", Array(z.laterals({3, 0}))}});
    CHECK(read_npy(folder.path() / "z.npy").tensor<Scalar>() == z);
    CHECK(read_npy(folder.path() / "z.npy").dense().tensor<Scalar>() == z);
    CHECK(NpzFile(folder.path() / "z.npz").read("z").tensor<Scalar>() == z.horizontals(1, 2));
    CHECK(MatFile(folder.path() / "z.mat").read("z").tensor<Scalar>() == z.laterals({3, 0}));

    CHECK_FAILS(FileError, "holds complex numbers", read_npy(folder.path() / "z.npy").tensor());
    CHECK_FAILS(FileError, "holds complex numbers", ArrayFile(folder.path() / "z.npy"));
    CHECK_FAILS(FileError, "z holds complex numbers", ArrayFile(folder.path() / "z.mat").read("z"));
    CHECK_FAILS(FileError, "IDX cannot hold 3 x 4 x 5 of complex",
                write_idx(folder.path() / "z.idx", Array(z)));
}

TEST_CASE("each part of a big-endian complex number has its own byte order") {
    const ScratchFolder folder;
    const std::string header = "{'descr': '>c8', 'fortran_order': False, 'shape': (1, 1, 1)}\n";
    std::ofstream(folder.path() / "z.npy")
        << "\x93NUMPY\1" << '\0' << static_cast<char>(header.size()) << '\0' << header
        << std::string("\x3F\x80\0\0\xC0\0\0\0", 8);
    CHECK(tubal::io::read_npy(folder.path() / "z.npy").tensor<Complex>()(0, 0, 0) ==
          Complex(1, -2));
}
