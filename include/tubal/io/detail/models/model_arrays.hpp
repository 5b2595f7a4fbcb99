#pragma once

// The arrays of each kind of model. docs/model-format.md describes them, and is a promise.

#include <tubal/algebra/svd.hpp>
#include <tubal/io/detail/models/archive.hpp>
#include <tubal/learn/local_classifier.hpp>
#include <tubal/learn/nearest_classifier.hpp>
#include <tubal/learn/residual_classifier.hpp>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace tubal::detail {

/// What every model's arrays are read against. The images of an SVD are its lateral slices.
template <class Transform>
struct ModelFrame {
    Transform transform;
    Layout layout;
    Index height;
};

/// For each kind of model: write() gives its arrays and returns its frame, and read() undoes that.
struct Archivist {
    using In = const ArchiveReader&;
    using Out = ArchiveWriter&;
    static constexpr Index most = Index{1} << 52;
    static constexpr Index any = ArchiveReader::any;

    template <class S, class T>
    static ModelFrame<T> write(Out out, const Projection<S, T>& model) {
        return write_subspace(out, "", state_of(model));
    }

    template <class S, class T>
    static Projection<S, T> read(In in, const ModelFrame<T>& frame,
                                 std::type_identity<Projection<S, T>> /*kind*/) {
        return Projection<S, T>(read_subspace(in, "", frame));
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const NearestClassifier<S, T>& model) {
        const MatrixView<const double> points = model.index_.points();
        out.list<int>("labels", model.labels_);
        out.view("points", io::Array(points.data, {points.cols, points.rows}));
        return write_subspace(out, "", model.subspace_);
    }

    template <class S, class T>
    static NearestClassifier<S, T> read(In in, const ModelFrame<T>& frame,
                                        std::type_identity<NearestClassifier<S, T>> /*kind*/) {
        Subspace<T> subspace = read_subspace(in, "", frame);
        std::vector<int> labels = in.labels("labels");
        Dense<double> points =
            read_points(in, in.array("points", {std::ssize(labels), subspace.dimension()}), 0,
                        std::ssize(labels));
        return {Labels(std::move(labels)), std::move(subspace), std::move(points)};
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const ResidualClassifier<S, T>& model) {
        out.number("rank", model.rank_);
        out.list<int>("classes", model.labels_);
        write_centre(out, "", model.reference_);
        for (Index c = 1; c < std::ssize(model.classes_); ++c) {
            write_subspace(out, join("class_", c, '_'), *model.classes_[c].subspace);
        }
        return write_subspace(out, "class_0_", model.first());
    }

    template <class S, class T>
    static ResidualClassifier<S, T> read(In in, const ModelFrame<T>& frame,
                                         std::type_identity<ResidualClassifier<S, T>> /*kind*/) {
        ResidualClassifier<S, T> model(in.integer("rank", 0, frame.height));
        model.labels_ = read_classes(in);
        model.reference_ = read_centre(in, "", frame);
        for (Index c = 0; c < std::ssize(model.labels_); ++c) {
            model.classes_.push_back({std::make_shared<const Subspace<T>>(
                read_subspace(in, join("class_", c, '_'), frame))});
            model.place(model.classes_.back(), "io::load");
        }
        return model;
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const LocalClassifier<S, T>& model) {
        const Embedding<T>& embedding = model.embedding_;
        std::vector<Index> sizes;
        for (const auto& members : model.classes_) {
            sizes.push_back(members->points().cols);
        }
        out.number("neighbours", model.neighbours_);
        out.list<int>("classes", model.labels_);
        out.list<std::int64_t>("class_sizes", sizes);
        out.list<double>("class_factors", model.factors_);
        out.list<double>("tone", std::array{embedding.tone().dark, embedding.tone().gain,
                                            embedding.tone().root_share});
        out.list<double>("weights", embedding.weights());
        out.view("points", io::Array::made<float>(
                               {}, {std::reduce(sizes.begin(), sizes.end()), embedding.dimension()},
                               [&](float* next) {
                                   for (const auto& members : model.classes_) {
                                       const MatrixView<const double> points = members->points();
                                       copy(points,
                                            MatrixView<float>{next, points.rows, points.cols});
                                       next += points.rows * points.cols;
                                   }
                               }));
        return write_subspace(out, "", embedding.subspace());
    }

