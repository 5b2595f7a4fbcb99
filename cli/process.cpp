// What the command does as a process: pipes and signals.

#include "commands.hpp"

#include <tubal/io/pipes.hpp>
#include <tubal/io/replace_file.hpp>

#include <csignal>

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

void clean_up_on_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(signal, clean_up_and_end) == SIG_IGN) { // as under nohup
            std::signal(signal, SIG_IGN);
        }
    }
}

} // namespace cli
