#pragma once

#include "app/gui/display/presenter.hpp"
#include "app/gui/inspector/sections.hpp"
#include "app/session/session.hpp"

namespace pitchlight::gui {

// Shows an upload as it was really passed to CUDA. It reads the report and works nothing out again.
class Inspector {
 public:
  // Fills the current ImGui window. `probed` is the voxel under the crosshair.
  // Returns a pace when the user asks to see the volume uploaded again.
  std::optional<Pace> draw(Session& session, const Presenter& presenter, std::optional<Index3> probed);

 private:
  void refresh(const Lease& lease, bool playing);
  void draw_slabs(const Lease& lease, std::size_t slab, bool playing, std::optional<Index3> probed);
  void draw_voxel(const Lease& lease, std::optional<Index3> probed);
  void draw_bricks(const Lease& lease, const Presenter& presenter, std::optional<Index3> probed);
  bool follow_probe(std::optional<Index3> probed);  // True if it has moved.

  std::uint64_t field_ = 0, revision_ = 0;
  UploadReport report_;
  std::vector<Fact> device_facts_;
  bool facts_final_ = false;
  std::optional<std::size_t> chosen_slab_;  // Empty follows the upload.

  std::optional<BatchRecord> chosen_batch_;  // Empty shows the latest.

  Size3 size_;
  Index3 voxel_;
  std::optional<Index3> last_probed_;
  std::optional<VoxelTrail> trail_;
  std::string trail_error_;
};

}  // namespace pitchlight::gui
