#pragma once

// The arrays of each kind of model. docs/model-format.md describes them, and is a promise.

#include <tubal/algebra/svd.hpp>
#include <tubal/io/detail/models/archive.hpp>
#include <tubal/io/detail/models/rule_arrays.hpp>
#include <tubal/io/detail/models/transform_arrays.hpp>
#include <tubal/learn/classifier.hpp>
#include <tubal/learn/detail/scatter_arrays.hpp>
#include <tubal/learn/local_classifier.hpp>
#include <tubal/learn/nearest_classifier.hpp>
#include <tubal/learn/residual_classifier.hpp>
#include <tubal/learn/two_sided.hpp>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// What every model's arrays are read against. The images of an SVD are its lateral slices.
template <class Transform>
struct ModelFrame {
    Transform transform;
    Layout layout;
    Index height;

    operator ImageFrame() const { // NOLINT(*-explicit-*)
        return {{transform, layout.depth()}, height};
    }
};

/// For each kind of model: write() gives its arrays and returns its frame, and read() undoes that.
struct ModelArrays {
    using In = const ArchiveReader&;
    using Out = ArchiveWriter&;
    static constexpr Index most = Index{1} << 52;
    static constexpr Index any = ArchiveReader::any;

    template <class S, class T>
    static ModelFrame<T> write(Out out, const Projection<S, T>& model) {
        return write_subspace<T>(out, "", Access::state(model));
    }

    template <class S, class T>
    static Projection<S, T> read(In in, const ModelFrame<T>& frame,
                                 std::type_identity<Projection<S, T>> /*kind*/) {
        return Access::make<Projection<S, T>>(read_subspace(in, "", frame));
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const NearestClassifier<S, T>& source) {
        const auto& model = Access::state(source);
        const MatrixView<const double> points = model.index.points();
        out.list<int>("labels", model.labels);
        out.view("points", io::Array(points.data, {points.cols, points.rows}));
        return write_subspace<T>(out, "", model.subspace);
    }

    template <class S, class T>
    static NearestClassifier<S, T> read(In in, const ModelFrame<T>& frame,
                                        std::type_identity<NearestClassifier<S, T>> /*kind*/) {
        Subspace subspace = read_subspace(in, "", frame);
        std::vector<int> labels = in.labels("labels");
        Dense<double> points =
            read_points(in, in.array("points", {std::ssize(labels), subspace.dimension()}), 0,
                        std::ssize(labels));
        return Access::make<NearestClassifier<S, T>>(NearestModel{
            Labels(std::move(labels)), std::move(subspace), NeighbourIndex(std::move(points))});
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const ResidualClassifier<S, T>& source) {
        const auto& model = Access::state(source);
        out.number("rank", model.rank);
        out.list<int>("classes", model.labels);
        write_centre(out, "", model.reference);
        for (Index c = 1; c < std::ssize(model.classes); ++c) {
            write_subspace<T>(out, join("class_", c, '_'), *model.classes[c].subspace);
        }
        return write_subspace<T>(out, "class_0_", model.first());
    }

