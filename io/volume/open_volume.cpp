#include "io/volume/open_volume.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "io/base/folder.hpp"
#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "io/base/work_folder.hpp"
#include "io/volume/archive/archived_source.hpp"
#include "io/volume/archive/npz.hpp"
#include "io/volume/array_choices.hpp"
#include "io/volume/dicom/dicom_file.hpp"
#include "io/volume/dicom/series.hpp"
#include "io/volume/foreign_formats.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/formats/segments.hpp"
#include "io/volume/formats/vtk_xml/vtk_xml.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/hdf5/hdf5.hpp"
#include "io/volume/kept_levels.hpp"
#include "io/volume/raw/raw_file.hpp"
#include "io/volume/sequence.hpp"
#include "io/volume/series_choice.hpp"
#include "io/volume/slices/picture.hpp"
#include "io/volume/slices/picture_stack.hpp"
#include "io/volume/tiff/tiff_file.hpp"
#include "io/volume/tiff/tiff_stack.hpp"
#include "io/volume/zarr/open_store.hpp"
#include "render/volume/chunk_cache.hpp"
#include "render/volume/magnitude.hpp"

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

// Empty for a file that is no header.
std::optional<StoredVolume> open_header(const Input& input, const OpenOptions& options,
                                        const Progress& progress) {
  std::optional<Header> header = read_header(input);
  if (!header) return std::nullopt;
  const auto segments = header->volume.info.channels > 1 ? read_segments(input, options.segments_by_place)
                                                         : std::vector<Segment>();
  describe_segments(input, options.segments_by_place, header->volume.info);
  StoredVolume volume = attach_data(std::move(*header), input.path, progress);
  return segments.empty() ? std::move(volume) : merge_layers(std::move(volume), segments, progress);
}

// Empty for a file with no header, in it or beside it.
std::optional<StoredVolume> open_described(const fs::path& path, const OpenOptions& options,
                                           const Progress& progress) {
  const Input input(path, options.series);
  // DICOM comes first, because its preamble may hold the header of another format.
  if (dicom::looks_like_dicom(input.head)) return dicom::open_series(path, options.series, progress);
  if (!input.compression && has_tiff_signature(input.head)) return open_tiff(path, options.series, progress);
  if (!input.compression && has_hdf5_signature(input.head)) return open_hdf5(path, options.series, progress);
  if (is_named_as_picture(path)) return open_picture(path, progress);
  if (extension_of(path) == ".npz") return open_npz(path, options.series, progress);
  if (auto volume = open_vtk_xml(input, progress)) return volume;
  return open_header(input, options, progress);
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
    return open_header(Input(*header), options, progress).value();
  }
  if (is_one_of(extension_of(path),
                ".nii .hdr .nrrd .nhdr .npy .vtk .tif .tiff .lsm .dcm .mrc .ccp4 .h5 .hdf5 .ims .mgh .mgz "
                ".vti .vtr .pvti .pvtr .zip .tar .tgz")) {
    refuse_foreign_file(Input(path));
    refuse(path,
           fmt::format("The file does not begin as a {} file does: it is damaged, or in another format.",
                       extension_of(path)));
  }
  try {
    return open_raw(path, options.raw, progress);
  } catch (const NeedsLayout&) {
    refuse_foreign_file(Input(path));
    throw;
  }
}

// A folder that holds no DICOM.
StoredVolume open_folder(const fs::path& folder, const OpenOptions& options, const Progress& progress) {
  if (options.raw != RawOptions())
    refuse(folder, "This is a folder, and a raw layout is for one file or for numbered ones.");
  if (auto volume = open_tiff_folder(folder, options.series, progress)) {
    note_scanner_log(*volume);
    return std::move(*volume);
  }
  Paths headers = files_in(folder);
  std::erase_if(headers, [](const fs::path& file) { return !is_one_of(extension_of(file), ".nhdr .mhd"); });
  if (headers.size() == 1) return open_file(headers.front(), options, progress);
  refuse_foreign_contents(folder);
  throw NoVolumeInFolder(printable(folder.string()) +
                         ": The folder holds no DICOM images, no slices in TIFF, PNG, BMP or JPEG, and no "
                         "numbered volumes. Open one of its files "
                         "instead.");
}

void finish_description(const fs::path& path, const OpenOptions& options, StoredVolume& volume) {
  apply_axes(volume, options.axes, path);
  VolumeInfo& info = volume.info;
  if (info.name.empty()) info.name = printable(whole_path(path).filename().string());
  if (options.spacing) {
    // Someone who names the axes gives the spacing by those names.
    const glm::dvec3 spacing =
        options.axes.empty() ? *options.spacing : in_stored_order(volume, *options.spacing);
    set_spacing(info, spacing, options.spacing_in_millimetres);
  }
  if (!is_usable(info.index_to_world)) {
    refuse(path, "The volume cannot be placed: its axes are not three finite, independent directions.");
  }
  if (info.slope == 0 || !std::isfinite(info.slope + info.intercept)) {
    refuse(path, fmt::format("The values cannot be rescaled by slope {} and intercept {}.", info.slope,
                             info.intercept));
  }
}

