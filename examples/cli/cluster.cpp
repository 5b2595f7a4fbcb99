#include "../support/sheet.hpp"
#include "../support/table.hpp"
#include "../support/terminal.hpp"
#include "models.hpp"

#include <iostream>

namespace cli {
namespace {

void draw_groups(const std::filesystem::path& folder, const tubal::io::SampleSource& data,
                 const std::vector<int>& groups) {
    create_directories(folder);
    std::map<int, std::vector<Index>> members;
    for (Index j = 0; j < data.count(); ++j) {
        members[groups[j]].push_back(j);
    }
    for (const auto& [group, places] : members) {
        examples::Sheet sheet(data.size().height, data.size().width, data.channels());
        for (const Index i : examples::spread_places(std::ssize(places), 64)) {
            const tubal::io::Array image = data.read(places[i], 1);
            sheet.add(image.images(), 0);
        }
        sheet.write(folder / tubal::detail::join("cluster-", group, ".png"));
    }
}

} // namespace

void cluster(const Arguments& arguments) {
    const tubal::io::SampleSource data = open_data(arguments, tubal::io::Split::none);
    const auto progress = examples::progress_line("cluster");
    const auto method = arguments.method == "two-sided" ? tubal::ClusterMethod::two_sided
                                                        : tubal::ClusterMethod::graph;
    const tubal::Batches samples = data.batches();
    const Transform transform = chosen_transform(arguments, {3, data.size().width}, samples);
    const Transform second =
        arguments.transform == "learned" ? Transform() : Transform({transform.spec().name});
    const std::vector<int> groups = tubal::cluster(samples,
                                                   {.clusters = arguments.clusters,
                                                    .method = method,
                                                    .seed = arguments.seed,
                                                    .progress = progress},
                                                   transform, second);
    write_labels(arguments, data, groups, {});
    if (!arguments.picture.empty()) {
        draw_groups(arguments.picture, data, groups);
    }
    std::cerr << description(data);
    if (data.has_labels()) {
        std::cerr << "Against its labels, NMI "
                  << examples::fixed(tubal::nmi(data.labels(), groups), 3) << '\n';
    }
}

} // namespace cli
