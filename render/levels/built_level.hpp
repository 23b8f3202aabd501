#pragma once

#include <array>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "render/levels/level_store.hpp"
#include "render/levels/pooling.hpp"
#include "render/volume/chunked_source.hpp"

namespace pitchlight {

// A level that is pooled from the next finer one as it is read.
//
// It is built in blocks, each from whole chunks, rows or blocks of the finer level, so that however the file
// is laid out, building the coarsest level reads each part of it once. A block is kept and served in smaller
// chunks.
class BuiltLevel final : public ChunkedSource {
 public:
  // Shared by the levels of a pyramid.
  struct Stores {
    std::shared_ptr<LevelStore> lasting;  // May be null.
    std::shared_ptr<LevelStore> spare;    // For what that does not take.
  };

  BuiltLevel(std::shared_ptr<const VolumeSource> finer, Size3 factor, Pooling pooling, Stores stores);

  const VolumeInfo& info() const override { return info_; }
  VolumeInfo info_at(std::uint64_t frame) const override { return halved(finer_->info_at(frame), factor_); }
  Size3 chunk_size() const override { return chunk_; }

 private:
  // One region in each of the first few of `poolings_`. The others come cheaply with the first, and spare a
  // second pass through the file when the mode changes.
  using Planes = std::vector<VoxelBox>;
  struct Request {
    Selection selection;
    std::size_t planes = 1;   // Fewer may come.
    bool for_itself = false;  // Rather than on the way to a coarser level.
  };
  struct Building {
    bool done = false;
    std::shared_ptr<const Planes> result;  // Null if it failed or was cancelled.
  };

  void read_chunk(Index3 chunk, Selection selection, std::span<std::byte> out,
                  const std::stop_token& stop) const override;
  std::shared_ptr<const Planes> block(const Region& region, Request request,
                                      const std::stop_token& stop) const;
  Planes load_or_build(const Region& region, Request request, const std::stop_token& stop) const;
  Planes build(const Region& region, Request request, const std::stop_token& stop) const;
  std::shared_ptr<const Planes> finer_piece(const Region& region, Request request,
                                            const std::stop_token& stop) const;
  VoxelBox blank(const Region& region) const;
  std::string name_of_chunk(const Region& chunk, std::size_t plane) const;
  bool load(VoxelBox& box, Selection selection, std::size_t plane) const;
  void save(const VoxelBox& box, Selection selection, std::size_t plane) const;

  std::shared_ptr<const VolumeSource> finer_;
  const BuiltLevel* finer_built_;  // The same, or null where that is a level of the file.
  Size3 factor_;
  VolumeInfo info_;
  Stores stores_;
  std::vector<Pooling> poolings_;
  std::string recipe_;  // All that the voxels depend on, besides the data and the pooling.
  Size3 piece_;         // Of the finer level: what is read and pooled at a time.
  Size3 block_, chunk_;
  std::uint64_t thread_bytes_ = 0;  // What a thread holds while it builds.

  mutable std::mutex mutex_;
  mutable std::condition_variable_any finished_;
  mutable std::map<std::array<std::uint64_t, 5>, std::shared_ptr<Building>> building_;
};

}  // namespace pitchlight
