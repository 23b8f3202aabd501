#include "app/cli/options/select_options.hpp"

#include "app/cli/options/values.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::cli {

std::optional<Threshold> SelectOptions::threshold_in(const Scene& scene, const VolumeInfo& scan) const {
  if (!threshold) return std::nullopt;
  return Threshold{{scene.layers.front().channel, own_step(scan, scene.step)},
                   *threshold,
                   scene.crop,
                   least_voxels.value_or(1),
                   largest.value_or(0),
                   enclosed};
}

void add_select_options(std::vector<Option>& options, SelectOptions& target) {
  const auto positive = [](const std::string& text) {
    return parse_count_in(text, 1, std::uint64_t{1} << 53);
  };
  options.insert(
      options.end(),
      {parsed("--threshold", "LOW:HIGH",
              "Label each connected part whose values lie in this range, the largest first", target.threshold,
              parse_range),
       parsed("--min-voxels", "N", "With --threshold, drop the parts that have fewer voxels",
              target.least_voxels, positive),
       parsed("--largest", "N", "With --threshold, keep only so many parts", target.largest, positive),
       flag("--enclosed",
            "With --threshold, drop the parts that reach a face of the crop, such as the air around pores",
            target.enclosed),
       parsed("--keep-largest", "LOW:HIGH",
              "Mask out all but the largest connected part in this range, and the voxels that touch it",
              target.keep_largest, parse_range)});
}

void apply_mask_options(const SelectOptions& options, const VolumeInfo& scan, Scene& scene) {
  if (!options.threshold && (options.least_voxels || options.largest || options.enclosed))
    throw UsageError("--min-voxels, --largest and --enclosed go with --threshold.");
  if (const auto largest =
          SelectOptions{.threshold = options.keep_largest, .largest = 1}.threshold_in(scene, scan))
    scene.mask.push_back({*largest, true});
}

}  // namespace pitchlight::cli
