// The libFuzzer targets: each parser of ours, and model loading. $TUBAL_FUZZ chooses one, and
// tests/fuzz/run builds and runs them.

#include <tubal/io/compressed.hpp>
#include <tubal/io/load.hpp>
#include <tubal/io/long_table.hpp>
#include <tubal/io/model.hpp>

#include <cstdlib>
#include <map>
#include <string_view>

namespace {

using namespace tubal;

class MemoryReader : public detail::ByteReader {
public:
    explicit MemoryReader(std::string_view bytes) : ByteReader("input"), rest_(bytes) {}

    Index read_some(void* target, Index size) override {
        const std::size_t count = rest_.copy(static_cast<char*>(target), size);
        rest_.remove_prefix(count);
        return static_cast<Index>(count);
    }

    std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
};

void use_array(const io::Array& array) {
    const bool is_matlab = array.size() % 2 == 1;
    if (detail::is_list(array.header())) {
        io::labels_of(array);
    }
    const detail::StackLayout layout("input", array.header(), is_matlab, {}, 0);
    detail::conformed_stack(layout.arrange(array), {layout.size(), 1}).values();
}

/// Finds the arrays of an uncompressed .npz file without its checksums, which would stop the
/// fuzzer.
io::NamedArrays arrays_in(std::string_view bytes) {
    io::NamedArrays arrays;
    for (std::size_t start = bytes.find(detail::npy_magic); start != std::string_view::npos;
         start = bytes.find(detail::npy_magic)) {
        std::string_view name = bytes.substr(0, bytes.rfind(".npy", start));
        name.remove_prefix(name.rfind('\0') + 1);
        MemoryReader reader(bytes.substr(start));
        const io::ArrayHeader header = detail::read_npy_header(reader);
        const Index size = header.bytes("input");
        arrays.emplace(name, io::Array("input", header, reader.read_declared(size, 0, size)));
        bytes = reader.rest();
    }
    return arrays;
}

void use_model(std::string_view bytes) {
    using Any = io::AnyTransform;
    const io::ModelFile file("input", arrays_in(bytes));
    if (file.kind() == "compressed") {
        if (const io::Compressed all(file); std::ranges::max(all.shape()) < 100) {
            all.expand();
        }
        return;
    }
    if (file.height() * file.width() > 4096) {
        return;
    }
    std::vector<double> pixels(10 * file.height() * file.width());
    std::ranges::iota(pixels, 0);
    const auto test = images(pixels.data(), 10, file.height(), file.width());
    if (file.kind() == "classifier") {
        file.load<Classifier<double, Any>>().predict(test);
    } else if (file.kind() == "local") {
        file.load<LocalClassifier<double, Any>>().predict(test);
    } else if (file.kind() == "nearest") {
        file.load<NearestClassifier<double, Any>>().predict(test);
    } else if (file.kind() == "residual") {
        file.load<ResidualClassifier<double, Any>>().predict(test);
    } else if (file.kind() == "accumulator") {
        Projection<double, Any>(file.load<Accumulator<double, Any>>()).project(test);
    } else if (file.kind() == "class-accumulator") {
        auto seen = file.load<ClassAccumulator<double, Any>>();
        seen.add(test, std::vector<int>(10));
        ResidualClassifier(seen).predict(test);
    } else if (file.kind() == "projection") {
        file.load<Projection<double, Any>>().coefficients(test);
    } else if (auto factors = file.load<Svd<double, Any>>(); factors.cols() < 4096) {
        factors.append(Tensor(test, factors.transform()));
        factors.reconstruct();
    }
}

void parse(std::string_view target, std::string_view bytes) {
    MemoryReader reader(bytes);
    if (target == "model") {
        use_model(bytes);
    } else if (target == "pnm") {
        detail::PnmParser("input", bytes).parse();
    } else if (target == "bmp") {
        detail::BmpParser("input", bytes).parse();
    } else if (target == "gif") {
        detail::GifDecoder("input", bytes).decode();
    } else if (target == "nifti") {
        detail::read_nifti_from(reader);
    } else if (target == "table") {
        detail::number_table("input", bytes);
    } else if (target == "visits") {
        const detail::LongTableReader table("input", bytes, {"s", "t", "g"});
    } else if (target == "idx") {
        use_array(reader.read_array(detail::read_idx_header(reader)));
    } else if (target == "npy") {
        use_array(reader.read_array(detail::read_npy_header(reader)));
    } else if (target == "mat") {
        std::string copy = std::string(bytes) + '\0';
        const detail::File file(
            fmemopen(copy.data(), std::max<std::size_t>(bytes.size(), 1), "rb"));
        detail::mat_file_fault(file.get(), std::ssize(bytes));
    } else {
        detail::LabelText(bytes.size() % 2 == 0 ? "input.csv" : "input", bytes, 2)
            .labels({{"a.png", "b/c.png"}, {"d.tif"}});
    }
}

} // namespace

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const char* const target = std::getenv("TUBAL_FUZZ"); // NOLINT(*-mt-unsafe)
    try {
        parse(target != nullptr ? target : "", {data, size});
    } catch (const io::FileError&) {         // NOLINT(*-empty-catch): the right answer to bad input
    } catch (const std::overflow_error&) {   // NOLINT(*-empty-catch)
    } catch (const std::invalid_argument&) { // NOLINT(*-empty-catch)
    }
    return 0;
}
