#include "io/volume/raw/nhdr.hpp"

#include <fmt/core.h>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/raw/raw_file.hpp"

namespace pitchlight::io {

std::filesystem::path nhdr_path(const std::filesystem::path& data) {
  return data.parent_path() / (stem_of(data) + ".nhdr");
}

std::string nhdr_text(const std::filesystem::path& data, std::uint64_t found, const OpenOptions& options) {
  const StoredVolume volume = describe_raw(data, found, options.raw);
  const VolumeInfo& info = volume.info;
  const Strides& strides = volume.strides;
  if (strides.y != strides.x * info.size.x || strides.z != strides.y * info.size.y) {
    refuse(data, "A .nhdr cannot describe padded rows or slices. A saved scene keeps this layout.");
  }
  const std::string name = data.filename().string();
  if (printable(name) != name || trimmed(name, " \"") != name)
    refuse(data, "A .nhdr cannot hold this file's name.");

  const bool channels = info.channels > 1;
  const glm::dvec3 spacing = options.spacing.value_or(glm::dvec3(1.0));
  std::string_view type = name_of(info.type);
  if (info.type == VoxelType::float32) type = "float";
  if (info.type == VoxelType::float64) type = "double";
  std::string text = fmt::format("NRRD0004\ntype: {}\ndimension: {}\n", type, channels ? 4 : 3);
  text += fmt::format("sizes: {}{} {} {}\n", channels ? fmt::format("{} ", info.channels) : "", info.size.x,
                      info.size.y, info.size.z);
  text += fmt::format("kinds: {}domain domain domain\n", channels ? "vector " : "");
  text += fmt::format("spacings: {}{} {} {}\n", channels ? "nan " : "", spacing.x, spacing.y, spacing.z);
  text += fmt::format("endian: {}\n", volume.order == std::endian::big ? "big" : "little");
  const std::optional<Compression> compression = compression_of_raw(File(data));
  text += fmt::format("encoding: {}\n",
                      compression == Compression::bzip2 ? "bzip2" : (compression ? "gzip" : "raw"));
  if (found != strides.z * info.size.z) text += fmt::format("byte skip: {}\n", volume.offset);
  return text + fmt::format("data file: ./{}\n", name);
}

}  // namespace pitchlight::io
