#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "io/volume/archive/archive_reader.hpp"
#include "io/volume/open_options.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight::io {

struct UnpackedArchive;

// A volume that is read from an archive's unpacked files, which last as long as it does. Its errors name the
// archive in place of the temporary folder.
class ArchivedSource final : public VolumeSource {
 public:
  ArchivedSource(std::shared_ptr<const UnpackedArchive> unpacked, std::shared_ptr<const VolumeSource> content,
                 std::shared_ptr<LevelStore> level_store);

  const VolumeInfo& info() const override { return content_->info(); }
  VolumeInfo info_at(std::uint64_t frame) const override;
  std::endian byte_order() const override { return content_->byte_order(); }
  Size3 chunk_size() const override { return content_->chunk_size(); }
  std::vector<Level> levels() const override;
  std::shared_ptr<LevelStore> level_store() const override { return level_store_; }
  SharedSource overlaps() const override { return content_->overlaps(); }

  const std::filesystem::path& archive() const;
  const VolumeSource& content() const { return *content_; }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override;

  std::shared_ptr<const UnpackedArchive> unpacked_;
  std::shared_ptr<const VolumeSource> content_;
  std::shared_ptr<LevelStore> level_store_;
};

using OpenPath = std::function<std::shared_ptr<const VolumeSource>(const std::filesystem::path&,
                                                                   const OpenOptions&, const Progress&)>;

// Unpacks the archive, and gives `open` the file or the folder in it that holds the volume.
std::shared_ptr<const VolumeSource> open_archive(const std::filesystem::path& archive, ArchiveKind kind,
                                                 const OpenOptions& options, const Progress& progress,
                                                 const OpenPath& open);

}  // namespace pitchlight::io
