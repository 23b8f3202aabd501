#pragma once

#include <imgui.h>

#include "render/cache/lease.hpp"

// The inspector's sections, and the words and colours that they share.
namespace pitchlight::gui {

class Presenter;

ImU32 ink_of(StepState state);
ImU32 ink_of(Stage stage);
std::string_view name_of(Stage stage);
std::string duration_text(double ms);
std::string rate_text(std::uint64_t bytes, double ms);
void state_badge(StepState state);
// A field's name in code type, with its value beside it.
void field(std::string_view name, std::string_view value, std::string_view help = {});

std::optional<Pace> upload_summary(const UploadReport& report, UploadMonitor& monitor, bool complete);
void row_drawing(const UploadReport& report, const SlabRecord& slab);
// Each returns a slab that the user clicks.
std::optional<std::size_t> timeline(const UploadReport& report, double now_ms, std::size_t chosen);
std::optional<std::size_t> slab_list(const UploadReport& report, std::size_t chosen);
void copy_card(const CopyRecord& copy, std::string_view timing_help);
void slab_copies(const UploadReport& report, const SlabRecord& slab);
void device_source(const DeviceVoxels& source, const UploadReport& report, const SlabRecord& slab);
void allocation_list(const UploadReport& report);
void voxel_arithmetic(const UploadReport& report, const VoxelTrail& trail);
void fact_list(const std::vector<Fact>& facts);
void resident_list(const Lease& lease);
void step_uploads(const Lease& drawn, const Lease* next, bool playing);
void frame_times(const Presenter& presenter);

}  // namespace pitchlight::gui
