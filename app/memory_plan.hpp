#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/machine.hpp"
#include "render/reduction.hpp"
#include "render/upload_plan.hpp"

// Decides what of a volume can be resident within a limit on memory.
namespace pitchlight {

// What the pictures of a volume take besides its voxels.
struct DrawingNeeds {
  std::uint64_t pixels = 0;  // The most that are drawn in one call.
  bool window = false;       // They are shown through buffers of the window's own.
  bool light = false;        // Shadows, occlusion or the cinematic mode may be drawn.
  bool steps = false;        // Time may move on, so a series needs room for its next step.

  bool operator==(const DrawingNeeds&) const = default;
};

bool uses_light(const Scene& scene);

// What a scene needs resident.
struct Wants {
  std::shared_ptr<const VolumeSource> source, labels;  // `labels` may be null.
  Selection selection;
  std::vector<std::uint64_t> companions;  // Channels, in rising order.
  bool holds_ids = false;                 // The volume's own values are labels.
  Box crop{glm::dvec3(0.0), glm::dvec3(1.0)};
  DrawingNeeds drawing;

  Wants at_frame(std::uint64_t frame) const;
  Selection label_selection() const;
  bool operator==(const Wants&) const = default;
};

Wants wants_of(const Scene& scene, std::shared_ptr<const VolumeSource> source,
               std::shared_ptr<const VolumeSource> labels, DrawingNeeds drawing);

struct MemoryPlan {
  Reduction scan;  // Of every channel.
  std::optional<Reduction> labels;
  UploadTuning tuning;
  std::uint64_t shared_bytes = 0;  // Slabs and frame buffers.
  std::uint64_t bytes = 0;         // All that it takes, those included.
};

// All of the volume if that fits, and else the cropped region at the finest resolution that does. An
// `earlier` plan for the same sources stands if it shows as much as finely. Throws OutOfMemory for a limit
// that leaves too little to be useful.
MemoryPlan plan_memory(const Wants& wants, const MemoryLimits& limits, const MemoryPlan* earlier = nullptr);

// The most that one resident scalar volume takes: its texels, its grid, and what it draws with.
std::uint64_t layer_bytes(Size3 size, VoxelType stored, const DrawingNeeds& drawing,
                          const MemoryLimits& limits);

// "Reduced 2×2×3" or "Cropped region at full resolution". Empty where all of the scan is resident.
std::string reduction_text(const MemoryPlan& plan, Size3 whole);

// A sentence that says what is resident of the volume, and why no more is.
std::string reduction_reason(const MemoryPlan& plan, const VolumeInfo& volume, const MemoryLimits& limits);

}  // namespace pitchlight