    template <class S, class T>
    static ResidualClassifier<S, T> read(In in, const ModelFrame<T>& frame,
                                         std::type_identity<ResidualClassifier<S, T>> /*kind*/) {
        ResidualModel model{in.integer("rank", 0, frame.height)};
        model.labels = read_classes(in);
        model.reference = read_centre(in, "", frame);
        for (Index c = 0; c < std::ssize(model.labels); ++c) {
            model.classes.push_back({std::make_shared<const Subspace>(
                read_subspace(in, join("class_", c, '_'), frame))});
            model.place(model.classes.back(), "io::load");
        }
        return Access::make<ResidualClassifier<S, T>>(std::move(model));
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const LocalClassifier<S, T>& source) {
        const auto& model = Access::state(source);
        const Embedding& embedding = model.embedding;
        std::vector<Index> sizes;
        for (const auto& members : model.classes) {
            sizes.push_back(members->points().cols);
        }
        out.number("neighbours", model.neighbours);
        out.list<int>("classes", model.labels);
        out.list<std::int64_t>("class_sizes", sizes);
        out.list<double>("class_factors", model.factors);
        out.list<double>("tone", std::array{embedding.tone().dark, embedding.tone().gain,
                                            embedding.tone().root_share});
        out.list<double>("weights", embedding.weights());
        out.view("points", io::Array::made<float>(
                               {}, {std::reduce(sizes.begin(), sizes.end()), embedding.dimension()},
                               [&](float* next) {
                                   for (const auto& members : model.classes) {
                                       const MatrixView<const double> points = members->points();
                                       copy(points,
                                            MatrixView<float>{next, points.rows, points.cols});
                                       next += points.rows * points.cols;
                                   }
                               }));
        return write_subspace<T>(out, "", embedding.subspace());
    }

    template <class S, class T>
    static LocalClassifier<S, T> read(In in, const ModelFrame<T>& frame,
                                      std::type_identity<LocalClassifier<S, T>> /*kind*/) {
        Subspace subspace = read_subspace(in, "", frame);
        const std::vector<double> tone = in.reals("tone", {3});
        if (!in.has("value_range")) { // the subspace is that of the toned images
            const double bright = tone[0] + (1 / tone[1]);
            subspace.set_value_range({std::min(tone[0], bright), std::max(tone[0], bright),
                                      std::abs(bright - tone[0]) / 6});
        }
        std::vector<double> weights = in.reals("weights", {subspace.dimension()});
        LocalModel model{in.integer("neighbours", 1, 1000),
                         {{tone[0], tone[1], tone[2]}, std::move(subspace), std::move(weights)}};
        model.labels = read_classes(in);
        model.factors = in.reals("class_factors", {std::ssize(model.labels)});
        const io::Array points = in.array("points", {any, model.embedding.dimension()});
        Index first = 0;
        for (const Index size : in.integers("class_sizes", {std::ssize(model.labels)}, 1, most)) {
            in.require(first + size <= points.shape()[0], "class_sizes", "counts too many points");
            model.classes.push_back(std::make_shared<const NeighbourIndex>(
                read_points(in, points, first, size), model.neighbours));
            first += size;
        }
        in.require(first == points.shape()[0], "class_sizes", "counts too few points");
        return Access::make<LocalClassifier<S, T>>(std::move(model));
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const Classifier<S, T>& source) {
        const ClassifierModel& model = Access::state(source);
        const ImageTraits& form = model.map.form;
        write_rule(out, model.rule());
        out.list<int>("classes", model.labels);
        out.number("pixel_channels", form.channels);
        out.list<double>("tone", std::array{form.tone.dark, form.tone.gain, form.tone.root_share});
        out.list<double>("pixel_range",
                         std::array{form.range.lowest, form.range.highest, form.range.usual_width});
        std::vector<Index> features;
        std::vector<double> shares;
        for (const auto& [basis, share] : model.map.parts) {
            const std::string prefix = join("feature_", features.size(), '_');
            write_subspace<T>(out, prefix, basis->subspace);
            out.list<double>(prefix + "weights", basis->weights);
            if (basis->feature == Feature::standardised) {
                out.list<double>(prefix + "scales", basis->scales);
            }
            features.push_back(static_cast<Index>(basis->feature));
            shares.push_back(share);
        }
        out.list<std::int64_t>("features", features);
        out.list<double>("feature_shares", shares);
        return {source.transform(), {source.transform(), form.width}, form.height};
    }

