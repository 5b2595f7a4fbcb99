#pragma once

// Applying a user's function to the slices of a spectrum.

#include <tubal/algebra/arithmetic.hpp>

#include <functional>
#include <mutex>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

/// Calls function(arguments..., frequency), or without the last if it takes none.
template <class Function, class... Arguments>
decltype(auto) call_at(const Function& function, const Frequency& frequency,
                       const Arguments&... arguments) {
    if constexpr (std::invocable<const Function&, const Arguments&..., const Frequency&>) {
        return function(arguments..., frequency);
    } else {
        static_assert(
            std::invocable<const Function&, const Arguments&...>,
            "tubal: the function must take a `const auto&` matrix for each tensor, and "
            "may take a `const Frequency&` last. It cannot be mutable, since many threads "
            "call it");
        return function(arguments...);
    }
}

template <class Result, class First, class... Rest>
std::remove_cvref_t<First> first_parameter(const std::function<Result(First, Rest...)>&);

/// A function that is no template, and whose first parameter is a real matrix.
template <class Function>
concept TakesOnlyReal =
    Real<typename decltype(first_parameter(std::function(std::declval<Function>())))::Scalar>;

template <class T>
concept Several = requires { std::tuple_size<T>(); };

/// A matrix itself, or a number as a 1 x 1 matrix.
template <class T>
decltype(auto) as_matrix(const T& result) {
    if constexpr (std::is_arithmetic_v<T> || RealOrComplex<T>) {
        return Eigen::Matrix<T, 1, 1>(result);
    } else {
        static_assert(std::is_base_of_v<Eigen::PlainObjectBase<T>, T>,
                      "tubal: the function must return a matrix, a number or a tuple of those. An "
                      "Eigen expression may refer to what is gone by then: end it with .eval()");
        return std::as_const(result);
    }
}

/// The results of all slices. Their shapes are those that the first slice to finish gives.
template <Real Part, std::size_t Count>
class SliceResults {
public:
    explicit SliceResults(Layout layout) : layout_(std::move(layout)) {}

    template <class... Matrices>
    void take(Index f, const Matrices&... matrices) {
        constexpr std::string_view caller = "map_slices";
        if (const std::scoped_lock lock(guard_); slices[0].values().size() == 0) {
            (checked_size(caller, {matrices.rows(), matrices.cols(), layout_.depth()}), ...);
            slices = {Slices<Part>(layout_, matrices.rows(), matrices.cols())...};
        }
        std::size_t i = 0;
        (write_slice(caller, f, matrices, slices[i++][f]), ...);
    }

    std::array<Slices<Part>, Count> slices;

private:
    Layout layout_;
    std::mutex guard_;
};

template <class Function, Operand A, SameKindAs<A>... Rest>
auto map_slices_of(const Function& function, const A& a, const Rest&... rest) {
    using Part = PartOf<A>;
    constexpr std::string_view caller = "map_slices";
    static constexpr bool has_real = Real<ScalarOf<A>>;
    static constexpr bool has_complex = !has_real || !RealTransform<TransformOf<A>>;
    static_assert(!has_complex || !TakesOnlyReal<Function>,
                  "tubal: some slices are complex under this transform, so the function must take "
                  "`const auto&` or a complex matrix");
    (require_range(caller, "a tensor's depth", rest.depth(), a.depth(), a.depth()), ...);
    (require_same_transform(caller, policy_of(a), policy_of(rest)), ...);

    const std::tuple<decltype(to_slices(a, caller)), decltype(to_slices(rest, caller))...> inputs{
        to_slices(a, caller), to_slices(rest, caller)...};
    const Layout& layout = std::get<0>(inputs).layout();
    using Inputs = std::make_index_sequence<1 + sizeof...(Rest)>;
    const auto call = [&]<class Scalar, std::size_t... I>(
                          Index f, std::array<Matrix<Scalar>, sizeof...(I)>& matrices,
                          std::index_sequence<I...> /*inputs*/) {
        (read_slice(std::get<I>(inputs)[f], matrices[I]), ...);
        return call_at(function, layout[f], matrices[I]...);
    };
    using RealRoom = std::array<Matrix<Part>, Inputs::size()>;
    using ComplexRoom = std::array<Matrix<std::complex<Part>>, Inputs::size()>;
    using Result = decltype(call(
        0, std::declval<std::conditional_t<has_real, RealRoom, ComplexRoom>&>(), Inputs()));
    static_assert(!std::is_void_v<Result>, "tubal: the function must return the new slice");
    using Outputs = std::conditional_t<Several<Result>, Result, std::tuple<Result>>;

    SliceResults<Part, std::tuple_size_v<Outputs>> results(layout);
    const auto take = [&]<class Found>(Index f, const Found& found) {
        if constexpr (Several<Found>) {
            std::apply([&](const auto&... each) { results.take(f, as_matrix(each)...); }, found);
        } else {
            results.take(f, as_matrix(found));
        }
    };
    // The function's cost is unknown, so the threads are always offered the work.
    const Work each{std::max(factoring_work(a.shape()).operations, 1e6)};
    parallel_for(layout.slices(), each,
                 [&, real = RealRoom(), complex = ComplexRoom()](Index f) mutable {
                     if constexpr (has_real) {
                         if (layout[f].is_real()) {
                             return take(f, call(f, real, Inputs()));
                         }
                     }
                     if constexpr (has_complex) {
                         take(f, call(f, complex, Inputs()));
                     }
                 });
    auto all = std::apply(
        [&](auto&... slices) { return std::tuple(same_kind_as(a, std::move(slices), caller)...); },
        results.slices);
    if constexpr (Several<Result>) {
        return all;
    } else {
        return std::get<0>(std::move(all));
    }
}

} // namespace detail

/// `map_slices(a, b, ..., function)` is the tensor whose spectrum has `function(A_f, B_f, ...)` in
/// each stored slice f. The operands are tensors or views, or else spectra, of one depth.
///
/// The function gets Eigen matrices, which are real where the slice is, and may take a Frequency
/// last. It returns a matrix, of the same shape for every slice, or a number; for a tuple of those,
/// this returns a tuple of tensors. Many threads call it at once, and what it throws reaches the
/// caller. Throws std::invalid_argument if the depths or the transforms differ, for NaN or
/// infinity, and for a result that Spectrum::set_slice() would reject.
template <Operand A, class... OthersAndFunction>
auto map_slices(const A& a, const OthersAndFunction&... arguments) {
    constexpr std::size_t last = sizeof...(arguments) - 1;
    const auto all = std::tie(arguments...);
    return [&]<std::size_t... I>(std::index_sequence<I...> /*others*/) {
        return detail::map_slices_of(std::get<last>(all), a, std::get<I>(all)...);
    }(std::make_index_sequence<last>());
}

} // namespace tubal::inline TUBAL_BUILD