    template <class S, class T>
    static LocalClassifier<S, T> read(In in, const ModelFrame<T>& frame,
                                      std::type_identity<LocalClassifier<S, T>> /*kind*/) {
        Subspace<T> subspace = read_subspace(in, "", frame);
        const std::vector<double> tone = in.reals("tone", {3});
        if (!in.has("value_range")) { // the subspace is that of the toned images
            const double bright = tone[0] + (1 / tone[1]);
            subspace.set_value_range({std::min(tone[0], bright), std::max(tone[0], bright),
                                      std::abs(bright - tone[0]) / 6});
        }
        std::vector<double> weights = in.reals("weights", {subspace.dimension()});
        LocalClassifier<S, T> model(
            in.integer("neighbours", 1, 1000),
            {{tone[0], tone[1], tone[2]}, std::move(subspace), std::move(weights)});
        model.labels_ = read_classes(in);
        model.factors_ = in.reals("class_factors", {std::ssize(model.labels_)});
        const io::Array points = in.array("points", {any, model.embedding_.dimension()});
        Index first = 0;
        for (const Index size : in.integers("class_sizes", {std::ssize(model.labels_)}, 1, most)) {
            in.require(first + size <= points.shape()[0], "class_sizes", "counts too many points");
            model.classes_.push_back(std::make_shared<const NeighbourIndex>(
                read_points(in, points, first, size), model.neighbours_));
            first += size;
        }
        in.require(first == points.shape()[0], "class_sizes", "counts too few points");
        return model;
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const Svd<S, T>& model) {
        write_slices(out, "u", model.u_);
        const auto v = model.v_.whole();
        write_slices(out, "v", *v, v);
        out.number("rule_rank", model.rule_.rank.value_or(0));
        out.number("rule_energy", model.rule_.energy.value_or(0));
        out.number("count", model.cols());
        out.list<std::int64_t>("ranks", model.u_.widths());
        out.matrix("sigma", model.sigma_);
        out.number("discarded", model.discarded_);
        return {model.transform_, model.u_.layout(), model.rows()};
    }

    template <class S, class T>
    static Svd<S, T> read(In in, const ModelFrame<T>& frame,
                          std::type_identity<Svd<S, T>> /*kind*/) {
        const Index cols = in.integer("count", 1, most);
        const std::vector<Index> ranks =
            in.integers("ranks", {frame.layout.slices()}, 0, std::min(frame.height, cols));
        Slices<S> u = read_slices<S>(in, "u", frame.layout, frame.height, ranks);
        Matrix<S> sigma = in.matrix<S>("sigma", u.cols(), u.count());
        checked_size("io::load", {frame.height, cols, frame.layout.depth()});
        const Index full = std::min(frame.height, cols);
        const Index rank = in.has("rule_rank") ? in.integer("rule_rank", 0, full) : u.cols() % full;
        const double energy = in.has("rule_energy") ? in.size("rule_energy") : 0;
        const Truncation rule = svd_rule<S>(rank > 0 ? std::optional(rank) : std::nullopt,
                                            energy > 0 ? std::optional(energy) : std::nullopt);
        return {rule,
                in.size("discarded"),
                std::move(u),
                std::move(sigma),
                read_slices<S>(in, "v", frame.layout, cols, ranks),
                frame.transform};
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const Accumulator<S, T>& model) {
        write_scatter(out, "", state_of(model));
        return {model.transform(), state_of(model).layout, model.height()};
    }

    template <class S, class T>
    static Accumulator<S, T> read(In in, const ModelFrame<T>& frame,
                                  std::type_identity<Accumulator<S, T>> /*kind*/) {
        return {read_scatter(in, "", frame), frame.transform};
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const ClassAccumulator<S, T>& model) {
        std::vector<int> labels;
        for (const auto& [label, each] : model.classes()) {
            write_scatter(out, join("class_", labels.size(), '_'), state_of(each));
            labels.push_back(label);
        }
        out.number("class_count", std::ssize(labels));
        out.list<int>("classes", labels);
        return {model.transform(), {model.transform(), model.width()}, model.height()};
    }

    template <class S, class T>
    static ClassAccumulator<S, T> read(In in, const ModelFrame<T>& frame,
                                       std::type_identity<ClassAccumulator<S, T>> /*kind*/) {
        ClassAccumulator<S, T> model(frame.height, frame.layout.depth(), frame.transform);
        const std::vector<int> labels = read_classes(in, in.integer("class_count", 0, most));
        for (std::size_t c = 0; c < labels.size(); ++c) {
            model.merge({read_scatter(in, join("class_", c, '_'), frame), frame.transform},
                        labels[c]);
        }
        return model;
    }

    /// The labels that hold a model's names, or null if it is of a kind that has none.
    template <class Model>
    static auto* named_labels(Model& model) {
        if constexpr (requires { model.labels_; }) {
            return &model.labels_;
        } else if constexpr (requires { model.names_; }) {
            return &model.names_;
        } else {
            return static_cast<Labels*>(nullptr);
        }
    }

private:
    static void write_scatter(Out out, const std::string& prefix, const Scatter& scatter) {
        out.number(prefix + "count", scatter.count);
        if (scatter.count > 0) {
            std::vector<Index> ranks;
            for (const Dense<double>& factor : scatter.factors) {
                ranks.push_back(factor.rows());
            }
            const auto factors =
                std::make_shared<Slices<double>>(scatter.layout, scatter.height, ranks);
            for (Index f = 0; f < factors->count(); ++f) {
                copy(scatter.factors[f].view().adjoint(), (*factors)[f]);
            }
            write_centre(out, prefix, scatter.centre);
            out.number(prefix + "weight", scatter.weight);
            out.list<std::int64_t>(prefix + "ranks", ranks);
            write_slices(out, prefix + "factors", *factors, factors);
        }
    }

