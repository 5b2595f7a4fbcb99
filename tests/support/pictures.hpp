#pragma once

// Seeded sets with `each` images of every class, whose pixels alone do not tell the classes apart.

#include "support/inputs.hpp"

namespace testing {

/// Four classes of 24 x 24: waves in four directions, of any phase and length.
Blobs stripes(Index each, std::uint64_t seed);

/// Six classes of 24 x 24: a faint texture under a strong light from any side.
Blobs lit_textures(Index each, std::uint64_t seed);

/// Three classes of 1 x 6, told by five small values and not by the large one.
Blobs measurements(Index each, std::uint64_t seed);

/// Three classes of 12 x 12 in colour: grey noise with one channel raised.
Blobs tinted(Index each, std::uint64_t seed);

} // namespace testing