    template <class S, class T>
    static Classifier<S, T> read(In in, const ModelFrame<T>& frame,
                                 std::type_identity<Classifier<S, T>> /*kind*/) {
        const Index width = frame.layout.depth();
        const std::vector<double> tone = in.reals("tone", {3});
        const std::vector<double> range = in.reals("pixel_range", {3});
        FeatureMap map{{frame.height,
                        width,
                        in.integer("pixel_channels", 1, width),
                        {tone[0], tone[1], tone[2]},
                        {range[0], range[1], range[2]}}};
        in.require(width % map.form.channels == 0, "pixel_channels", "does not suit the width");
        const std::vector<Index> features =
            in.integers("features", {any}, 0, static_cast<Index>(Feature::tones));
        for (const double share : in.reals("feature_shares", {std::ssize(features)})) {
            in.require(share > 0, "feature_shares", "holds a value out of range");
            const std::string prefix = join("feature_", map.parts.size(), '_');
            const auto feature = static_cast<Feature>(features[map.parts.size()]);
            const FeatureFrame own(map.form, feature, transforms_of(frame.transform, width));
            Subspace subspace =
                read_subspace<T>(in, prefix, {frame.transform, own.transform.layout(), own.height});
            std::vector<double> weights = in.reals(prefix + "weights", {subspace.dimension()});
            std::vector<double> scales =
                feature == Feature::standardised
                    ? in.reals(prefix + "scales", {map.form.thumbnail().values()})
                    : std::vector<double>();
            map.parts.push_back(
                {std::make_shared<const FeatureBasis>(FeatureBasis{
                     feature, std::move(scales), std::move(subspace), std::move(weights)}),
                 share});
        }
        Labels labels(read_classes(in));
        auto rule =
            std::make_shared<const RidgeRule>(read_rule(in, map.dimension(), std::ssize(labels)));
        return Access::make<Classifier<S, T>>(
            ClassifierModel{std::move(map), std::move(labels), std::move(rule)}, frame.transform);
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const TwoSidedFeatures<S, T>& source) {
        const TwoSides& model = Access::state(source);
        out.number("weighted", Index{model.weighted});
        write_transform(out, "second_", write_subspace<T>(out, "second_", model.second).transform,
                        source.rank());
        return write_subspace<T>(out, "", model.first);
    }

    template <class S, class T>
    static TwoSidedFeatures<S, T> read(In in, const ModelFrame<T>& frame,
                                       std::type_identity<TwoSidedFeatures<S, T>> /*kind*/) {
        const auto read_side = [&](const std::string& prefix, const ModelFrame<T>& own) {
            Subspace side = read_subspace(in, prefix, own);
            in.require(side.dimension() == std::max<Index>(side.basis().cols(), 1) * side.width(),
                       prefix + "ranks", "must hold one positive rank throughout");
            return side;
        };
        Subspace first = read_side("", frame);
        const Index rank = first.basis().cols();
        const TransformSpec spec = read_transform(in, "second_", rank);
        const T second = transform_like(frame, spec);
        require_saved_transform(in, "second_", second, rank);
        Subspace other = read_side("second_", {second, {second, rank}, first.width()});
        return Access::make<TwoSidedFeatures<S, T>>(
            TwoSides{std::move(first), std::move(other), in.integer("weighted", 0, 1) == 1});
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const Svd<S, T>& source) {
        const auto& model = Access::state(source);
        out.slices("u", model.u);
        const auto v = model.v.whole();
        out.slices("v", *v, v);
        out.number("rule_rank", model.rule.rank.value_or(0));
        out.number("rule_energy", model.rule.energy.value_or(0));
        out.number("count", source.cols());
        out.list<std::int64_t>("ranks", model.u.widths());
        out.matrix("sigma", model.sigma);
        out.number("discarded", model.discarded);
        return {source.transform(), model.u.layout(), source.rows()};
    }

