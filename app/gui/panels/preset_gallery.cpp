#include "app/gui/panels/preset_gallery.hpp"

#include <cmath>
#include <tuple>
#include <vector>

#include "app/gui/widgets/widgets.hpp"
#include "render/looks/builtin_volume.hpp"
#include "render/looks/first_scene.hpp"
#include "render/looks/first_view.hpp"
#include "render/looks/presets.hpp"
#include "render/looks/subject.hpp"
#include "render/scene/layer_edits.hpp"

namespace pitchlight::gui {
namespace {

constexpr std::string_view automatic = "auto";

ValueSample edited_values(const Document& document) {
  return document.sampled(document.edited().source).values(document.edited().channel);
}

bool is_one_of_several(const Document& document) {
  return document.edited().source == 0 && scan_layers(document.scene).size() > 1;
}

int likely_group(const Document& document) {
  const ValueSample values = edited_values(document);
  const bool stains = is_one_of_several(document) && document.info().kind == DataKind::unknown;
  return static_cast<int>(
      group_for(stains ? DataKind::light_microscopy : find_subject(document.edited_info(), values).kind));
}

// In two rows, since their names do not fit in one.
void choose_group(int& group) {
  constexpr int in_first_row = 4, all = preset_groups.size();
  for (const auto& [id, first, end] :
       {std::tuple{"groups", 0, in_first_row}, {"more groups", in_first_row, all}}) {
    std::vector<Choice> choices;
    for (int i = first; i < end; ++i)
      choices.push_back({preset_groups.at(i).name, preset_groups.at(i).summary});
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (first > 0) ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + px(1));
    if (int chosen = group - first; segmented(id, chosen, choices)) group = first + chosen;
  }
}

TransferFunction automatic_look(const Document& document) {
  if (document.reference().path.empty() && document.scene.layers.size() == 1)
    return builtin_scene().layers.front().transfer;
  Scene scene = document.scene;
  scene.mode = RenderMode::dvr;
  return fitted_transfer(scene, document.edited(), document.sampled());
}

// Empty if it cannot be drawn; the 3D view then meets the same fault, and reports it.
Texture thumbnail_of(Renderer& renderer, const Document& document, const TransferFunction& transfer,
                     ImVec2 size) {
  // The channel alone, in the plain volume rendering that a volume opens with.
  const bool built_in = document.reference().path.empty();
  const SampledVolume volume = document.sampled();
  const Layer& edited = document.edited();
  const std::uint64_t channel = edited.source == 0 ? edited.channel : document.scene.layers.front().channel;
  Scene scene = built_in ? builtin_scene() : first_scene(volume.info, volume.values(channel), channel);
  if (!built_in) {
    scene.camera = clear_of_walls(scene, volume);
    scene.camera = framed_on_visible(scene, volume, size.x / size.y);
  }
  scene.layers = {{.source = edited.source, .channel = edited.channel, .transfer = transfer}};
  if (edited.source != 0) scene.layers.insert(scene.layers.begin(), {.channel = channel, .visible = false});
  // Twice the size, for the texture's filter to smooth.
  const float scale = ImGui::GetIO().DisplayFramebufferScale.x;
  const ImVec2 pixels = size * (2 * scale);
  // From the bricks that the 3D view has read. A level as coarse as these pixels may average everything away.
  const FrameRequest request{.image = {static_cast<int>(pixels.x), static_cast<int>(pixels.y)},
                             .detail_height = static_cast<int>(ImGui::GetIO().DisplaySize.y * scale)};
  try {
    Texture thumbnail;
    thumbnail.upload(renderer.render(scene, document.lease, request));
    return thumbnail;
  } catch (const Error&) {
    return Texture();
  }
}

}  // namespace

void PresetGallery::follow_volume(const Document& document) {
  Subject subject{document.edited_entry().serial, document.scene.layers.size(),
                  is_side_by_side(document.scene), document.edited_info().spacing()};
  if (is_one_of_several(document)) subject.tint = tint_of(document.edited().transfer);
  if (subject == subject_ || (document.playback.playing && subject_.field != 0)) return;
  const std::filesystem::path& path = document.references.at(document.edited().source).path;
  if (std::exchange(path_, path) != path || subject_.field == 0) {
    group_ = likely_group(document);
    cards_.clear();
  }
  subject_ = subject;
  cards_[automatic].transfer = automatic_look(document);
  const ValueSample values = edited_values(document);
  for (const Preset& preset : presets()) {
    const TransferFunction fitted = fit_preset(preset, document.edited_info(), values);
    // One of several channels is known by its colour, so it keeps that.
    cards_[preset.name].transfer = subject.tint ? tinted(fitted, *subject.tint) : fitted;
  }
  for (auto& [name, card] : cards_) card.current = false;
}

void PresetGallery::draw_card(std::string_view name, std::string_view title, std::string_view help,
                              float width, Document& document) {
  Card& card = cards_[name];
  const ImVec2 low = ImGui::GetCursorScreenPos(), high = low + ImVec2(width, std::round(width * 0.82F));
  const std::string id = "preset " + std::string(name);
  if (hot_spot(id.c_str(), high - low + px(0, 17), help)) {
    // What was clicked is a picture of a volume rendering.
    if (is_projection(document.scene.mode)) document.set_mode(RenderMode::dvr);
    document.edited().transfer = card.transfer;
  }
  if (!card.current && ImGui::IsItemVisible() && document.ready() && !document.playback.playing) {
    wants_frame_ = true;
    if (Renderer* renderer = std::exchange(renderer_, nullptr)) {
      card.current = true;
      card.thumbnail = thumbnail_of(*renderer, document, card.transfer, high - low);
    }
  }
  canvas().AddRectFilled(low, high, colour::well, px(6));
  if (!card.thumbnail.empty())
    canvas().AddImageRounded(card.thumbnail.id(), low, high, {0, 0}, {1, 1}, IM_COL32_WHITE, px(6));
  const bool chosen = document.edited().transfer == card.transfer, hovered = ImGui::IsItemHovered();
  if (chosen || hovered)
    canvas().AddRect(low, high, chosen ? colour::accent : colour::faint, px(6), 0, px(1.5F));
  draw_text({(low.x + high.x) / 2, high.y + px(2)}, title, chosen ? colour::accent : colour::muted,
            Font::small, {0.5F, 0});
}

void PresetGallery::draw(Document& document, Renderer* renderer) {
  follow_volume(document);
  renderer_ = renderer;
  choose_group(group_);
  const float room = ImGui::GetContentRegionAvail().x, spacing = px(6);
  const int columns = std::max(3, static_cast<int>((room + spacing) / px(61)));
  const float width = std::floor((room + spacing) / static_cast<float>(columns) - spacing);
  draw_card(automatic, "Auto", "Chosen to suit the volume, as when it was opened.", width, document);
  int count = 1;
  for (const Preset& preset : presets()) {
    if (preset.group != preset_groups.at(group_).name) continue;
    if (count++ % columns != 0) ImGui::SameLine(0, spacing);
    draw_card(preset.name, preset.title,
              std::string(preset.summary) + "\n--transfer " + std::string(preset.name), width, document);
  }
}

}  // namespace pitchlight::gui
