#include "io/scene/scene_extras.hpp"

#include <glm/matrix.hpp>

#include "io/base/text.hpp"

namespace pitchlight {
namespace {

using json::Field;
using json::list;
using json::list_of;
using json::Value;

constexpr std::size_t most_lasso_points = 1 << 14, most_mask_steps = 1 << 10;

glm::dvec2 read_pair(const Field& field) {
  const std::vector<Field> parts = field.items(2);
  return {parts[0].number(-1e300, 1e300), parts[1].number(-1e300, 1e300)};
}

std::optional<ValueRange> find_rising(const Field& parent, std::string_view key) {
  const auto field = parent.find(key);
  if (!field) return std::nullopt;
  const glm::dvec2 ends = read_pair(*field);
  if (ends.y <= ends.x) field->refuse("must rise");
  return ValueRange{ends.x, ends.y};
}

std::string find_words(const Field& parent, std::string_view key) {
  const auto field = parent.find(key);
  return field ? io::printable(field->text()) : "";
}

Mark read_mark(const Field& field) {
  Mark mark{.from = field["from"].vector(), .to = field["to"].vector(), .name = find_words(field, "name")};
  if (const auto kind = field.find("kind")) mark.kind = read_choice<MarkKind>(*kind, mark_kind_names);
  if (mark.kind == MarkKind::angle) mark.corner = field["corner"].vector();
  return mark;
}

Value mark_json(const Mark& mark) {
  Value out{{"from", list(mark.from)}, {"to", list(mark.to)}};
  if (mark.kind != MarkKind::ruler) out["kind"] = mark_kind_names.at(static_cast<std::size_t>(mark.kind));
  if (mark.kind == MarkKind::angle) out["corner"] = list(mark.corner);
  if (!mark.name.empty()) out["name"] = mark.name;
  return out;
}

glm::dmat3 read_rotation(const Field& field) {
  const std::vector<Field> columns = field.items(3);
  const glm::dmat3 rotation(columns[0].vector(-2, 2), columns[1].vector(-2, 2), columns[2].vector(-2, 2));
  const glm::dmat3 error = glm::transpose(rotation) * rotation - glm::dmat3(1.0);
  if (glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) > 0.01)
    field.refuse("must be three directions of length 1, at right angles");
  return rotation;
}

void read_slices(const Field& field, SliceSettings& slices) {
  if (const auto crosshair = field.find("crosshair")) slices.crosshair = crosshair->vector();
  slices.window = find_rising(field, "window");
  if (const auto normals = field.find("normals")) slices.oblique = read_rotation(*normals);
  if (const auto zooms = field.find("zooms")) {
    std::ranges::transform(zooms->items(3), slices.zooms.begin(), [](const Field& zoom) {
      return SliceZoom{zoom["factor"].number(1, 1e6), read_pair(zoom["pan"])};
    });
  }
  const auto panes = field.find("panes");
  if (!panes) return;
  slices.panes.clear();
  for (const Field& name : panes->items()) {
    const auto pane = read_choice<Pane>(name, pane_names);
    if (std::ranges::count(slices.panes, pane) > 0) name.refuse("is listed twice");
    slices.panes.push_back(pane);
  }
  if (slices.panes.empty()) panes->refuse("must not be empty");
}

void write_slices(Value& out, const SliceSettings& slices) {
  if (slices.crosshair) out["crosshair"] = list(*slices.crosshair);
  if (slices.window) out["window"] = {slices.window->low, slices.window->high};
  out["normals"] = {list(slices.oblique[0]), list(slices.oblique[1]), list(slices.oblique[2])};
  out["zooms"] = list_of(slices.zooms, [](const SliceZoom& zoom) {
    return Value{{"factor", zoom.factor}, {"pan", {zoom.pan.x, zoom.pan.y}}};
  });
  out["panes"] =
      list_of(slices.panes, [](Pane pane) { return pane_names.at(static_cast<std::size_t>(pane)); });
}

Threshold read_threshold(const Field& field) {
  const glm::dvec2 ends = read_pair(field["range"]);
  if (ends.y < ends.x) field["range"].refuse("must not fall");
  return {{find_count(field, "channel").value_or(0), find_count(field, "step").value_or(0)},
          {ends.x, ends.y},
          read_crop(field),
          find_count(field, "least_voxels").value_or(1),
          find_count(field, "largest").value_or(0),
          field.flag_or("enclosed", false)};
}

Value threshold_json(const Threshold& threshold) {
  return {{"channel", threshold.selection.channel},
          {"step", threshold.selection.frame},
          {"range", {threshold.range.low, threshold.range.high}},
          {"crop", crop_json(threshold.crop)},
          {"least_voxels", threshold.least_voxels},
          {"largest", threshold.largest},
          {"enclosed", threshold.enclosed}};
}

Lasso read_lasso(const Field& field) {
  Lasso lasso{read_camera(field["camera"])};
  for (const Field& point : field["outline"].items()) lasso.outline.push_back(read_pair(point));
  if (lasso.outline.size() < 3 || lasso.outline.size() > most_lasso_points)
    field["outline"].refuse(fmt::format("must have 3 to {} points", most_lasso_points));
  if (const auto columns = field.find("scan_matrix")) {
    glm::dmat4& matrix = lasso.scan_matrix.emplace(1.0);
    for (int i = 0; i < 4; ++i) matrix[i] = {columns->items(4)[i].vector(), matrix[i].w};
  }
  return lasso;
}

Value lasso_json(const Lasso& lasso) {
  Value out{{"camera", camera_json(lasso.camera)},
            {"outline", list_of(lasso.outline, [](glm::dvec2 point) { return Value{point.x, point.y}; })}};
  for (int i = 0; i < 4 && lasso.scan_matrix; ++i)
    out["scan_matrix"].push_back(list(glm::dvec3((*lasso.scan_matrix)[i])));
  return out;
}

}  // namespace

