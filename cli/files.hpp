#pragma once

// What the subcommands read and write.

#include "commands.hpp"
#include "wording.hpp"

#include <tubal/io/load.hpp>
#include <tubal/io/model.hpp>

#include <functional>
#include <string>
#include <vector>

namespace cli {

/// Of a CSV file.
using Row = std::vector<std::string>;

using tubal::Index;
using Transform = tubal::AnyTransform;

tubal::io::LoadOptions load_options(const Arguments& arguments, tubal::io::Split split);

/// Screened as usual, unless the arguments say otherwise.
tubal::Batches images_of(const Arguments& arguments, const tubal::Batches& images);

bool is_model(const std::filesystem::path& path);

/// Refuses an output that is one of its files.
tubal::io::SampleSource open_data(const Arguments& arguments,
                                  const tubal::io::LoadOptions& options);
tubal::io::SampleSource open_data(const Arguments& arguments, tubal::io::Split split);

/// Images in the form of a model's, with their labels numbered as it numbers `classes`.
tubal::io::SampleSource open_data(const Arguments& arguments, const tubal::io::ModelFile& model,
                                  const std::vector<int>& classes = {},
                                  tubal::io::Split split = tubal::io::Split::test);

/// The axes of a row of pixels in colour; none in grey.
std::vector<Index> axes_of(const tubal::io::SampleSource& data);

/// The one that --transform names, or else `usual`, along each of `axes`.
Transform named_transform(const Arguments& arguments, const std::vector<Index>& axes,
                          const char* usual);

/// The same, with the DCT as usual, and `samples` to fit a learned one to.
Transform chosen_transform(const Arguments& arguments, const std::vector<Index>& axes,
                           const tubal::Batches& samples);

/// The numbers in the tensor over those that are stored, a learned transform's among them.
template <class Scalar>
double compression_ratio(const tubal::Svd<Scalar, Transform>& factors) {
    const auto size = static_cast<double>(factors.rows() * factors.cols() * factors.depth());
    return size / ((size / factors.compression_ratio()) +
                   static_cast<double>(factors.transform().spec().matrix.size()));
}

/// To the output file, or else to standard output.
void write_text(const Arguments& arguments, const std::string& text);

/// With all the digits that tell it from its neighbours.
std::string exact_text(double value);

/// A line for each column of `values`, after the cells that names(j) gives it under `headings`.
std::string csv_of_columns(std::vector<std::string> headings, const tubal::Matrix<double>& values,
                           const std::function<std::vector<std::string>(Index)>& names);

/// In the format of the path's extension.
void write_array(const std::filesystem::path& path, const std::string& name,
                 const tubal::io::Array& array);

} // namespace cli
