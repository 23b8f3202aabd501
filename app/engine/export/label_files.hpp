#pragma once

#include <filesystem>

#include "app/engine/numbers/measuring.hpp"

namespace pitchlight {

inline constexpr std::array<std::string_view, 3> label_extensions{".nrrd", ".nii.gz", ".nii"};

void check_labels_name(const std::filesystem::path& path);  // Throws UsageError for another extension.

// Neither leaves anything behind if it fails or is cancelled.
void save_labels(const std::shared_ptr<const VolumeSource>& labels, const std::filesystem::path& path,
                 const Progress& progress);
// 1 for each voxel of the crop that the mask leaves, and 0 for the others.
void save_mask(const Specimen& specimen, const std::filesystem::path& path, const Progress& progress);

}  // namespace pitchlight