using Source = std::shared_ptr<const VolumeSource>;

Source as_source(StoredVolume volume, const fs::path& path, const OpenOptions& options) {
  finish_description(path, options, volume);
  if (dynamic_cast<const Buffer*>(volume.bytes.get()) == nullptr)
    volume.level_store = level_store_for(volume.files, options);
  return std::make_shared<StoredSource>(std::move(volume));
}

bool is_folder(const fs::path& path) {
  std::error_code reported_on_opening;
  return is_directory(path, reported_on_opening);
}

std::optional<StoredVolume> open_dicom_folder(const fs::path& folder, const OpenOptions& options,
                                              const Progress& progress) {
  return options.raw == RawOptions() ? dicom::open_series(folder, options.series, progress) : std::nullopt;
}

// Numbered pictures are more often figures than slices where they lie beside a volume, so that comes first.
template <class OpenOthers>
Source pictures_or(const fs::path& folder, const OpenOptions& options, const Progress& progress,
                   OpenOthers open_others) {
  if (options.raw != RawOptions()) return open_others();
  const PictureFolder pictures(folder);
  if (!pictures.has(options.series) && !(options.series.empty() && pictures.is_reconstruction())) {
    try {
      Source other = open_others();
      if (other->info().size.z * other->info().frames > 1 || !pictures.outnumbers_volumes()) return other;
    } catch (const InputError& error) {
      if (!pictures.outnumbers_volumes() ||
          (dynamic_cast<const NoVolumeInFolder*>(&error) == nullptr && !pictures.has_tiffs()))
        throw;
    }
  }
  return as_source(pictures.open(options.series, progress), folder, options);
}

Source open_any(const fs::path& path, const OpenOptions& options, const Progress& progress);

Source open_one(const fs::path& path, const OpenOptions& options, const Progress& progress) {
  if (is_store(path)) return open_store(path, options, progress);
  if (!is_folder(path) && !options.raw.size && extension_of(path) != ".npz") {
    if (const auto kind = archive_kind(path)) {
      OpenOptions within = options;
      within.sequence = false;  // That is about the archive and its siblings.
      return open_archive(path, *kind, within, progress, open_any);
    }
  }
  if (!is_folder(path)) return as_source(open_file(path, options, progress), path, options);
  std::optional<StoredVolume> dicom = open_dicom_folder(path, options, progress);
  if (dicom) return as_source(std::move(*dicom), path, options);
  return pictures_or(path, options, progress,
                     [&] { return as_source(open_folder(path, options, progress), path, options); });
}

Source open_first_step(const StepFiles& files, const OpenOptions& options, const Progress& progress) {
  try {
    return open_one(files.steps.front(), options, progress);
  } catch (const NeedsLayout& error) {
    throw InputError(
        fmt::format("{} Give the layout, or open that file alone and then as a time series.", error.what()));
  }
}

// What open_one would describe, without decoding. Empty for a format whose header is not read by itself.
std::optional<VolumeInfo> describe_step(const fs::path& path, const OpenOptions& options) {
  if (is_folder(path) || options.raw != RawOptions()) return std::nullopt;
  const Input input(path, options.series);
  std::optional<Header> header = read_header(input);
  if (!header || resamples(header->taps) ||
      (header->volume.info.channels > 1 && !read_segments(input).empty()))
    return std::nullopt;
  header->volume.set_packed(header->axes, path);
  finish_description(path, options, header->volume);
  return header->volume.info;
}

Source as_sequence(StepFiles files, Source first, const OpenOptions& options, const Progress& progress) {
  if (files.steps.size() == 1 && (files.list.empty() || first->info().frames > 1)) return first;
  return std::make_shared<SequenceSource>(
      std::move(files), std::move(first),
      SequenceSource::StepReader{[options](const fs::path& step) { return open_one(step, options, {}); },
                                 [options](const fs::path& step) { return describe_step(step, options); }},
      progress);
}

// Null where the folder holds no numbered volumes. Slices count as volumes only where the options insist.
Source open_numbered_volumes(const fs::path& folder, OpenOptions options, const Progress& progress) {
  const std::string series = std::exchange(options.series, {});
  std::vector<StepFiles> sequences;
  std::vector<Source> firsts;
  std::vector<SeriesSummary> choices;
  for (StepFiles& files : sequences_in(folder, options.raw.size.has_value())) {
    Source first = open_first_step(files, options, progress);
    if (first->info().size.z == 1 && !options.sequence) continue;
    choices.push_back({files.pattern, fmt::format("{} time steps", files.steps.size()), first->info().size,
                       files.steps.size()});
    firsts.push_back(std::move(first));
    sequences.push_back(std::move(files));
  }
  if (sequences.empty()) return nullptr;
  if (sequences.size() == 1 && !series.empty() && series != sequences.front().pattern &&
      !choices_of(*firsts.front()).series.empty()) {
    options.series = series;  // The choice is among the arrays in each step.
    return as_sequence(sequences.front(), open_first_step(sequences.front(), options, progress), options,
                       progress);
  }
  const std::size_t chosen = choose_series(folder, std::move(choices), series);
  return as_sequence(std::move(sequences[chosen]), firsts[chosen], options, progress);
}

