#pragma once

#include "text.hpp"

#include <tubal/io/file_error.hpp>
#include <tubal/io/replace_file.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace examples {

/// A chart that gnuplot draws. Only the examples' own words go into its script: the picture's path
/// never does, because gnuplot writes to its standard output.
class Plot {
public:
    enum class Style : bool { lines, bars };

    Plot(std::string x_label, std::string y_label, Style style = Style::lines)
        : x_label_(std::move(x_label)), y_label_(std::move(y_label)), style_(style) {}

    /// A point of the named series. Lines get a band of y +- spread.
    void add(const std::string& series, double x, double y, double spread = 0) {
        if (!points_.contains(series)) {
            names_.push_back(series);
        }
        points_[series] += join(x, ' ', y, ' ', spread, '\n');
    }

    void write_png(const std::filesystem::path& path) const {
        const auto close = [](std::FILE* file) { std::fclose(file); };
        const std::unique_ptr<std::FILE, decltype(close)> input(std::tmpfile());
        if (!input || std::fputs(script().c_str(), input.get()) < 0 ||
            std::fseek(input.get(), 0, SEEK_SET) != 0) {
            throw tubal::io::FileError(path,
                                       "cannot be drawn: there is no room for a temporary file");
        }
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path.c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
        std::string program = "gnuplot";
        const std::array<char*, 2> arguments{program.data(), nullptr};
        pid_t child = 0;
        const int error =
            posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (int status = 0; error != 0 || waitpid(child, &status, 0) < 0 || status != 0) {
            throw tubal::io::FileError(
                path, "cannot be drawn: that needs gnuplot, and a folder that can be written");
        }
    }

private:
    std::string script() const {
        std::ostringstream text;
        text << "set terminal pngcairo noenhanced size 1000,560 font 'sans,12'\n"
             << "set key outside right top Left reverse\nset grid ytics\nset border 3\nset tics "
                "nomirror\n"
             << "set xlabel '" << x_label_ << "'\nset ylabel '" << y_label_ << "'\n";
        if (style_ == Style::bars) {
            text << "set style fill solid noborder\nset style histogram gap 1\nset yrange [0:*]\n";
        }
        std::ostringstream parts;
        for (std::size_t i = 0; i < names_.size(); ++i) {
            text << "$s" << i << " << END\n" << points_.at(names_[i]) << "END\n";
            const std::string colour = join(" lc rgb '", colours.at(i % colours.size()), "'");
            parts << (i == 0 ? "plot $s" : ", $s") << i;
            if (style_ == Style::bars) {
                parts << " using 2:xtic(1) with histograms";
            } else {
                parts << " using 1:($2-$3):($2+$3) with filledcurves fs transparent solid 0.15 "
                         "noborder notitle"
                      << colour << ", $s" << i << " with linespoints lw 2 pt " << 4 + (i % 10);
            }
            parts << colour << " title '" << names_[i] << "'";
        }
        return text.str() + parts.str() + '\n';
    }

    static constexpr std::array colours{"#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9",
                                        "#cc79a7", "#777777", "#8c6d1f", "#000000", "#6a3d9a"};

    std::string x_label_;
    std::string y_label_;
    Style style_;
    std::vector<std::string> names_;
    std::map<std::string, std::string> points_;
};

} // namespace examples
