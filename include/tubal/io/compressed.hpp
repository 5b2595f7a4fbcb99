#pragma once

// Lossy compression of videos, hyperspectral cubes and volumes. Needs libzip: link tubal::npz.

#include <tubal/io/detail/compression/part.hpp>
#include <tubal/io/model.hpp>
#include <tubal/io/volume.hpp>

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// The options of Compressed.
struct CompressOptions {
    /// The bound on the relative error |A - expand()| / |A|, from 0 to below 1.
    double error = 0.03;
    /// Fixes the axis of the tubes, which is otherwise chosen: 0, 1 or 2 for the rows, the columns
    /// or the frames.
    std::optional<Index> tube_axis = std::nullopt;
    /// Fixes the transform, which is otherwise chosen: true for one learned from the tubes, false
    /// for the DCT.
    std::optional<bool> learns_transform = std::nullopt;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// A tensor stored as the quantised and deflated singular triplets of its tubal SVD, or losslessly
/// if that takes fewer bytes.
/// \snippet examples.cpp io-Compressed
class Compressed {
public:
    /// Compresses height x width x frames, or height x width x 3 x frames, of any real type. Throws
    /// std::invalid_argument for another shape, an option out of range, and NaN or infinity.
    explicit Compressed(const Array& values, const CompressOptions& options = {})
        : type_(values.header().type), limit_(options.error) {
        add_part(values, options);
    }

    /// Loads what save() wrote. Throws FileError for a file that is corrupt or of another kind.
    explicit Compressed(const ModelFile& file) : path_(file.path()) {
        if (file.kind() != "compressed") {
            throw FileError(path_, "holds a model with the kind ", file.kind(), ", not compressed");
        }
        read(detail::Access::state(file));
    }

    /// The shape of the array that expand() returns.
    std::vector<Index> shape() const {
        const Shape& first = parts_.front().shape;
        Index cols = 0;
        for (const detail::CodedPart& part : parts_) {
            cols += part.shape.cols;
        }
        return channels_ == 3 ? std::vector<Index>{first.rows, cols, 3, first.depth / 3}
                              : std::vector{first.rows, cols, first.depth};
    }

    /// |A - expand()| / |A|, as measured during compression.
    double relative_error() const {
        double lost = 0;
        double whole = 0;
        for (const detail::CodedPart& part : parts_) {
            lost = std::hypot(lost, part.error > 0 ? part.error * part.norm : 0);
            whole = std::hypot(whole, part.norm);
        }
        return lost > 0 ? lost / whole : 0;
    }

    /// The tube axis of the most recently added lateral slices; nothing if those are stored
    /// losslessly.
    std::optional<Index> tube_axis() const {
        return parts_.back().coding <= detail::Coding::learned
                   ? std::optional(parts_.back().tube_axis)
                   : std::nullopt;
    }

    /// Whether the most recently added lateral slices use a learned transform.
    bool has_learned_transform() const { return parts_.back().coding == detail::Coding::learned; }

    /// Decompresses. The result has the element type of the input, stays within its range, and has
    /// integer values if that had. Throws FileError if it came from a corrupt file.
    Array expand() const try {
        const ArrayHeader header{type_, shape(), std::endian::native, true};
        detail::Buffer<std::byte> bytes = detail::room_for(path_, header.bytes(path_));
        std::visit(
            [&]<class T>(T /*zero*/) {
                T* out = bytes.as<T>();
                for (const detail::CodedPart& part : parts_) {
                    decode(part, channels_, out, header.shape[0] * header.shape[1]);
                    out += part.shape.rows * part.shape.cols;
                }
            },
            type_);
        return {path_, header, std::move(bytes)};
    } catch (const std::invalid_argument& error) {
        throw FileError(path_, "is a corrupt model: ", error.what());
    }

    /// Compresses more lateral slices of the same type, under the same error bound; the earlier
    /// ones stay as they are. Throws as the constructor does, and then changes nothing.
    void append(const Array& laterals, const ProgressCallback& progress = nullptr) {
        add_part(laterals, {.error = limit_, .progress = progress});
    }

    /// The voxel spacing and orientation, which are saved with the data.
    Geometry geometry = {};
    /// Whether the input was stored frame after frame, as in NumPy. It is saved with the data.
    bool frames_first = false;

private:
    friend void save(const std::filesystem::path& path, const Compressed& compressed);

    static constexpr Index part_fields = 10;

