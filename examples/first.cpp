#include <tubal/tubal.hpp>

#include <iostream>

int main() {
    tubal::Tensor<double, tubal::Dct> a(2, 2, 3); // or tubal::Fft, for the t-product
    a.lateral(0) << 1, 2, 3, 4, 5, 6;             // each lateral slice is a 2 x 3 image
    a.lateral(1) << 2, 0, 1, 3, 1, 2;

    std::cout << (a * transpose(a)).frontal(0) << '\n'; // the c-product
    const auto best = svd(a, {.rank = 1});              // the tc-SVD
    std::cout << "error at rank 1: " << norm(a - best.reconstruct()) / norm(a) << '\n';
}
