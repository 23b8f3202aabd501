#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace pitchlight::io::dicom {

// Group and element. These give a file its structure; those that are kept are written as "modality"_tag.
enum class Tag : std::uint32_t {
  float_pixels = 0x7fe0'0008,
  double_pixels = 0x7fe0'0009,
  pixels = 0x7fe0'0010,
  item = 0xfffe'e000,
  item_end = 0xfffe'e00d,
  sequence_end = 0xfffe'e0dd,
};

struct KeptTag {
  std::string_view name;
  Tag tag;
  std::string_view vr;       // The value's type, for files that do not state it.
  std::string_view creator;  // Who defines a private element.
};

// In lower case, since vendors have spelled them both ways.
namespace vendor {
inline constexpr std::string_view siemens = "siemens mr header";
inline constexpr std::string_view siemens_csa = "siemens csa header";
inline constexpr std::string_view uih = "image private header";
inline constexpr std::string_view ge_acquisition = "gems_acqu_01";
inline constexpr std::string_view ge_parameters = "gems_parm_01";
inline constexpr std::string_view philips = "philips imaging dd 001";
inline constexpr std::string_view philips_mr_1 = "philips mr imaging dd 001";
inline constexpr std::string_view philips_mr_5 = "philips mr imaging dd 005";
}  // namespace vendor

