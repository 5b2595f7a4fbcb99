// A program that has a life of its own around the library. tests/scripts/host_test.sh runs each of
// its parts in a process of its own. It is built with Eigen's default order set to row-major.

#include <tubal/algebra/product.hpp>
#include <tubal/algebra/svd.hpp>
#include <tubal/algebra/transpose.hpp>
#include <tubal/core/instruction_set.hpp>
#include <tubal/core/threads.hpp>
#include <tubal/io/npy.hpp>

#include <fftw3.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <locale>
#include <map>
#include <thread>

namespace {

using tubal::Index;

/// Ends the program unless a product with the identity gives the tensor back.
void multiply(Index size, Index depth) {
    tubal::Tensor<> a(size, size, depth);
    std::generate_n(a.data(), a.size(), [x = 0.0]() mutable { return std::sin(++x); });
    if (norm((a * tubal::Tensor<>::identity(size, depth)) - a) > 1e-9 * norm(a)) {
        std::abort();
    }
}

void multiply_at_several_depths() {
    for (const Index depth : {8, 100, 3000}) {
        multiply(depth > 1000 ? 4 : 50, depth);
    }
}

void at_exit() {
    std::atexit(multiply_at_several_depths);
    multiply_at_several_depths();
    std::thread([] {
        thread_local const std::shared_ptr<void> last(nullptr,
                                                      [](void*) { multiply_at_several_depths(); });
        multiply_at_several_depths();
    }).join();
}

void plan_on_another_thread() {
    std::atomic<bool> is_done = false;
    std::thread host([&] {
        std::vector<double> values(20000);
        for (int n = 0; !is_done; ++n) {
            fftw_destroy_plan(fftw_plan_r2r_1d(3000 + (n % 999), values.data(), &values[10000],
                                               FFTW_R2HC, FFTW_ESTIMATE));
        }
    });
    for (Index depth = 3000; depth < 30000; depth += 120) {
        multiply(1, depth);
    }
    is_done = true;
    host.join();
}

void clean_up_fftw() {
    for (int round = 0; round < 3; ++round) {
        for (const Index depth : {3000, 4096, 10007}) {
            multiply(4, depth);
        }
        fftw_cleanup();
    }
}

void count_kept_memory() {
    for (const Index depth : {69984, 70000, 70200}) {
        multiply(8, depth);
    }
    const struct mallinfo2 heap = mallinfo2();
    std::cout << ((heap.uordblks + heap.hblkhd) >> 20U) << '\n';
}

Index threads_of_this_process() {
    const std::filesystem::directory_iterator threads("/proc/self/task");
    return std::distance(begin(threads), end(threads));
}

/// Children are forked while another thread is at work, and each has threads of its own.
void fork_at_work() {
    tubal::set_thread_count(3);
    std::atomic<bool> is_done = false;
    multiply_at_several_depths();
    std::thread other([&] {
        while (!is_done) {
            multiply_at_several_depths();
        }
    });
    for (int round = 0; round < 20; ++round) {
        if (fork() == 0) {
            alarm(60);
            multiply_at_several_depths();
            multiply(300, 16);
            _exit(threads_of_this_process() > 1 ? 0 : 1);
        }
        if (int status = 0; wait(&status) < 0 || status != 0) {
            std::abort();
        }
    }
    is_done = true;
    other.join();
}

void inside_openmp() {
#pragma omp parallel for num_threads(4)
    for (int task = 0; task < 16; ++task) {
        multiply_at_several_depths();
    }
}

void print_threads() {
    multiply(300, 16);
    std::cout << tubal::thread_count() << ' ' << threads_of_this_process() << '\n';
}

void print_instruction_set() { std::cout << tubal::instruction_set() << '\n'; }

void write_under_a_locale() {
    struct Grouping : std::numpunct<char> {
    protected:
        std::string do_grouping() const override { return "\3"; }
    };
    std::locale::global(std::locale(std::locale(), new Grouping));
    const std::vector<double> values(2000);
    write_npy("a.npy", tubal::io::Array(values.data(), {2000}));
    std::cout << tubal::io::read_npy("a.npy").shape().size() << '\n';
}

/// As the README's.
void print_first_example() {
    tubal::Tensor<> a(2, 2, 3);
    a.lateral(0) << 1, 2, 3, 4, 5, 6;
    a.lateral(1) << 2, 0, 1, 3, 1, 2;
    std::cout << (a * transpose(a)).frontal(0) << '\n';
    std::cout << "error at rank 1: " << norm(a - svd(a, {.rank = 1}).reconstruct()) / norm(a)
              << '\n';
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> parts{{"exit", at_exit},
                                                  {"plan", plan_on_another_thread},
                                                  {"cleanup", clean_up_fftw},
                                                  {"fork", fork_at_work},
                                                  {"openmp", inside_openmp},
                                                  {"threads", print_threads},
                                                  {"instructions", print_instruction_set},
                                                  {"memory", count_kept_memory},
                                                  {"locale", write_under_a_locale},
                                                  {"first", print_first_example}};
    parts.at(argc > 1 ? argv[1] : "")();
}
