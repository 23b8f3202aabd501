#include "app/gui/panels/label_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/engine/measure/probing.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/layer_row.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/setting_rows.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/looks.hpp"
#include "io/base/text.hpp"
#include "render/scene/layer_edits.hpp"

namespace pitchlight::gui {
namespace {

void draw_invitation(Session& session, UiState& ui) {
  heading("Over this volume");
  wrapped("A segmentation is placed by its own position and spacing, so it need not share the scan's grid.",
          colour::muted, Font::small);
  if (primary_button("Open a segmentation…", "A volume whose voxels are label ids. 0 is the background.",
                     share_of_line(1)))
    ui.wanted = Dialog::open_labels;
  gap();
  heading("Or by itself");
  wrapped("If this volume is a segmentation, each of its ids gets a colour of its own.", colour::muted,
          Font::small);
  if (button("Show this volume as a segmentation", {}, share_of_line(1))) set_look(session, Look::labels);
}

void draw_file(Document& document) {
  Scene& scene = document.scene;
  const VolumeReference& volume = document.references.at(scene.layers.back().source);
  const std::filesystem::path path =
      volume.parts ? "Parts " + range_text(volume.parts->threshold.range) : volume.path.string();
  ImGui::AlignTextToFramePadding();
  text(shortened(path.filename().string(), ImGui::GetContentRegionAvail().x - px(40), Font::strong),
       colour::text, Font::strong);
  landmark("segmentation " + path.filename().string());
  tooltip(path.string());
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(30));
  const bool closes = icon_button("Close segmentation", Icon::close, "Close the segmentation");
  const float column = ImGui::GetCursorPosX() + px(104);
  toggle("Visible", scene.layers.back().visible, "Draws the labels.  (L)");
  ImGui::SameLine(column);
  if (bool scan = std::ranges::any_of(scan_layers(scene), &Layer::visible);
      toggle("With the scan", scan, "Turn it off to see the labels alone.")) {
    for (Layer& layer : scan_layers(scene)) layer.visible = scan;
  }
  if (is_side_by_side(scene)) side_chooser(scene.layers.back());
  if (closes) set_segmentation(scene, document.sampled(), std::nullopt);
}

}  // namespace

void LabelPanel::find_matches(const Lease& lease, const LabelLook& look) {
  const std::vector<LabelId>& ids = *lease.labels()->ids;
  if (words_ == searched_.words && lease.labels()->ids == searched_.ids &&
      (words_.empty() || look.listed == searched_.listed))
    return;
  searched_ = {words_, lease.labels()->ids, look.listed};
  const std::string lower = io::lower_case(words_);
  const std::vector<std::string_view> words = io::split(lower);
  matches_ = ids;
  std::erase_if(matches_, [&](LabelId id) {
    const std::string name = words.empty() ? "" : io::lower_case(look.label(id).name);
    return std::ranges::any_of(words, [&](std::string_view word) {
      return name.find(word) == std::string::npos && !std::to_string(id).starts_with(word);
    });
  });
  if (selected_ && !std::ranges::binary_search(ids, *selected_)) selected_.reset();
}

void LabelPanel::follow_probe(const Document& document) {
  const std::optional<glm::dvec3>& crosshair = document.scene.annotations.slices.crosshair;
  if (std::exchange(probed_, crosshair) == crosshair || !crosshair) return;
  const std::optional<Readings> found = readings_at(document.lease, document.scene, *crosshair);
  if (is_probing(document.lease)) probed_.reset();
  if (!found || !found->label) return;
  selected_ = found->label->id;
  scroll_to_selected_ = true;
}

void LabelPanel::show_alone(LabelLook& look, LabelId id) const {
  const bool alone = std::ranges::all_of(
      *searched_.ids, [&](LabelId other) { return look.label(other).visible == (other == id); });
  set_all_visible(look, alone);
  if (!alone) set_label(look, id, &Label::visible, true);
}

