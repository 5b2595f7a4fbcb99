#pragma once

// What the subcommands read and write.

#include "commands.hpp"

#include <tubal/io/load.hpp>
#include <tubal/io/model.hpp>

#include <string>
#include <vector>

namespace cli {

using tubal::Index;
using Transform = tubal::io::AnyTransform;

tubal::io::LoadOptions load_options(const Arguments& arguments, tubal::io::Split split);

bool is_model(const std::filesystem::path& path);

/// The second takes images of a model's size.
tubal::io::SampleSource open_data(const Arguments& arguments, tubal::io::Split split);
tubal::io::SampleSource open_data(const Arguments& arguments, const tubal::io::ModelFile& model,
                                  tubal::io::Split split = tubal::io::Split::test);

/// The one that --transform names, or else `usual`. `shape` is that of a tube in colour.
Transform named_transform(const Arguments& arguments, const std::vector<Index>& shape,
                          const char* usual);

/// The same, with the DCT as usual, and `samples` to fit a learned one to.
Transform chosen_transform(const Arguments& arguments, const std::vector<Index>& shape,
                           const tubal::Batches& samples);

/// One line on the images and on the files that were skipped.
std::string description(const tubal::io::SampleSource& data);

/// To the output file, or else to standard output.
void write_text(const Arguments& arguments, const std::string& text);

/// CSV with the columns `sample` and `label`.
void write_labels(const Arguments& arguments, const tubal::io::SampleSource& data,
                  const std::vector<int>& labels, const tubal::io::LabelNames& names);

/// In the format of the path's extension.
void write_array(const std::filesystem::path& path, const std::string& name,
                 const tubal::io::Array& array);

/// A path with no extension is a folder, for one PNG file a frame.
void write_video(const std::filesystem::path& path, const tubal::io::Array& video);

} // namespace cli
