#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "render/scene/transfer_function.hpp"
#include "render/survey/statistics.hpp"

namespace pitchlight {

struct PresetGroup {
  const char *name, *summary;
};

// Each kind of data has the group that group_for gives.
inline constexpr std::array<PresetGroup, 7> preset_groups{
    {{"CT", "For medical X-ray tomography. Data that is not in Hounsfield units is mapped onto them."},
     {"MR", "For magnetic resonance. They adapt to the scan's own brightness."},
     {"Microscopy", "For fluorescence stacks."},
     {"EM", "For electron microscopy and density maps."},
     {"Industrial", "For X-ray tomography of parts, rocks and materials."},
     {"Simulation", "For fields of any range."},
     {"Statistics", "For statistical maps, and for the uptake in PET."}}};

std::size_t group_for(DataKind kind);  // Its place in preset_groups.

// What the positions of a preset's stops mean.
enum class PresetScale {
  hounsfield,   // Themselves, or where the data is not in Hounsfield units, a place between air and dense
                // bone.
  signal,       // 0 is the background, 1 the threshold that parts it from the specimen, 2 the brightest part.
  dark_signal,  // The same for a specimen that is darker than its background.
  material,     // 0 is air, 1 the main material, 2 the densest part.
  range,        // 0 to 1 over the usual range.
  symmetric,    // -1 to 1 about zero, or about the median where the data has one sign.
};

struct PresetStop {
  double position;
  std::uint32_t colour;  // 0xRRGGBB
  double opacity;
};

struct Preset {
  std::string_view name;  // For --transfer.
  std::string_view group, title, summary;
  PresetScale scale;
  std::vector<PresetStop> stops;
  Lighting lighting;
  std::string_view colour_map = {};  // Replaces the stops' colours.
  bool edges_only = false;           // Even regions are made clear by gradient opacity.
  bool per_voxel = false;  // Its opacities are for a voxel, since it shows boundaries that are one thick.
};

std::span<const Preset> presets();
const Preset* preset_named(std::string_view name);  // Null for an unknown name.

TransferFunction fit_preset(const Preset& preset, const VolumeInfo& volume, const ValueSample& values);

}  // namespace pitchlight
