#pragma once

#include <functional>
#include <map>
#include <shared_mutex>

#include "render/cache/field.hpp"

namespace pitchlight {

// With these, shading takes one fetch in place of six.
class StoredGradients {
 public:
  static constexpr std::uint64_t voxel_bytes = 8;

  virtual ~StoredGradients() = default;
  virtual GradientView view() const = 0;
};

// What only makes frames quicker. It takes memory that the budget has to spare, and is the first to go. Any
// thread may call.
class Extras {
 public:
  // Nothing comes or goes while a frame holds this.
  std::shared_lock<std::shared_mutex> hold() const { return std::shared_lock(mutex_); }
  GradientView gradients_of(std::uint64_t field) const;  // By its serial. Needs hold().

  bool has_tried(std::uint64_t field) const;
  std::uint64_t bytes() const;

  // Null says that the device would not give the memory, so that it is not asked again.
  void add(std::uint64_t field, std::unique_ptr<StoredGradients> gradients, std::uint64_t bytes);
  void drop_if(const std::function<bool(std::uint64_t field)>& is_unwanted);

 private:
  struct Item {
    std::unique_ptr<StoredGradients> gradients;
    std::uint64_t bytes = 0;
  };

  mutable std::shared_mutex mutex_;
  std::map<std::uint64_t, Item> items_;
};

}  // namespace pitchlight
