#pragma once

// Knowing a name again in another set. Needs utf8proc: link tubal::io.

#include <tubal/io/labels.hpp>

#include <utf8proc.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// In one of utf8proc's normal forms. A file's name that is not UTF-8 stays as it is.
inline std::string normalised(const std::string& name,
                              utf8proc_uint8_t* (*form)(const utf8proc_uint8_t*)) {
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
        form(detail::c_pointer<const utf8proc_uint8_t>(name.c_str())), std::free);
    return result ? detail::c_pointer<const char>(result.get()) : name;
}

/// macOS stores an accented letter as two code points, and others as one: this gives the one.
inline std::string composed(const std::string& name) { return normalised(name, utf8proc_NFC); }

/// A label that stands once, beside a common one that differs only in case or in a full stop.
struct Slip {
    std::size_t place;
    std::string usual;
};

/// Labels that differ only in the forms of their characters, such as no-break spaces and full-width
/// digits, take the commonest spelling. Returns the first slip, which may or may not be meant.
/// Single letters, as in a set of handwriting, are never slips.
inline std::optional<Slip> unify_spellings(std::vector<std::string>& labels) {
    std::map<std::string, Index> counts;
    for (const std::string& label : labels) {
        ++counts[label];
    }
    const auto commonest_by = [&](auto key_of) {
        std::map<std::string, std::string> by_key;
        for (const auto& [label, count] : counts) {
            std::string& best = by_key.try_emplace(key_of(label), label).first->second;
            best = count > counts.at(best) ? label : best;
        }
        std::map<std::string, std::string> result;
        for (const auto& [label, count] : counts) {
            result[label] = by_key[key_of(label)];
        }
        return result;
    };
    const auto same =
        commonest_by([](const std::string& label) { return normalised(label, utf8proc_NFKC); });
    const auto alike = commonest_by([](const std::string& label) {
        return normalised(label.substr(0, label.find_last_not_of('.') + 1), utf8proc_NFKC_Casefold);
    });
    for (std::size_t j = 0; j < labels.size(); ++j) {
        labels[j] = same.at(labels[j]);
        const std::string& usual = alike.at(labels[j]);
        if (counts[labels[j]] == 1 && counts[usual] > 2 && labels[j].size() > 1) {
            return Slip{j, usual};
        }
    }
    return std::nullopt;
}

/// The labels under the numbers and the spellings that `known` gives their names. Other names are
/// composed, so that two sets agree on them.
inline Labels spelt_and_numbered_as(const LabelNames& known, const Labels& labels) {
    if (known.empty() && labels.names().empty()) {
        return labels;
    }
    std::map<std::string, std::string> spellings;
    for (const auto& [number, name] : known) {
        spellings.emplace(composed(name), name);
    }
    LabelNames names = labels.names();
    for (auto& [number, name] : names) {
        name = spellings.try_emplace(composed(name), composed(name)).first->second;
    }
    return in_numbering(known, Labels({labels.begin(), labels.end()}, std::move(names)));
}

} // namespace tubal::inline TUBAL_BUILD::detail
