#include "io/open_volume.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/dicom/dicom_file.hpp"
#include "io/dicom/series.hpp"
#include "io/folder.hpp"
#include "io/formats/formats.hpp"
#include "io/geometry.hpp"
#include "io/raw/raw_file.hpp"
#include "io/text.hpp"
#include "io/tiff/tiff_file.hpp"
#include "io/tiff/tiff_stack.hpp"

namespace pitchlight {
namespace io {
namespace {

namespace fs = std::filesystem;

StoredVolume open_raw(const fs::path& path, const RawOptions& layout, const Progress& progress) {
  auto bytes = raw_bytes(path, progress);
  StoredVolume volume = describe_raw(path, bytes->size(), layout);
  volume.bytes = std::move(bytes);
  return volume;
}

// Empty for a file with no header, in it or beside it.
std::optional<StoredVolume> open_described(const fs::path& path, const OpenOptions& options,
                                           const Progress& progress) {
  const Input input(path);
  // DICOM comes first, because its preamble may hold the header of another format.
  if (!input.gzipped && dicom::looks_like_dicom(input.head))
    return dicom::open_series(path, options.series, progress);
  if (!input.gzipped && has_tiff_signature(input.head)) return open_tiff(path, options.series, progress);
  if (auto header = read_header(input)) return attach_data(std::move(*header), path, progress);
  return std::nullopt;
}

StoredVolume open_file(const fs::path& path, const OpenOptions& options, const Progress& progress) {
  if (options.raw.size) return open_raw(path, options.raw, progress);
  const bool laid_out = options.raw != RawOptions();
  if (auto volume = open_described(path, options, progress)) {
    if (laid_out)
      refuse(path, "The file describes its own layout. To read it as raw bytes instead, give --size too.");
    return std::move(*volume);
  }
  if (const auto header = laid_out ? std::nullopt : find_header_of(path)) {
    return attach_data(read_header(Input(*header)).value(), *header, progress);
  }
  if (is_one_of(extension_of(path), ".nii .hdr .nrrd .nhdr .npy .vtk .tif .tiff .dcm .mrc .ccp4")) {
    refuse(path,
           fmt::format("The file does not begin as a {} file does: it is damaged, or in another format.",
                       extension_of(path)));
  }
  return open_raw(path, options.raw, progress);
}

StoredVolume open_folder(const fs::path& folder, const OpenOptions& options, const Progress& progress) {
  if (options.raw != RawOptions()) refuse(folder, "This is a folder, and a raw layout is for one file.");
  if (auto volume = dicom::open_series(folder, options.series, progress)) return std::move(*volume);
  if (auto volume = open_tiff_folder(folder, options.series, progress)) return std::move(*volume);
  Paths headers = files_in(folder);
  std::erase_if(headers, [](const fs::path& file) { return !is_one_of(extension_of(file), ".nhdr .mhd"); });
  if (headers.size() == 1) return open_file(headers.front(), options, progress);
  refuse(folder, "The folder holds no DICOM images and no TIFF slices. Open one of its files instead.");
}

void finish_description(const fs::path& path, const OpenOptions& options, VolumeInfo& info) {
  if (info.name.empty()) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    info.name = printable((whole.has_filename() ? whole : whole.parent_path()).filename().string());
  }
  if (options.spacing) info.index_to_world *= scaling(*options.spacing / info.spacing());
  if (!is_usable(info.index_to_world)) {
    refuse(path, "The volume cannot be placed: its axes are not three finite, independent directions.");
  }
  if (info.slope == 0 || !std::isfinite(info.slope + info.intercept)) {
    refuse(path, fmt::format("The values cannot be rescaled by slope {} and intercept {}.", info.slope,
                             info.intercept));
  }
}

}  // namespace
}  // namespace io

std::shared_ptr<const VolumeSource> open_volume(const std::filesystem::path& path, const OpenOptions& options,
                                                const Progress& progress) {
  progress.advance(0);
  std::error_code reported_on_opening;
  const bool is_folder = std::filesystem::is_directory(path, reported_on_opening);
  io::StoredVolume volume = (is_folder ? io::open_folder : io::open_file)(path, options, progress);
  io::finish_description(path, options, volume.info);
  progress.advance(1);
  return std::make_shared<io::StoredSource>(std::move(volume));
}

bool volume_exists(const std::filesystem::path& path) {
  std::error_code unreachable;
  return exists(path, unreachable);
}

std::vector<std::filesystem::path> files_of(const VolumeSource& source) {
  const auto* stored = dynamic_cast<const io::StoredSource*>(&source);
  return stored == nullptr ? std::vector<std::filesystem::path>() : stored->files();
}

std::span<const std::string_view> volume_extensions() {
  static constexpr auto extensions = std::to_array<std::string_view>(
      {".raw",    ".bin",  ".vol", ".raw.gz", ".dat", ".nrrd", ".nhdr", ".mha", ".mhd",    ".nii",
       ".nii.gz", ".hdr",  ".img", ".mrc",    ".map", ".ccp4", ".rec",  ".st",  ".mrc.gz", ".map.gz",
       ".tif",    ".tiff", ".btf", ".stk",    ".dcm", ".ima",  ".npy",  ".vtk"});
  return extensions;
}

}  // namespace pitchlight
