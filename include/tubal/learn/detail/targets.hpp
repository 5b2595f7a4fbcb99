#pragma once

#include <tubal/core/detail/ordering.hpp>
#include <tubal/core/random.hpp>
#include <tubal/learn/detail/classes.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// What a least-squares classifier is fitted to: a point's target is 0 for every class but its own.
struct Targets {
    Targets() = default;

    /// Classes are numbered from 0, with none left out.
    explicit Targets(std::vector<int> class_of_image)
        : classes(std::move(class_of_image)), sizes(greatest(classes) + 1) {
        for (const int c : classes) {
            ++sizes[c];
        }
        // A larger class gets higher scores whatever the query, by about the root of its size.
        const auto largest = static_cast<double>(greatest(sizes));
        for (const Index size : sizes) {
            heights.push_back(std::min(16.0, std::sqrt(largest / static_cast<double>(size))));
        }
    }

    Index images() const { return std::ssize(classes); }
    Index class_count() const { return std::ssize(sizes); }

    std::vector<int> classes;    ///< of each image
    std::vector<Index> sizes;    ///< of each class
    std::vector<double> heights; ///< each class's target
};

inline std::vector<int> labels_at(std::span<const int> labels, const std::vector<Index>& places) {
    std::vector<int> result;
    for (const Index place : places) {
        result.push_back(labels[place]);
    }
    return result;
}

/// With the classes in the order of their labels.
inline Targets targets_of(std::span<const int> labels) {
    std::vector<int> classes(labels.size());
    for (int c = 0; const std::vector<Index>& members : group_by_label(labels).members) {
        for (const Index j : members) {
            classes[j] = c;
        }
        ++c;
    }
    return Targets(std::move(classes));
}

/// Up to `most` ascending places, at random but as evenly from the classes as their sizes allow,
/// and at most `share` of any class. Where `least_each` from each would be too many, it takes
/// fewer classes, and those of a single image last.
inline std::vector<Index> balanced_sample(std::span<const int> labels, Index most,
                                          Index least_each = 1, double share = 1) {
    std::vector<std::vector<Index>> classes = group_by_label(labels).members;
    Random random(0);
    random.shuffle(classes);
    const auto taken = [&](const std::vector<Index>& members, Index cap) {
        return std::min(cap, static_cast<Index>(share * static_cast<double>(members.size())));
    };
    Index cap = least_each;
    for (Index step = Index{1} << 20; step > 0; step /= 2) {
        Index total = 0;
        for (const std::vector<Index>& members : classes) {
            total += taken(members, cap + step);
        }
        cap += total <= most ? step : 0;
    }
    std::vector<Index> places;
    for (const bool is_single : {false, true}) {
        for (std::vector<Index>& members : classes) {
            if ((members.size() == 1) == is_single) {
                random.shuffle(members);
                places.insert(places.end(), members.begin(),
                              members.begin() +
                                  std::min(taken(members, cap), most - std::ssize(places)));
            }
        }
    }
    sort_places(places, std::less());
    return places;
}

} // namespace tubal::inline TUBAL_BUILD::detail
