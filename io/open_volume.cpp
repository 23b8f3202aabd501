#include "io/open_volume.hpp"

#include <glm/geometric.hpp>

#include "io/raw/raw_file.hpp"
#include "io/text.hpp"

namespace pitchlight {

std::shared_ptr<const VolumeSource> open_volume(const std::filesystem::path& path, const OpenOptions& options,
                                                const Progress& progress) {
  auto file = std::make_shared<io::File>(path);
  if (file->size() == 0) io::refuse(path, "The file is empty (0 bytes).");
  io::StoredVolume volume = io::read_raw(path, file, options.raw);
  volume.info.name = io::printable(path.filename().string());
  if (options.spacing) volume.info.index_to_world = scaling(*options.spacing);
  progress.advance(1);
  return std::make_shared<io::StoredSource>(std::move(volume));
}

std::vector<std::filesystem::path> files_of(const VolumeSource& source) {
  const auto* stored = dynamic_cast<const io::StoredSource*>(&source);
  return stored == nullptr ? std::vector<std::filesystem::path>() : stored->files();
}

std::span<const std::string_view> volume_extensions() {
  static constexpr auto extensions = std::to_array<std::string_view>(
      {".raw",    ".bin",    ".vol", ".raw.gz", ".dat", ".nrrd", ".nhdr", ".mha", ".mhd",
       ".nii",    ".nii.gz", ".hdr", ".img",    ".mrc", ".map",  ".ccp4", ".rec", ".st",
       ".mrc.gz", ".map.gz", ".tif", ".tiff",   ".btf", ".dcm",  ".ima",  ".npy", ".vtk"});
  return extensions;
}

}  // namespace pitchlight
