#include "render/cpu/paged_drawing.hpp"

#include "render/cpu/host_textures.hpp"
#include "render/kernel/bricks/paged_pixel.hpp"

namespace pitchlight::cpu {
namespace {

using kernel::Marcher;
using Paged = kernel::PagedStack<HostPool>;

Paged paged_of(const StackPlan& plan, const kernel::Detailing& detailing) {
  Paged paged{{{}, {plan.textures.labels}}, plan.pages, detailing, &plan.fields};
  for (int i = 0; i < plan.params.count; ++i) paged.pools.fields[i] = {plan.textures.fields[i]};
  return paged;
}

template <Marcher Kind>
void march_alone(const StackPlan& plan, const Paged& paged, const kernel::LightTextures<FieldTexture>& light,
                 const kernel::FilmView& film) {
  const kernel::View& view = plan.params.view;
  const kernel::LayerParams& layer = plan.fields.layers[0];
  if constexpr (composites(Kind)) {
    if (plan.uses_light_fields()) {
      const kernel::KeyLamp<FieldTexture> lamp{plan.params.key, light};
      constexpr Marcher shaded = Kind == Marcher::general ? Kind : Marcher::lit;
      return for_each_pixel(view, [&](int x, int y) {
        kernel::paged_march_pixel<shaded>(view, layer, paged, lamp, film, x, y);
      });
    }
  }
  if constexpr (Kind == Marcher::lit || Kind == Marcher::unlit) {
    if (plan.suits_level_march(film)) {
      return for_each_pixel(view, [&](int x, int y) {
        kernel::level_pixel<Kind>(view, layer, paged.pools.fields[0], plan.first_pages, paged.detailing, film,
                                  x, y);
      });
    }
  }
  for_each_pixel(view, [&](int x, int y) {
    kernel::paged_march_pixel<Kind>(view, layer, paged, kernel::Headlamp{}, film, x, y);
  });
}

}  // namespace

void update_pages(const kernel::PageView& pages, const PagingWork& work, const kernel::CellRules& rules,
                  const kernel::TransferView& transfer) {
  using kernel::cells_per_brick;
  for (const kernel::PageChange change : std::span(work.changes, work.change_count))
    pages.words[change.page] = change.word;
  tbb::parallel_for(std::size_t{0}, work.job_count, [&](std::size_t index) {
    const kernel::SlotJob job = work.jobs[index];
    kernel::Cell* cells = work.cells + std::size_t{job.slot} * cells_per_brick;
    std::array<kernel::Cell, cells_per_brick> scratch{};
    for (int i = 0; i < cells_per_brick; ++i)
      scratch[i] = kernel::classify_brick_cell(rules, transfer, pages.ranges, job, i);
    for (int i = 0; i < cells_per_brick; ++i) cells[i] = kernel::spread_brick_cell(scratch.data(), i, 0);
    for (int i = 0; i < cells_per_brick; ++i) scratch[i] = kernel::spread_brick_cell(cells, i, 1);
    for (int i = 0; i < cells_per_brick; ++i) cells[i] = kernel::spread_brick_cell(scratch.data(), i, 2);
  });
}

void fill_paged_density(const StackPlan& plan, const Tile& rows, LightFields& fields) {
  const Paged paged = paged_of(plan, plan.density_detailing);
  fields.density.fill(plan.params.key.matter.size.x, rows, [&](kernel::Int3 texel) {
    return paged_light_texel(plan.params, paged,
                             [&](const auto& medium) { return kernel::density_texel(medium, texel); });
  });
}

void fill_paged_sky(const StackPlan& plan, const Tile& rows, LightFields& fields) {
  const Paged paged = paged_of(plan, plan.density_detailing);
  fields.sky.fill(plan.params.key.matter.size.x, rows, [&, depths = fields.depths()](kernel::Int3 texel) {
    return paged_light_texel(plan.params, paged,
                             [&](const auto& medium) { return kernel::sky_texel(medium, depths, texel); });
  });
}

void draw_paged(const StackPlan& plan, const kernel::LightTextures<FieldTexture>& light,
                const kernel::FilmView& film) {
  const Paged paged = paged_of(plan, plan.detailing);
  const auto with_medium = [&](const auto& draw) {
    for_each_pixel(plan.params.view, [&](int x, int y) {
      paged_medium_pixel(plan.params, paged, film, x, y, [&](const auto& medium) { draw(medium, x, y); });
    });
  };
  if (plan.painter == Painter::paths) {
    with_medium([&](const auto& medium, int x, int y) {
      kernel::trace_pixel(medium, film, x, y, plan.run.first, plan.run.count);
    });
  } else if (plan.painter == Painter::layers) {
    with_medium([&](const auto& medium, int x, int y) { kernel::layered_pixel(medium, light, film, x, y); });
  } else {
    kernel::visit_marcher(plan.fields.layers[0].marcher,
                          [&]<class Kind>(Kind) { march_alone<Kind::value>(plan, paged, light, film); });
  }
}

}  // namespace pitchlight::cpu