    template <class T>
    static Scatter read_scatter(In in, const std::string& prefix, const ModelFrame<T>& frame) {
        Scatter scatter{frame.layout, frame.height, in.integer(prefix + "count", 0, most)};
        if (scatter.count > 0) {
            scatter.centre = read_centre(in, prefix, frame);
            scatter.weight =
                in.has(prefix + "weight") ? in.size(prefix + "weight") : scatter.weight;
            const std::vector<Index> ranks =
                in.integers(prefix + "ranks", {frame.layout.slices()}, 0, frame.height);
            const Slices<double> factors =
                read_slices<double>(in, prefix + "factors", frame.layout, frame.height, ranks);
            for (Index f = 0; f < factors.count(); ++f) {
                scatter.factors.push_back(copy_of(factors[f].adjoint()));
            }
        }
        return scatter;
    }

    static std::vector<int> read_classes(In in, Index count = any) {
        std::vector<int> labels = in.labels("classes", count);
        in.require(std::ranges::adjacent_find(labels, std::greater_equal()) == labels.end(),
                   "classes", "does not ascend");
        return labels;
    }

    static Dense<double> read_points(In in, const io::Array& all, Index first, Index count) {
        Dense<double> points(all.shape()[1], count);
        in.fill("points", all, first * points.rows(), count * points.rows(), points.view().data,
                1e150);
        return points;
    }

    /// One vector in each row, plane after plane.
    template <class S>
    static void write_slices(Out out, const std::string& name, const Slices<S>& slices,
                             const std::shared_ptr<const void>& owner = nullptr) {
        out.view(name, {{},
                        {S{}, {slices.first_col(slices.layout().depth()), slices.rows()}},
                        std::shared_ptr<const void>(owner, slices.values().data())});
    }

    template <class S>
    static Slices<S> read_slices(In in, const std::string& name, const Layout& layout, Index rows,
                                 const std::vector<Index>& ranks) {
        Index vectors = 0;
        for (Index f = 0; f < layout.slices(); ++f) {
            vectors += std::min(most - vectors, ranks[f] * layout[f].multiplicity());
        }
        const io::Array stored = in.array(name, {vectors, rows});
        Slices<S> slices(layout, rows, ranks);
        in.fill(name, stored, 0, stored.size(), slices.values().data(), 1e30);
        return slices;
    }

    static void write_centre(Out out, const std::string& prefix, const Centre& centre) {
        out.list<double>(prefix + "origin", centre.origin);
        out.list<double>(prefix + "offset", centre.offset);
        out.number(prefix + "spread", centre.spread);
        if (const auto [lowest, highest, usual_width] = centre.range;
            std::isfinite(highest - lowest)) {
            out.list<double>(prefix + "value_range", std::array{lowest, highest, usual_width});
        }
    }

    template <class T>
    static Centre read_centre(In in, const std::string& prefix, const ModelFrame<T>& frame) {
        const Index pixels = frame.height * frame.layout.depth();
        Centre centre{in.reals<Pixels>(prefix + "origin", {pixels}),
                      in.reals<Pixels>(prefix + "offset", {pixels}), in.size(prefix + "spread")};
        if (in.has(prefix + "value_range")) {
            const std::vector<double> range = in.reals(prefix + "value_range", {3});
            centre.range = {range[0], range[1], range[2]};
        } else { // roughly
            const Extent mean = Extent::of(centre.mean().data(), pixels);
            centre.range = {mean.lowest - centre.spread, mean.highest + centre.spread,
                            mean.width() / 2};
        }
        return centre;
    }

    template <class T>
    static ModelFrame<T> write_subspace(Out out, const std::string& prefix,
                                        const Subspace<T>& subspace) {
        write_centre(out, prefix, subspace.centre());
        write_slices(out, prefix + "basis", subspace.basis());
        out.list<std::int64_t>(prefix + "ranks", subspace.basis().widths());
        out.matrix(prefix + "sigma", subspace.sigma());
        out.number(prefix + "energy", subspace.energy());
        return {subspace.transform(), subspace.layout(), subspace.height()};
    }

    template <class T>
    static Subspace<T> read_subspace(In in, const std::string& prefix, const ModelFrame<T>& frame) {
        Centre centre = read_centre(in, prefix, frame);
        const std::vector<Index> ranks =
            in.integers(prefix + "ranks", {frame.layout.slices()}, 0, frame.height);
        Slices<double> basis =
            read_slices<double>(in, prefix + "basis", frame.layout, frame.height, ranks);
        Matrix<double> sigma = in.matrix<double>(prefix + "sigma", any, basis.count());
        in.require(sigma.rows() >= basis.cols(), prefix + "sigma", "is too narrow");
        return {frame.transform, std::move(centre), std::move(basis), std::move(sigma),
                in.size(prefix + "energy")};
    }
};

} // namespace tubal::detail
