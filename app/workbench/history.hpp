#pragma once

#include <deque>

#include "render/scene.hpp"

namespace pitchlight {

// Undo and redo over whole scenes. A step is whatever changed between two calls of record().
class History {
 public:
  explicit History(Scene first = {}) : steps_{std::move(first)} {}

  void record(const Scene& scene);

  // Both take the scene as it stands, which may hold a change that is not recorded yet.
  bool can_undo(const Scene& scene) const { return place_ > 0 || scene != steps_[place_]; }
  bool can_redo(const Scene& scene) const { return place_ + 1 < steps_.size() && scene == steps_[place_]; }
  void undo(Scene& scene);
  void redo(Scene& scene);

 private:
  std::deque<Scene> steps_;
  std::size_t place_ = 0;
};

}  // namespace pitchlight
