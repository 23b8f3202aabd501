#include "app/engine/export/label_files.hpp"

#include <algorithm>

#include "io/base/text.hpp"
#include "io/volume/write/convert.hpp"
#include "render/select/derived_sources.hpp"
#include "render/volume/crop.hpp"

namespace pitchlight {

void check_labels_name(const std::filesystem::path& path) {
  const std::string name = io::lower_case(path.filename().string());
  if (std::ranges::none_of(label_extensions, [&](std::string_view end) { return name.ends_with(end); }))
    throw UsageError("The name of a mask or of labels must end in .nrrd, .nii or .nii.gz.");
}

void save_labels(const std::shared_ptr<const VolumeSource>& labels, const std::filesystem::path& path,
                 const Progress& progress) {
  check_labels_name(path);
  // A conversion goes on from what another left, but it cannot tell one set of derived labels from the next.
  const std::filesystem::path unfinished = path.string() + ".unfinished";
  if (exists(unfinished)) io::refuse(unfinished, "This is in the way. Delete it, or choose another name.");
  try {
    io::convert(labels, {.output = path, .as_labels = true}, progress);
  } catch (const std::exception&) {
    std::error_code ignored;
    remove_all(unfinished, ignored);
    throw;
  }
}

void save_mask(const Specimen& specimen, const std::filesystem::path& path, const Progress& progress) {
  const VolumeInfo scan = specimen.info();
  save_labels(mask_as_labels(scan, specimen.mask, cropped_voxels(specimen.crop, scan.size)), path, progress);
}

}  // namespace pitchlight
