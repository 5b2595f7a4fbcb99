#pragma once

#include <sstream>
#include <string>

namespace examples {

/// The parts, as a stream prints them.
template <class... Parts>
std::string join(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

} // namespace examples
