// Fitting and using models. `images` is a tubal._images.Images.

#include "models.hpp"

#include <tubal/learn/cluster.hpp>
#include <tubal/learn/learned_transform.hpp>

#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string_view.h>

namespace binding {
namespace {

using tubal::Batches;
using tubal::ProgressCallback;

/// Each pass asks Python for the arrays of count x height x width anew.
Batches batches_of(nb::handle images) {
    const auto [count, height, width] = nb::cast<std::array<Index, 3>>(images.attr("shape"));
    const Batches all(count, height, width, [images](const Batches::Take& take) {
        holding_gil([&] {
            for (const nb::handle batch : images) {
                const Buffer values(batch);
                const tubal::io::Array array = array_of(values);
                releasing_gil([&] { take(array.images()); });
            }
        });
    });
    return nb::cast<bool>(images.attr("screen")) ? all : unscreened(all);
}

Index channels_of(nb::handle images) { return nb::cast<Index>(images.attr("channels")); }

tubal::Labels labels_of(nb::handle numbers, const tubal::LabelNames& names) {
    const Buffer values(numbers);
    const std::vector<double> all = array_of(values).values();
    return tubal::Labels({all.begin(), all.end()}, names);
}

tubal::ProjectionOptions projection_options(const nb::dict& options) {
    return {option<Index>(options, "rank"), option<double>(options, "energy"),
            option<Index>(options, "coefficients")};
}

std::optional<tubal::Representation> representation_of(const nb::dict& options) {
    return named_option<tubal::Representation>(options, "representation",
                                               tubal::representation_names);
}

/// Defines name(images, labels, names, transform, options), where read(options) gives a Kind's.
template <class Kind, class Read>
void def_classifier(nb::module_& module, const char* name, Read read) {
    module.def(name, [=](nb::handle images, nb::handle numbers, const tubal::LabelNames& names,
                         const Transform& transform, const nb::dict& options) {
        const Batches samples = batches_of(images);
        const tubal::Labels labels = labels_of(numbers, names);
        auto given = read(options);
        const auto fit = [&](const ProgressCallback& progress) {
            given.progress = progress;
            return Kind(samples, labels, given, transform.orthogonal());
        };
        return Model{
            without_gil(fit, options["progress"]), transform, {names, channels_of(images)}};
    });
}

void bind_classifiers(nb::module_& module) {
    def_classifier<Classifier>(module, "fit_classifier", [](const nb::dict& options) {
        return tubal::ClassifierOptions{
            representation_of(options),
            named_option<tubal::Rule>(options, "rule", tubal::rule_names),
            option<bool>(options, "mirror"),
            option<double>(options, "penalty"),
            option<double>(options, "bandwidth"),
            option<Index>(options, "coefficients"),
            option<Index>(options, "channels")};
    });
    def_classifier<Nearest>(module, "fit_nearest", &projection_options);
    def_classifier<Residual>(module, "fit_residual", [](const nb::dict& options) {
        return tubal::ResidualOptions{option<Index>(options, "rank")};
    });
    def_classifier<Local>(module, "fit_local", [](const nb::dict& options) {
        tubal::LocalOptions given;
        given.coefficients = option<Index>(options, "coefficients").value_or(given.coefficients);
        given.neighbours = option<Index>(options, "neighbours").value_or(given.neighbours);
        return given;
    });
}

/// What `before` has seen, if there is one, and these images.
Model accumulate(const Model* before, nb::handle images, const Transform& transform,
                 nb::handle progress) {
    const Batches samples = batches_of(images);
    const auto add = [&](const ProgressCallback& callback) {
        Accumulator seen = before != nullptr ? std::get<Accumulator>(before->value)
                                             : Accumulator(samples.height(), samples.width(),
                                                           transform.orthogonal());
        seen.add(seen.count() > 0 ? screened_additions(samples, seen.value_range()) : samples,
                 callback);
        return seen;
    };
    return {without_gil(add, progress), transform,
            before != nullptr ? before->notes
                              : tubal::io::ModelNotes{.channels = channels_of(images)}};
}

Model fit_projection(const Model& seen, const nb::dict& options) {
    const tubal::ProjectionOptions given = projection_options(options);
    return {without_gil([&] { return Projection(std::get<Accumulator>(seen.value), given); }),
            seen.transform, seen.notes};
}

nb::object fit_two_sided(nb::handle images, const Transform& transform, const Transform& second,
                         const nb::dict& options) {
    const Batches samples = batches_of(images);
    const auto rank = option<Index>(options, "rank");
    const auto second_rank = option<Index>(options, "second_rank");
    const bool weighted = option<bool>(options, "weighted").value_or(false);
    tubal::Matrix<double> features;
    auto* const wanted = nb::cast<bool>(options["features"]) ? &features : nullptr;
    const auto fit = [&](const ProgressCallback& progress) {
        return TwoSided(samples, {rank, second_rank, weighted, progress}, transform.orthogonal(),
                        second.orthogonal(), wanted);
    };
    Model model{without_gil(fit, options["progress"]), transform, {{}, channels_of(images)}};
    return nb::make_tuple(std::move(model),
                          wanted != nullptr ? to_python(std::move(features)) : nb::none());
}

nb::object find_clusters(nb::handle images, const Transform& transform, const Transform& second,
                         const nb::dict& options) {
    const Batches samples = batches_of(images);
    constexpr std::array<std::string_view, 2> methods{"graph", "two-sided"};
    tubal::ClusterOptions given{
        .clusters = option<Index>(options, "n_clusters"),
        .method = named_option<tubal::ClusterMethod>(options, "method", methods)
                      .value_or(tubal::ClusterMethod::graph),
        .rank = option<Index>(options, "rank"),
        .second_rank = option<Index>(options, "second_rank"),
        .seed = static_cast<std::uint64_t>(option<Index>(options, "seed").value_or(0)),
        .representation = representation_of(options),
        .channels = channels_of(images)};
    const auto find = [&](const ProgressCallback& progress) {
        given.progress = progress;
        return tubal::find_clusters(samples, given, transform.orthogonal(), second.orthogonal());
    };
    const auto [groups, representation, proposal] = without_gil(find, options["progress"]);
    return nb::make_tuple(to_python(groups), name_of(representation),
                          proposal ? nb::cast(proposal->clarity) : nb::none());
}

/// Defines a method use(model, samples, progress), for the kinds of model that it takes.
template <class Use>
auto on_images(Use use) {
    return [=](const Model& own, nb::handle images, nb::handle progress) {
        const Batches samples = batches_of(images);
        const auto apply = [&]<class Kind>(const Kind& model) -> nb::object {
            if constexpr (std::invocable<Use, const Kind&, Batches, ProgressCallback>) {
                return computed(
                    [&](const ProgressCallback& callback) { return use(model, samples, callback); },
                    progress);
            } else {
                throw std::invalid_argument("the model is of another kind");
            }
        };
        return std::visit(apply, own.value);
    };
}

/// Height x count x width images as count x height x width, in the order of C.
nb::object images_to_python(const tubal::Tensor<double, AnyTransform>& laterals) {
    const auto [height, count, width] = laterals.shape();
    return give_to_numpy(without_gil([&] { return permute(laterals, {2, 0, 1}); }),
                         std::array{count, height, width}, {height * width, width, 1});
}

nb::object reconstruct(const Model& own, nb::handle rows) {
    const Buffer values(rows);
    return images_to_python(without_gil([&] {
        const tubal::Tensor<> columns(values.view<double>({1, 0, 2}));
        return std::get<Projection>(own.value).reconstruct(columns.frontal(0));
    }));
}

/// What one kind of model has to say of itself.
struct Facts {
    nb::dict all;

