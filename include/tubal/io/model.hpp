#pragma once

// Saving and loading models. Needs libzip: link tubal::npz.

#include <tubal/io/detail/models/geometry_arrays.hpp>
#include <tubal/io/detail/models/model_arrays.hpp>
#include <tubal/io/model_notes.hpp>
#include <tubal/io/npz.hpp>
#include <tubal/transform/any_transform.hpp>

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// The latest. A kind is saved in the first version that has it, so that earlier releases open it.
inline constexpr Index model_version = 2;

template <template <class, class> class Model>
inline constexpr const char* model_kind = "";
template <>
inline constexpr const char* model_kind<Projection> = "projection";
template <>
inline constexpr const char* model_kind<NearestClassifier> = "nearest";
template <>
inline constexpr const char* model_kind<ResidualClassifier> = "residual";
template <>
inline constexpr const char* model_kind<LocalClassifier> = "local";
template <>
inline constexpr const char* model_kind<Classifier> = "classifier";
template <>
inline constexpr const char* model_kind<TwoSidedFeatures> = "two-sided";
template <>
inline constexpr const char* model_kind<Svd> = "svd";
template <>
inline constexpr const char* model_kind<Accumulator> = "accumulator";
template <>
inline constexpr const char* model_kind<ClassAccumulator> = "class-accumulator";

template <class Model>
struct ModelTraits;

template <template <class, class> class Model, RealOrComplex S, class T>
struct ModelTraits<Model<S, T>> {
    using Scalar = S;
    using Transform = T;
    static constexpr std::string_view kind = model_kind<Model>;
    /// A model of this scalar type also loads as one of the wide type.
    static constexpr std::string_view narrow = Real<S> ? "float32" : "complex64";
    static constexpr std::string_view wide = Real<S> ? "float64" : "complex128";
    static constexpr std::string_view scalar = std::same_as<RealOf<S>, float> ? narrow : wide;
    static constexpr Index version = Real<S> && kind != "two-sided" ? 1 : 2;
};

} // namespace detail

namespace io {

using tubal::AnyTransform;
using tubal::spec_of;
using tubal::transform_of;
using tubal::TransformSpec;

/// A Projection, a classifier, TwoSidedFeatures, an Svd or an accumulator.
template <class Model>
concept Savable = (!detail::ModelTraits<Model>::kind.empty());

/// The arrays that save() would write, from which a ModelFile can also be made. They refer to the
/// model's memory. Throws std::invalid_argument unless ModelNotes::channels is 1, or is 3 and
/// divides the width.
template <Savable Model>
NamedArrays arrays_of(const Model& model, const ModelNotes& notes = {}) {
    detail::ArchiveWriter out;
    const auto frame = detail::ModelArrays::write(out, model);
    const Index width = frame.layout.depth();
    if (notes.channels != 1 && (notes.channels != 3 || width % 3 != 0)) {
        detail::refuse("io::save", "there are ", notes.channels,
                       " channels, but must be 1, or 3 that share the width");
    }
    out.number("tubal_version", detail::ModelTraits<Model>::version);
    out.text("kind", std::string(detail::ModelTraits<Model>::kind));
    out.text("scalar", std::string(detail::ModelTraits<Model>::scalar));
    detail::write_transform(out, "", frame.transform, width);
    out.list<std::int64_t>("image_size", std::array{frame.height, width});
    out.number("channels", notes.channels);
    for (const auto& [name, is_set] :
         {std::pair("resizes", notes.resizes), std::pair("crops", notes.crops),
          std::pair("frames_first", notes.frames_first)}) {
        if (is_set) {
            out.number(name, Index{1});
        }
    }
    if (notes.neighbourhood > 0) {
        out.number("neighbourhood", notes.neighbourhood);
    }
    detail::write_geometry(out, notes.geometry);
    if (!notes.source.empty()) {
        out.text("source", notes.source);
    }
    const Labels* const own = detail::ModelArrays::named_labels(model);
    if (const LabelNames& named =
            notes.label_names.empty() && own != nullptr ? own->names() : notes.label_names;
        !named.empty()) {
        std::vector<int> labels;
        std::vector<std::string> names;
        for (const auto& [label, name] : named) {
            labels.push_back(label);
            names.push_back(name);
        }
        out.list<int>("named_labels", labels);
        out.view("label_names", text_array(names));
    }
    return out.arrays();
}

/// Saves a model as a .npz file. An existing file is replaced atomically. Throws as arrays_of()
/// does, and FileError.
template <Savable Model>
void save(const std::filesystem::path& path, const Model& model, const ModelNotes& notes = {}) {
    write_npz(path, arrays_of(model, notes));
}

/// A saved model of any kind, read into memory.
/// \snippet examples.cpp io-ModelFile
class ModelFile {
public:
    /// Reads the file. Throws FileError if it is not a model, is corrupt, or has a later format
    /// version.
    explicit ModelFile(const std::filesystem::path& path) : ModelFile(path, read_arrays(path)) {}

