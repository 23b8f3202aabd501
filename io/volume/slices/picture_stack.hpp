#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "io/volume/data/stored_volume.hpp"
#include "io/volume/tiff/slice_names.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io {

// The numbered PNG, BMP and JPEG slices in a folder. Each is decoded when it is read.
class PictureFolder {
 public:
  explicit PictureFolder(const std::filesystem::path& folder);

  bool has(std::string_view series) const;
  bool has_tiffs() const { return !tiffs_.empty(); }
  bool outnumbers_volumes() const;  // By too much to be figures of the volume files beside them.
  bool is_reconstruction() const;   // A scanner's log names a stack, so any TIFF files are its projections.
  Paths slices() const;             // Of every stack.

  // There must be a stack. With no `series`, one that dwarfs the others needs no choosing.
  StoredVolume open(std::string_view series, const Progress& progress) const;

  // The stack that `picture` is a slice of or, failing that, the picture alone.
  StoredVolume open_around(const std::filesystem::path& picture, const Progress& progress) const;

 private:
  StoredVolume open_stack(const NumberedFiles& stack, const Progress& progress) const;

  std::filesystem::path folder_;
  Paths pictures_, tiffs_;
  std::size_t volume_files_ = 0;
  std::vector<NumberedFiles> stacks_;  // The longest first.
};

// As a volume of one slice.
StoredVolume open_picture(const std::filesystem::path& path, const Progress& progress);

// Marks TIFF slices that lie beside a scanner's log as micro-CT.
void note_scanner_log(StoredVolume& volume);

}  // namespace pitchlight::io
