/// z = a x + b y + c z.
inline void chebyshev_step(double a, const double* x, double b, const double* y, double c,
                           double* z, Index size) {
    for_each_pack<double>(size, [=](Index i, Index count) {
        store(z + i, (a * load(x + i, count)) + (b * load(y + i, count)) + (c * load(z + i, count)),
              count);
    });
}
