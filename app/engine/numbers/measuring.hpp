#pragma once

#include "render/cache/voxel_request.hpp"
#include "render/select/mask.hpp"

// Statistics of a volume's stored values, at full resolution. Each function reads the crop once at most.
namespace pitchlight {

// The voxels that count.
struct Specimen {
  SharedSource source;
  Selection selection;
  Box crop = no_crop;
  Mask mask;
  Selection in_labels;  // Its time step is the scene's.

  VolumeInfo info() const { return source->info_at(selection.frame); }
  // Of a segmentation, which may be the source itself. They throw InputError where it does not fit.
  Selection selection_of(const VolumeSource& labels) const;
  VolumeInfo placed(const VolumeSource& labels) const;
};

// Of one of a scene's layers, as it lies there. `mask` is the scene's.
Specimen specimen_of(const Scene& scene, const Sources& sources, const Layer& layer, const Mask& mask);
// The scene's labels as they lie in it, or with none the scan.
SharedSource labels_of(const Scene& scene, const Sources& sources);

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
// A voxel belongs to the label that lies nearest to its centre, or to each of them where they overlap.
Measurements measure_labels(const Specimen& specimen, const SharedSource& labels, const LabelLook& look,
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
