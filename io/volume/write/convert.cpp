#include "io/volume/write/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"
#include "io/volume/kept_levels.hpp"
#include "io/volume/source_files.hpp"
#include "io/volume/write/physical_values.hpp"
#include "io/volume/write/single_file.hpp"
#include "io/volume/write/zarr_writer.hpp"
#include "io/volume/zarr/open_store.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

enum class Format { zarr, nrrd, nifti, gzipped_nifti };

Format format_of(const fs::path& output) {
  const std::string name = lower_case(whole_path(output).filename().string());
  if (name.ends_with(".zarr")) return Format::zarr;
  if (name.ends_with(".nrrd")) return Format::nrrd;
  if (name.ends_with(".nii")) return Format::nifti;
  if (name.ends_with(".nii.gz")) return Format::gzipped_nifti;
  throw UsageError("The output's name must end in .ome.zarr, .nrrd, .nii or .nii.gz.");
}

// It differs for any two conversions whose results could. It holds no path, since it is written.
std::string name_job(const VolumeSource& source, const Conversion& conversion) {
  const VolumeInfo& info = source.info();
  const std::vector<fs::path> files = all_files_of(source);
  std::string facts = fmt::format("{} {} {} {} {} {} {}", files.empty() ? conversion.input.string() : "",
                                  to_string(info.size), name_of(info.type), info.channels, info.frames,
                                  conversion.as_labels, to_string(source.chunk_size()));
  for (int i = 0; i < 16; ++i) facts += fmt::format(" {}", info.index_to_world[i / 4][i % 4]);
  return identity_of(files, conversion.options, facts);
}

bool steps_move(const VolumeSource& source) {
  for (std::uint64_t frame = 1; frame < source.info().frames; ++frame) {
    if (source.info_at(frame).index_to_world != source.info().index_to_world) return true;
  }
  return false;
}

void note_what_one_file_lacks(const VolumeInfo& info, std::vector<std::string>& notes) {
  const auto is_described = [](const ChannelInfo& channel) {
    return !channel.name.empty() || channel.colour;
  };
  if (std::ranges::any_of(info.channel_info, is_described) || !info.label_info.empty())
    notes.emplace_back("The names and colours of channels and labels were not written. OME-Zarr keeps them.");
  if (info.padding)
    notes.emplace_back(
        "The voxels that the input marks as padding are now ordinary values. OME-Zarr keeps the mark.");
  if (info.inverted)
    notes.emplace_back(
        "The input says that its least value is white, and the output does not. OME-Zarr keeps that.");
}

}  // namespace

void check_output_name(const fs::path& output) {
  format_of(output);
}

std::vector<std::string> convert(const std::shared_ptr<const VolumeSource>& source,
                                 const Conversion& conversion, const Progress& progress, Team* team) {
  const Format format = format_of(conversion.output);
  const fs::path output = whole_path(conversion.output);
  if (std::error_code missing;
      find_file_of(*source, std::array{output}) || equivalent(conversion.input, output, missing))
    throw UsageError(
        fmt::format("{} is part of the input. Choose another name.", printable(output.string())));
  const Job job{name_job(*source, conversion), team};
  std::vector<std::string> notes;
  if (format == Format::zarr) {
    notes =
        write_zarr(in_physical_values(source, progress.stop), conversion.as_labels, output, job, progress);
  } else if (job.leads()) {
    const auto values = format == Format::nrrd ? in_physical_values(source, progress.stop) : source;
    VolumeInfo info = values->info();
    if (conversion.as_labels) info.kind = DataKind::labels;
    write_single_file(*values, format == Format::nrrd ? nrrd_form(info) : nifti_form(info),
                      format == Format::gzipped_nifti, output, job.name, progress);
    note_what_one_file_lacks(info, notes);
    if (team != nullptr) notes.emplace_back("Rank 0 wrote this file alone. Ranks share only an .ome.zarr.");
  }
  if (const auto* store = dynamic_cast<const StoreSource*>(source.get());
      store != nullptr && !store->segmentations.empty())
    notes.emplace_back(
        "The segmentations in the store's labels folder were not converted. Convert each by itself.");
  if (source->overlaps())
    notes.emplace_back("Some segments overlap. In the output, the smallest of them has the shared voxels.");
  if (steps_move(*source))
    notes.emplace_back(
        "The time steps lie in different places, and the output puts them all where the first is.");
  return notes;
}

}  // namespace pitchlight::io
