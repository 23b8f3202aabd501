#include <fmt/core.h>

#include "app/engine/measure/readouts.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/volumes.hpp"

namespace pitchlight::gui {
namespace {

// After "None", in millimetres.
constexpr std::array<double, 4> unit_sizes{1e-6, 1e-3, 1, 1e3};

// The landmarks are `name` with " x", " y" and " z". `unit` is the size of 1 on show.
bool vector_fields(std::string_view name, glm::dvec3& vector, double unit, double step, ValueRange limits) {
  bool changed = false;
  const float third = share_of_line(3);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    ImGui::SetNextItemWidth(third);
    double shown = vector[axis] / unit;
    if (!number_field(fmt::format("{} {}", name, "xyz"[axis]).c_str(), shown, step / unit, limits, "%.4g"))
      continue;
    vector[axis] = shown * unit;
    changed = true;
  }
  return changed;
}

void draw_spacing(const VolumeInfo& volume, Placement& placement) {
  // The unit that was chosen holds for as long as the numbers stay readable in it.
  int& unit = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("unit on show"));
  const auto size = [&unit] { return unit == 0 ? 1 : unit_sizes.at(unit - 1); };
  const double mean = mean_spacing(volume);
  if (!volume.in_millimetres) {
    unit = 0;
  } else if (!ImGui::IsAnyItemActive() && (unit == 0 || mean < 0.01 * size() || mean > 1e4 * size())) {
    unit = mean < 1e-5 ? 1 : mean < 0.01 ? 2 : mean < 1e4 ? 3 : 4;
  }
  glm::dvec3 spacing = volume.spacing();
  row_label("Spacing",
            "From one voxel to the next, along the file's x, y and z. Drag sideways, or click to type.", 72);
  bool changed = vector_fields("spacing", spacing, size(), mean / 200, {1e-9, 1e9});
  row_label(
      "Unit",
      "What those numbers are in. The numbers stay, so another unit makes the volume larger or smaller.", 72);
  if (const double before = size(); segmented("unit", unit, {{"None"}, {"nm"}, {"µm"}, {"mm"}, {"m"}})) {
    spacing *= size() / before;
    changed = true;
  }
  if (changed) placement = {spacing, unit != 0, placement.turn, placement.shift};
}

void draw_nudges(const VolumeInfo& volume, const VolumeInfo& scan, Placement& placement) {
  const LengthUnit unit = unit_for(100 * mean_spacing(scan), scan);
  row_label("Shift",
            fmt::format("In{}, along the world's x, y and z{}. Drag sideways, or click to type.", unit.suffix,
                        scan.patient_oriented ? ": to the patient's left, back and head" : ""),
            72);
  vector_fields("shift", placement.shift, unit.size, mean_spacing(scan) / 4, {-1e100, 1e100});
  row_label("Turn", "Degrees about the world's x, y and z, round the volume's middle.", 72);
  vector_fields("turn", placement.turn, 1, 0.2, {-360, 360});
  if (button("Centre on the scan", "Puts its middle on the scan's.", share_of_line(2)))
    placement.shift += middle_of(scan) - middle_of(volume);
  ImGui::SameLine();
}

}  // namespace

void placement_section(Session& session, std::size_t source) {
  const Document& document = *session.document();
  const VolumeInfo* volume = document.info_of(source);
  if (volume == nullptr || document.references.at(source).parts ||
      !section(source == 0 ? "Spacing and unit" : "Placement",
               "In place of what the file says. The file is never changed.", false))
    return;
  const Placement before = std::ranges::find(document.scene.layers, source, &Layer::source)->placement;
  Placement placement = before;
  ImGui::PushID(static_cast<int>(source));
  draw_spacing(*volume, placement);
  if (source != 0) draw_nudges(*volume, document.info(), placement);
  ImGui::BeginDisabled(before == Placement());
  if (button("As in the file", {}, share_of_line(1))) placement = {};
  ImGui::EndDisabled();
  ImGui::PopID();
  if (placement != before) place_volume(session, source, placement);
}

}  // namespace pitchlight::gui