    void add_part(const Array& values, const CompressOptions& options) {
        constexpr std::string_view caller = "io::Compressed";
        const std::vector<Index>& n = values.shape();
        if ((n.size() != 3 && (n.size() != 4 || n[2] != 3)) || values.size() == 0) {
            detail::refuse(caller, "the shape is ", shape_text(n),
                           ", but must be height x width x frames, or height x width x 3 x frames");
        }
        if (!(options.error >= 0) || options.error >= 1) {
            detail::refuse(caller, "the error is ", options.error,
                           ", but must be at least 0 and below 1");
        }
        detail::require_range(caller, "the tube axis", options.tube_axis.value_or(0), 0, 2);
        if (!parts_.empty()) {
            std::vector<Index> wanted = shape();
            wanted[1] = n[1];
            if (n != wanted || values.header().type != type_) {
                detail::refuse(caller, "the lateral slices are ", shape_text(n), " of ",
                               values.header().type_name(), ", but must be ", shape_text(wanted),
                               " of ", ArrayHeader{type_, {}}.type_name(),
                               ": they are more columns for the same frames");
            }
        }
        parts_.push_back(detail::coded(values, {options.error, options.tube_axis,
                                                options.learns_transform, options.progress}));
        channels_ = n.size() == 4 ? 3 : 1;
    }

    void write(detail::ArchiveWriter& out) const {
        const Shape& first = parts_.front().shape;
        const auto number = [](auto value) { return static_cast<double>(value); };
        std::vector<double> all{number(first.rows),    number(first.depth),  number(channels_),
                                number(type_.index()), number(frames_first), limit_};
        std::string bytes;
        for (const detail::CodedPart& p : parts_) {
            all.insert(all.end(),
                       {number(p.shape.cols), number(p.coding), number(p.tube_axis),
                        number(p.is_whole), number(p.bytes.size()), p.step, p.lowest, p.highest,
                        std::min(p.norm, std::numeric_limits<double>::max()), p.error});
            bytes += p.bytes;
        }
        out.list<double>("parts", all);
        out.list<std::uint8_t>("coded", bytes);
        detail::write_geometry(out, geometry);
    }

    void read(const detail::ArchiveReader& in) {
        using detail::ArchiveReader;
        const std::vector<double> all = in.reals("parts", {ArchiveReader::any});
        in.require(all.size() > 6 && (all.size() - 6) % part_fields == 0, "parts",
                   "has the wrong length");
        auto next = all.begin();
        const auto whole = [&](Index least, Index most) {
            in.require(*next >= static_cast<double>(least) && *next <= static_cast<double>(most),
                       "parts", "holds a value out of range");
            return static_cast<Index>(*next++);
        };
        constexpr Index longest = Index{1} << 40;
        const Index rows = whole(1, longest);
        const Index depth = whole(1, longest);
        channels_ = whole(1, 3);
        in.require(channels_ != 2 && depth % channels_ == 0, "parts",
                   "has channels that do not suit the depth");
        type_ = detail::npy_types.at(whole(0, std::variant_size_v<ElementType> - 1)).second;
        frames_first = whole(0, 1) == 1;
        limit_ = *next++;
        const Array coded = in.array("coded", {ArchiveReader::any});
        std::string_view bytes = coded.bytes();
        for (Index cols = 0; next != all.end();) {
            detail::CodedPart& p =
                parts_.emplace_back(detail::CodedPart{{rows, whole(1, longest - cols), depth}});
            cols += p.shape.cols;
            p.coding = static_cast<detail::Coding>(whole(0, 3));
            p.tube_axis = whole(0, 2);
            p.is_whole = whole(0, 1) == 1;
            p.bytes = bytes.substr(0, whole(1, std::ssize(bytes)));
            bytes.remove_prefix(p.bytes.size());
            for (double* const field : {&p.step, &p.lowest, &p.highest, &p.norm, &p.error}) {
                *field = *next++;
            }
            in.require(p.coding == detail::Coding::deflated || holds(p.lowest, p.highest), "parts",
                       "has a range that its type cannot hold");
        }
        geometry = detail::read_geometry(in);
    }

    bool holds(double lowest, double highest) const {
        return lowest <= highest &&
               std::visit(
                   [&]<class T>(T /*zero*/) {
                       const double most =
                           std::min(static_cast<double>(std::numeric_limits<T>::max()),
                                    Real<T> ? HUGE_VAL : 0x1p45);
                       return highest <= most &&
                              lowest >=
                                  std::max(static_cast<double>(std::numeric_limits<T>::lowest()),
                                           -most - 1);
                   },
                   type_);
    }

    std::filesystem::path path_;
    ElementType type_;
    Index channels_ = 1;
    double limit_ = 0;
    std::vector<detail::CodedPart> parts_;
};

/// Saves a compressed tensor, in format version 2. An existing file is replaced atomically. Throws
/// FileError.
inline void save(const std::filesystem::path& path, const Compressed& compressed) {
    detail::ArchiveWriter out;
    out.number("tubal_version", Index{2});
    out.text("kind", "compressed");
    compressed.write(out);
    write_npz(path, out.arrays());
}

} // namespace tubal::inline TUBAL_BUILD::io
