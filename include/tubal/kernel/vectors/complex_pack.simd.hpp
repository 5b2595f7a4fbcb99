/// A pack of complex numbers, or of real ones at no extra cost: one loop serves both fields.
/// In memory the imaginary parts lie `gap` elements after the real ones.
template <bool IsComplex>
struct ComplexPack {
    Pack<double> re{};
    Pack<double> im{};

    static ComplexPack read(const double* source, Index gap) {
        return {load(source), IsComplex ? load(source + gap) : Pack<double>{}};
    }

    static ComplexPack read(const double* source, Index gap, Index count) {
        return {load(source, count), IsComplex ? load(source + gap, count) : Pack<double>{}};
    }

    static ComplexPack repeat(const double* source, Index gap) {
        return {broadcast(*source), broadcast(IsComplex ? source[gap] : 0.0)};
    }

    static ComplexPack repeat(Complex value) {
        return {broadcast(value.real()), broadcast(value.imag())};
    }

    void write(double* target, Index gap, Index count = lanes<double>) const {
        store(target, re, count);
        if constexpr (IsComplex) {
            store(target + gap, im, count);
        }
    }

    ComplexPack conj() const { return {re, -im}; }
    ComplexPack operator-() const { return {-re, -im}; }
    ComplexPack operator+(const ComplexPack& other) const { return {re + other.re, im + other.im}; }

    ComplexPack operator*(const ComplexPack& other) const {
        if constexpr (IsComplex) {
            return {(re * other.re) - (im * other.im), (re * other.im) + (im * other.re)};
        } else {
            return {re * other.re};
        }
    }

    void add_product(const ComplexPack& a, const ComplexPack& b) {
        re = multiply_add(a.re, b.re, re);
        if constexpr (IsComplex) {
            re = multiply_add(-a.im, b.im, re);
            im = multiply_add(a.re, b.im, im);
            im = multiply_add(a.im, b.re, im);
        }
    }

    Complex sum() const { return {sum_lanes<double>(re), IsComplex ? sum_lanes<double>(im) : 0}; }
};
