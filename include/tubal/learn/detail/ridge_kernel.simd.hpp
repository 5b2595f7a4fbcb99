/// Turns the inner products of points with one other into 1 + (1 + squared distance * scale)^-2.
inline void to_kernel(float* products, const float* squares, float other_square, float scale,
                      Index size) {
    for_each_pack<float>(size, [=](Index i, Index count) {
        const Pack<float> distance =
            load(squares + i, count) + other_square - (2 * load(products + i, count));
        const Pack<float> root = 1 / (1 + (scale * (distance > 0 ? distance : Pack<float>{})));
        store(products + i, 1 + (root * root), count);
    });
}
