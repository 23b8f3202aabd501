#pragma once

#include "app/volume.hpp"

namespace pitchlight {

struct LoadManner {
  Pace pace = Pace::full;  // Of the selected channel.
  bool again = false;      // Upload the selected channel even if it is resident.
  bool playing =
      false;  // One step of many: it keeps the earlier one's sample of values, and is not verified.
};

struct MemoryAccount {
  std::uint64_t bytes = 0;  // Of the layers, by the plan's reckoning.
  std::size_t layers = 0;
  MemoryLimits limits;
};

// Holds every resident layer, and keeps them all within the machine's limit on memory. Any thread may call.
// It must be owned by a std::shared_ptr.
class Residency : public std::enable_shared_from_this<Residency> {
 public:
  using OnDrawable = std::function<void(const std::shared_ptr<Volume>&)>;

  explicit Residency(Machine machine) : machine_(std::move(machine)) {}

  // Uploads the layers that are not resident, into the memory of unused ones where it can. It checks all that
  // it can beforehand, and evicts layers that are in use only if there is no other room: those of `earlier`,
  // which is the volume on show, last. Loads take turns.
  std::shared_ptr<Volume> load(const Wants& wants, const std::shared_ptr<const Volume>& earlier = nullptr,
                               const Progress& progress = {}, LoadManner manner = {},
                               const OnDrawable& on_drawable = {});

  // Returns at once: null unless all that is wanted is resident already.
  std::shared_ptr<Volume> assemble(const Wants& wants, const std::shared_ptr<const Volume>& earlier);

  // Whether another step of `volume` can be loaded with no eviction.
  bool has_room_for_step(const Volume& volume);

  // Frees unused layers, save those that the next step of `shown` will be uploaded into.
  void trim(const Volume* shown);

  MemoryAccount account();
  const Machine& machine() const { return machine_; }

 private:
  struct Draft;
  using Layers = std::vector<std::shared_ptr<Layer>>;

  // These need `mutex_` held.
  Draft draft(const Wants& wants, const std::shared_ptr<const Volume>& earlier, bool again);
  std::uint64_t bytes_of_layer(const Layer& layer) const;
  std::uint64_t bytes_of_layers(const Layers& layers) const;
  bool fits_beside(const Layers& more, const MemoryPlan& plan) const;
  Layers make_room(Draft& draft, const Volume* earlier);

  void evict(const Layers& victims);
  void allocate(Draft& draft, const Volume* earlier);
  void make_drawable(Volume& volume, const std::shared_ptr<const Volume>& earlier);

  Machine machine_;
  std::mutex loading_;
  std::shared_ptr<Backend> blank_;  // Stands in for every evicted back end. Guarded by `loading_`.

  std::mutex mutex_;  // Guards all below.
  MemoryLimits limits_;
  DrawingNeeds drawing_;
  Layers layers_;
  std::atomic<std::uint64_t> last_request_ = 0;
};

}  // namespace pitchlight