Source open_collection(const fs::path& path, OpenOptions options, const Progress& progress) {
  StepFiles files = read_vtk_collection(path, options.series);
  Source first = open_first_step(files, options, progress);
  return as_sequence(std::move(files), std::move(first), options, progress);
}

Source open_any_folder(const fs::path& folder, const OpenOptions& options, const Progress& progress) {
  if (is_store(folder)) return open_store(folder, options, progress);
  refuse_foreign_store(folder);
  if (holds_stores(folder) && files_in(folder).empty()) {
    Source sequence = options.series.empty() ? open_numbered_volumes(folder, options, progress) : nullptr;
    return sequence ? sequence : open_store(folder, options, progress);
  }
  if (auto dicom = open_dicom_folder(folder, options, progress))
    return as_source(std::move(*dicom), folder, options);
  return pictures_or(folder, options, progress, [&]() -> Source {
    try {
      return as_source(open_folder(folder, options, progress), folder, options);
    } catch (const InputError&) {
      if (Source sequence = open_numbered_volumes(folder, options, progress)) return sequence;
      if (holds_stores(folder)) return open_store(folder, options, progress);
      throw;
    }
  });
}

Source open_any(const fs::path& path, const OpenOptions& options, const Progress& progress) {
  if (is_url(path)) return open_store(path, options, progress);
  if (extension_of(path) == ".pvd" && !options.raw.size && !is_folder(path))
    return open_collection(path, options, progress);
  const bool pattern = is_sequence_pattern(path);
  if (is_named_as_picture(path) && !pattern && !options.sequence && options.raw == RawOptions() &&
      volume_exists(path) && !is_folder(path))
    return as_source(PictureFolder(folder_of(path)).open_around(path, progress), path, options);
  if (!pattern && !(options.sequence && volume_exists(path)))
    return is_folder(path) ? open_any_folder(path, options, progress) : open_one(path, options, progress);
  if (Source within = is_folder(path) ? open_numbered_volumes(path, options, progress) : nullptr)
    return within;
  StepFiles files = pattern ? steps_matching(path) : steps_around(path);
  if (files.steps.empty())
    refuse(path, "No file matches this pattern. # stands for a number, and * for any text.");
  if (files.steps.size() == 1 && !pattern)
    refuse(path, "There is no time series here: no other file has this name with another number in it.");
  Source first = open_first_step(files, options, progress);
  return as_sequence(std::move(files), std::move(first), options, progress);
}

}  // namespace
}  // namespace io

std::shared_ptr<const VolumeSource> open_volume(const std::filesystem::path& path, const OpenOptions& options,
                                                const Progress& progress) {
  progress.advance(0);
  ChunkCache::shared().fit_to_memory(io::free_memory);
  io::refuse_unfinished(path);
  std::shared_ptr<const VolumeSource> source = io::open_any(path, options, progress);
  progress.advance(1);
  return options.magnitude ? magnitude_of(source) : source;
}

bool volume_exists(const std::filesystem::path& path) {
  std::error_code unreachable;
  return io::is_url(path) || exists(path, unreachable) ||
         (io::is_sequence_pattern(path) && !io::steps_matching(path).steps.empty());
}

std::vector<std::filesystem::path> files_of(const VolumeSource& any) {
  const VolumeSource& source = any.origin();
  if (const auto* archived = dynamic_cast<const io::ArchivedSource*>(&source)) return {archived->archive()};
  if (const auto* sequence = dynamic_cast<const io::SequenceSource*>(&source)) return sequence->files();
  if (const auto* store = dynamic_cast<const io::StoreSource*>(&source)) return store->files;
  const auto* stored = dynamic_cast<const io::StoredSource*>(&source);
  return stored == nullptr ? std::vector<std::filesystem::path>() : stored->volume().files;
}

std::span<const std::string_view> volume_extensions() {
  static constexpr auto extensions = std::to_array<std::string_view>(
      {".raw",     ".bin",     ".vol",     ".raw.gz", ".dat",  ".nrrd",   ".nhdr",    ".mha",
       ".mhd",     ".nii",     ".nii.gz",  ".hdr",    ".img",  ".mrc",    ".map",     ".ccp4",
       ".rec",     ".st",      ".mrc.gz",  ".map.gz", ".tif",  ".tiff",   ".btf",     ".stk",
       ".lsm",     ".dcm",     ".ima",     ".npy",    ".vtk",  ".mgh",    ".mgz",     ".nii.bz2",
       ".raw.bz2", ".mrc.bz2", ".map.bz2", ".h5",     ".hdf5", ".hdf",    ".ims",     ".vti",
       ".vtr",     ".pvti",    ".pvtr",    ".pvd",    ".npz",  ".dcm.gz", ".dcm.bz2", ".zip",
       ".tar",     ".tar.gz",  ".tar.bz2", ".tgz",    ".png",  ".bmp",    ".jpg",     ".jpeg"});
  return extensions;
}

}  // namespace pitchlight