    /// Takes the result of arrays_of(), and a path for error messages. Throws FileError as for a
    /// file.
    ModelFile(const std::filesystem::path& path, NamedArrays arrays)
        : state_(path, std::move(arrays)) {
        if (const Index version = state_.integer("tubal_version", 1, 1'000'000'000);
            version > detail::model_version) {
            throw FileError(path, "is a model of format version ", version,
                            ", but this release of tubal reads up to version ",
                            detail::model_version);
        }
        kind_ = state_.text("kind");
        if (kind_ == "compressed") { // Compressed reads the rest
            return;
        }
        scalar_ = state_.text("scalar");
        size_ = state_.integers("image_size", {2}, 1, Index{1} << 40);
        state_.require(height() <= (Index{1} << 43) / width(), "image_size", "is too large");
        transform_ = detail::read_transform(state_, "", width());
        notes_.channels = state_.integer("channels", 1, 3);
        state_.require(notes_.channels != 2 && width() % notes_.channels == 0, "channels",
                       "does not suit the width");
        notes_.source = state_.has("source") ? state_.text("source") : "";
        notes_.resizes = state_.has("resizes") && state_.integer("resizes", 0, 1) == 1;
        notes_.crops = state_.has("crops") && state_.integer("crops", 0, 1) == 1;
        notes_.frames_first =
            state_.has("frames_first") && state_.integer("frames_first", 0, 1) == 1;
        notes_.neighbourhood =
            state_.has("neighbourhood") ? state_.integer("neighbourhood", 1, 255) : 0;
        notes_.geometry = detail::read_geometry(state_);
        if (state_.has("named_labels")) {
            const std::vector<int> labels = state_.labels("named_labels");
            const std::vector<std::string> names = state_.texts("label_names", std::ssize(labels));
            for (std::size_t i = 0; i < labels.size(); ++i) {
                notes_.label_names[labels[i]] = names[i];
            }
        }
    }

    /// Whether an archive is a saved model: whether it has an array named `tubal_version`.
    static bool is_model(const NpzFile& file) {
        return std::ranges::count(file.names(), "tubal_version") > 0;
    }

    /// The path that error messages name.
    const std::filesystem::path& path() const { return state_.path(); }

    /// "classifier", "projection", "nearest", "residual", "local", "two-sided", "svd",
    /// "accumulator", "class-accumulator" or "compressed". For the last, the members below do not
    /// apply: construct a Compressed.
    const std::string& kind() const { return kind_; }

    /// The model's scalar type: "float32", "float64", "complex64" or "complex128".
    const std::string& scalar() const { return scalar_; }

    /// The transform under which it was saved.
    const TransformSpec& transform() const { return transform_; }

    /// The height of its images, or the rows of an Svd.
    Index height() const { return size_[0]; }

    /// The width of its images, or the depth of an Svd.
    Index width() const { return size_[1]; }

    /// What was saved beside the model.
    const ModelNotes& notes() const { return notes_; }

    /// Builds the model under a given transform, which only a user's policy with state needs.
    /// Throws as the overload without arguments does.
    template <Savable Model, class Transform = detail::ModelTraits<Model>::Transform>
    Model load(const Transform& transform) const {
        using Traits = detail::ModelTraits<Model>;
        expect("the kind", kind_, Traits::kind);
        expect("the scalar type", scalar_, scalar_ == Traits::narrow ? scalar_ : Traits::scalar);
        expect("the transform", transform_.name, spec_of(transform).name);
        return as_file_error([&] {
            const detail::ModelFrame<Transform> frame{
                transform, detail::layout_for<typename Traits::Scalar>(transform, width()),
                height()};
            detail::require_saved_transform(state_, "", transform, width());
            Model model = detail::ModelArrays::read(state_, frame, std::type_identity<Model>());
            if (Labels* const labels = detail::ModelArrays::named_labels(model)) {
                labels->take_names_of(Labels({}, notes_.label_names));
            }
            return model;
        });
    }

    /// Builds the model, with the bits that were saved. A model of float may also be loaded as one
    /// of double. Throws FileError if the kind, the scalar type or the transform does not match, or
    /// the data is corrupt.
    template <Savable Model>
    Model load() const {
        using Transform = detail::ModelTraits<Model>::Transform;
        expect("the kind", kind_, detail::ModelTraits<Model>::kind);
        return load<Model>(as_file_error([&] { return transform_of<Transform>(transform_); }));
    }

private:
    friend struct detail::Access;

    static NamedArrays read_arrays(const std::filesystem::path& path) {
        const NpzFile file(path);
        if (!is_model(file)) {
            throw FileError(path, "is not a model: it has no array named tubal_version");
        }
        NamedArrays arrays{{"tubal_version", file.read("tubal_version")}};
        if (arrays.at("tubal_version").size() == 1 &&
            arrays.at("tubal_version").values()[0] <= detail::model_version) {
            for (const std::string& name : file.names()) {
                arrays.emplace(name, file.read(name));
            }
        }
        return arrays;
    }

    void expect(const char* what, std::string_view found, std::string_view wanted) const {
        if (found != wanted) {
            throw FileError(path(), "holds a model with ", what, ' ', found, ", not ", wanted);
        }
    }

    template <class Step>
    auto as_file_error(Step step) const {
        try {
            return step();
        } catch (const std::invalid_argument& error) {
            throw FileError(path(), "is not a model that can be used: ", error.what());
        } catch (const std::overflow_error& error) {
            throw FileError(path(), "is a corrupt model: ", error.what());
        }
    }

    detail::ArchiveReader state_;
    std::string kind_;
    std::string scalar_;
    TransformSpec transform_;
    std::vector<Index> size_{1, 1};
    ModelNotes notes_;
};

/// Loads a saved model, as in `load<Classifier<>>("model.npz")`. A user's policy with state is the
/// last argument. Throws as ModelFile and its ModelFile::load() do.
template <Savable Model, class... Transform>
Model load(const std::filesystem::path& path, const Transform&... transform) {
    return ModelFile(path).load<Model>(transform...);
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
