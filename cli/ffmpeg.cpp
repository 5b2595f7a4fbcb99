// Videos, through the ffmpeg program.

#include "commands.hpp"

#include <tubal/io/image_file.hpp>
#include <tubal/io/npy.hpp>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include <map>
#include <memory>
#include <sstream>

extern char** environ; // NOLINT(*-non-const-global-variables, *-redundant-declaration)

namespace cli {
namespace {

using tubal::Index;
using tubal::io::FileError;
using TemporaryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::map<std::string, std::string>& videos_by_stand_in() {
    static std::map<std::string, std::string> videos;
    return videos;
}

TemporaryFile temporary_file(const std::string& video) {
    TemporaryFile file(std::tmpfile(), [](std::FILE* open) { return std::fclose(open); });
    if (!file) {
        throw FileError(video, "cannot be decoded: there is no room for a temporary file");
    }
    return file;
}

std::string path_of(const TemporaryFile& file) {
    return "/dev/fd/" + std::to_string(fileno(file.get()));
}

std::string content_of(const TemporaryFile& file) {
    std::string bytes(std::filesystem::file_size(path_of(file)), '\0');
    std::rewind(file.get());
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    return bytes;
}

/// Its frames as PPM images, one after another. The name is only ever a file's: no shell sees it,
/// and ffmpeg may open nothing but files.
std::string frames_of(const std::string& video) {
    std::vector<std::string> words{
        "ffmpeg", "-nostdin",      "-v",   "error", "-xerror", "-protocol_whitelist", "file",
        "-i",     "file:" + video, "-map", "0:v:0", "-f",      "image2pipe",          "-pix_fmt",
        "rgb24",  "-c:v",          "ppm",  "pipe:1"};
    std::vector<char*> line(words.size() + 1);
    std::ranges::transform(words, line.begin(), [](std::string& word) { return word.data(); });
    const TemporaryFile frames = temporary_file(video);
    const TemporaryFile errors = temporary_file(video);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, fileno(frames.get()), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(errors.get()), STDERR_FILENO);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, line[0], &streams, nullptr, line.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (failure != 0) {
        throw FileError(video, "is a video, which tubal reads through the ffmpeg program. Install "
                               "that, as by apt install ffmpeg or brew install ffmpeg");
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (const std::string complaint = content_of(errors); status != 0 || !complaint.empty()) {
        throw FileError(video, "is cut short, corrupt or no video: ffmpeg says: ",
                        complaint.substr(0, complaint.find('\n')));
    }
    return content_of(frames);
}

/// Saves the video as frames x height x width x channels, in a file that lasts as long as the
/// process.
std::string decoded(const std::string& video) {
    std::string bytes = frames_of(video);
    std::istringstream start(bytes.substr(0, 40));
    std::string magic;
    Index width = 0;
    Index height = 0;
    int white = 0;
    if (!(start >> magic >> width >> height >> white)) {
        throw FileError(video, "has no frames");
    }
    const Index header = Index{start.tellg()} + 1;
    const Index each = header + (3 * height * width);
    const Index count = std::ssize(bytes) / each;
    bool is_grey = true;
    for (Index i = 0; is_grey && i < count * height * width; ++i) {
        const char* const pixel = &bytes[(((i / (height * width)) + 1) * header) + (3 * i)];
        is_grey = pixel[0] == pixel[1] && pixel[0] == pixel[2];
    }
    const tubal::io::Array all(std::bit_cast<const std::uint8_t*>(bytes.data()),
                               {std::ssize(bytes)});
    TemporaryFile array = temporary_file(video);
    const std::string path = path_of(array);
    tubal::io::write_npy(path, all.arranged({count, height, width, is_grey ? 1 : 3},
                                            {each, 3 * width, 3, 1}, header));
    videos_by_stand_in()[path] = video;
    static_cast<void>(array.release()); // NOLINT(*-unused-return-value)
    return path;
}

} // namespace

void decode_videos(Arguments& arguments) {
    for (std::string* const path : arguments.inputs()) {
        if (tubal::io::is_video_file(*path)) {
            *path = decoded(*path);
        }
    }
}

std::string as_typed(std::string text) {
    // From the last, so that /dev/fd/1 is not taken for the start of /dev/fd/10.
    for (auto each = videos_by_stand_in().rbegin(); each != videos_by_stand_in().rend();
         ++each) { // NOLINT(*-loop-convert)
        if (text.starts_with(each->first)) {
            return text.replace(0, each->first.size(), each->second);
        }
    }
    return text;
}

} // namespace cli
