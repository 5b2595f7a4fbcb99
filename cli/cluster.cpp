#include "../examples/support/sheet.hpp"
#include "../examples/support/table.hpp"
#include "../examples/support/terminal.hpp"
#include "label_files.hpp"
#include "recipe.hpp"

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
                  std::vector<int> groups) {
    if (wants_array_of_labels(arguments, data)) {
        for (int& group : groups) {
            group += data.map_size() ? 1 : 0; // in a map, 0 is no label
        }
        return write_labels(arguments, data, groups);
    }
    std::string text = tubal::io::csv_line({"sample", "label"});
    for (Index j = 0; j < data.count(); ++j) {
        text += tubal::io::csv_line({data.name(j), std::to_string(groups[j])});
    }
    write_text(arguments, text);
}

std::string proposal_text(const tubal::Proposal& proposal) {
    const char* const unclear = proposal.clarity > 0.35 ? "a likely choice" : "a doubtful choice";
    return join("Proposed ", counted(proposal.clusters, "cluster"), ": ",
                proposal.clarity > 0.5 ? "a clear choice" : unclear, " (clarity ",
                examples::fixed(proposal.clarity, 2), " of 1",
                proposal.runner_up != proposal.clusters ? join("; next best ", proposal.runner_up)
                                                        : "",
                "). --clusters sets the number\n");
}

} // namespace

void cluster(const Arguments& arguments) {
    const bool is_graph = arguments.method != "two-sided";
    if (!is_graph && !arguments.clusters) {
        throw UsageError("--method two-sided needs --clusters");
    }
    const tubal::io::SampleSource labelled = open_for(arguments, is_graph, tubal::io::Split::none);
    const tubal::io::SampleSource data = labelled.with_all_pixels();
    wants_array_of_labels(arguments, data); // if it is refused, before the work
    const tubal::Batches samples = images_of(arguments, data.batches());
    const Transform transform =
        chosen_transform(arguments, is_graph ? std::vector<Index>() : axes_of(data), samples);
    const Transform second =
        arguments.transform == "learned" ? Transform() : Transform({transform.spec().name});
    const auto [groups, representation, proposal] = tubal::find_clusters(
        samples,
        {.clusters = arguments.clusters,
         .method = is_graph ? tubal::ClusterMethod::graph : tubal::ClusterMethod::two_sided,
         .rank = arguments.rank,
         .second_rank = arguments.second_rank,
         .seed = arguments.seed,
         .progress = progress_line("cluster"),
         .representation = representation_of(arguments),
         .channels = data.channels()},
        transform, second);
    write_groups(arguments, data, groups);
    if (!arguments.picture.empty()) {
        draw_groups(arguments.picture, data, groups);
    }
    std::cerr << description(data);
    if (is_graph) {
        std::cerr << "Chose " << name_of(representation) << '\n';
    }
    if (proposal) {
        std::cerr << proposal_text(*proposal);
    }
    if (labelled.has_labels()) {
        std::vector<int> scored = data.map_size() ? std::vector<int>() : groups;
        for (const Index place : labelled.places()) {
            scored.push_back(groups[place]);
        }
        std::cerr << "Against its labels, NMI "
                  << examples::fixed(tubal::nmi(labelled.labels(), scored), 3) << " and accuracy "
                  << examples::fixed(100 * tubal::clustering_accuracy(labelled.labels(), scored), 2)
                  << "%\n";
    }
}

} // namespace cli
