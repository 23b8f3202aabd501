#include "app/workbench/history.hpp"

namespace pitchlight {

void History::record(const Scene& scene) {
  constexpr std::size_t most_steps = 500;
  if (scene == steps_[place_]) return;
  steps_.resize(place_ + 1);
  steps_.push_back(scene);
  if (steps_.size() > most_steps) steps_.pop_front();
  place_ = steps_.size() - 1;
}

void History::undo(Scene& scene) {
  record(scene);
  if (place_ > 0) scene = steps_[--place_];
}

void History::redo(Scene& scene) {
  if (can_redo(scene)) scene = steps_[++place_];
}

}  // namespace pitchlight