    template <class Scalar, class T>
    static Svd<Scalar, T> read(In in, const ModelFrame<T>& frame,
                               std::type_identity<Svd<Scalar, T>> /*kind*/) {
        using S = RealOf<Scalar>;
        const Index cols = in.integer("count", 1, most);
        const std::vector<Index> ranks =
            in.integers("ranks", {frame.layout.slices()}, 0, std::min(frame.height, cols));
        Slices<S> u = in.slices<S>("u", frame.layout, frame.height, ranks);
        Dense<S> sigma = in.matrix<S>("sigma", u.cols(), u.count());
        checked_size("io::load", {frame.height, cols, frame.layout.depth()});
        const Index full = std::min(frame.height, cols);
        const Index rank = in.has("rule_rank") ? in.integer("rule_rank", 0, full) : u.cols() % full;
        const double energy = in.has("rule_energy") ? in.size("rule_energy") : 0;
        const Truncation rule = svd_rule<S>(rank > 0 ? std::optional(rank) : std::nullopt,
                                            energy > 0 ? std::optional(energy) : std::nullopt);
        return Access::make<Svd<Scalar, T>>(
            Decomposition<S>{rule, in.size("discarded"), std::move(u), std::move(sigma),
                             RightVectors<S>(in.slices<S>("v", frame.layout, cols, ranks))},
            frame.transform);
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const Accumulator<S, T>& model) {
        write_scatter(out, "", Access::state(model));
        return {model.transform(), Access::state(model).layout(), model.height()};
    }

    template <class S, class T>
    static Accumulator<S, T> read(In in, const ModelFrame<T>& frame,
                                  std::type_identity<Accumulator<S, T>> /*kind*/) {
        return Access::make<Accumulator<S, T>>(read_scatter(in, "", frame));
    }

    template <class S, class T>
    static ModelFrame<T> write(Out out, const ClassAccumulator<S, T>& model) {
        std::vector<int> labels;
        for (const auto& [label, each] : model.classes()) {
            write_scatter(out, join("class_", labels.size(), '_'), Access::state(each));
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
            model.merge(
                Access::make<Accumulator<S, T>>(read_scatter(in, join("class_", c, '_'), frame)),
                labels[c]);
        }
        return model;
    }

    /// The labels that hold a model's names, or null if it is of a kind that has none.
    template <class Model>
    static auto* named_labels(Model& model) {
        if constexpr (requires { Access::state(model).labels; }) {
            return &Access::state(model).labels;
        } else {
            return static_cast<Labels*>(nullptr);
        }
    }

private:
    /// A user's policy with state cannot be made from a spec.
    template <class T>
    static T transform_like(const ModelFrame<T>& frame, const TransformSpec& spec) {
        if constexpr (is_own_policy<T>) {
            return transform_of<T>(spec);
        } else {
            return frame.transform;
        }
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

    template <class T>
    static ModelFrame<T> write_subspace(Out out, const std::string& prefix,
                                        const Subspace& subspace) {
        write_centre(out, prefix, subspace.centre());
        out.slices(prefix + "basis", subspace.basis());
        out.list<std::int64_t>(prefix + "ranks", subspace.basis().widths());
        out.matrix(prefix + "sigma", subspace.sigma());
        out.number(prefix + "energy", subspace.energy());
        return {subspace.transform().policy<T>(), subspace.layout(), subspace.height()};
    }

    template <class T>
    static Subspace read_subspace(In in, const std::string& prefix, const ModelFrame<T>& frame) {
        Centre centre = read_centre(in, prefix, frame);
        const std::vector<Index> ranks =
            in.integers(prefix + "ranks", {frame.layout.slices()}, 0, frame.height);
        Slices<double> basis =
            in.slices<double>(prefix + "basis", frame.layout, frame.height, ranks);
        Dense<double> sigma = in.matrix<double>(prefix + "sigma", any, basis.count());
        in.require(sigma.rows() >= basis.cols(), prefix + "sigma", "is too narrow");
        return {{frame.transform, frame.layout.depth()},
                std::move(centre),
                std::move(basis),
                std::move(sigma),
                in.size(prefix + "energy")};
    }
};

} // namespace tubal::inline TUBAL_BUILD::detail
