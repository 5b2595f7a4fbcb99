// The module, and the parts of arrays.hpp, calls.hpp and operands.hpp that are no templates.

#include "operands.hpp"

#include <tubal/core/instruction_set.hpp>
#include <tubal/core/threads.hpp>
#include <tubal/io/file_error.hpp>

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <numpy/arrayobject.h>

#include <chrono>
#include <exception>
#include <string_view>

namespace binding {
namespace {

using Encoding = tubal::io::ArrayHeader::Encoding;

template <class... Types>
std::optional<tubal::io::ElementType> type_of_size(Index bytes) {
    std::optional<tubal::io::ElementType> found;
    ((found = std::cmp_equal(bytes, sizeof(Types)) ? Types{} : found), ...);
    return found;
}

/// From a format of Python's module `struct`.
std::optional<tubal::io::ElementType> element_type(std::string_view format, Index bytes) {
    if (format == "d" || format == "f" || format == "Zd" || format == "Zf") {
        return type_of_size<float, double>(bytes / std::ssize(format));
    }
    if (format.size() == 1 && std::string_view("bhilq").contains(format)) {
        return type_of_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(bytes);
    }
    if (format.size() == 1 && std::string_view("?BHILQ").contains(format)) {
        return type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(bytes);
    }
    return format.ends_with('s') && bytes > 0 ? type_of_size<std::uint8_t>(1) : std::nullopt;
}

bool is_aligned(const Py_buffer& memory, Index alignment) {
    // NOLINTNEXTLINE(*-reinterpret-cast)
    bool result = reinterpret_cast<std::intptr_t>(memory.buf) % alignment == 0;
    for (int axis = 0; axis < memory.ndim; ++axis) {
        result = result && (memory.shape[axis] < 2 || memory.strides[axis] % memory.itemsize == 0);
    }
    return result;
}

/// Runs Python's code in the midst of a call, and keeps what it raises.
class Interlude {
public:
    /// The library's scratch space is in use, so that code may not call it.
    static bool& is_running() {
        thread_local bool value = false;
        return value;
    }

    /// Returns whether nothing has been raised.
    template <class Code>
    bool run(const Code& code) {
        if (!raised_) {
            is_running() = true;
            try {
                holding_gil(code);
            } catch (...) {
                raised_ = std::current_exception();
            }
            is_running() = false;
        }
        return !raised_;
    }

    void raise_again() const {
        if (raised_) {
            std::rethrow_exception(raised_);
        }
    }

private:
    std::exception_ptr raised_;
};

/// Reports the ends of a stage, and between them at most twenty times a second.
tubal::ProgressCallback callback_for(nb::handle progress, Interlude& python) {
    using Clock = std::chrono::steady_clock;
    return [progress, &python,
            due = std::make_shared<Clock::time_point>()](const tubal::Progress& now) {
        if (now.done > 0 && now.done < now.total && Clock::now() < *due) {
            return true;
        }
        *due = Clock::now() + std::chrono::milliseconds(50);
        return python.run([&] { progress(now.stage, now.done, now.total); });
    };
}

void raise_in_python(const char* kind, std::string_view message) {
    try {
        const nb::object error =
            nb::module_::import_("tubal._errors")
                .attr("error_for")(kind, nb::bytes(message.data(), message.size()));
        PyErr_SetObject(error.type().ptr(), error.ptr());
    } catch (nb::python_error& other) {
        other.restore();
    }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const tubal::io::FileError& error) {
        raise_in_python("file", error.what());
    } catch (const tubal::NotConverged& error) {
        raise_in_python("convergence", error.what());
    } catch (const std::logic_error& error) {
        raise_in_python("value", error.what());
    } catch (const std::overflow_error& error) {
        raise_in_python("value", error.what());
    }
}

Transform transform_of_matrix(nb::handle rows) {
    const Buffer values(rows);
    const tubal::Tensor<> copy(values.view<double>());
    return without_gil([&] -> Transform {
        const MatrixTransform general(copy.frontal(0));
        try {
            return {AnyTransform({"orthogonal-matrix", {}, spec_of(general).matrix})};
        } catch (const std::invalid_argument&) {
            return {general};
        }
    });
}

void bind_transform(nb::module_& module) {
    const auto spec = [](const Transform& transform) {
        return std::visit([](const auto& policy) { return spec_of(policy); }, transform.policy);
    };
    nb::class_<Transform>(module, "Transform")
        .def_static("named",
                    [](const std::string& name, const std::vector<Index>& axes) {
                        return Transform{AnyTransform({name, axes})};
                    })
        .def_static("of_matrix", &transform_of_matrix)
        .def_prop_ro("is_orthogonal", [](const Transform& own) { return own.policy.index() == 0; })
        .def_prop_ro("name", [=](const Transform& own) { return spec(own).name; })
        .def_prop_ro("entries", [=](const Transform& own) { return to_python(spec(own).matrix); })
        .def("equals", [](const Transform& own, const Transform& other) {
            return own.policy == other.policy;
        });
}

} // namespace

