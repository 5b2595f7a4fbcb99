/// (p, q) = m (a, b). Where p and q are one place, it gets p.
template <Real Scalar>
void turn(std::array<Scalar, 4> m, const Scalar* a, const Scalar* b, Scalar* p, Scalar* q,
          Index size) {
    for_each_pack<Scalar>(size, [=](Index i, Index count) {
        const Pack<Scalar> x = load(a + i, count);
        const Pack<Scalar> y = load(b + i, count);
        store(q + i, (m[2] * x) + (m[3] * y), count);
        store(p + i, (m[0] * x) + (m[1] * y), count);
    });
}
