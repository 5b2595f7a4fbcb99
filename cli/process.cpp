// What the command does as a process: pipes and signals.

#include "commands.hpp"

#include <tubal/io/detail/formats/whole_file.hpp>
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
    using namespace tubal::detail;
    for (std::string* const path : arguments.inputs()) {
        if (!is_pipe(*path)) {
            continue;
        }
        // The copy takes the pipe's descriptor if it has one, so that messages name it as the user
        // did.
        const int given = Destination(*path).descriptor;
        const int pipe = given >= 0 ? given : open(path->c_str(), O_RDONLY);
        const File copy(std::tmpfile());
        if (pipe < 0 || !copy || !pour(pipe, fileno(copy.get())) ||
            dup2(fileno(copy.get()), pipe) < 0) {
            throw tubal::io::FileError(*path, "cannot be read: ", system_error_text());
        }
        *path = given >= 0 ? *path : join("/dev/fd/", pipe);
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
