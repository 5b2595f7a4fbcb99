// basis and reconstruct.

#include "../examples/support/sheet.hpp"
#include "models.hpp"

namespace cli {
namespace {

using examples::Sheet;
using examples::spread_places;

Sheet sheet_for(const Basis& basis) {
    return {basis.projection.height(), basis.projection.width() / basis.channels, basis.channels};
}

Basis basis_of_class(const ModelFile& file, const Residual& model, int label) {
    return {.projection = model.projection(label), .channels = file.notes().channels};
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
    if (file.kind() == "residual") {
        const auto model = file.load<Residual>();
        Sheet sheet = sheet_for(basis_of_class(file, model, model.classes().front()));
        for (const Index c : spread_places(std::ssize(model.classes()), 12)) {
            add_basis(sheet, model.projection(model.classes()[c]), 12);
        }
        sheet.write(arguments.output, 12);
    } else {
        const Basis basis = basis_of(file);
        Sheet sheet = sheet_for(basis);
        add_basis(sheet, basis.projection,
                  1 + std::clamp<Index>(basis.projection.dimension(), 1, 63));
        sheet.write(arguments.output);
    }
}

void reconstruct(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    const tubal::io::SampleSource data = open_data(arguments, file);
    const auto draw = [&](Sheet sheet, const auto& basis_for) {
        for (const Index j : spread_places(data.count(), 32)) {
            const tubal::io::Array image = data.read(j, 1);
            const Basis basis = basis_for(images_of(arguments, image.images()));
            const tubal::Batches seen = basis.seen(image.images());
            seen.for_each([&](Index /*first*/, const tubal::Samples& one) { sheet.add(one, 0); });
            sheet.add(basis.projection.reconstruct(basis.projection.project(seen)), 0);
        }
        sheet.write(arguments.output, 2);
    };
    if (file.kind() == "residual") {
        const auto model = file.load<Residual>();
        draw(sheet_for(basis_of_class(file, model, model.classes().front())),
             [&](const tubal::Batches& image) {
                 return basis_of_class(file, model, model.predict(image)[0]);
             });
    } else {
        const Basis basis = basis_of(file);
        draw(sheet_for(basis), [&](const tubal::Batches& image) -> const Basis& {
            screened(image, basis.range)
                .for_each([](Index /*first*/, const tubal::Samples& /*batch*/) {});
            return basis;
        });
    }
}

} // namespace cli
