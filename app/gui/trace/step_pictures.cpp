#include "app/gui/trace/step_pictures.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/gui/lab/parts.hpp"
#include "app/gui/shell/window.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::gui {
namespace {

constexpr std::array titles{"Source, as the call describes it", "Before", "After"};
constexpr std::array picture_ids{"picture source", "picture before", "picture after"};
constexpr std::array slice_ids{"slice source", "slice before", "slice after"};

void draw_counts(const MarkedVolume& after, const trace::Write& write) {
  landmark(fmt::format("marks {} {}", after.never_written, after.differing));
  badge(write.written_unseen ? "A kernel or a graph may have written any voxel"
                             : grouped(after.never_written) + " never written",
        after.never_written > 0 ? to_ink(never_written_colour) : colour::muted);
  if (write.source.empty()) return;
  ImGui::SameLine();
  badge(grouped(after.differing) + " differ from the source",
        after.differing > 0 ? to_ink(differs_colour) : colour::muted);
}

}  // namespace

void StepPictures::draw(std::size_t step) {
  request_.step = step;
  if (session_.update(request_)) uploaded_slice_.reset();
  if (!session_.shown()) return text("Reading the voxels...", colour::muted);
  const StepSession::Shown& shown = *session_.shown();
  if (!shown.loaded) return notice(shown.failure, colour::bad);
  const trace::Write& write = trace_->capture.steps[shown.request.step].write.value();
  const trace::CapturedVolume& volume = trace_->capture.volumes[write.volume];
  const StepVolumes& loaded = shown.loaded->step;
  wrapped(fmt::format("Write {} goes to {}: {}, {}{}.", write.number, volume.name, to_string(size_of(volume)),
                      volume.format.bits != 0 ? name_of(volume.format) : "shown as bytes",
                      loaded.stride > 1
                          ? fmt::format(", drawn from one voxel in {} along each axis", loaded.stride)
                          : ""),
          colour::text, Font::strong);
  if (write.omission != trace::Omission::none) {
    notice(fmt::format("Voxels were left out, because {}.", reason_for(write.omission)), colour::warning);
    landmark("left out");
  }
  const auto any = std::ranges::find_if(loaded.volumes, [](const auto& each) { return each.has_value(); });
  if (any == loaded.volumes.end() || !shown.painter) return;
  if (const auto& after = loaded.volumes[StepVolumes::after]) draw_counts(*after, write);
  draw_controls((*any)->size, loaded.stride);

  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 size{std::max((room.x - px(12)) / 3, 1.0F), std::max((room.y - px(12)) / 2, 1.0F)};
  for (std::size_t column = 0; column < titles.size(); ++column) {
    if (column > 0) ImGui::SameLine(0, px(6));
    ImGui::BeginGroup();
    draw_column(column, shown, size);
    ImGui::EndGroup();
  }
  uploaded_slice_ = slice_;
  if (request_ != shown.request && !busy()) Window::wake();
}

void StepPictures::draw_controls(Size3 size, std::uint64_t stride) {
  ImGui::SetNextItemWidth(px(110));
  segmented("slice axis", slice_.axis, {{"x"}, {"y"}, {"z"}});
  ImGui::SameLine();
  const auto last = static_cast<double>(std::array{size.x, size.y, size.z}.at(slice_.axis) - 1),
             scale = static_cast<double>(stride);
  double shown = std::round(slice_fraction_ * last) * scale;
  ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - px(170), px(60)));
  if (slider("slice", shown, {0, last * scale}, "slice %.0f") && last > 0)
    slice_fraction_ = std::clamp(shown / scale / last, 0.0, 1.0);
  slice_.index = static_cast<std::uint64_t>(std::round(slice_fraction_ * last));
  ImGui::SameLine();
  ImGui::Checkbox("Colour the damage", &request_.marked);
  landmark("Colour the damage");
}

void StepPictures::draw_column(std::size_t column, const StepSession::Shown& shown, ImVec2 size) {
  const std::optional<MarkedVolume>& volume = shown.loaded->step.volumes.at(column);
  if (volume && !uploaded_slice_) pictures_.at(column).upload(shown.pictures.at(column));
  if (volume && uploaded_slice_ != slice_)
    slices_.at(column).upload(shown.painter->slice(*volume, slice_, shown.request.marked));
  turnable_picture(picture_ids.at(column), size, volume ? &pictures_.at(column) : nullptr, titles.at(column),
                   request_.turn);
  if (volume) return draw_slice(column, *volume, shown.loaded->step.stride, size);
  draw_text((ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5F, "None", colour::faint, Font::body,
            {0.5F, 0.5F});
}

void StepPictures::draw_slice(std::size_t column, const MarkedVolume& volume, std::uint64_t stride,
                              ImVec2 size) {
  hot_spot(slice_ids.at(column), size);
  const Rect frame{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const ImageSize voxels = slice_.size_in(volume.size);
  const ImVec2 sides(static_cast<float>(voxels.width), static_cast<float>(voxels.height));
  const float scale = std::min(size.x / sides.x, size.y / sides.y);
  const ImVec2 corner = frame.centre() - sides * (scale / 2);
  canvas().AddRectFilled(frame.low, frame.high, colour::well, px(6));
  canvas().AddImage(slices_.at(column).id(), corner, corner + sides * scale);
  const ImVec2 at = (ImGui::GetMousePos() - corner) * (1 / scale);
  if (!ImGui::IsItemHovered() || at.x < 0 || at.y < 0 || at.x >= sides.x || at.y >= sides.y) return;
  const Index3 voxel = slice_.voxel_at(static_cast<int>(at.x), static_cast<int>(at.y));
  const float value = volume.values.at((voxel.z * volume.size.y + voxel.y) * volume.size.x + voxel.x);
  tooltip(fmt::format("{}: {}", to_string(Index3{voxel.x * stride, voxel.y * stride, voxel.z * stride}),
                      std::isnan(value) ? "no value" : fmt::format("{}", value)));
}

}  // namespace pitchlight::gui