void LabelPanel::draw_search(LabelLook& look) {
  const auto set_matches = [&](bool visible) {
    if (matches_.size() == searched_.ids->size()) return set_all_visible(look, visible);
    for (const LabelId id : matches_) set_label(look, id, &Label::visible, visible);
  };
  const std::string hint =
      fmt::format("Search {} label{}", searched_.ids->size(), searched_.ids->size() == 1 ? "" : "s");
  ImGui::SetNextItemWidth(-2 * (px(56) + ImGui::GetStyle().ItemSpacing.x));
  text_field("label search", words_, hint.c_str());
  landmark(hint);
  ImGui::SameLine();
  if (button("Show", "Shows every label in the list below.", px(56))) set_matches(true);
  landmark("show listed");
  ImGui::SameLine();
  if (button("Hide", "Hides every label in the list below.", px(56))) set_matches(false);
  landmark("hide listed");
}

void LabelPanel::draw_list(LabelLook& look, float height) {
  const float pitch = std::ceil(px(layer_row_height));
  ImGui::BeginChild("labels", {0, height});
  if (matches_.empty())
    text(words_.empty() ? "There are no labels here." : "No label matches.", colour::faint);
  if (std::exchange(scroll_to_selected_, false) && selected_) {
    const float top =
        pitch * static_cast<float>(std::ranges::lower_bound(matches_, *selected_) - matches_.begin());
    if (top < ImGui::GetScrollY() || top + pitch > ImGui::GetScrollY() + height)
      ImGui::SetScrollY(top - height / 2);
  }
  const auto draw_row = [&](std::size_t line) {
    const Label label = look.label(matches_[line]);
    LayerRow row{fmt::format("label {}", label.id),
                 title_of(label),
                 label.name.empty() ? "" : std::to_string(label.id),
                 label.colour,
                 label.visible,
                 selected_ == label.id};
    ImGui::SetCursorPosY(pitch * static_cast<float>(line));
    const RowEvent event = layer_row(row, ImGui::GetContentRegionAvail().x - px(2));
    if (event == RowEvent::toggled) set_label(look, label.id, &Label::visible, !label.visible);
    if (event == RowEvent::alone) show_alone(look, label.id);
    if (event == RowEvent::recoloured) set_label(look, label.id, &Label::colour, row.colour);
    if (event == RowEvent::clicked) selected_ = label.id;
    if (event == RowEvent::double_clicked) focus_name_ = true;
  };
  rows_in_sight(matches_.size(), draw_row, pitch);
  ImGui::EndChild();
}

void LabelPanel::draw_selected(LabelLook& look) {
  if (!selected_) {
    ImGui::AlignTextToFramePadding();
    return text("Click a label, here or in the view, to name it.", colour::faint);
  }
  ImGui::PushID(std::to_string(*selected_)
                    .c_str());  // Or a field that is being typed in would carry its text to the next label.
  if (focus_name_ && !ImGui::IsAnyMouseDown()) {
    focus_name_ = false;
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(-px(96) - ImGui::GetStyle().ItemSpacing.x);
  const std::string hint = fmt::format("Name of label {}", *selected_);
  if (std::string name = look.label(*selected_).name;
      text_field("label name", name, hint.c_str(), ImGuiInputTextFlags_AutoSelectAll))
    set_label(look, *selected_, &Label::name, io::printable(name));
  landmark(hint);
  ImGui::PopID();
  ImGui::SameLine();
  if (button("Only this", "Hides the others. Press it again to show them all.", px(96)))
    show_alone(look, *selected_);
}

void LabelPanel::draw(Session& session, UiState& ui) {
  Document& document = *session.document();
  if (has_segmentation(document.scene)) draw_file(document);
  if (has_segmentation(document.scene)) placement_section(session, document.scene.layers.back().source);
  Layer* layer = label_layer(document.scene);
  if (layer == nullptr) return draw_invitation(session, ui);
  LabelLook& look = layer->labels;
  if (layer->source == 0 && !layer->visible) toggle("Visible", layer->visible, "Draws the labels.  (L)");
  setting_rows(Section::labels, document.scene, *layer);
  if (document.lease.labels() == nullptr) return;
  find_matches(document.lease, look);
  follow_probe(document);
  draw_search(look);
  draw_list(look, std::max(px(4 * layer_row_height), ImGui::GetContentRegionAvail().y -
                                                         2 * ImGui::GetFrameHeightWithSpacing() - px(20)));
  draw_selected(look);
  if (button("Import names and colours…",
             "A table from 3D Slicer, ITK-SNAP, FreeSurfer or BIDS, or lines of id and name.",
             share_of_line(1)))
    ui.wanted = Dialog::import_label_table;
}

}  // namespace pitchlight::gui
