#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/volume/array_choices.hpp"
#include "io/volume/zarr/array_source.hpp"

// Zarr 2 and 3, bare or as OME-Zarr, in a folder or on a server.
namespace pitchlight::io {

// The finest level of a store's image.
class StoreSource final : public zarr::ArraySource {
 public:
  using ArraySource::ArraySource;

  std::vector<Level> levels() const override { return coarser; }
  std::shared_ptr<LevelStore> level_store() const override { return kept_levels; }

  std::vector<Level> coarser;
  std::shared_ptr<LevelStore> kept_levels;
  ArrayChoices choices;
  // Its folder, its metadata and a few of its chunks, which is enough to notice that it has been written
  // again. None for a store on a server.
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> segmentations;  // In its labels/.
};

// A URL, a folder with Zarr's metadata, or a file of that metadata.
bool is_store(const std::filesystem::path& path);

// A folder that is no store, but has one in it.
bool holds_stores(const std::filesystem::path& folder);

// For either of those. It reads metadata only. Throws InputError, OutOfMemory or Cancelled.
std::shared_ptr<const StoreSource> open_store(const std::filesystem::path& path, const OpenOptions& options,
                                              const Progress& progress);

}  // namespace pitchlight::io
