#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/core/detail/crowding.hpp>
#include <tubal/core/detail/processors.hpp>
#include <tubal/core/interruption.hpp>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>
#include <latch>
#include <thread>

using namespace testing;

namespace {

using tubal::detail::available_threads;
using tubal::detail::parallel_for;

constexpr tubal::detail::Work long_task{1e9};

} // namespace

// Each task waits for all the others, so the test ends only if as many threads run them at once.
TEST_CASE("loops inside few tasks spread over all the threads") {
    for (int repeat = 0; repeat < 50; ++repeat) {
        std::latch all(6);
        const auto outer = [&](Index) {
            parallel_for(3, long_task, [&](Index) { all.arrive_and_wait(); });
        };
        CHECK(with_threads(6, [&] {
            parallel_for(2, long_task, outer);
            return all.try_wait();
        }));
        std::this_thread::sleep_for(std::chrono::microseconds(10 * repeat)); // helpers fall asleep
    }
}

TEST_CASE("no more threads work than were asked for") {
    std::atomic<int> running = 0;
    std::atomic<int> too_many = 0;
    const auto count = [&](Index) {
        too_many += ++running > 3 ? 1 : 0;
        std::this_thread::yield();
        --running;
    };
    const auto nest = [&] {
        parallel_for(20, long_task, [&](Index) { parallel_for(20, long_task, count); });
        return too_many.load();
    };
    with_threads(8, nest); // which leaves more helpers than are wanted
    too_many = 0;
    CHECK(with_threads(3, nest) == 0);
}

TEST_CASE("a loop ends though every helper is held up elsewhere") {
    std::latch held(3);
    std::latch released(1);
    const Index sum = with_threads(2, [&] {
        auto other = std::async(std::launch::async, [&] {
            parallel_for(2, long_task, [&](Index) {
                held.count_down();
                released.wait();
            });
        });
        held.arrive_and_wait();
        Index own = 0;
        parallel_for(100, long_task, [&](Index i) { own += i; });
        released.count_down();
        other.get();
        return own;
    });
    CHECK(sum == 4950);
}

TEST_CASE("nested loops from many callers run each task once, and pass on its exception") {
    const auto job = [] {
        std::vector<int> runs(std::size_t{4} * 5 * 6);
        for (int repeat = 0; repeat < 100; ++repeat) {
            parallel_for(4, long_task, [&](Index i) {
                parallel_for(5, {1e6}, [&](Index j) {
                    parallel_for(6, long_task, [&](Index k) { ++runs[(30 * i) + (6 * j) + k]; });
                });
            });
        }
        const std::string message = message_of<std::out_of_range>([] {
            parallel_for(4, long_task, [](Index i) {
                parallel_for(5, long_task, [=](Index j) {
                    if (i + j >= 5) {
                        throw std::out_of_range(std::to_string((10 * i) + j));
                    }
                });
            });
        });
        return std::ranges::count(runs, 100) == 120 && message == "14";
    };
    CHECK(with_threads(7, [&] {
        auto second = std::async(std::launch::async, job);
        auto third = std::async(std::launch::async, job);
        return job() && second.get() && third.get();
    }));
}

TEST_CASE("the number of threads can be set, and has limits") {
    const Index usual = tubal::thread_count();
    CHECK(with_threads(5, tubal::thread_count) == 5);
    CHECK(with_threads(5, available_threads) == 5);
    CHECK(tubal::thread_count() == usual);
    CHECK_REFUSED("the count is -1, but must be from 0 to 1024", tubal::set_thread_count(-1));
}

TEST_CASE("results have the same bits for any number of threads") {
    const auto a = random_tensor(400, 420, 2, 1); // large enough to share a tridiagonal sweep
    const tubal::Tensor<double, tubal::Fft> b(random_tensor(270, 270, 3, 2));
    const auto job = [&] {
        return std::tuple(svd(a).u(), a * transpose(a), svd(b).v(), inverse(b));
    };
    const auto [u, product, v, inverted] = with_threads(1, job);
    const auto many = with_threads(GENERATE(3, 16), job);
    CHECK(same_bits(u, std::get<0>(many)));
    CHECK(same_bits(product, std::get<1>(many)));
    CHECK(same_bits(v, std::get<2>(many)));
    CHECK(same_bits(inverted, std::get<3>(many)));
    CHECK(norm((transpose(u) * u) - tubal::Tensor<>::identity(400, 2)) < 1e-9);
    CHECK(norm(svd(b).reconstruct() - b) < 1e-12 * norm(b));
}

TEST_CASE("a caller that keeps losing its processor halves the threads of short loops") {
    tubal::detail::Crowding crowding;
    CHECK(crowding.threads_for_loop(8) == 8);
    Index allowed = 8;
    for (int loop = 0; loop < 1000 && allowed == 8; ++loop) {
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
        crowding.note_end();
        allowed = crowding.threads_for_loop(8);
    }
    CHECK(allowed == 4);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    CHECK(crowding.threads_for_loop(8) == 8);
}

TEST_CASE("a control group's quota limits the processors") {
    const ScratchFolder folder;
    const auto write = [&](const std::string& name, const char* text) {
        create_directories((folder.path() / name).parent_path());
        std::ofstream(folder.path() / name) << text;
    };
    const auto quota = [&] { return tubal::detail::processor_quota(folder.path()); };
    CHECK(quota() == 1024);
    write("proc/self/cgroup", "0::/jobs/mine\n");
    write("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
    CHECK(quota() == 1024);
    write("sys/fs/cgroup/jobs/cpu.max", "350000 100000\n");
    CHECK(quota() == 4);
    write("sys/fs/cgroup/cpu.max", "50000 100000\n");
    CHECK(quota() == 1);

    write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/unseen\n");
    write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    CHECK(quota() == 1024);
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
    CHECK(quota() == 3);
}

// No task ends by itself, so the test ends only if each thread sees the answer.
TEST_CASE("an Interruption stops every thread of a call, and is asked on its own") {
    const Index threads = GENERATE(1, 4);
    const bool does_caller_work = GENERATE(true, false);
    const std::thread::id caller = std::this_thread::get_id();
    std::vector<std::thread::id> askers;
    std::atomic<bool> has_helper = threads == 1;
    const auto endless = [&](Index) {
        if (threads > 1 && !does_caller_work && std::this_thread::get_id() == caller) {
            return has_helper.wait(false);
        }
        has_helper = true;
        has_helper.notify_all();
        for (;;) {
            parallel_for(1, {1}, [](Index) {});
        }
    };
    with_threads(threads, [&] {
        const tubal::Interruption second_time([&] {
            askers.push_back(std::this_thread::get_id());
            return askers.size() == 2;
        });
        CHECK_THROWS_AS(parallel_for(4, long_task, endless), tubal::Cancelled);
        return 0;
    });
    CHECK(askers == std::vector{caller, caller});
    CHECK_NOTHROW(parallel_for(4, long_task, [](Index) {}));
}
