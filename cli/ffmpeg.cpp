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
#include <cstring>
#include <map>
#include <memory>
#include <ranges>
#include <sstream>

extern char** environ; // NOLINT(*-non-const-global-variables, *-redundant-declaration)

namespace cli {
namespace {

using tubal::Index;
using tubal::io::Array;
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
    const bool is_at_start = std::fseek(file.get(), 0, SEEK_SET) == 0;
    bytes.resize(is_at_start ? std::fread(bytes.data(), 1, bytes.size(), file.get()) : 0);
    return bytes;
}

/// Its frames as PAM images of 8 or 16 bits, one after another. The name is only ever a file's: no
/// shell sees it, and ffmpeg may open nothing but files.
std::string frames_of(const std::string& video) {
    std::vector<std::string> words{
        "ffmpeg", "-nostdin", "-v", "error", "-xerror", "-protocol_whitelist", "file"};
    words.insert(words.end(), {"-i", "file:" + video, "-map", "0:v:0", "-f", "image2pipe"});
    words.insert(words.end(),
                 {"-vf", "format=rgb24|gray|rgb48be|gray16be", "-c:v", "pam", "pipe:1"});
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
    Index width = 0;
    Index height = 0;
    Index channels = 0;
    Index white = 0;
    std::string word;
    if (!(std::istringstream(bytes.substr(0, 100)) >> word >> word >> width >> word >> height >>
          word >> channels >> word >> white)) {
        throw FileError(video, "has no frames");
    }
    const Index header = static_cast<Index>(bytes.find("ENDHDR\n")) + 7;
    const Index frame = height * width * channels * (white > 255 ? 2 : 1);
    const Index count = std::ssize(bytes) / (header + frame);
    const auto stacked = [&]<class T>(T /*zero*/) {
        const Index size = count * height * width * channels;
        bool is_grey = true;
        const Array all = Array::made<T>(video, {size}, [&](T* out) {
            for (Index k = 0; k < count; ++k) {
                std::memcpy(out + (k * size / count), &bytes[header + (k * (header + frame))],
                            frame);
            }
            if (sizeof(T) > 1 && std::endian::native == std::endian::little) {
                std::transform(out, out + size, out, std::byteswap<T>);
            }
            for (Index i = 0; is_grey && channels == 3 && i < size; i += 3) {
                is_grey = out[i] == out[i + 1] && out[i] == out[i + 2];
            }
        });
        return all.arranged({count, height, width, is_grey ? 1 : 3},
                            {size / count, width * channels, channels, 1});
    };
    TemporaryFile array = temporary_file(video);
    const std::string path = path_of(array);
    tubal::io::write_npy(path, white > 255 ? stacked(std::uint16_t{}) : stacked(std::uint8_t{}));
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
    for (const auto& [stand_in, video] : std::views::reverse(videos_by_stand_in())) {
        if (text.starts_with(stand_in)) {
            return text.replace(0, stand_in.size(), video);
        }
    }
    return text;
}

} // namespace cli
