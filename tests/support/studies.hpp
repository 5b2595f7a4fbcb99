#pragma once

// Generated studies, for the manual's recipes and for tests/scripts/studies_test.sh.

#include <tubal/core/random.hpp>
#include <tubal/io/load.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace testing {

/// In the treated arm, taxon_3 rises. Subject p1 misses day 7.
inline void write_visits(tubal::Random& random) {
    std::string text = "Participant,Day,Group,taxon_1,taxon_2,taxon_3,=taxon_4\n";
    for (int subject = 0; subject < 12; ++subject) {
        for (const int day : {0, 3, 7, 14}) {
            std::vector<std::string> row{"p" + std::to_string(subject), std::to_string(day),
                                         subject % 2 == 0 ? "A&B" : "control"};
            for (int taxon = 1; taxon <= 4; ++taxon) {
                row.push_back(std::to_string(1 + (0.2 * random.uniform()) +
                                             (taxon == 3 && subject % 2 == 0 ? day : 0)));
            }
            text += subject == 1 && day == 7 ? "" : tubal::io::csv_line(row);
        }
    }
    tubal::io::write_text("visits.csv", text);
}

/// In the patients, region 3 follows regions 5, 7 and 9.
inline void write_scans(tubal::Random& random) {
    for (int subject = 0; subject < 40; ++subject) {
        tubal::Matrix<double> series(12, 40 + (subject % 3));
        for (double& value : series.reshaped()) {
            value = random.normal();
        }
        if (subject % 2 == 0) {
            series.row(2) += series.row(4) + series.row(6) + series.row(8);
        }
        const std::filesystem::path folder = "scans/sub-" + std::to_string(subject);
        create_directories(folder);
        std::ostringstream text;
        text << series.format(Eigen::IOFormat(6, Eigen::DontAlignCols, ","));
        tubal::io::write_text(folder / "timeseries_aal.csv", text.str());
        tubal::io::write_text(folder / "phenotypic.csv",
                              subject % 2 == 0 ? "Sex,DX\nF,ADHD\n" : "Sex,DX\nF,Control\n");
    }
}

/// Three fields with noisy spectra, of which a map labels every seventh pixel; and the same as
/// volumes.
inline void write_fields(tubal::Random& random) {
    tubal::Tensor<float> cube(30, 36, 20);
    std::vector<std::uint8_t> truth;
    std::vector<std::uint8_t> some;
    for (int n = 0; n < 30 * 36; ++n) {
        const int field = n % 36 / 12;
        truth.push_back(field + 1);
        some.push_back(n % 7 == 0 ? field + 1 : 0);
        for (int k = 0; k < 20; ++k) {
            cube(n / 36, n % 36, k) =
                static_cast<float>(5 + std::sin(0.3 * k * (field + 1)) + random.normal());
        }
    }
    const tubal::io::Array array(cube);
    const tubal::io::Geometry geometry{.spacing = {0.5, 0.5, 2}, .unit = "mm"};
    tubal::io::write_mat("cube.mat", {{"cube", array}});
    tubal::io::write_mat("map.mat", {{"gt", {some.data(), {30, 36}}}});
    tubal::io::write_png("truth.png", {truth.data(), {30, 36}});
    tubal::io::write_nifti("head.nii.gz", {array, geometry});
    tubal::io::write_tiff("stack.tif",
                          {array.arranged({20, 30, 36}, {tubal::Index{30} * 36, 1, 30}), geometry});
}

/// Into the current folder.
inline void write_studies() {
    tubal::Random random(0);
    write_visits(random);
    write_scans(random);
    write_fields(random);
}

} // namespace testing
