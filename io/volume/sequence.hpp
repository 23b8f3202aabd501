#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "io/volume/array_choices.hpp"
#include "io/volume/sequence_names.hpp"
#include "render/base/progress.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight::io {

// One file or folder a time step, each opened when it is first read. Each has its own place in the world.
class SequenceSource final : public VolumeSource {
 public:
  struct StepReader {
    std::function<std::shared_ptr<const VolumeSource>(const std::filesystem::path&)> open;
    // Decodes nothing, and gives nothing where that is not enough.
    std::function<std::optional<VolumeInfo>(const std::filesystem::path&)> describe;
  };

  // `first` is the first step, opened. Throws InputError for a step of another size, where that can be told
  // without decoding it; otherwise read() throws when it comes to that step.
  SequenceSource(StepFiles files, std::shared_ptr<const VolumeSource> first, StepReader reader,
                 const Progress& progress);

  const VolumeInfo& info() const override { return info_; }
  VolumeInfo info_at(std::uint64_t frame) const override;
  std::endian byte_order() const override { return order_; }
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override;
  std::optional<FileLayout> file_layout(Selection selection) const override;
  Size3 chunk_size() const override { return chunk_size_; }
  std::shared_ptr<LevelStore> level_store() const override { return level_store_; }

  Paths files() const;  // The steps, and any file that lists them.
  const ArrayChoices& step_choices() const { return step_choices_; }

 private:
  struct OpenStep {
    std::uint64_t frame = 0;
    std::mutex opening;
    std::shared_ptr<const VolumeSource> source;
  };

  void survey_steps(bool streamed, const Progress& progress);
  void check_step(std::uint64_t frame, const VolumeInfo& step) const;
  std::shared_ptr<const VolumeSource> open_step(std::uint64_t frame) const;
  std::shared_ptr<const VolumeSource> step(std::uint64_t frame) const;
  bool stores_alike(const VolumeSource& step) const;

  Paths steps_;
  std::filesystem::path list_;
  StepReader reader_;
  ArrayChoices step_choices_;
  VolumeInfo info_;
  std::endian order_;
  Size3 chunk_size_;
  std::shared_ptr<LevelStore> level_store_;
  std::size_t most_open_ = 0;

  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<OpenStep>> open_steps_;   // The most recently read first.
  mutable std::vector<std::optional<VolumeInfo>> described_;  // Each step's own, once that is known.
};

}  // namespace pitchlight::io
