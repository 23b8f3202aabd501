#pragma once

#include <functional>
#include <map>
#include <shared_mutex>

#include "render/cache/lease.hpp"
#include "render/scene/scene.hpp"

namespace pitchlight {

// An array that only makes frames quicker. It holds the gradients of one field, with which shading takes one
// fetch in place of six. Or it holds the values of several, packed side by side so that one fetch reads all.
class Extra {
 public:
  static constexpr std::uint64_t gradient_bytes = 8;  // For each voxel.

  virtual ~Extra() = default;
  virtual ExtraView view() const = 0;
};

using FieldSerials = std::vector<std::uint64_t>;

struct WantedExtra {
  std::vector<const Field*> fields;
  std::uint64_t bytes = 0;

  FieldSerials serials() const;
};

// Those that would speed up a scene of dense fields.
std::vector<WantedExtra> extras_for(const Lease& lease, const Scene& scene, const MemoryLimits& limits);

// Extras take memory that the budget has to spare, and are the first to go. Any thread may call.
class Extras {
 public:
  // Nothing comes or goes while a frame holds this.
  std::shared_lock<std::shared_mutex> hold() const { return std::shared_lock(mutex_); }
  ExtraView view_of(const FieldSerials& fields) const;  // Needs hold().

  bool has_tried(const FieldSerials& fields) const;
  std::uint64_t bytes() const;

  // Null says that the device would not give the memory, so that it is not asked again.
  void add(const WantedExtra& wanted, std::unique_ptr<Extra> extra);
  void drop_if(const std::function<bool(std::uint64_t field)>& is_unwanted);

 private:
  struct Item {
    std::unique_ptr<Extra> extra;
    std::uint64_t bytes = 0;
  };

  mutable std::shared_mutex mutex_;
  std::map<FieldSerials, Item> items_;
};

}  // namespace pitchlight
