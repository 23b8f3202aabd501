#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace pitchlight::io::dicom {

// Group and element. No other element is kept in memory, so a patient's name or number cannot leak.
enum class Tag : std::uint32_t {
  transfer_syntax = 0x0002'0010,
  file_set = 0x0004'1130,
  character_set = 0x0008'0005,
  image_type = 0x0008'0008,
  sop_class = 0x0008'0016,
  sop_instance = 0x0008'0018,
  modality = 0x0008'0060,
  series_description = 0x0008'103e,
  slice_thickness = 0x0018'0050,
  echo_number = 0x0018'0086,
  slice_spacing = 0x0018'0088,
  imager_pixel_spacing = 0x0018'1164,
  siemens_mosaic_slices = 0x0019'100a,
  series_instance = 0x0020'000e,
  series_number = 0x0020'0011,
  instance_number = 0x0020'0013,
  position = 0x0020'0032,
  orientation = 0x0020'0037,
  temporal_position = 0x0020'0100,
  temporal_index = 0x0020'9128,
  samples = 0x0028'0002,
  photometric = 0x0028'0004,
  planar = 0x0028'0006,
  frames = 0x0028'0008,
  rows = 0x0028'0010,
  columns = 0x0028'0011,
  pixel_spacing = 0x0028'0030,
  bits_allocated = 0x0028'0100,
  bits_stored = 0x0028'0101,
  high_bit = 0x0028'0102,
  is_signed = 0x0028'0103,
  intercept = 0x0028'1052,
  slope = 0x0028'1053,
  rescale_type = 0x0028'1054,
  siemens_image_header = 0x0029'1010,
  siemens_image_header_moved = 0x0029'1110,
  pet_units = 0x0054'1001,
  dose_units = 0x3004'0002,
  dose_frame_offsets = 0x3004'000c,
  dose_scaling = 0x3004'000e,

  // Sequences.
  frame_content = 0x0020'9111,
  plane_position = 0x0020'9113,
  plane_orientation = 0x0020'9116,
  pixel_measures = 0x0028'9110,
  value_transformation = 0x0028'9145,
  detector = 0x0054'0022,
  shared_groups = 0x5200'9229,
  per_frame_groups = 0x5200'9230,

  // Structure.
  float_pixels = 0x7fe0'0008,
  double_pixels = 0x7fe0'0009,
  pixels = 0x7fe0'0010,
  item = 0xfffe'e000,
  item_end = 0xfffe'e00d,
  sequence_end = 0xfffe'e0dd,
};

constexpr bool is_kept_sequence(Tag tag) {
  using enum Tag;
  return std::ranges::count(std::array{frame_content, plane_position, plane_orientation, pixel_measures,
                                       value_transformation, detector, shared_groups, per_frame_groups},
                            tag) > 0;
}

constexpr bool is_kept_value(Tag tag) {
  using enum Tag;
  constexpr std::array kept{transfer_syntax,
                            file_set,
                            character_set,
                            image_type,
                            sop_class,
                            sop_instance,
                            modality,
                            series_description,
                            slice_thickness,
                            echo_number,
                            slice_spacing,
                            imager_pixel_spacing,
                            siemens_mosaic_slices,
                            series_instance,
                            series_number,
                            instance_number,
                            position,
                            orientation,
                            temporal_position,
                            temporal_index,
                            samples,
                            photometric,
                            planar,
                            frames,
                            rows,
                            columns,
                            pixel_spacing,
                            bits_allocated,
                            bits_stored,
                            high_bit,
                            is_signed,
                            intercept,
                            slope,
                            rescale_type,
                            siemens_image_header,
                            siemens_image_header_moved,
                            pet_units,
                            dose_units,
                            dose_frame_offsets,
                            dose_scaling};
  static_assert(std::ranges::is_sorted(kept));
  return std::ranges::binary_search(kept, tag);
}

}  // namespace pitchlight::io::dicom
