#include "render/base/stopwatch.hpp"
#include "render/cpu/host_textures.hpp"
#include "render/cpu/paged_drawing.hpp"
#include "render/kernel/layered.hpp"
#include "render/kernel/path_tracer.hpp"

namespace pitchlight::cpu {
namespace {

using kernel::Int3;
using Fields = kernel::DenseFields<AnyTexture>;
using Medium = kernel::Medium<Fields>;

Fields fields_of(const StackPlan& plan) {
  Fields fields{&plan.fields, {{}, {plan.textures.labels}}};
  for (int i = 0; i < plan.params.count; ++i) fields.textures.fields[i] = {plan.textures.fields[i]};
  return fields;
}

class CpuRenderer final : public Renderer {
 public:
  CpuRenderer(std::shared_ptr<const Device> device, Rays rays) : Renderer(std::move(device)), rays_(rays) {}

 private:
  void classify(const kernel::SkipGridView& grid, const kernel::CellRules& rules,
                const kernel::TransferView& transfer, kernel::Cell* cells, kernel::Cell* scratch) override {
    const Int3 size = grid.size;
    const std::ptrdiff_t row = size.x, slice = row * size.y;
    const bool has_levels = rules.peaks.per_value > 0;
    for_each_cell(size, [&](Int3, std::size_t i) {
      scratch[i] = kernel::classify_cell(rules, transfer, grid.ranges.at(i));
    });
    for_each_cell(size, [&](Int3 cell, std::size_t i) {
      cells[i] = kernel::spread_cell(&scratch[i], 1, cell.x, size.x, has_levels);
    });
    for_each_cell(size, [&](Int3 cell, std::size_t i) {
      scratch[i] = kernel::spread_cell(&cells[i], row, cell.y, size.y, has_levels);
    });
    for_each_cell(size, [&](Int3 cell, std::size_t i) {
      cells[i] = kernel::spread_cell(&scratch[i], slice, cell.z, size.z, has_levels);
    });
  }

  void update_pages(const kernel::PageView& pages, const PagingWork& work, const kernel::CellRules& rules,
                    const kernel::TransferView& transfer) override {
    cpu::update_pages(pages, work, rules, transfer);
  }

  void fill_density(const StackPlan& plan, const Tile& rows) override {
    if (!fields_) fields_.emplace();
    if (plan.pages != nullptr) return fill_paged_density(plan, rows, *fields_);
    const Fields layers = fields_of(plan);
    fields_->density.fill(plan.params.key.matter.size.x, rows, [&](Int3 texel) {
      return kernel::density_texel(Medium{plan.params, layers}, texel);
    });
  }

  void fill_sky(const StackPlan& plan, const Medium& medium) {
    const Int3 size = plan.params.key.matter.size;
    const Tile rows{0, 0, {size.y, size.z}};
    if (plan.pages != nullptr) return fill_paged_sky(plan, rows, *fields_);
    fields_->sky.fill(size.x, rows, [&, depths = fields_->depths()](Int3 texel) {
      return kernel::sky_texel(medium, depths, texel);
    });
  }

  void fill_beam(const kernel::KeyLight& key) {
    for_each_cell({key.beam.size.x, key.beam.size.y, 1},
                  [&, depths = fields_->depths()](Int3 column, std::size_t) {
                    kernel::trace_beam(key, depths, column.x, column.y, [&](int z, std::uint16_t light) {
                      fields_->beam.at({column.x, column.y, z}) = light;
                    });
                  });
  }

  double draw(const StackPlan& plan, const kernel::FilmView& film) override {
    const kernel::StackParams& stack = plan.params;
    const Fields layers = fields_of(plan);
    const Medium medium{stack, layers};
    if (plan.sky_stale) fill_sky(plan, medium);

    // The beam turns with the camera, so it is part of a frame's cost.
    const Stopwatch stopwatch;
    if (plan.beam_stale) fill_beam(stack.key);
    kernel::LightTextures<HostTexels> light{};
    if (plan.uses_light_fields()) light = {fields_->beam.texels(), fields_->sky.texels()};
    if (plan.pages != nullptr) {
      draw_paged(plan, textures_of(light), film);
    } else if (plan.painter == Painter::paths) {
      for_each_pixel(stack.view, [&](int x, int y) {
        kernel::trace_pixel(medium, film, x, y, plan.run.first, plan.run.count);
      });
    } else if (rays_ == Rays::in_packets && suits_stack_packets(plan)) {
      const StackJob job{plan, film, {stack.key, light}};
      for_each_part({stack.view.width, stack.view.height}, 32,
                    [&](const Tile& part) { march_stack_packets(job, part); });
    } else if (plan.painter == Painter::layers) {
      for_each_pixel(stack.view, [&, lamps = textures_of(light)](int x, int y) {
        kernel::layered_pixel(medium, lamps, film, x, y);
      });
    } else {
      march_tile({stack.view, plan.fields.layers[0], plan.textures.fields[0], film,
                  plan.uses_light_fields() ? std::optional<HostLight>({stack.key, light}) : std::nullopt},
                 rays_);
    }
    if (plan.painter == Painter::paths) {
      for_each_pixel(stack.view, [&](int x, int y) {
        kernel::develop_pixel(stack.view, stack.studio, film, x, y, plan.run.first + plan.run.count);
      });
    }
    return stopwatch.ms();
  }

  void sample_plane(const kernel::PlaneParams& plane, const TextureView& texture, float* values) override {
    for_each_cell({plane.width, plane.height, 1}, [&](Int3 point, std::size_t offset) {
      values[offset] = kernel::sample_plane_point(plane, AnyTexture{texture}, point.x, point.y);
    });
  }

  Rays rays_;
  std::optional<LightFields> fields_;  // From the first frame with shadows or occlusion.
};

}  // namespace

std::unique_ptr<Renderer> make_renderer(std::shared_ptr<const Device> device, Rays rays) {
  return std::make_unique<CpuRenderer>(std::move(device), rays);
}

}  // namespace pitchlight::cpu
