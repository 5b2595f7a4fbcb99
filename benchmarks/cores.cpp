// Simulates more cores than the machine has. It stands in for the library's thread pool, runs every
// task on one thread, and records the times for Schedule.

#include "case.hpp"
#include "schedule.hpp"

#include <tubal/core/detail/shared_loop.hpp>

#include <chrono>
#include <exception>
#include <iostream>
#include <span>

namespace {

using benchmarks::Task;

struct Recorder {
    std::vector<Task*> running; ///< the job, and the tasks within it
    std::chrono::steady_clock::time_point last;

    /// The time since the last call goes to the innermost task.
    void lap() {
        const auto now = std::chrono::steady_clock::now();
        if (!running.empty()) {
            running.back()->back().seconds += std::chrono::duration<double>(now - last).count();
        }
        last = now;
    }
};

Recorder& recorder() { return tubal::detail::per_process<Recorder>(); }

/// The best of a few recordings.
double simulated_seconds(const benchmarks::Job& job, tubal::Index threads) {
    tubal::set_thread_count(threads);
    double best = HUGE_VAL;
    for (int round = 0; round < 5; ++round) {
        Task whole(1);
        recorder().lap();
        recorder().running = {&whole};
        job();
        recorder().lap();
        recorder().running.clear();
        best = std::min(best, benchmarks::Schedule(whole, threads).seconds());
    }
    return best;
}

} // namespace

void tubal::detail::run_shared(SharedLoop& loop) {
    std::vector<Task*>& running = recorder().running;
    if (running.empty()) { // a case is being prepared
        return loop.take_part(Role::caller);
    }
    recorder().lap();
    running.push_back(&running.back()->back().loop.emplace_back(1));
    loop.take_part(Role::caller);
    recorder().lap();
    running.pop_back();
    running.back()->emplace_back();
}

tubal::Index tubal::detail::claim_chunk(SharedLoop& loop) {
    if (std::vector<Task*>& running = recorder().running;
        !running.empty() && loop.chunks_left() > 0) {
        recorder().lap();
        running.back() = &running[running.size() - 2]->back().loop.emplace_back(1);
    }
    return loop.claim();
}

int main(int argc, char** argv) try {
    const std::span arguments(argv, argc);
    if (argc < 3) {
        std::cerr
            << "usage: cores DATA_FOLDER CASE...\n"
               "Prints each case's name, and its simulated seconds on 1, 2, 16 and 64 cores.\n";
        return 2;
    }
    for (const char* const name : arguments.subspan(2)) {
        const benchmarks::Job job = benchmarks::Case::parse(name, arguments[1]).job();
        std::cout << name;
        for (const tubal::Index threads : {1, 2, 16, 64}) {
            std::cout << ' ' << simulated_seconds(job, threads);
        }
        std::cout << '\n' << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << "cores: " << error.what() << '\n';
    return 1;
}
