#pragma once

#include "render/select/box_values.hpp"
#include "render/volume/label_ids.hpp"

namespace pitchlight {

// As BoxValues, for a box of a segmentation. Each function throws InputError for a value that is no id.
class BoxLabels {
 public:
  struct LabelSums {
    LabelId id;
    Sums sums;
  };

  BoxLabels(const VolumeSource& labels, Selection selection, const Region& box, const std::stop_token& stop);

  BoxBits where(const std::function<bool(LabelId)>& is_chosen) const;  // Never the background.

  // Of the `counted` voxels of `values`, each of which has the label that lies nearest to its centre.
  // `to_labels` is between the two index spaces.
  std::vector<LabelSums> sums(BoxValues& values, const BoxBits& counted, const glm::dmat4& to_labels) const;

 private:
  // Cuts runs where the label changes, and drops the background. Their groups are places in `ids`.
  std::vector<kernel::GroupRun> labelled(const BoxBits& counted, const kernel::OtherGrid& grid,
                                         std::vector<LabelId>& ids) const;

  const VolumeSource& labels_;
  Selection selection_;
  Region box_;
  std::unique_ptr<const BoxRows> rows_;  // Null where the labels lie in GPU memory.
};

}  // namespace pitchlight
