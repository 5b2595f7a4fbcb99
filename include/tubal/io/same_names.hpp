#pragma once

// Knowing a name again in another set. Needs utf8proc: link tubal::io.

#include <tubal/io/labels.hpp>

#include <utf8proc.h>

#include <bit>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>

namespace tubal::detail {

/// macOS stores an accented letter as two code points, and others as one: this gives the one.
/// A file's name that is not UTF-8 stays as it is.
inline std::string composed(const std::string& name) {
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
        utf8proc_NFC(std::bit_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
    return result ? std::bit_cast<const char*>(result.get()) : name;
}

/// The labels under the numbers that `known` gives their names. A new one keeps its own number if
/// that is free, and its name joins the known ones.
inline io::Labels in_numbering(io::LabelNames known, io::Labels labels) {
    if (known.empty() && labels.names.empty()) {
        return labels;
    }
    std::map<std::string, int> by_name;
    for (const auto& [number, name] : known) {
        by_name.emplace(composed(name), number);
    }
    std::map<int, int> new_number;
    for (const int label : labels.values) {
        new_number.try_emplace(label);
    }
    int unused = 0;
    for (auto& [label, number] : new_number) {
        const std::string name = io::name_of(label, labels.names);
        const auto [entry, is_new] = by_name.try_emplace(composed(name), label);
        while (is_new && !known.try_emplace(entry->second, name).second) {
            entry->second = unused++;
        }
        number = entry->second;
    }
    for (int& label : labels.values) {
        label = new_number[label];
    }
    return {std::move(labels.values), std::move(known)};
}

} // namespace tubal::detail
