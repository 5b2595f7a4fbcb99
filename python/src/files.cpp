// Models in files, and as the same named arrays in a pickle.

#include "models.hpp"

#include <tubal/io/compressed.hpp>
#include <tubal/io/model.hpp>

#include <nanobind/stl/filesystem.h>

#include <deque>

namespace binding {
namespace {

namespace io = tubal::io;

nb::object given_to_numpy(const io::Array& array) {
    const auto [owner, kept] = owned_by_python(array);
    return kept->visit([&](const auto* values) {
        return numpy_array(values, array.shape(), array.strides(), owner);
    });
}

/// They refer to the model.
io::NamedArrays arrays_of(const Model& own) {
    return std::visit([&](const auto& model) { return io::arrays_of(model, own.notes); },
                      own.value);
}

io::NamedArrays arrays_of(const Svd& own) {
    return std::visit([](const auto& factors) { return io::arrays_of(factors); }, own.value);
}

template <class Own>
void save(const Own& own, const std::filesystem::path& path) {
    run_without_gil(nb::none(), [&](const tubal::ProgressCallback& /*progress*/) {
        write_npz(path, arrays_of(own));
    });
}

template <class Own>
nb::dict state_of(const Own& own) {
    nb::dict state;
    for (const auto& [name, array] : without_gil([&] { return arrays_of(own); })) {
        const nb::object copy = given_to_numpy(array).attr("copy")();
        state[name.c_str()] =
            array.header().is_text()
                ? copy.attr("view")("S" + std::to_string(array.shape().back())).attr("squeeze")(-1)
                : copy;
    }
    return state;
}

template <class Policy>
Svd svd_of(const io::ModelFile& file) {
    if (file.scalar() == "float32") {
        return {file.load<tubal::Svd<float, Policy>>()};
    }
    if (file.scalar() == "complex64") {
        return {file.load<tubal::Svd<std::complex<float>, Policy>>()};
    }
    if (file.scalar() == "complex128") {
        return {file.load<tubal::Svd<std::complex<double>, Policy>>()};
    }
    return {file.load<tubal::Svd<double, Policy>>()};
}

decltype(Model::value) model_of(const io::ModelFile& file) {
    const std::string& kind = file.kind();
    if (kind == "accumulator") {
        return file.load<Accumulator>();
    }
    if (kind == "class-accumulator") {
        return Residual(file.load<tubal::ClassAccumulator<double, AnyTransform>>());
    }
    if (kind == "local") {
        return file.load<Local>();
    }
    if (kind == "nearest") {
        return file.load<Nearest>();
    }
    if (kind == "projection") {
        return file.load<Projection>();
    }
    if (kind == "residual") {
        return file.load<Residual>();
    }
    if (kind == "two-sided") {
        return file.load<TwoSided>();
    }
    return file.load<Classifier>();
}

/// The kind, and a Model, an Svd or the array that was compressed.
nb::object contents_of(const io::ModelFile& file) {
    if (file.kind() == "compressed") {
        const auto [values, frames_first] = without_gil([&] {
            const io::Compressed all(file);
            return std::pair(all.expand(), all.frames_first);
        });
        return nb::make_tuple(file.kind(), nb::make_tuple(given_to_numpy(values), frames_first));
    }
    if (file.kind() == "svd") {
        return nb::make_tuple(file.kind(), without_gil([&] {
                                  return file.transform().name == "matrix"
                                             ? svd_of<MatrixTransform>(file)
                                             : svd_of<AnyTransform>(file);
                              }));
    }
    return nb::make_tuple(file.kind(), without_gil([&] {
                              return Model{
                                  model_of(file), {AnyTransform(file.transform())}, file.notes()};
                          }));
}

nb::object restore(const nb::dict& state) {
    std::deque<Buffer> buffers;
    io::NamedArrays arrays;
    for (const auto& [name, array] : state) {
        arrays.emplace(nb::cast<std::string>(name), array_of(buffers.emplace_back(array)));
    }
    return contents_of(without_gil([&] { return io::ModelFile("the pickle", arrays); }));
}

} // namespace

void bind_files(nb::module_& module) {
    module.def("save", &save<Model>).def("save", &save<Svd>);
    module.def("state_of", &state_of<Model>).def("state_of", &state_of<Svd>);
    module.def("restore", &restore);
    module.def("load", [](const std::filesystem::path& path) {
        return contents_of(without_gil([&] { return io::ModelFile(path); }));
    });
}

} // namespace binding
