#pragma once

#include "operands.hpp"

#include <tubal/io/array.hpp>
#include <tubal/io/model_notes.hpp>
#include <tubal/learn/classifier.hpp>
#include <tubal/learn/local_classifier.hpp>
#include <tubal/learn/nearest_classifier.hpp>
#include <tubal/learn/residual_classifier.hpp>
#include <tubal/learn/two_sided.hpp>

#include <variant>

namespace binding {

using Accumulator = tubal::Accumulator<double, AnyTransform>;
using Classifier = tubal::Classifier<double, AnyTransform>;
using Local = tubal::LocalClassifier<double, AnyTransform>;
using Nearest = tubal::NearestClassifier<double, AnyTransform>;
using Projection = tubal::Projection<double, AnyTransform>;
using Residual = tubal::ResidualClassifier<double, AnyTransform>;
using TwoSided = tubal::TwoSidedFeatures<double, AnyTransform>;

/// What an estimator has learned. It never changes.
struct Model {
    std::variant<Accumulator, Classifier, Local, Nearest, Projection, Residual, TwoSided> value;
    Transform transform;
    tubal::io::ModelNotes notes;
};

/// It refers to the buffer.
inline tubal::io::Array array_of(const Buffer& values) {
    tubal::io::ArrayHeader header{
        .type = values.type(), .shape = {}, .encoding = values.encoding()};
    const Index text_bytes = header.is_text() ? values.item_bytes() : 1;
    std::vector<Index> strides;
    for (Index axis = 0; axis < values.axes(); ++axis) {
        header.shape.push_back(values.length(axis));
        strides.push_back(values.stride(axis) * text_bytes);
    }
    if (header.is_text()) {
        header.shape.push_back(text_bytes);
        strides.push_back(1);
    }
    const std::shared_ptr<const void> unowned(std::shared_ptr<void>(), values.data());
    return tubal::io::Array({}, header, unowned).arranged(header.shape, strides);
}

} // namespace binding
