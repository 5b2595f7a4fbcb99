// What the command does as a process: pipes, signals and memory.

#include "commands.hpp"

#include <tubal/io/pipes.hpp>
#include <tubal/io/replace_file.hpp>

#include <csignal>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace cli {
namespace {

extern "C" void clean_up_and_end(int signal) {
    tubal::io::remove_unfinished_files();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

void store_pipes(Arguments& arguments) {
    for (std::string* const path : arguments.inputs()) {
        *path = tubal::io::stored_if_pipe(*path);
    }
}

void keep_freed_memory() {
#ifdef __GLIBC__
    // NOLINTBEGIN(*-mt-unsafe): no thread has started
    mallopt(M_MMAP_THRESHOLD, 32 << 20); // the most that malloc would raise these two to by itself
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_TOP_PAD, 16 << 20);
    // NOLINTEND(*-mt-unsafe)
#endif
}

void clean_up_on_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(signal, clean_up_and_end) == SIG_IGN) { // as under nohup
            std::signal(signal, SIG_IGN);
        }
    }
}

} // namespace cli