    void operator()(const Accumulator& seen) const { all["count"] = seen.count(); }
    void operator()(const Residual& model) const { all["rank"] = model.rank(); }
    void operator()(const Nearest& model) const { all["rank"] = model.projection().rank(); }
    void operator()(const Local& /*model*/) const {}

    void operator()(const Classifier& model) const {
        const auto& [representation, rule, mirror, penalty, bandwidth] = model.choice();
        all["choice"] =
            nb::make_tuple(name_of(representation), name_of(rule), mirror, penalty, bandwidth);
        all["estimated_accuracy"] = model.estimated_accuracy();
    }

    void operator()(const Projection& model) const {
        all["dimension"] = model.dimension();
        all["ranks"] = to_python(model.ranks());
    }

    void operator()(const TwoSided& model) const {
        all["rank"] = model.rank();
        all["second_rank"] = model.second_rank();
        all["weighted"] = model.is_weighted();
    }
};

nb::dict facts_of(const Model& own) {
    const Facts facts;
    const auto describe = [&](const auto& model) {
        facts(model);
        facts.all["size"] = nb::make_tuple(model.height(), model.width());
        if constexpr (requires { model.classes(); }) {
            facts.all["classes"] = to_python(std::vector<int>(model.classes()));
        }
    };
    std::visit(describe, own.value);
    facts.all["names"] = own.notes.label_names;
    facts.all["channels"] = own.notes.channels;
    facts.all["transform"] = nb::cast(own.transform, nb::rv_policy::copy);
    return facts.all;
}

void bind_model(nb::module_& module) {
    const auto predict = [](const auto& model, const Batches& x, const ProgressCallback& progress)
        requires requires { model.classes(); }
    { return model.predict(x, progress); };
    const auto scores = [](const auto& model, const Batches& x,
                           const ProgressCallback& progress) -> decltype(model.residuals(x)) {
        return model.residuals(x, progress);
    };
    const auto probabilities = [](const Classifier& model, const Batches& x,
                                  const ProgressCallback& progress) {
        return model.probabilities(x, progress);
    };
    const auto coefficients = []<std::same_as<Projection> Kind>(const Kind& model, const Batches& x,
                                                                const ProgressCallback& progress) {
        return model.coefficients(screened(x, model.value_range()), progress);
    };
    const auto features = [](const TwoSided& model, const Batches& x,
                             const ProgressCallback& progress) {
        return model.features(screened(x, model.value_range()), progress);
    };
    const auto part = [](auto function) {
        return [=](const Model& own) {
            return computed([&] { return std::invoke(function, std::get<Projection>(own.value)); });
        };
    };
    const auto any_progress = std::tuple(nb::arg("images"), nb::arg("progress").none());
    nb::class_<Model> model(module, "Model");
    const auto def = [&](const char* name, auto use) {
        model.def(name, on_images(use), get<0>(any_progress), get<1>(any_progress));
    };
    def("predict", predict);
    def("residuals", scores);
    def("probabilities", probabilities);
    def("coefficients", coefficients);
    def("features", features);
    model.def("facts", &facts_of)
        .def("reconstruct", &reconstruct)
        .def("mean", part(&Projection::mean))
        .def("basis", part(&Projection::basis))
        .def("loadings", part(&Projection::loadings))
        .def("singular_values", part(&Projection::singular_values))
        .def("explained_variance", part(&Projection::explained_variance))
        .def("components", [](const Model& own, Index count) {
            return images_to_python(
                without_gil([&] { return std::get<Projection>(own.value).components(count); }));
        });
}

} // namespace

void bind_learning(nb::module_& module) {
    using namespace nb::literals;
    bind_model(module);
    bind_classifiers(module);
    module.def("accumulate", &accumulate, "before"_a.none(), "images"_a, "transform"_a,
               "progress"_a.none());
    module.def("fit_projection", &fit_projection);
    module.def("fit_two_sided", &fit_two_sided);
    module.def("find_clusters", &find_clusters);
    module.def("learned_transform", [](nb::handle images) {
        const Batches samples = batches_of(images);
        return without_gil(
            [&] { return Transform{AnyTransform(spec_of(tubal::learned_transform(samples)))}; });
    });
}

} // namespace binding
