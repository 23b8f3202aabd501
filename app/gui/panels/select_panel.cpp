#include "app/gui/panels/select_panel.hpp"

#include <fmt/core.h>

#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/looks.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

std::string step_text(const MaskStep& step) {
  const char* verb = step.keeps ? "Kept" : "Removed";
  const auto* threshold = std::get_if<Threshold>(&step.shape);
  if (threshold == nullptr) return fmt::format("{} a loop", verb);
  return fmt::format("{} {} {}", verb, threshold->largest == 1 ? "the largest part" : "parts",
                     range_text(threshold->range));
}

void draw_scissors(Document& document, UiState& ui) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (int keeps = ui.tool == Tool::scissors ? static_cast<int>(ui.scissors_keep) : -1;
      segmented("scissors", keeps,
                {{"Remove a loop", "Removes all that is seen through the loop."},
                 {"Keep a loop", "Removes all else."}})) {
    ui.scissors_keep = keeps == 1;
    choose_tool(Tool::scissors, document, ui);
  }
  if (ui.tool == Tool::scissors)
    wrapped("Drag a loop in the 3D view. It cuts right through. Press V to turn the view again.",
            colour::faint, Font::small);
}

void draw_mask(MaskSteps& mask, UiState& ui) {
  std::optional<std::ptrdiff_t> removed;
  for (int i = 0; i < std::ssize(mask); ++i) {
    ImGui::PushID(i);
    ImGui::AlignTextToFramePadding();
    text(shortened(step_text(mask[i]), ImGui::GetContentRegionAvail().x - px(38)));
    landmark(step_text(mask[i]));
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(30));
    if (icon_button("Take back", Icon::close, "Take this step back")) removed = i;
    ImGui::PopID();
  }
  if (removed) mask.erase(mask.begin() + *removed);
  if (button("Save the mask…", "As NRRD or NIfTI: 1 where a voxel is left, and 0 elsewhere.",
             share_of_line(1)))
    ui.wanted = Dialog::save_mask;
}

}  // namespace

void SelectPanel::draw_parts(Session& session) {
  Document& document = *session.document();
  const Layer& layer = document.edited();
  const ValueRange data = document.data_range();
  if (const std::pair channel(document.source().get(), layer.channel);
      channel != channel_ && document.ready() && document.has_fields()) {
    channel_ = channel;
    const double edge = std::clamp(layer.iso_value, data.low, data.high);
    open_below_ = layer.transfer.opacity_at(data.low) > layer.transfer.opacity_at(data.high);
    open_above_ = !open_below_;
    range_ = open_below_ ? ValueRange{data.low, edge} : ValueRange{edge, data.high};
  }
  row_label("Values", "The least and the greatest value of a part. Drag sideways, or click to type.");
  const float half = share_of_line(2);
  const double step = usual_range(document.edited_entry().sample).width() / 400;
  ImGui::SetNextItemWidth(half);
  if (number_field("parts from", range_.low, step)) {
    range_.high = std::max(range_.low, range_.high);
    open_below_ = false;
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(half);
  if (number_field("parts to", range_.high, step)) {
    range_.low = std::min(range_.low, range_.high);
    open_above_ = false;
  }
  row_label("At least", "Parts with fewer voxels are dropped.");
  number_field("least voxels", least_voxels_, 1, {1, 1e15},
               least_voxels_ < 1.5 ? "%.0f voxel" : "%.0f voxels");
  const float column = ImGui::GetCursorPosX() + share_of_line(2) + px(8);
  toggle("Only the largest", only_largest_, "Drops every part but one.");
  ImGui::SameLine(column);
  toggle("Only enclosed", enclosed_,
         "Drops the parts that reach a face of the crop box, such as the air around pores.");

  const ValueRange range{open_below_ ? every_value.low : range_.low,
                         open_above_ ? every_value.high : range_.high};
  const Threshold threshold{{layer.channel, own_step(document.source()->info(), document.scene.step)},
                            range,
                            document.scene.crop,
                            static_cast<std::uint64_t>(std::llround(least_voxels_)),
                            only_largest_ ? 1U : 0U,
                            enclosed_};
  const float third = share_of_line(3);
  if (primary_button("Label them",
                     "Each part gets a label, the largest first. They take the place of any segmentation.",
                     third))
    label_parts(session, threshold);
  for (const bool keeps : {true, false}) {
    ImGui::SameLine();
    if (button(keeps ? "Keep them" : "Remove them",
               keeps ? "Masks out everything else." : "Masks out the parts.", third))
      session.attempt([&] { document.scene.mask.push_back({threshold, keeps}); });
  }
}

void SelectPanel::draw(Session& session, UiState& ui) {
  Document& document = *session.document();
  gap();
  if (section("Scissors", "Cuts by hand. The file is never changed.")) draw_scissors(document, ui);
  gap();
  if (document.edited().look == Look::values && document.edited().source == 0 &&
      section("Connected parts",
              "Voxels in a range of values that touch by their faces, within the crop box."))
    draw_parts(session);
  if (document.scene.mask.empty()) return;
  gap();
  if (section("Mask", "What has been removed, in order. Statistics and meshes leave it out too."))
    draw_mask(document.scene.mask, ui);
}

}  // namespace pitchlight::gui
