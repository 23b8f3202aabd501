#include <algorithm>
#include <bit>

#include "cuda/bricks/paged_kernels.hpp"
#include "cuda/bricks/pool_kernels.hpp"
#include "cuda/cuda_device.hpp"
#include "cuda/draw/grid_kernels.hpp"
#include "cuda/draw/light_fields.hpp"
#include "cuda/draw/march_kernels.hpp"
#include "cuda/draw/quick_kernels.hpp"
#include "render/frame/renderer.hpp"
#include "render/kernel/fields.hpp"

namespace pitchlight::cuda {
namespace {

FieldTextures textures_of(const TextureView& field) {
  return {field.object, field.gradients.object, field.gradients.unit};
}

StackHandles textures_of(const StackPlan& plan, const kernel::FieldList* list) {
  StackHandles handles{{{}, textures_of(plan.textures.labels)}, plan.fields, list};
  for (int i = 0; i < plan.params.count; ++i)
    handles.textures.fields[i] = textures_of(plan.textures.fields[i]);
  return handles;
}

PagedHandles pools_of(const StackPlan& plan, const kernel::Detailing& detailing,
                      const kernel::FieldList* list = nullptr) {
  const auto handle = [](const TextureView& pool) {
    const auto bits = [](int texels) {
      return std::countr_zero(static_cast<unsigned>(texels / kernel::brick_side));
    };
    return PoolHandle{pool.object, {bits(pool.size.x), bits(pool.size.y)}};
  };
  PagedHandles paged{{{}, handle(plan.textures.labels)}, plan.pages, detailing, list};
  for (int i = 0; i < plan.params.count; ++i) paged.pools.fields[i] = handle(plan.textures.fields[i]);
  return paged;
}

bool has_usual_fields(const StackPlan& plan) {
  const auto is_usual = [](const kernel::LayerParams& layer) { return is_plain(layer) && layer.interpolate; };
  const kernel::StackParams& stack = plan.params;
  return stack.count <= kernel::few_fields && !stack.several_grids && stack.colour_fields == 0 &&
         std::all_of(plan.fields.layers, plan.fields.layers + stack.count, is_usual);
}

// Whether kernel/quick_layers.hpp can draw its several layers.
bool suits_quick_march(const StackPlan& plan, const kernel::FilmView& film) {
  const kernel::StackParams& stack = plan.params;
  const auto is_quick = [](const kernel::LayerParams& layer) {
    return is_simple(layer) && layer.marcher != kernel::Marcher::general &&
           (composites(layer.marcher) || layer.marcher == kernel::Marcher::extremum);
  };
  const bool fits = stack.labels.shown ? stack.count == 1 && stack.labels.on_scans_grid &&
                                             composites(plan.fields.layers[0].marcher)
                                       : plan.packed.object != 0;
  return fits && plan.may_round_differently && plan.painter == Painter::layers && plan.pages == nullptr &&
         has_usual_fields(plan) && !plan.uses_light_fields() && stack.view.skip_empty &&
         film.depths == nullptr &&
         std::all_of(plan.fields.layers, plan.fields.layers + stack.count, is_quick);
}

void launch_quick(const StackPlan& plan, const kernel::StackParams& band, const kernel::FilmView& film,
                  cudaStream_t stream) {
  if (!band.labels.shown)
    return launch_packed(band.view, {plan.fields.layers, plan.fields.layers + band.count}, plan.packed.object,
                         film, stream);
  launch_labelled(band.view, plan.fields.layers[0], textures_of(plan.textures.fields[0]), band.labels,
                  plan.textures.labels.object, film, stream);
}

class CudaRenderer final : public Renderer {
 public:
  // `device` owns `context`.
  CudaRenderer(std::shared_ptr<const Device> device, const Context& context)
      : Renderer(std::move(device)), context_(context) {}

 private:
  cudaStream_t stream() const {
    context_.bind();
    return context_.stream().get();
  }

  // Calls `launch` with the handles of the plan's dense fields, or of its streamed ones.
  template <class Launch>
  void visit_handles(const StackPlan& plan, const kernel::Detailing& detailing, const Launch& launch) {
    if (plan.pages == nullptr && has_usual_fields(plan)) return launch(textures_of(plan, nullptr));
    list_.assign(*device(), {&plan.fields, 1});
    plan.pages != nullptr ? launch(pools_of(plan, detailing, list_.data()))
                          : launch(textures_of(plan, list_.data()));
  }

  void classify(const kernel::SkipGridView& grid, const kernel::CellRules& rules,
                const kernel::TransferView& transfer, kernel::Cell* cells, kernel::Cell* scratch) override {
    launch_classify_cells(grid, rules, transfer, cells, scratch, stream());
  }

  void sample_plane(const kernel::PlaneParams& plane, const TextureView& texture, float* values) override {
    launch_sample_plane(plane, texture.object, values, stream());
  }

  void update_pages(const kernel::PageView& pages, const PagingWork& work, const kernel::CellRules& rules,
                    const kernel::TransferView& transfer) override {
    launch_change_pages(pages.words, work.changes, work.change_count, stream());
    launch_classify_bricks(work.jobs, work.job_count, pages.ranges, rules, transfer, work.cells, stream());
  }