Buffer::Buffer(nb::handle array) {
    const auto hold = [&](nb::handle source) {
        if (PyObject_GetBuffer(source.ptr(), &memory_, PyBUF_RECORDS_RO) != 0) {
            throw nb::python_error();
        }
        std::string_view format = memory_.format;
        format.remove_prefix(format.starts_with('=') ? 1 : 0);
        const auto type = element_type(format, item_bytes());
        if (type && (axes() == 0 || memory_.strides != nullptr) &&
            is_aligned(memory_, tubal::io::bytes_of(*type))) {
            type_ = *type;
            encoding_ = format.starts_with('Z') ? Encoding::complex : Encoding::plain;
            encoding_ = format.ends_with('s') ? Encoding::text : encoding_;
            return true;
        }
        PyBuffer_Release(&memory_);
        return false;
    };
    if (!hold(array) && !hold(nb::module_::import_("numpy").attr("array")(array))) {
        throw std::invalid_argument("the array must hold numbers");
    }
}

void Buffer::require_tensor(bool has_right_type) const {
    if (axes() != 3) {
        throw std::invalid_argument("the array has " + std::to_string(axes()) +
                                    (axes() == 1 ? " axis" : " axes") +
                                    ", but a tensor has 3: rows x cols x depth");
    }
    if (!has_right_type) {
        throw std::invalid_argument(encoding_ == Encoding::complex
                                        ? "the array is complex, but must be real"
                                        : "the array has the wrong dtype");
    }
}

// By NumPy's own interface, which takes a tenth of the time of nanobind's.
nb::object numpy_array(const void* data, const tubal::io::ElementType& part, bool is_complex,
                       std::span<const Index> shape, std::span<const Index> strides,
                       nb::handle owner) {
    constexpr std::array types{NPY_UINT8, NPY_INT8,   NPY_UINT16, NPY_INT16,   NPY_UINT32,
                               NPY_INT32, NPY_UINT64, NPY_INT64,  NPY_FLOAT32, NPY_FLOAT64};
    const Index bytes = (is_complex ? 2 : 1) * tubal::io::bytes_of(part);
    const int complex_type = bytes == 8 ? NPY_COMPLEX64 : NPY_COMPLEX128;
    std::array<npy_intp, 4> steps{};
    for (std::size_t axis = 0; axis < strides.size(); ++axis) {
        steps.at(axis) = bytes * strides[axis];
    }
    // NOLINTBEGIN(*-const-cast, *-reinterpret-cast): the array is the only user of this memory
    nb::object array =
        nb::steal(PyArray_New(&PyArray_Type, static_cast<int>(shape.size()), shape.data(),
                              is_complex ? complex_type : types.at(part.index()), steps.data(),
                              const_cast<void*>(data), 0, NPY_ARRAY_WRITEABLE, nullptr));
    if (!array.is_valid() || PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()),
                                                   owner.inc_ref().ptr()) != 0) {
        throw nb::python_error();
    }
    // NOLINTEND(*-const-cast, *-reinterpret-cast)
    return array;
}

void run_without_gil(nb::handle progress,
                     const std::function<void(const tubal::ProgressCallback&)>& work) {
    if (Interlude::is_running()) {
        throw std::runtime_error("tubal cannot be called from a progress function or a signal "
                                 "handler that runs inside one of its calls");
    }
    Interlude python;
    const auto run_signal_handlers = [] {
        if (PyErr_CheckSignals() != 0) {
            throw nb::python_error();
        }
    };
    try {
        const auto callback = progress.is_none() ? nullptr : callback_for(progress, python);
        releasing_gil([&] {
            const tubal::Interruption signals([&] { return !python.run(run_signal_handlers); });
            work(callback);
        });
    } catch (...) {
        python.raise_again();
        throw;
    }
    python.raise_again();
}

void refuse_option(const char* name, nb::handle value, const char* wanted) {
    throw std::invalid_argument(std::string(name) + " is " + nb::repr(value).c_str() +
                                ", but must be " + wanted);
}

const AnyTransform& Transform::orthogonal() const {
    if (const auto* const found = std::get_if<AnyTransform>(&policy)) {
        return *found;
    }
    throw std::invalid_argument("this needs a transform whose rows are orthogonal, to 1e-10");
}

} // namespace binding

NB_MODULE(_tubal, module) { // NOLINT: nanobind's macro
    if (PyArray_ImportNumPyAPI() != 0) {
        throw nanobind::python_error();
    }
    nanobind::set_leak_warnings(false); // PyTorch, for one, keeps every module alive at exit
    nanobind::register_exception_translator(&binding::translate);
    module.attr("version") = TUBAL_VERSION;
    module.def("thread_count", &tubal::thread_count);
    module.def("set_thread_count", &tubal::set_thread_count);
    module.def("instruction_set", &tubal::instruction_set);
    binding::bind_transform(module);
    binding::bind_algebra(module);
    binding::bind_factorisations(module);
    binding::bind_restoration(module);
    binding::bind_learning(module);
    binding::bind_files(module);
}
