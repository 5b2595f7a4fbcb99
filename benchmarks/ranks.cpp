// Times a projection of images that are shared among the ranks of mpirun.

#include "measure.hpp"

#include <tubal/io/npy.hpp>
#include <tubal/mpi/fit.hpp>

#include <iostream>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const tubal::io::Array set = tubal::io::read_npy(argc > 1 ? argv[1] : "images.npy");
    const tubal::Index first = rank * set.images().count() / ranks;
    const tubal::Samples own =
        set.images().range(first, ((rank + 1) * set.images().count() / ranks) - first);
    double best = HUGE_VAL;
    for (int run = 0; run < 8; ++run) { // the same number on every rank
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = MPI_Wtime();
        benchmarks::keep(tubal::mpi::projection(MPI_COMM_WORLD, own, {.rank = 7}));
        best = std::min(best, MPI_Wtime() - start);
    }
    if (rank == 0) {
        std::cout << best << '\n';
    }
    MPI_Finalize();
}
