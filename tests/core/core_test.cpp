#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <cstdint>
#include <numeric>
#include <thread>

using namespace testing;
using tubal::detail::parallel_for;

namespace {
constexpr tubal::detail::Work heavy{1e9};
}

TEST_CASE("the parallel loop runs every task once") {
    const Index count = GENERATE(0, 1, 2, 1001);
    const double work = GENERATE(0.0, 1e3, 1e9);
    std::vector<int> runs(count);
    parallel_for(count, {work}, [&](Index i) { ++runs[i]; });
    CHECK(std::ranges::count(runs, 1) == count);
}

TEST_CASE("the parallel loop passes on the exception of its first failing task") {
    const auto fail_from_seven = [](Index i) {
        if (i >= 7) {
            throw std::out_of_range("task " + std::to_string(i) + ".");
        }
    };
    for (int repeat = 0; repeat < 50; ++repeat) {
        CHECK_FAILS(std::out_of_range, "task 7.", parallel_for(100, heavy, fail_from_seven));
    }
}

TEST_CASE("progress is reported in order, to its end, on the calling thread") {
    std::vector<Index> seen;
    bool is_own_thread = true;
    const tubal::ProgressCallback record =
        [&, own = std::this_thread::get_id()](const tubal::Progress& p) {
            is_own_thread = is_own_thread && std::this_thread::get_id() == own;
            seen.push_back(p.done);
            return true;
        };
    tubal::detail::Stage stage(record, "counting", 5000);
    parallel_for(5000, heavy, [&](Index) { stage.advance(); });
    stage.finish();
    CHECK(is_own_thread);
    CHECK(std::ranges::is_sorted(seen));
    CHECK(seen.front() == 0);
    CHECK(seen.back() == 5000);
}

TEST_CASE("images views the caller's pixels, row after row") {
    std::vector<std::uint8_t> pixels(24);
    std::ranges::iota(pixels, 0);
    const auto view = tubal::images(pixels.data(), 2, 3, 4);
    CHECK(view.rows() == 3);
    CHECK(view.cols() == 2);
    CHECK(view.depth() == 4);
    CHECK(view(2, 1, 3) == 23);
    CHECK(view.laterals(1, 1)(1, 0, 0) == 16);
    pixels[6] = 99;
    CHECK(view(1, 0, 2) == 99);

    CHECK_REFUSED("images: the shape is 0 x 3 x 4", tubal::images(pixels.data(), 0, 3, 4));
    CHECK_REFUSED("overflows", tubal::images(pixels.data(), Index{1} << 40, 1 << 20, 1 << 20));
    CHECK_REFUSED("null", tubal::images<float>(nullptr, 1, 1, 1));
    CHECK_REFUSED("the column count is 2, but must be from 1 to 1", view.laterals(1, 2));
    CHECK_REFUSED("the row is 3", view(3, 0, 0));
}

TEST_CASE("a seed gives the numbers that the C++ standard fixes") {
    Random random(5489);
    for (int i = 1; i < 10000; ++i) {
        random.uniform();
    }
    CHECK(random.uniform() == static_cast<double>(9981545732273789042ULL >> 11U) / 0x1p53);
}

TEST_CASE("a freed block serves the next request of its size, but never one for zeros") {
    using tubal::detail::Buffer;
    constexpr tubal::Index size = 100'001;
    std::optional<Buffer<double>> first(size);
    std::fill_n(first->data(), size, 1.0);
    const auto place = std::bit_cast<std::uintptr_t>(first->data());
    first.reset();
    CHECK(std::bit_cast<std::uintptr_t>(Buffer<double>(size).data()) == place);
    const Buffer<double> zeros(size, tubal::detail::Fill::zeros);
    CHECK(std::count(zeros.data(), zeros.data() + size, 0.0) == size);
}
