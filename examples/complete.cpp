// Hides most pixels of a video, and fills them in again.

#include "support/terminal.hpp"
#include "support/video.hpp"

#include <tubal/io/load.hpp>
#include <tubal/tubal.hpp>

#include <CLI/CLI.hpp>

using namespace examples;

int main(int argc, char** argv) try {
    CLI::App app("Hides most pixels of a video, and fills them in from low tubal rank.",
                 "complete");
    std::string file;
    double known = 0.2;
    std::string picture;
    app.add_option("file", file, "An array or a folder of frames; by default a generated scene");
    app.add_option("--keep", known, "The share of the pixels to keep")
        ->check(CLI::Range(0.0, 1.0))
        ->capture_default_str();
    app.add_option("--picture", picture, "Draw frames before and after, as a PNG file");
    CLI11_PARSE(app, argc, argv);

    const auto video =
        (file.empty() ? scene() : tubal::io::load_cube(file)).tensor<double, tubal::Fft>();
    const auto damaged = thinned(video, known);
    const auto filled = tubal::complete(damaged, {.progress = progress_line("complete")});

    std::cout << video.shape() << ", from " << 100 * known << "% of its pixels: PSNR "
              << psnr(video, filled) << " dB\n";
    if (!picture.empty()) {
        draw_frames(picture, {Array(video), Array(damaged), Array(filled)});
    }
} catch (const std::exception& error) {
    std::cerr << "complete: " << error.what() << '\n';
    return 1;
}
