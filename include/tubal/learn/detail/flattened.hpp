#pragma once

#include <tubal/learn/detail/centre.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// The images as the columns of a matrix, times `scale`, which brings them near 1.
template <Real Scalar>
struct Flattened {
    Flattened(const Samples& samples, std::string_view caller)
        : scale(unit_scale(centre_of(samples, caller).magnitude())),
          pixels(samples.pixels(), samples.count()) {
        parallel_for(samples.count(), Work::pass(samples.pixels()),
                     [&, image = Dense<double>()](Index j) mutable {
                         samples.read(j, image.reshape(samples.pixels(), 1).data);
                         copy(image.view(), pixels.view().columns(j, 1), scale);
                     });
    }

    double scale;
    Dense<Scalar> pixels;
};

} // namespace tubal::inline TUBAL_BUILD::detail
