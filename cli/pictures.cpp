// basis and reconstruct.

#include "../examples/support/sheet.hpp"
#include "models.hpp"

namespace cli {
namespace {

using examples::Sheet;
using examples::spread_places;

Sheet sheet_for(const tubal::io::ModelFile& file) {
    return {file.height(), file.width() / file.notes().channels, file.notes().channels};
}

/// The mean, and then the leading components: `cells` pictures in all.
void add_basis(Sheet& sheet, const Projection& projection, Index cells) {
    sheet.add(projection.mean(), 0, true);
    const Index count = std::min(cells - 1, projection.dimension());
    const auto blank = 0.0 * projection.mean();
    const auto images = count > 0 ? projection.components(count) : blank;
    for (Index j = 0; j + 1 < cells; ++j) {
        j < count ? sheet.add(images, j, true) : sheet.add(blank, 0, true);
    }
}

} // namespace

void basis(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    Sheet sheet = sheet_for(file);
    if (file.kind() == "residual") {
        const auto model = file.load<Residual>();
        for (const Index c : spread_places(std::ssize(model.classes()), 12)) {
            add_basis(sheet, model.projection(model.classes()[c]), 12);
        }
        sheet.write(arguments.output, 12);
    } else {
        const Projection projection = basis_of(file).projection;
        add_basis(sheet, projection, 1 + std::clamp<Index>(projection.dimension(), 1, 63));
        sheet.write(arguments.output);
    }
}

void reconstruct(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    const tubal::io::SampleSource data = open_data(arguments, file);
    Sheet sheet = sheet_for(file);
    const auto draw = [&](const auto& basis_for) {
        for (const Index j : spread_places(data.count(), 32)) {
            const tubal::io::Array image = data.read(j, 1);
            const Basis basis = basis_for(images_of(arguments, image.images()));
            const tubal::Batches seen = basis.seen(image.images());
            seen.for_each([&](Index /*first*/, const tubal::Samples& one) { sheet.add(one, 0); });
            sheet.add(basis.projection.reconstruct(basis.projection.project(seen)), 0);
        }
    };
    if (file.kind() == "residual") {
        draw([model = file.load<Residual>()](const tubal::Batches& image) {
            return Basis{model.projection(model.predict(image)[0])};
        });
    } else {
        draw([basis = basis_of(file)](const tubal::Batches& image) {
            screened(image, basis.projection.value_range())
                .for_each([](Index /*first*/, const tubal::Samples& /*batch*/) {});
            return basis;
        });
    }
    sheet.write(arguments.output, 2);
}

} // namespace cli
