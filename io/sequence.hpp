#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "io/sequence_names.hpp"
#include "render/progress.hpp"
#include "render/volume_source.hpp"

namespace pitchlight::io {

// One file or folder a time step, each opened when it is first read. All are placed as the first is.
class SequenceSource final : public VolumeSource {
 public:
  using Opener = std::function<std::shared_ptr<const VolumeSource>(const std::filesystem::path&)>;

  // `first` is the first step, opened. Throws InputError for a step of another size, where that can be told
  // without decoding it; otherwise read() throws when it comes to that step.
  SequenceSource(StepFiles files, std::shared_ptr<const VolumeSource> first, Opener open,
                 const Progress& progress);

  const VolumeInfo& info() const override { return info_; }
  std::endian byte_order() const override { return order_; }
  void read(const Region& region, Selection selection, std::span<std::byte> out) const override;
  std::optional<FileLayout> file_layout(Selection selection) const override;

  const Paths& files() const { return steps_; }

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
  Opener open_;
  VolumeInfo info_;
  std::endian order_;
  std::size_t most_open_ = 0;

  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<OpenStep>> open_steps_;  // The most recently read first.
};

}  // namespace pitchlight::io
