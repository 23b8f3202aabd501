#pragma once

#include <optional>

#include "render/cache/lease.hpp"
#include "render/frame/table_builder.hpp"
#include "render/kernel/grid_building.hpp"

namespace pitchlight {

struct LayerPlan {
  kernel::LayerParams params{};  // The transfer view points at host memory, and the grid has no cells yet.
  kernel::CellRules rules{};
  float densest = 0;           // No value has a greater natural extinction per opacity unit.
  bool table_changed = false;  // Since the previous plan.
};

// Turns a layer into kernel parameters for one of its fields, keeping the transfer table from frame to frame.
class LayerPlanner {
 public:
  // `transfer` is the layer's own, or one that stands for a part of it. `contents` is the field's, as it was
  // when the frame began.
  LayerPlan plan(RenderMode mode, const Layer& layer, const TransferFunction& transfer,
                 const LeasedField& leased, const Field& field, const Contents* contents);

 private:
  struct TableKey {
    std::vector<ColourPoint> colours;
    std::vector<OpacityPoint> opacities, gradient_opacities;
    RenderMode mode;
    const Contents* contents;
    std::uint64_t field;

    bool operator==(const TableKey&) const = default;
  };

  void set_levels(RenderMode mode, const Layer& layer, const TexelFormat& format, bool has_gaps,
                  kernel::LayerParams& params) const;

  std::optional<TableKey> table_key_;
  ValueSpread values_;
  BuiltTransfer transfer_;
};

// For a segmentation: its background is empty, and it has no table.
LayerPlan plan_label_cells(const Field& field);

kernel::Material to_material(const Lighting& lighting);

}  // namespace pitchlight
