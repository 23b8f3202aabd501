#pragma once

#include "render/scene/scene.hpp"
#include "render/select/mask.hpp"

// Statistics of the scan's stored values, at full resolution. Each function reads the crop once at most.
namespace pitchlight {

// The voxels that count.
struct Specimen {
  std::shared_ptr<const VolumeSource> scan;
  Selection selection;
  Box crop = no_crop;
  Mask mask;

  VolumeInfo info() const { return scan->info_at(selection.frame); }
  // Of the scan's segmentation, which may be the scan itself. They throw InputError where it does not fit.
  Selection selection_of(const VolumeSource& labels) const;
  VolumeInfo placed(const VolumeSource& labels) const;
};

// Of one of a scene's channels. It works out the mask.
Specimen specimen_of(const Scene& scene, std::shared_ptr<const VolumeSource> scan, std::uint64_t channel,
                     const Progress& progress);

struct Measurement {
  LabelId id = 0;
  std::string name;
  Sums sums;
};

struct Measurements {
  VolumeInfo volume;
  std::vector<Measurement> rows;

  double volume_of(const Measurement& row) const;  // In world units, cubed.
  glm::dvec3 centroid_of(const Measurement& row) const { return volume.to_world(row.sums.centroid()); }
};

// Each throws InputError where it would have no voxel to measure.
Measurements measure_whole(const Specimen& specimen, const Progress& progress);
// A voxel of the scan belongs to the label that lies nearest to its centre.
Measurements measure_labels(const Specimen& specimen, const VolumeSource& labels, const LabelLook& look,
                            const Progress& progress);
// The spheres and boxes among `marks`. Their ids count from 1.
Measurements measure_regions(const Specimen& specimen, std::span<const Mark> marks, const Progress& progress);
Measurements measure_parts(const Specimen& specimen, const Threshold& threshold, const Progress& progress);

struct ProfilePoint {
  double distance;
  glm::dvec3 world;
  double value;  // Trilinear. NaN outside the volume, and where a voxel has no value.
};

// About two points for each voxel on the way, and 4,096 at most. The crop and the mask do not matter.
std::vector<ProfilePoint> line_profile(const Specimen& specimen, const Mark& ruler, const Progress& progress);

}  // namespace pitchlight
