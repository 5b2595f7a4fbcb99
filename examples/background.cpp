// Splits a video into a background of low tubal rank and a sparse foreground.

#include "support/terminal.hpp"
#include "support/video.hpp"

#include <tubal/io/load.hpp>
#include <tubal/tubal.hpp>

#include <CLI/CLI.hpp>

#include <print>

using namespace examples;

int main(int argc, char** argv) try {
    CLI::App app("Splits a video into background and foreground by robust PCA.", "background");
    std::string file;
    std::string picture;
    app.add_option("file", file, "An array or a folder of frames; by default a generated scene");
    app.add_option("--picture", picture, "Draw frames and their two parts, as a PNG file");
    CLI11_PARSE(app, argc, argv);

    const Array frames = file.empty() ? scene() : tubal::io::load_cube(file);
    const auto video = by_pixels(frames).tensor<double, tubal::Fft>();
    const auto [background, foreground] =
        tubal::robust_pca(video, {.progress = progress_line("background")});

    std::println("{} frames; the background has tubal rank {}", video.cols(),
                 tubal_rank(background, {.tolerance = 1e-3}));
    if (file.empty()) {
        const auto still = by_pixels(scene(true)).tensor<double, tubal::Fft>();
        std::println("PSNR against the true background: {:g} dB before, {:g} dB after",
                     psnr(still, video), psnr(still, background));
    }
    if (!picture.empty()) {
        draw_frames(picture, {frames, shaped_like(frames, background),
                              shaped_like(frames, magnitudes(foreground))});
    }
} catch (const std::exception& error) {
    std::cerr << "background: " << error.what() << '\n';
    return 1;
}
