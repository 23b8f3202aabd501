#pragma once

#include "cuda/lab/catalogue.hpp"

// For writing the catalogue's cases.
namespace pitchlight::lab {

inline constexpr Extent usual{Elements{60}, 50, 40};

struct Words {
  const char *id, *title, *reason;
};

// Each case is a right experiment and the one change that spoils it.
class Shelf {
 public:
  explicit Shelf(const Gpu& gpu) : alignment_(gpu.pitch_alignment) {}

  Buffer buffer(Storage storage, Format format = float32, Extent size = usual) const {
    return make_buffer(storage, format, size, alignment_);
  }
  Experiment through(std::initializer_list<Storage> route, Format format = float32,
                     Extent size = usual) const {
    std::vector<Buffer> buffers;
    for (const Storage storage : route) buffers.push_back(buffer(storage, format, size));
    return chain(buffers);
  }
  Experiment upload(Format format = float32, Extent size = usual, Reading reading = {}) const {
    Experiment experiment = through({Storage::pageable, Storage::array}, format, size);
    experiment.reading = reading;
    return experiment;
  }
  // The array is filled from what a kernel has just written.
  Experiment produced() const {
    Experiment experiment = through({Storage::flat_device, Storage::flat_device, Storage::array});
    experiment.steps[0] = {
        .action = Action::produce, .from = 0, .to = 1, .size = *experiment.buffers[0].memory.capacity};
    return experiment;
  }

  template <class Change>
  Case& add(Words words, const Experiment& right, Change change) {
    Experiment tried = right;
    change(tried);
    cases.push_back({.id = words.id,
                     .title = words.title,
                     .reason = words.reason,
                     .group = group,
                     .classic = classic,
                     .tried = std::move(tried),
                     .right = right});
    return cases.back();
  }

  std::vector<Case> cases;
  Group group = Group::mistake;
  bool classic = false;

 private:
  Bytes alignment_;
};

inline void copy_flat(Experiment& e) {
  e.steps[0] = {.action = Action::flat_copy, .from = 0, .to = 1, .size = *e.buffers[0].memory.capacity};
}

}  // namespace pitchlight::lab
