#pragma once

// What the manual's snippets take for granted: Fashion-MNIST, as a user's own memory.

#include <cstdint>
#include <span>

extern const std::uint8_t* const pixels;
extern const std::uint8_t* const others;
extern const std::span<const int> labels;