// No other element is kept in memory, so a patient's name or number cannot leak. A private element is listed
// in the block that its vendor usually reserves.
inline constexpr auto kept_tags = std::to_array<KeptTag>({
    {"transfer_syntax", Tag{0x0002'0010}, "UI"},
    {"file_set", Tag{0x0004'1130}, "CS"},
    {"character_set", Tag{0x0008'0005}, "CS"},
    {"image_type", Tag{0x0008'0008}, "CS"},
    {"sop_class", Tag{0x0008'0016}, "UI"},
    {"sop_instance", Tag{0x0008'0018}, "UI"},
    {"acquisition_date", Tag{0x0008'0022}, "DA"},
    {"content_date", Tag{0x0008'0023}, "DA"},
    {"acquisition_date_time", Tag{0x0008'002a}, "DT"},
    {"acquisition_time", Tag{0x0008'0032}, "TM"},
    {"content_time", Tag{0x0008'0033}, "TM"},
    {"modality", Tag{0x0008'0060}, "CS"},
    {"series_description", Tag{0x0008'103e}, "LO"},
    {"frame_type", Tag{0x0008'9007}, "CS"},
    {"complex_component", Tag{0x0008'9208}, "CS"},
    {"sequence_name", Tag{0x0018'0024}, "SH"},
    {"slice_thickness", Tag{0x0018'0050}, "DS"},
    {"echo_time", Tag{0x0018'0081}, "DS"},
    {"inversion_time", Tag{0x0018'0082}, "DS"},
    {"echo_number", Tag{0x0018'0086}, "IS"},
    {"slice_spacing", Tag{0x0018'0088}, "DS"},
    {"trigger_time", Tag{0x0018'1060}, "DS"},
    {"frame_time", Tag{0x0018'1063}, "DS"},
    {"frame_time_vector", Tag{0x0018'1065}, "DS"},
    {"imager_pixel_spacing", Tag{0x0018'1164}, "DS"},
    {"acquisition_matrix", Tag{0x0018'1310}, "US"},
    {"flip_angle", Tag{0x0018'1314}, "DS"},
    {"slice_location_vector", Tag{0x0018'2005}, "DS"},
    {"frame_date_time", Tag{0x0018'9074}, "DT"},
    {"gradient_group", Tag{0x0018'9076}, "SQ"},
    {"effective_echo_time", Tag{0x0018'9082}, "FD"},
    {"b_value", Tag{0x0018'9087}, "FD"},
    {"gradient", Tag{0x0018'9089}, "FD"},
    {"echo_group", Tag{0x0018'9114}, "SQ"},
    {"diffusion_group", Tag{0x0018'9117}, "SQ"},
    {"cardiac_group", Tag{0x0018'9118}, "SQ"},
    {"frame_type_group", Tag{0x0018'9226}, "SQ"},
    {"siemens_mosaic_slices", Tag{0x0019'100a}, "US", vendor::siemens},
    {"siemens_b_value", Tag{0x0019'100c}, "IS", vendor::siemens},
    {"siemens_gradient", Tag{0x0019'100e}, "FD", vendor::siemens},
    {"siemens_slice_times", Tag{0x0019'1029}, "FD", vendor::siemens},
    {"ge_gradient_x", Tag{0x0019'10bb}, "DS", vendor::ge_acquisition},
    {"ge_gradient_y", Tag{0x0019'10bc}, "DS", vendor::ge_acquisition},
    {"ge_gradient_z", Tag{0x0019'10bd}, "DS", vendor::ge_acquisition},
    {"series_instance", Tag{0x0020'000e}, "UI"},
    {"series_number", Tag{0x0020'0011}, "IS"},
    {"acquisition_number", Tag{0x0020'0012}, "IS"},
    {"instance_number", Tag{0x0020'0013}, "IS"},
    {"position", Tag{0x0020'0032}, "DS"},
    {"orientation", Tag{0x0020'0037}, "DS"},
    {"temporal_position", Tag{0x0020'0100}, "IS"},
    {"stack_id", Tag{0x0020'9056}, "SH"},
    {"in_stack_position", Tag{0x0020'9057}, "UL"},
    {"frame_content", Tag{0x0020'9111}, "SQ"},
    {"plane_position", Tag{0x0020'9113}, "SQ"},
    {"plane_orientation", Tag{0x0020'9116}, "SQ"},
    {"temporal_index", Tag{0x0020'9128}, "UL"},
    {"trigger_delay", Tag{0x0020'9153}, "FD"},
    {"frame_acquisition_number", Tag{0x0020'9156}, "US"},
    {"dimension_values", Tag{0x0020'9157}, "UL"},
    {"dimension_pointer", Tag{0x0020'9165}, "AT"},
    {"converted_group", Tag{0x0020'9171}, "SQ"},
    {"dimensions", Tag{0x0020'9222}, "SQ"},
    {"cardiac_phase", Tag{0x0020'9241}, "FL"},
    {"respiratory_phase", Tag{0x0020'9245}, "FL"},
    {"respiratory_group", Tag{0x0020'9253}, "SQ"},
    {"samples", Tag{0x0028'0002}, "US"},
    {"photometric", Tag{0x0028'0004}, "CS"},
    {"planar", Tag{0x0028'0006}, "US"},
    {"frames", Tag{0x0028'0008}, "IS"},
    {"frame_increment", Tag{0x0028'0009}, "AT"},
    {"rows", Tag{0x0028'0010}, "US"},
    {"columns", Tag{0x0028'0011}, "US"},
    {"pixel_spacing", Tag{0x0028'0030}, "DS"},
    {"bits_allocated", Tag{0x0028'0100}, "US"},
    {"bits_stored", Tag{0x0028'0101}, "US"},
    {"high_bit", Tag{0x0028'0102}, "US"},
    {"is_signed", Tag{0x0028'0103}, "US"},
    {"padding", Tag{0x0028'0120}, "US"},
    {"padding_limit", Tag{0x0028'0121}, "US"},
    {"float_padding", Tag{0x0028'0122}, "FL"},
    {"double_padding", Tag{0x0028'0123}, "FD"},
    {"float_padding_limit", Tag{0x0028'0124}, "FL"},
    {"double_padding_limit", Tag{0x0028'0125}, "FD"},
    {"intercept", Tag{0x0028'1052}, "DS"},
    {"slope", Tag{0x0028'1053}, "DS"},
    {"rescale_type", Tag{0x0028'1054}, "LO"},
    {"modality_table", Tag{0x0028'3000}, "SQ"},
    {"table_descriptor", Tag{0x0028'3002}, "US"},
    {"table_unit", Tag{0x0028'3004}, "LO"},
    {"table_data", Tag{0x0028'3006}, "US"},
    {"pixel_measures", Tag{0x0028'9110}, "SQ"},
    {"value_transformation", Tag{0x0028'9145}, "SQ"},
    {"siemens_image_header", Tag{0x0029'1010}, "OB", vendor::siemens_csa},
    {"siemens_series_header", Tag{0x0029'1020}, "OB", vendor::siemens_csa},
    {"ge_component", Tag{0x0043'102f}, "SS", vendor::ge_parameters},
    {"ge_b_value", Tag{0x0043'1039}, "IS", vendor::ge_parameters},
    {"siemens_matrix_text", Tag{0x0051'100b}, "SH", vendor::siemens},
    {"siemens_coil", Tag{0x0051'100f}, "LO", vendor::siemens},
    {"energy_window_vector", Tag{0x0054'0010}, "US"},
    {"detector_vector", Tag{0x0054'0020}, "US"},
    {"detector", Tag{0x0054'0022}, "SQ"},
    {"phase_vector", Tag{0x0054'0030}, "US"},
    {"rotation_vector", Tag{0x0054'0050}, "US"},
    {"beat_interval_vector", Tag{0x0054'0060}, "US"},
    {"time_slot_vector", Tag{0x0054'0070}, "US"},
    {"slice_vector", Tag{0x0054'0080}, "US"},
    {"angular_view_vector", Tag{0x0054'0090}, "US"},
    {"time_slice_vector", Tag{0x0054'0100}, "US"},
    {"pet_units", Tag{0x0054'1001}, "CS"},
    {"pet_frame_time", Tag{0x0054'1300}, "DS"},
    {"pet_image_index", Tag{0x0054'1330}, "US"},
    {"segmentation_type", Tag{0x0062'0001}, "CS"},
    {"segments", Tag{0x0062'0002}, "SQ"},
    {"segment_number", Tag{0x0062'0004}, "US"},
    {"segment_label", Tag{0x0062'0005}, "LO"},
    {"segment_group", Tag{0x0062'000a}, "SQ"},
    {"referenced_segment", Tag{0x0062'000b}, "US"},
    {"segment_colour", Tag{0x0062'000d}, "US"},
    {"whole_fraction", Tag{0x0062'000e}, "US"},
    {"uih_actual_b_value", Tag{0x0065'1009}, "FD", vendor::uih},
    {"uih_b_value", Tag{0x0065'100a}, "FD", vendor::uih},
    {"uih_gradient", Tag{0x0065'1037}, "FD", vendor::uih},
    {"uih_grid_slices", Tag{0x0065'1050}, "DS", vendor::uih},
    {"uih_grid", Tag{0x0065'1051}, "SQ", vendor::uih},
    {"philips_b_value", Tag{0x2001'1003}, "FL", vendor::philips},
    {"philips_phase", Tag{0x2001'1008}, "IS", vendor::philips},
    {"philips_gradient_x", Tag{0x2005'10b0}, "FL", vendor::philips_mr_1},
    {"philips_gradient_y", Tag{0x2005'10b1}, "FL", vendor::philips_mr_1},
    {"philips_gradient_z", Tag{0x2005'10b2}, "FL", vendor::philips_mr_1},
    {"philips_b_number", Tag{0x2005'1412}, "IS", vendor::philips_mr_5},
    {"philips_gradient_number", Tag{0x2005'1413}, "IS", vendor::philips_mr_5},
    {"philips_spin_label", Tag{0x2005'1429}, "CS", vendor::philips_mr_5},
    {"dose_units", Tag{0x3004'0002}, "CS"},
    {"dose_frame_offsets", Tag{0x3004'000c}, "DS"},
    {"dose_scaling", Tag{0x3004'000e}, "DS"},
    {"shared_groups", Tag{0x5200'9229}, "SQ"},
    {"per_frame_groups", Tag{0x5200'9230}, "SQ"},
});

// A name that is not in the table does not compile.
consteval Tag operator""_tag(const char* name, std::size_t length) {
  for (const KeptTag& kept : kept_tags) {
    if (kept.name == std::string_view(name, length)) return kept.tag;
  }
  throw std::invalid_argument("No element of this name is kept.");
}

// Null for an element that is not kept. `creator` is who reserved the block of a private element. Where that
// is empty, as after some anonymisers, the element counts only in its usual block.
const KeptTag* find_kept(Tag tag, std::string_view creator);

}  // namespace pitchlight::io::dicom
