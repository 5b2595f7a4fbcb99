#include "../examples/support/sheet.hpp"
#include "../examples/support/table.hpp"
#include "../examples/support/terminal.hpp"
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
        sheet.write(folder / join("cluster-", group, ".png"));
    }
}

void write_groups(const Arguments& arguments, const tubal::io::SampleSource& data,
                  const std::vector<int>& groups) {
    if (tubal::io::is_array_name(arguments.output)) {
        return write_array(arguments.output, "labels", {groups.data(), {data.count()}});
    }
    std::string text = tubal::io::csv_line({"sample", "label"});
    for (Index j = 0; j < data.count(); ++j) {
        text += tubal::io::csv_line({data.name(j), std::to_string(groups[j])});
    }
    write_text(arguments, text);
}

} // namespace

void cluster(const Arguments& arguments) {
    const tubal::io::SampleSource data = open_data(arguments, tubal::io::Split::none);
    const auto progress = examples::progress_line("cluster");
    const auto method = arguments.method == "two-sided" ? tubal::ClusterMethod::two_sided
                                                        : tubal::ClusterMethod::graph;
    const tubal::Batches samples = images_of(arguments, data.batches());
    const Transform transform = chosen_transform(arguments, axes_of(data), samples);
    const Transform second =
        arguments.transform == "learned" ? Transform() : Transform({transform.spec().name});
    const std::vector<int> groups = tubal::cluster(samples,
                                                   {.clusters = arguments.clusters,
                                                    .method = method,
                                                    .rank = arguments.rank,
                                                    .second_rank = arguments.second_rank,
                                                    .seed = arguments.seed,
                                                    .progress = progress},
                                                   transform, second);
    write_groups(arguments, data, groups);
    if (!arguments.picture.empty()) {
        draw_groups(arguments.picture, data, groups);
    }
    std::cerr << description(data);
    if (data.has_labels()) {
        std::cerr << "Against its labels, NMI "
                  << examples::fixed(tubal::nmi(data.labels(), groups), 3) << " and accuracy "
                  << examples::fixed(100 * tubal::clustering_accuracy(data.labels(), groups), 2)
                  << "%\n";
    }
}

} // namespace cli
