#pragma once

#include <optional>

#include "render/backend.hpp"
#include "render/kernel/grid_building.hpp"
#include "render/kernel/plane.hpp"
#include "render/table_builder.hpp"

namespace pitchlight {

// What is known of a volume's values once all of it has landed.
struct Contents {
  TexelRange range;
  bool has_gaps = false;  // Some voxels are NaN.
  Statistics statistics;
};

std::shared_ptr<const Contents> contents_of(const VolumeSource& source, TexelRange range,
                                            std::vector<std::uint64_t> histogram);

struct FramePlan {
  kernel::FrameParams params;  // The transfer view points at host memory, and the grid's pointers are null.
  kernel::CellRules rules;
  bool table_changed, rules_changed;  // Since the previous plan. Either one makes the grid stale.
};

// Turns scenes into kernel parameters for one volume, keeping the transfer table from frame to frame.
class FramePlanner {
 public:
  explicit FramePlanner(const VolumeSource& source) : info_(source.info()), format_(source) {}

  // While `contents` is null, only the first `landed_slices` are drawn.
  FramePlan plan(const Scene& scene, const FrameRequest& request, std::uint64_t landed_slices,
                 const std::shared_ptr<const Contents>& contents);
  kernel::PlaneParams plan(const SamplePlane& plane, std::uint64_t landed_slices) const;

  // Makes the next plan report everything as changed, after a frame that failed half-way.
  void forget() { table_key_.reset(); }

 private:
  struct TableKey {
    std::vector<ColourPoint> colours;
    std::vector<OpacityPoint> opacities, gradient_opacities;
    bool surface;
    std::shared_ptr<const Contents> contents;

    bool operator==(const TableKey&) const = default;
  };

  kernel::ValueRange value_range(const TransferFunction& transfer, const Contents* contents) const;
  void set_levels(const Scene& scene, kernel::ValueRange values, bool has_gaps,
                  kernel::FrameParams& params) const;

  VolumeInfo info_;
  TexelFormat format_;
  std::optional<TableKey> table_key_;
  BuiltTransfer transfer_;
  kernel::CellRules rules_{};
};

kernel::Vec3 to_vec3(glm::dvec3 vector);
kernel::Affine to_affine(const glm::dmat4& matrix);
kernel::Int3 to_int3(Size3 size);
double mean_spacing(const VolumeInfo& info);  // The kernels' world length.
Size3 grid_size(Size3 voxels);

}  // namespace pitchlight
