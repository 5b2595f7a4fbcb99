// Splits a video into a background of low tubal rank and a sparse foreground.

#include "support/terminal.hpp"
#include "support/video.hpp"

#include <tubal/io/load.hpp>
#include <tubal/tubal.hpp>

#include <CLI/CLI.hpp>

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

    std::cout << video.cols() << " frames; the background has tubal rank "
              << tubal_rank(background, {.tolerance = 1e-3}) << '\n';
    if (file.empty()) {
        const auto still = by_pixels(scene(true)).tensor<double, tubal::Fft>();
        std::cout << "PSNR against the true background: " << psnr(still, video) << " dB before, "
                  << psnr(still, background) << " dB after\n";
    }
    if (!picture.empty()) {
        draw_frames(picture, {frames, shaped_like(frames, background),
                              shaped_like(frames, magnitudes(foreground))});
    }
} catch (const std::exception& error) {
    std::cerr << "background: " << error.what() << '\n';
    return 1;
}
