#pragma once

#include <tubal/core/types.hpp>

#include <cmath>
#include <initializer_list>
#include <limits>
#include <locale>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

// Declares a function that cannot be called, so that the compiler's first line gives the reason.
// GCC prints the return type; its own `unavailable` would pass a requires-expression.
#ifdef __clang__
#define TUBAL_REFUSED(reason, ...) __attribute__((unavailable(reason))) void __VA_ARGS__
#else
#define TUBAL_REFUSED(reason, ...) detail::Refused<reason> __VA_ARGS__ = delete
#endif

namespace tubal::inline TUBAL_BUILD::detail {

template <std::size_t Size>
struct Because {
    constexpr Because(const char (&reason)[Size]) { // NOLINT(*-explicit-*, *-c-arrays)
        for (std::size_t i = 0; i < Size; ++i) {
            text[i] = reason[i];
        }
    }
    char text[Size]{}; // NOLINT(*-c-arrays): GCC prints this as a string
};

template <Because Reason>
struct Refused {};

/// A reference to anything that a stream prints, so that joining is compiled once.
struct Printable {
    template <class T>
    static Printable of(const T& part) {
        return {static_cast<const void*>(&part), &print<T>};
    }

    template <class T>
    static void print(std::ostream& out, const void* erased) {
        out << *static_cast<const T*>(erased);
    }

    const void* value;
    void (*print_value)(std::ostream&, const void*);
};

[[gnu::noinline]] inline std::string join_printables(std::initializer_list<Printable> parts) {
    std::ostringstream text;
    text.imbue(std::locale::classic()); // the host's may group digits, and files hold this text
    for (const Printable& part : parts) {
        part.print_value(text, part.value);
    }
    return text.str();
}

template <class... Parts>
std::string join(const Parts&... parts) {
    return join_printables({Printable::of(parts)...});
}

[[noreturn, gnu::cold, gnu::noinline]] inline void
throw_refusal(std::string_view caller, std::initializer_list<Printable> parts) {
    throw std::invalid_argument(join("tubal::", caller, ": ", join_printables(parts)));
}

inline std::string number_text(double value) {
    if (std::isnan(value)) {
        return "NaN";
    }
    return std::isinf(value) ? "infinity" : join(value);
}

/// Reports a bad argument of the public function `caller`. By value, all string literals are of
/// one type, and share an instantiation.
template <class... Parts> // NOLINTNEXTLINE(*-unnecessary-value-param)
[[noreturn, gnu::cold, gnu::noinline]] void refuse(std::string_view caller, Parts... parts) {
    throw_refusal(caller, {Printable::of(parts)...});
}

[[noreturn, gnu::cold]] inline void refuse_moved_from() {
    throw std::invalid_argument(
        "tubal: the object holds nothing: it has been moved from, or was never given a value");
}

template <Real Scalar>
[[noreturn, gnu::cold]] void overflow(std::string_view caller) {
    throw std::overflow_error(join("tubal::", caller, ": the result is too large for ",
                                   std::same_as<Scalar, float> ? "float" : "double"));
}

inline void require_range(std::string_view caller, const char* name, Index value, Index lowest,
                          Index highest) {
    if (value < lowest || value > highest) {
        refuse(caller, name, " is ", value, ", but must be from ", lowest, " to ", highest);
    }
}

/// The value of an option that has no default and runs from 1 to `most`.
inline Index required(std::string_view caller, const char* name, std::optional<Index> value,
                      Index most) {
    if (!value) {
        refuse(caller, name, " is missing, but must be from 1 to ", most);
    }
    require_range(caller, name, *value, 1, most);
    return *value;
}

/// The number of elements, once sure that it is positive and that their bytes can be counted.
inline Index checked_size(std::string_view caller, const Shape& shape) {
    constexpr Index most = std::numeric_limits<Index>::max() / 32;
    if (shape.rows < 1 || shape.cols < 1 || shape.depth < 1) {
        refuse(caller, "the shape is ", shape, ", but every size must be at least 1");
    }
    if (shape.rows > most / shape.cols / shape.depth) {
        refuse(caller, "the shape ", shape, " overflows: at most ", most, " elements can be held");
    }
    return shape.rows * shape.cols * shape.depth;
}

inline void require_same_shape(std::string_view caller, const Shape& left, const Shape& right) {
    if (left != right) {
        refuse(caller, "the shapes are ", left, " and ", right, ", but must be equal");
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