  void fill_density(const StackPlan& plan, const Tile& rows) override {
    cudaStream_t queue = stream();
    if (!fields_) fields_.emplace();
    visit_handles(plan, plan.density_detailing, [&](const auto& handles) {
      launch_density_field(plan.params, handles, {rows.x, rows.y, rows.size.width, rows.size.height},
                           fields_->handles(), queue);
    });
  }

  double draw(const StackPlan& plan, const kernel::FilmView& film) override {
    cudaStream_t queue = stream();
    const LightHandles fields = fields_ ? fields_->handles() : LightHandles{};
    if (plan.sky_stale)
      visit_handles(plan, plan.density_detailing,
                    [&](const auto& handles) { launch_sky_field(plan.params, handles, fields, queue); });

    // The beam turns with the camera, so it is part of a frame's cost.
    start_.record(context_.stream());
    if (plan.beam_stale) launch_beam_field(plan.params.key, fields, queue);
    if (plan.params.view.width > 0) launch_bands(plan, fields, film, queue);
    end_.record(context_.stream());
    end_.wait();
    return end_.ms_since(start_);
  }

  // A multiprocessor marches at least 10^8 shaded voxels a second, so even a launch in which nothing is
  // skipped and no ray ends early stays under the two seconds after which desktops reset a GPU. Each layer
  // counts as a march, and so do every four bounces of a path. Projections and surfaces count a quarter, as
  // they fetch no gradients on the way.
  int rows_per_launch(const StackPlan& plan) const {
    constexpr double voxels_per_multiprocessor = 0x1p25;
    constexpr int row_granule = 16;
    const kernel::StackParams& stack = plan.params;
    // Seen in perspective, levels keep a ray through a larger volume to about this many voxels.
    const double longest = plan.pages != nullptr && plan.detailing.base != 0 ? 16384 : INFINITY;
    const double diagonal =
        std::min<double>(1 + length(stack.view.whole_high - stack.view.whole_low), longest);
    const double marches = std::max(stack.count * (composites(plan.fields.layers[0].marcher) ? 1 : 0.25) +
                                        (stack.labels.shown ? 1 : 0),
                                    1.0) *
                           (plan.painter == Painter::paths ? 1 + stack.studio.bounces / 4.0 : 1);
    const double rows = voxels_per_multiprocessor * context_.properties().multiProcessorCount /
                        (diagonal * marches * stack.view.width);
    return static_cast<int>(std::clamp(rows / row_granule, 1.0, 4096.0)) * row_granule;
  }

  static void launch_alone(const StackPlan& plan, const kernel::StackParams& band, const LightHandles& fields,
                           const kernel::FilmView& film, cudaStream_t queue) {
    const kernel::LayerParams& layer = plan.fields.layers[0];
    if (plan.pages == nullptr) {
      const FieldTextures values = textures_of(plan.textures.fields[0]);
      plan.uses_light_fields() ? launch_key_lit(band, layer, values, fields, film, queue)
                               : launch_march(band.view, layer, values, film, queue);
    } else if (plan.suits_level_march(film)) {
      launch_level_march(band.view, layer, pools_of(plan, plan.detailing), plan.first_pages, film, queue);
    } else {
      launch_paged_march(band, layer, pools_of(plan, plan.detailing), fields, film, queue);
    }
  }

  // Calls `launch(band, its_film, rows_that_a_launch_may_take)`.
  template <class Launch>
  void for_each_band(const StackPlan& plan, kernel::FilmView film, const Launch& launch) const {
    const kernel::View& whole = plan.params.view;
    const int rows = rows_per_launch(plan);
    kernel::StackParams band = plan.params;
    for (int row = 0; row < whole.height; row += rows) {
      if (row > 0) film = film.below(rows);
      band.view.top = whole.top + row;
      band.view.height = std::min(rows, whole.height - row);
      launch(band, film, rows);
    }
  }

  void launch_bands(const StackPlan& plan, const LightHandles& fields, const kernel::FilmView& whole,
                    cudaStream_t queue) {
    if (plan.painter == Painter::marcher) {
      return for_each_band(plan, whole, [&](const auto& band, const auto& film, int /*rows*/) {
        launch_alone(plan, band, fields, film, queue);
      });
    }
    if (suits_quick_march(plan, whole)) {
      return for_each_band(plan, whole, [&](const auto& band, const auto& film, int /*rows*/) {
        launch_quick(plan, band, film, queue);
      });
    }
    visit_handles(plan, plan.detailing, [&](const auto& handles) {
      for_each_band(plan, whole, [&](const auto& band, const auto& film, int rows) {
        if (plan.painter == Painter::layers) return launch_layers(band, handles, fields, film, queue);
        // A run of no samples still develops the picture.
        const int samples = rows / band.view.height;
        for (int done = 0; done == 0 || done < plan.run.count; done += samples)
          launch_paths(band, handles, plan.run.first + done, std::min(samples, plan.run.count - done), film,
                       queue);
      });
    });
    if (plan.painter == Painter::paths)
      launch_developing(plan.params, plan.run.first + plan.run.count, whole, queue);
  }

  const Context& context_;
  std::optional<LightFields> fields_;  // From the first frame with shadows or occlusion.
  DeviceArray<kernel::FieldList> list_;
  Event start_, end_;
};

}  // namespace

std::unique_ptr<Renderer> make_renderer(std::shared_ptr<const Device> device, const Context& context) {
  return std::make_unique<CudaRenderer>(std::move(device), context);
}

}  // namespace pitchlight::cuda
