#pragma once

#include "render/frame/film.hpp"
#include "render/frame/pager.hpp"
#include "render/frame/sample_plane.hpp"
#include "render/kernel/plane.hpp"
#include "render/kernel/stack_params.hpp"

namespace pitchlight {

struct FrameTimes {
  double prepare_ms = 0;  // Rebuilding tables and skipping data after a change.
  double march_ms = 0;
};

enum class Painter {
  marcher,  // One field through its transfer function. The fast path.
  layers,
  paths,
};

// All that a device needs to draw a frame. Its pointers are to that device's memory.
struct StackPlan {
  Painter painter = Painter::layers;
  kernel::StackParams params{};
  kernel::FieldList fields{};
  kernel::StackTextures<TextureView> textures{};
  ExtraView packed;                                                   // The values of all the fields.
  bool may_round_differently = false;                                 // Than an export does.
  SampleRun run;                                                      // For paths.
  bool density_stale = false, sky_stale = false, beam_stale = false;  // Light fields to build before drawing.

  // Where the fields are streamed, and the textures are their pools.
  const kernel::StackTextures<kernel::PageView>* pages = nullptr;
  kernel::PageView first_pages{};
  kernel::Detailing detailing{}, density_detailing{};

  bool uses_light_fields() const { return params.key.shadows || params.key.occlusion; }
  // Whether kernel::level_pixel() can draw a streamed field that is alone.
  bool suits_level_march(const kernel::FilmView& film) const {
    const kernel::LayerParams& layer = fields.layers[0];
    return (layer.marcher == kernel::Marcher::lit || layer.marcher == kernel::Marcher::unlit) &&
           is_plain(layer) && first_pages.cells != nullptr && params.view.skip_empty &&
           !uses_light_fields() && film.depths == nullptr;
  }
};

// Draws scenes from leased fields, and owns all that it derives from them: tables, classified grids and light
// fields. It belongs to one thread. Calls return when the result is complete.
class Renderer {
 public:
  virtual ~Renderer() = default;

  // Leaves out layers whose fields are not in the lease or still landing. If that is all of them, it draws
  // the slices of the first that have landed, under a headlight.
  FrameTimes render(const Scene& scene, const Lease& lease, const FrameRequest& request, Film& film);
  Image render(const Scene& scene, const Lease& lease, const FrameRequest& request);

  // As render(), but waits for the bricks of streamed fields, in as many tiles as their pools need. Throws
  // InputError for a brick that cannot be read.
  void finish(const Scene& scene, const Lease& lease, FrameRequest request, Film& film,
              const Progress& progress = {});
  const Detail& detail() const { return detail_; }  // Of the last frame.

  // The first half of render(): brings tables and grids up to date.
  StackPlan plan(const Scene& scene, const Lease& lease, const FrameRequest& request);

  // Physical values row by row, or the numbers of labels. NaN outside what is resident, which here reaches
  // half a voxel past the outer centres. For a streamed field, see sample_levels().
  std::vector<double> sample(const Lease& lease, const LeasedField& leased, const SamplePlane& plane);

  const std::shared_ptr<const Device>& device() const { return device_; }

 protected:
  explicit Renderer(std::shared_ptr<const Device> device) : device_(std::move(device)) {}

  // Fills `cells` from the grid's ranges. `scratch` is as large.
  virtual void classify(const kernel::SkipGridView& grid, const kernel::CellRules& rules,
                        const kernel::TransferView& transfer, kernel::Cell* cells, kernel::Cell* scratch) = 0;
  // Makes the changes to the page table, and classifies the cells of the slots.
  virtual void update_pages(const kernel::PageView& pages, const PagingWork& work,
                            const kernel::CellRules& rules, const kernel::TransferView& transfer) = 0;
  // Fills whole rows of the density field. The tile's columns are its y, and the tile's rows its z.
  virtual void fill_density(const StackPlan& plan, const Tile& rows) = 0;
  // Returns the milliseconds that the picture itself took.
  virtual double draw(const StackPlan& plan, const kernel::FilmView& film) = 0;
  virtual void sample_plane(const kernel::PlaneParams& plane, const TextureView& texture, float* values) = 0;

 private:
  // What is kept for one field of the lease.
  struct Slot {
    LayerPlanner planner;
    DeviceArray<kernel::TransferTable> table;
    DeviceArray<kernel::Knot> knots;
    DeviceArray<kernel::Cell> cells;
    std::array<kernel::Cell, 2> loading{};  // The cells while the field loads.
    std::optional<std::pair<std::uint64_t, kernel::CellRules>>
        classified;  // The field's serial, and by what.
    Pager pager;
    bool paged = false;  // In the last plan.
  };

  struct Palette {
    std::uint64_t field = 0;
    LabelLook look;
    std::size_t ids = 0;  // How many of the field's it has.
    std::vector<kernel::Tint> tints;
    DeviceArray<kernel::Tint> on_device;
    std::uint64_t shown_revision = 0;  // Rises when other labels become visible.
  };

  // All that changes how much light gets through, and so what the light fields hold.
  struct Matter {
    std::vector<std::uint64_t> fields;
    std::vector<TransferFunction> opacities;
    std::vector<glm::dmat4> places;
    Box crop;
    ClipPlane clip;
    bool occlusion = false, skip_empty = false, finest = false;

    bool operator==(const Matter&) const = default;
  };

  struct Draft;

  // Plans a frame, lets `work` draw, and asks for the bricks that it missed.
  Detail expose(const Scene& scene, const Lease& lease, const FrameRequest& request,
                const std::function<void(const StackPlan&)>& work, bool asks = true);
  Detail ask_for_bricks(const Lease& lease, Fetching fetching);
  Detail light_up(const Scene& scene, const Lease& lease, const FrameRequest& request,
                  const Progress& progress);

  // In stack_planner.cpp.
  kernel::LayerParams prepare(Draft& draft, const LeasedField& leased, const LayerPlan& plan);
  kernel::PageView prepare_pages(Draft& draft, const LeasedField& leased, const LayerPlan& plan,
                                 const kernel::TransferView& transfer, bool skips_bricks);
  void plan_light(Draft& draft);
  void add_field(Draft& draft, const Layer& layer, const TransferFunction& transfer,
                 const LeasedField& leased);
  void add_colours(Draft& draft, const Layer& layer);
  void add_labels(Draft& draft, const Layer& layer, const LeasedField& leased);
  void update_palette(const LabelLook& look, const CacheEntry& entry);
  void add_layers(Draft& draft);

  std::shared_ptr<const Device> device_;
  std::vector<Slot> slots_;
  DeviceArray<kernel::Cell> scratch_;
  DeviceArray<float> samples_;
  Palette palette_;
  kernel::StackTextures<kernel::PageView> pages_{};
  DeviceArray<kernel::StackTextures<kernel::PageView>> device_pages_;
  Detail detail_;

  struct Lit {
    Matter matter;
    std::optional<glm::vec3> beam_direction;
  };
  std::optional<Lit> built_, planned_;  // The light fields as they are, and as the last plan leaves them.
  std::optional<Matter> density_of_;    // Empty while bricks for it are missing.
};

}  // namespace pitchlight
