#pragma once

#include <tubal/algebra/detail/slices.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Named arrays as one list of numbers to send, with the members of a model file's writer and
/// reader. Its writer is this library, so nothing is checked.
class Message {
public:
    Message() = default;

    /// Each array is the length of its name, the name, its own length, and its values.
    explicit Message(std::span<const double> numbers) {
        const auto next = [&] {
            const auto part = numbers.subspan(1, static_cast<std::size_t>(numbers[0]));
            numbers = numbers.subspan(1 + part.size());
            return part;
        };
        while (!numbers.empty()) {
            const auto name = next();
            list<double>({name.begin(), name.end()}, next());
        }
    }

    std::vector<double> numbers() const {
        std::vector<double> all;
        const auto put = [&](const auto& values) {
            all.push_back(static_cast<double>(values.size()));
            all.insert(all.end(), values.begin(), values.end());
        };
        for (const auto& [name, values] : arrays_) {
            put(name);
            put(values);
        }
        return all;
    }

    template <class, class Range>
    void list(const std::string& name, const Range& values) {
        arrays_[name].assign(values.begin(), values.end());
    }

    template <class T>
    void number(const std::string& name, T value) {
        arrays_[name] = {static_cast<double>(value)};
    }

    void slices(const std::string& name, const Slices<double>& all,
                const std::shared_ptr<const void>& /*owner*/) {
        list<double>(name, std::span(all.values().data(), all.values().size()));
    }

    bool has(const std::string& name) const { return arrays_.contains(name); }
    double size(const std::string& name) const { return arrays_.at(name)[0]; }
    Index integer(const std::string& name, Index /*lowest*/, Index /*highest*/) const {
        return static_cast<Index>(size(name));
    }

    template <class List = std::vector<double>>
    List reals(const std::string& name, const std::vector<Index>& /*shape*/ = {}) const {
        return {arrays_.at(name).begin(), arrays_.at(name).end()};
    }

    std::vector<Index> integers(const std::string& name, const std::vector<Index>& shape,
                                Index /*lowest*/, Index /*highest*/) const {
        return reals<std::vector<Index>>(name, shape);
    }

    template <class>
    Slices<double> slices(const std::string& name, const Layout& layout, Index rows,
                          const std::vector<Index>& ranks) const {
        Slices<double> all(layout, rows, ranks);
        std::ranges::copy(arrays_.at(name), all.values().data());
        return all;
    }

private:
    std::map<std::string, std::vector<double>> arrays_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
