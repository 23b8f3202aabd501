#pragma once

#include <atomic>
#include <mutex>

#include "render/frame_planner.hpp"
#include "render/kernel/stack_params.hpp"

namespace pitchlight {

class Resident;

enum class Painter {
  marcher,  // One channel through its transfer function, which `params.frame` describes. The fast path.
  layers,
  paths,
};

struct StackPlan {
  Painter painter = Painter::marcher;
  kernel::StackParams params{};  // Tables and grids are in the back end's memory; listed labels are not set.
  std::vector<Resident*> channels;  // As in `params`.
  Resident* labels = nullptr;
  std::vector<kernel::ListedLabel> listed;
  SampleRun run;                                  // For paths.
  bool matter_stale = false, beam_stale = false;  // Light fields to build before drawing.

  bool uses_fields() const { return params.key.shadows || params.key.occlusion; }
};

// What both back ends do alike: hold one volume's state, and plan a frame of it together with its companions.
class Resident : public Backend {
 public:
  void empty_for(Selection selection) final;
  const Statistics& statistics() const final;
  FrameTimes render(const Scene& scene, const FrameRequest& request, PixelTarget target) final;

  // The rest is for planning, with the mutex held.
  const VolumeSource& source() const { return *source_; }
  Selection selection() const { return selection_; }
  const std::shared_ptr<const Contents>& contents() const { return contents_; }

  // Brings the transfer table and the grid up to date, and returns parameters that point at them.
  virtual kernel::FrameParams prepare(const Scene& scene, const FrameRequest& request) = 0;

 protected:
  Resident(std::shared_ptr<const VolumeSource> source, Selection selection);

  virtual FrameTimes draw(StackPlan& plan, PixelTarget target) = 0;

  std::shared_ptr<const VolumeSource> source_;
  Selection selection_;
  std::atomic<std::uint64_t> landed_slices_ = 0;

  std::mutex mutex_;                          // Guards all below.
  std::shared_ptr<const Contents> contents_;  // Null until all has landed. Each upload makes its own.

 private:
  // What the light fields were built from.
  struct Lit {
    Scene matter;
    std::vector<std::shared_ptr<const Contents>> contents;
    std::optional<glm::vec3> beam_direction;
  };

  static Lit lit_by(const StackPlan& plan, const Scene& scene);

  std::optional<Lit> lit_;
};

}  // namespace pitchlight
