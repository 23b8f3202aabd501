#pragma once

#include <mutex>
#include <optional>

#include "cuda/runtime/handles.hpp"
#include "cuda/runtime/pinned_slab.hpp"
#include "render/cache/device.hpp"

namespace pitchlight::cuda {

class Ring;

struct MemoryUse {
  std::uint64_t free = 0, total = 0;  // Bytes.
};

std::optional<Obstacle> find_obstacle();
int gpu_count();

// One GPU, with what all volumes on it share. Any thread may use it after bind().
class Context {
 public:
  explicit Context(int ordinal = 0);

  // Makes this the calling thread's device.
  void bind() const;

  int ordinal() const { return ordinal_; }
  const cudaDeviceProp& properties() const { return properties_; }
  MemoryUse memory() const;
  std::vector<Size3> largest_textures() const;  // The usual limits, and those for a deep volume.
  std::vector<Fact> facts() const;

  // For drawing, and for mapping what is drawn into.
  const Stream& stream() const { return stream_; }

  // Pinning is slower than the copy that it serves, so slabs are kept from one upload to the next.
  // Empty where no kept slab holds `bytes`.
  std::optional<PinnedSlab> take_pinned(std::uint64_t bytes);
  void keep_pinned(PinnedSlab slab);

  // Freeing device memory waits for the frame that is being drawn, so a series keeps its ring from step to
  // step. Returns the one that was kept before, if any.
  std::shared_ptr<Ring> exchange_ring(std::shared_ptr<Ring> ring);

  // A fault has ended the context, and every call fails until the program restarts.
  bool lost() const;

 private:
  int ordinal_;
  cudaDeviceProp properties_;
  Stream stream_;
  std::mutex mutex_;
  std::vector<PinnedSlab> pinned_;
  std::shared_ptr<Ring> ring_;
};

}  // namespace pitchlight::cuda
