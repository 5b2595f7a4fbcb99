#pragma once

// What every call into the library shares: its options, the GIL, signals and progress.

#include <tubal/core/interruption.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <exception>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include <unistd.h>

namespace binding {

namespace nb = nanobind;

/// Runs code that may wait for the GIL. Before version 3.14, a Python that is exiting ends a daemon
/// thread there by unwinding it, which would abort the process. This makes it sleep, as 3.14 does.
template <class Code>
void unless_exiting(const Code& code) {
    try {
        code();
    } catch (...) {
        while (!std::current_exception()) { // it is no exception of C++
            pause();
        }
        throw;
    }
}

/// Runs `code` with the GIL, from a thread that has let go of it.
template <class Code>
void holding_gil(const Code& code) {
    PyGILState_STATE before{};
    unless_exiting([&] { before = PyGILState_Ensure(); });
    try {
        unless_exiting(code);
    } catch (...) {
        PyGILState_Release(before);
        throw;
    }
    PyGILState_Release(before);
}

/// The reverse.
template <class Code>
void releasing_gil(const Code& code) {
    PyThreadState* const thread = PyEval_SaveThread();
    std::exception_ptr thrown;
    try {
        code();
    } catch (...) {
        thrown = std::current_exception();
    }
    unless_exiting([&] { PyEval_RestoreThread(thread); });
    if (thrown) {
        std::rethrow_exception(thrown);
    }
}

/// Runs `work` without the GIL. Python's signal handlers still run, and so does `progress`, which
/// is None or takes (stage, done, total). What either raises ends the work, and is raised here.
void run_without_gil(nb::handle progress,
                     const std::function<void(const tubal::ProgressCallback&)>& work);

/// The same for work with a result. It may take the callback that stands for `progress`.
template <class Work>
auto without_gil(const Work& work, nb::handle progress = nb::none()) {
    const auto run = [&](const tubal::ProgressCallback& callback) {
        if constexpr (std::invocable<Work>) {
            return work();
        } else {
            return work(callback);
        }
    };
    std::optional<decltype(run(nullptr))> result;
    run_without_gil(
        progress, [&](const tubal::ProgressCallback& callback) { result.emplace(run(callback)); });
    return std::move(result).value(); // NOLINT(*-unchecked-optional-access): or the work threw
}

[[noreturn]] void refuse_option(const char* name, nb::handle value, const char* wanted);

/// Nothing for None. Raises, naming the option, if it is of another type or too large.
template <class T>
std::optional<T> option(const nb::dict& options, const char* name) {
    const nb::object value = options[name];
    std::optional<T> result;
    if (!nb::try_cast(value, result)) {
        const char* const number = std::is_integral_v<T> ? "an integer of 64 bits" : "a number";
        const char* const other = std::same_as<T, bool> ? "True or False" : "a string";
        refuse_option(name, value,
                      std::is_arithmetic_v<T> && !std::same_as<T, bool> ? number : other);
    }
    return result;
}

/// The enumerator that an option names, where `names` is in their order.
template <class Enum, std::size_t Count>
std::optional<Enum> named_option(const nb::dict& options, const char* name,
                                 const std::array<std::string_view, Count>& names) {
    const std::optional<std::string> given = option<std::string>(options, name);
    std::string wanted = "one of";
    for (std::size_t i = 0; given && i < Count; ++i) {
        if (names[i] == *given) {
            return static_cast<Enum>(i);
        }
        wanted += (i > 0 ? ", '" : " '") + std::string(names[i]) + '\'';
    }
    if (given) {
        refuse_option(name, options[name], wanted.c_str());
    }
    return std::nullopt;
}

void bind_algebra(nb::module_& module);
void bind_factorisations(nb::module_& module);
void bind_restoration(nb::module_& module);
void bind_learning(nb::module_& module);
void bind_files(nb::module_& module);

} // namespace binding
