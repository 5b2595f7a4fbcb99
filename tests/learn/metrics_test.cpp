#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <numeric>

using namespace testing;

TEST_CASE("a confusion matrix gives the figures counted by hand") {
    const tubal::ConfusionMatrix confusion(std::vector{-1, -1, -1, -1, 5, 5},
                                           std::vector{-1, -1, -1, 5, 5, 2});
    CHECK(confusion.classes() == std::vector{-1, 5});
    CHECK(confusion.matrix() == tubal::Matrix<Index>{{3, 0, 1}, {0, 0, 0}, {0, 1, 1}});
    CHECK(confusion.correct() == 4);
    CHECK(confusion.error(-1) == 0.25);
    CHECK(confusion.balanced_accuracy() == 0.625);
    CHECK_REFUSED("the label is 2", confusion.recall(2));
}

TEST_CASE("NMI is normalised by the mean of the entropies") {
    // H(truth) = 1 bit, H(clusters) = 1.5 bits, and the clusters determine the truth.
    CHECK(tubal::nmi(std::vector{0, 0, 1, 1}, std::vector{7, 7, 8, 9}) == Approx(1 / 1.25));
    CHECK(tubal::nmi(std::vector{0, 0, 1, 1}, std::vector{0, 1, 0, 1}) < 1e-15);
    CHECK(tubal::nmi(std::vector{0, 0, 1}, std::vector{4, 4, 4}) == 0);
    CHECK(tubal::nmi(std::vector{3, 3}, std::vector{4, 4}) == 1);
    CHECK_REFUSED("2 true labels and 1 guesses", tubal::nmi(std::vector{0, 1}, std::vector{0}));
}

TEST_CASE("clustering accuracy is that of the best of all matchings") {
    Random random(1);
    for (int trial = 0; trial < 100; ++trial) {
        std::vector<int> truth(30);
        std::vector<int> clusters(30);
        std::ranges::generate(truth, [&] { return random.below(1 + (trial % 5)); });
        std::ranges::generate(clusters, [&] { return random.below(1 + (trial / 5 % 5)); });
        std::array matching{0, 1, 2, 3, 4};
        int best = 0;
        do {
            const auto agree = [&](int label, int cluster) {
                return int{label == matching[cluster]};
            };
            best = std::max(best, std::transform_reduce(truth.begin(), truth.end(),
                                                        clusters.begin(), 0, std::plus(), agree));
        } while (std::ranges::next_permutation(matching).found);
        CHECK(tubal::clustering_accuracy(truth, clusters) == best / 30.0);
    }
}

TEST_CASE("the area under the ROC curve counts a tie as half") {
    const std::vector scores{0.1, 0.4, 0.4, 0.8, 0.2};
    CHECK(tubal::roc_auc(std::vector{0, 0, 1, 1, 1}, scores, 1) == 4.5 / 6);
    CHECK_REFUSED("no sample has the label 2", tubal::roc_auc(std::vector<int>(5), scores, 2));
}

TEST_CASE("accuracy is the share of right guesses, and a score must be a number") {
    CHECK(tubal::ConfusionMatrix(std::vector{1, 1, 2, 3}, std::vector{1, 2, 2, 3}).accuracy() ==
          0.75);
    CHECK_REFUSED("score 1 is NaN",
                  tubal::roc_auc(std::vector{0, 1}, std::vector<double>{0, NAN}, 1));
}