std::optional<std::uint64_t> find_count(const Field& parent, std::string_view key) {
  const auto field = parent.find(key);
  return field ? std::optional(field->count()) : std::nullopt;
}

void read_annotations(const Field& root, Annotations& annotations) {
  for (const Field& mark : root.items_of("rulers")) annotations.marks.push_back(read_mark(mark));
  if (const auto slices = root.find("slices")) read_slices(*slices, annotations.slices);
  if (const auto field = root.find("captions")) {
    annotations.captions = {.caption = find_words(*field, "caption"),
                            .bar_title = find_words(*field, "bar_title"),
                            .bar_unit = find_words(*field, "bar_unit"),
                            .bar_range = find_rising(*field, "bar_range")};
  }
}

void write_annotations(Value& root, const Annotations& annotations) {
  write_slices(root["slices"], annotations.slices);
  const Captions& captions = annotations.captions;
  Value& out = root["captions"];
  out["caption"] = captions.caption;
  out["bar_title"] = captions.bar_title;
  out["bar_unit"] = captions.bar_unit;
  if (captions.bar_range) out["bar_range"] = {captions.bar_range->low, captions.bar_range->high};
  root["rulers"] = list_of(annotations.marks, mark_json);
}

Camera read_camera(const Field& field) {
  Camera camera{field["eye"].vector(), field["target"].vector(), field["up"].vector()};
  if (const auto degrees = field.find("fov_degrees")) camera.fov_degrees = degrees->number(0, 180);
  camera.orthographic = field.flag_or("orthographic", camera.orthographic);
  try {
    check_camera(camera);
  } catch (const InputError& error) {
    throw InputError(fmt::format("camera: {}", error.what()));
  }
  return camera;
}

Value camera_json(const Camera& camera) {
  return {{"eye", list(camera.eye)},
          {"target", list(camera.target)},
          {"up", list(camera.up)},
          {"fov_degrees", camera.fov_degrees},
          {"orthographic", camera.orthographic}};
}

Box read_crop(const Field& parent) {
  const auto field = parent.find("crop");
  if (!field) return no_crop;
  const Box crop{(*field)["low"].vector(0, 1), (*field)["high"].vector(0, 1)};
  if (glm::any(glm::greaterThan(crop.low, crop.high))) (*field)["low"].refuse("must not be above crop.high");
  return crop;
}

Value crop_json(const Box& crop) {
  return {{"low", list(crop.low)}, {"high", list(crop.high)}};
}

ClipPlane read_clip(const Field& parent) {
  const auto field = parent.find("clip");
  if (!field) return {};
  const ClipPlane clip{field->flag_or("enabled", true), (*field)["point"].vector(),
                       (*field)["normal"].vector()};
  if (clip.normal == glm::dvec3(0.0)) (*field)["normal"].refuse("must not be zero");
  return clip;
}

Value clip_json(const ClipPlane& clip) {
  return {{"point", list(clip.point)}, {"normal", list(clip.normal)}, {"enabled", clip.enabled}};
}

MaskSteps read_mask(const Field& parent) {
  MaskSteps mask;
  for (const Field& field : parent.items_of("mask")) {
    if (mask.size() == most_mask_steps)
      parent["mask"].refuse(fmt::format("must have at most {} steps", most_mask_steps));
    const auto lasso = field.find("lasso");
    const bool keeps = field.flag_or("keeps", false);
    mask.push_back(lasso ? MaskStep{read_lasso(*lasso), keeps}
                         : MaskStep{read_threshold(field["threshold"]), keeps});
  }
  return mask;
}

Value mask_json(const MaskSteps& mask) {
  return list_of(mask, [](const MaskStep& step) {
    const auto* lasso = std::get_if<Lasso>(&step.shape);
    return Value{{"keeps", step.keeps},
                 {lasso != nullptr ? "lasso" : "threshold",
                  lasso != nullptr ? lasso_json(*lasso) : threshold_json(std::get<Threshold>(step.shape))}};
  });
}

Placement read_placement(const Field& field) {
  Placement placement{.in_millimetres = field.flag_or("spacing_in_mm", false)};
  if (const auto spacing = field.find("spacing")) placement.spacing = spacing->vector(1e-30, 1e30);
  if (const auto turn = field.find("turn")) placement.turn = turn->vector(-360, 360);
  if (const auto shift = field.find("shift")) placement.shift = shift->vector(-1e100, 1e100);
  return placement;
}

Value placement_json(const Placement& placement) {
  Value out{{"turn", list(placement.turn)}, {"shift", list(placement.shift)}};
  if (placement.spacing) out["spacing"] = list(*placement.spacing);
  if (placement.in_millimetres) out["spacing_in_mm"] = true;
  return out;
}

PartsRecipe read_parts(const Field& field) {
  return {read_threshold(field["threshold"]), read_mask(field)};
}

Value parts_json(const PartsRecipe& recipe) {
  return {{"threshold", threshold_json(recipe.threshold)}, {"mask", mask_json(recipe.mask)}};
}

}  // namespace pitchlight
