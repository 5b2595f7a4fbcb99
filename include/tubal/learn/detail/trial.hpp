#pragma once

// Choosing the settings of a Classifier, by leaving out each image of a sample in turn.

#include <tubal/learn/classifier_options.hpp>
#include <tubal/learn/detail/exact_ridge.hpp>
#include <tubal/learn/detail/feature_map.hpp>

#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Those that the options and the images allow.
inline std::vector<Representation> candidates_for(const ImageTraits& form,
                                                  const ClassifierOptions& options, Index count,
                                                  bool can_test) {
    using enum Representation;
    if (options.representation) {
        return {*options.representation};
    }
    if (!can_test) {
        return {form.may_be_picture() ? combined : pixels};
    }
    if (form.may_be_picture()) { // a large set keeps too few coefficients for three features
        return count <= 4096 ? std::vector{edges, edges_tones, contrast, combined, pixels}
                             : std::vector{edges, edges_tones, contrast, pixels};
    }
    return {pixels, standardised};
}

/// The search for the least left-out loss. It tries each representation under each rule, and for
/// each rule's best goes on to the penalty, the bandwidth and mirror images, one after the other.
class Trial {
public:
    struct Outcome {
        Choice choice;
        Index map = 0;
        double loss = HUGE_VAL;
    };

    Trial(const std::vector<FeatureMap>& maps, Samples images, const Targets& targets,
          const ClassifierOptions& options, std::string_view caller)
        : maps_(&maps), images_(std::move(images)), targets_(&targets), options_(&options),
          caller_(caller) {}

    /// The choice that the options pin, with the defaults for the rest.
    static Choice first_choice(const ClassifierOptions& options, Representation representation,
                               Rule rule) {
        return {representation, options.rule.value_or(rule), options.mirror.value_or(false),
                options.penalty.value_or(Choice().penalty),
                options.bandwidth.value_or(Choice().bandwidth)};
    }

    /// `representations` are those of the maps.
    Outcome best(const std::vector<Representation>& representations) const {
        const Index count = std::ssize(representations);
        const Index rules = options_->rule ? 1 : 2;
        Stage stage(options_->progress, "choosing", count + rules);
        std::vector<Dense<float>> products(count);
        std::vector<Outcome> outcomes(count * rules);
        const Work each = Work::product(images_.count(), images_.count(), images_.count() + 256);
        parallel_for(count, each, [&](Index m) {
            products[m] = products_of(m, options_->mirror.value_or(false));
            for (Index r = 0; r < rules; ++r) {
                outcomes[(r * count) + m] =
                    tested(products[m], {first_choice(*options_, representations[m],
                                                      r == 0 ? Rule::kernel_ridge : Rule::ridge),
                                         m});
            }
            stage.advance();
        });
        std::vector<Outcome> finalists(rules);
        parallel_for(rules, each, [&](Index r) {
            const Outcome start = least(std::span(outcomes).subspan(r * count, count));
            finalists[r] = refined(products[start.map], start);
            stage.advance();
        });
        stage.finish();
        return least(finalists);
    }

private:
    /// A later one must gain 3%, since a sample tells little of smaller differences.
    static Outcome least(std::span<const Outcome> outcomes) {
        Outcome best = outcomes.front();
        for (const Outcome& outcome : outcomes) {
            best = outcome.loss < 0.97 * best.loss ? outcome : best;
        }
        return best;
    }

    Dense<float> products_of(Index map, bool mirror) const {
        return inner_products((*maps_)[map].points(images_, mirror, nullptr, caller_).view());
    }

    Outcome tested(const Dense<float>& products, Outcome outcome) const {
        outcome.loss = ExactRidge(products.view(), *targets_, outcome.choice).calibration().loss;
        return outcome;
    }

    /// Multiplies a setting by `factor` while that gains 1%, or else divides it once.
    Outcome climbed(const Dense<float>& products, Outcome best, double Choice::* setting,
                    double factor) const {
        const auto gains = [&](double step) {
            Outcome next = best;
            next.choice.*setting *= step;
            next = tested(products, next);
            const bool is_better = next.loss < 0.99 * best.loss || !std::isfinite(best.loss);
            best = is_better ? next : best;
            return is_better;
        };
        int steps = 0;
        while (steps < 6 && gains(factor)) {
            ++steps;
        }
        if (steps == 0) {
            gains(1 / factor);
        }
        return best;
    }

    Outcome refined(const Dense<float>& products, Outcome best) const {
        if (!options_->penalty) {
            best = climbed(products, best, &Choice::penalty, 4);
        }
        if (!options_->bandwidth && best.choice.rule != Rule::ridge) {
            best = climbed(products, best, &Choice::bandwidth, 0.25);
        }
        if (!options_->mirror && maps_->front().form.may_be_picture()) {
            Outcome mirrored = best;
            mirrored.choice.mirror = true;
            mirrored = tested(products_of(best.map, true), mirrored);
            best = mirrored.loss < 0.98 * best.loss ? mirrored : best; // it doubles the work
        }
        return best;
    }

    const std::vector<FeatureMap>* maps_;
    Samples images_;
    const Targets* targets_;
    const ClassifierOptions* options_;
    std::string_view caller_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
