// Classifies and clusters images that are spread over files, on the ranks of mpirun.

#include "support/terminal.hpp"

#include <tubal/io/load.hpp>
#include <tubal/mpi/mpi.hpp>
#include <tubal/tubal.hpp>

#include <CLI/CLI.hpp>

using tubal::Index;
namespace mpi = tubal::mpi;

namespace {

struct Share {
    tubal::Batches samples;
    std::vector<int> labels = {};
};

/// This rank's even share of the images of all the files, one after another. It reads no other.
Share share_of(const std::vector<std::string>& files, tubal::io::Split split, Index rank,
               Index ranks) {
    std::vector<tubal::io::SampleSource> sources;
    Index total = 0;
    for (const std::string& file : files) {
        total += sources.emplace_back(file, tubal::io::LoadOptions{.split = split}).count();
    }
    Share share{{sources[0].size().height, sources[0].size().width}};
    Index before = 0;
    for (const tubal::io::SampleSource& source : sources) {
        const Index first = std::clamp<Index>((rank * total / ranks) - before, 0, source.count());
        const Index end =
            std::clamp<Index>(((rank + 1) * total / ranks) - before, 0, source.count());
        share.samples = share.samples.followed_by(source.batches(first, end - first));
        share.labels.insert(share.labels.end(), source.labels().begin() + first,
                            source.labels().begin() + end);
        before += source.count();
        if (source.label_names() != sources[0].label_names()) {
            throw tubal::io::FileError(source.path(), "has other label names than ", files[0]);
        }
    }
    return share;
}

Index sum_over_ranks(Index value) {
    auto sum = static_cast<std::int64_t>(value);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

void run(const Share& train, const Share& test, std::ostream& out) {
    examples::Stopwatch watch;
    const auto report = [&](const char* method, const std::vector<int>& guesses) {
        const Index right = std::inner_product(guesses.begin(), guesses.end(), test.labels.begin(),
                                               Index{0}, std::plus(), std::equal_to());
        out << method << ": " << sum_over_ranks(right) << " of "
            << sum_over_ranks(test.samples.count()) << " right, in " << watch.lap() << " s\n";
    };
    const Index rank = std::min<Index>(7, train.samples.height());
    const mpi::NearestClassifier<> nearest(MPI_COMM_WORLD, train.samples, train.labels,
                                           {.rank = rank});
    report("Approach I", nearest.predict(test.samples));

    const auto residual = mpi::residual_classifier(MPI_COMM_WORLD, train.samples, train.labels);
    report("Approach II",
           mpi::together(MPI_COMM_WORLD, [&] { return residual.predict(test.samples); }));

    const auto features = mpi::one_sided_features(MPI_COMM_WORLD, test.samples, {.rank = 1});
    const tubal::KMeans groups =
        mpi::kmeans(MPI_COMM_WORLD, features, {.clusters = std::ssize(residual.classes())});
    out << "k-means: inertia " << groups.inertia << ", in " << watch.lap() << " s\n";
}

int parse_and_run(int argc, char** argv, int rank, int ranks) try {
    std::ostream silent(nullptr);
    CLI::App app("Classifies and clusters sharded images under mpirun.", "sharded");
    std::vector<std::string> train;
    std::vector<std::string> test;
    app.add_option("train", train, "Labelled files or folders")->required();
    app.add_option("--test", test, "The same; by default the test part of the training folders");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return rank == 0 ? app.exit(error) : app.exit(error, silent, silent);
    }
    const auto open = [&](const std::vector<std::string>& files, tubal::io::Split split) {
        return mpi::together(MPI_COMM_WORLD, [&] { return share_of(files, split, rank, ranks); });
    };
    const Share known = open(train, tubal::io::Split::train);
    run(known, open(test.empty() ? train : test, tubal::io::Split::test),
        rank == 0 ? std::cout : silent);
    return 0;
} catch (const std::exception& error) {
    if (rank == 0) {
        std::cerr << "sharded: " << error.what() << '\n';
    }
    return 1;
}

} // namespace

int main(int argc, char** argv) {
    int granted = 0;
    int rank = 0;
    int ranks = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int status = parse_and_run(argc, argv, rank, ranks);
    MPI_Finalize();
    return status;
}
