#include "render/cache/extras.hpp"

#include <algorithm>
#include <mutex>

namespace pitchlight {

GradientView Extras::gradients_of(std::uint64_t field) const {
  const auto found = items_.find(field);
  return found != items_.end() && found->second.gradients ? found->second.gradients->view() : GradientView();
}

bool Extras::has_tried(std::uint64_t field) const {
  const auto held = hold();
  return items_.contains(field);
}

std::uint64_t Extras::bytes() const {
  const auto held = hold();
  std::uint64_t sum = 0;
  for (const auto& [field, item] : items_) sum += item.bytes;
  return sum;
}

void Extras::add(std::uint64_t field, std::unique_ptr<StoredGradients> gradients, std::uint64_t bytes) {
  const std::scoped_lock alone(mutex_);
  const std::uint64_t taken = gradients ? bytes : 0;
  items_[field] = {std::move(gradients), taken};
}

void Extras::drop_if(const std::function<bool(std::uint64_t field)>& is_unwanted) {
  const auto goes = [&](const auto& item) { return is_unwanted(item.first); };
  if (const auto held = hold(); std::ranges::none_of(items_, goes)) return;
  const std::scoped_lock alone(mutex_);
  std::erase_if(items_, goes);
}

}  // namespace pitchlight
