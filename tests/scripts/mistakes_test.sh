#!/usr/bin/env bash
# For the likeliest mistakes, the compiler's first error names the cause.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

read -ra flags < <(pkg-config --cflags eigen3 fftw3)
flags+=(-std=c++23 -DTUBAL_COMPILED -fsyntax-only "-I$root/include")
# first_error WORDS STATEMENT
first_error() {
  cat >mistake.cpp <<END
#include <tubal/algebra/map_slices.hpp>
#include <tubal/algebra/product.hpp>
#include <tubal/transform/fft.hpp>
using namespace tubal;
void f(const Tensor<>& a, const Tensor<double, Fft>& b) { $2; }
END
  local first
  first=$("$CXX" "${flags[@]}" mistake.cpp 2>&1 | grep -m 1 'error:') || true
  [[ $first == *"$1"* ]] || fail "no '$1' in the first error for $2: $first"
}

first_error "the same scalar type and transform" "a * b"
first_error "the same scalar type and transform" "a + a.cast<float>()"
first_error "both or neither be a Spectrum" "Spectrum(a) * a"
first_error "a view of a temporary would dangle" "(a + a).laterals(0, 1)"
first_error "the view is read-only" "a.laterals(0, 1) = a"
first_error "cannot be pointed elsewhere" "Tensor<> c = a; auto v = c.laterals(0, 1); v = c.laterals(1, 1)"
first_error "not by a mask" "a.laterals(std::vector{true, false})"
first_error "takes only values of its own type" "int x = 0; TensorView(&x, 1, 1, 1, {}) = a"
first_error "end it with .eval()" "map_slices(a, [](const auto& x) { return 2 * x; })"
first_error "some slices are complex" "map_slices(b, [](const Eigen::MatrixXd& x) { return x; })"
first_error "does not convert to a real one" "Tensor<> c(a.cast<std::complex<double>>())"
