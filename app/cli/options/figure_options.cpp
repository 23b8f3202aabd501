#include "app/cli/options/figure_options.hpp"

#include "app/engine/measure/picking.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "io/base/text.hpp"

namespace pitchlight::cli {
namespace {

std::optional<Pane> pane_named(const std::string& text) {
  constexpr std::array<std::string_view, 4> also{"xy", "xz", "yz", "volume"};
  const std::string word = io::lower_case(io::trimmed(text));
  const std::optional<Pane> pane = named<Pane>(pane_names, word);
  return pane ? pane : named<Pane>(also, word);
}

std::variant<Pane, glm::dvec3> parse_slice(const std::string& text) {
  if (const std::optional<Pane> pane = pane_named(text); pane && pane != Pane::volume) return *pane;
  if (text.find(',') == std::string::npos)
    refuse_value(io::printable(text), "axial, coronal, sagittal, or a normal such as 1,0,2");
  const glm::dvec3 normal = parse_vector(text);
  if (normal == glm::dvec3(0.0)) throw UsageError("the normal must not be zero.");
  return normal;
}

std::vector<Pane> parse_panes(const std::string& text) {
  std::vector<Pane> panes;
  for (const std::string& item : parse_items(text)) {
    const std::optional<Pane> pane = pane_named(item);
    if (!pane || std::ranges::count(panes, *pane) > 0)
      refuse_value(io::printable(text), "some of 3d,axial,coronal,sagittal, each once");
    panes.push_back(*pane);
  }
  return panes;
}

ValueRange parse_slice_window(const std::string& text) {
  for (const NamedWindow& window : ct_windows) {
    if (io::lower_case(window.name) == io::lower_case(text)) return window.range();
  }
  if (text.find(':') == std::string::npos)
    refuse_value(io::printable(text), "brain, tissue, liver, lung, bone, angio, or values such as -100:300");
  return parse_closed_range(text);
}

}  // namespace

void add_figure_options(std::vector<Option>& options, FigureOptions& target, LengthOptions& lengths) {
  const auto set_slab = [&target](const Lengths& given) {
    if (given.values.front() < 0 || given.values.front() > 1e100)
      throw UsageError("expected a length of 0 or more.");
    target.slab = given.values.front();
  };
  options.insert(
      options.end(),
      {parsed("--slice", "PLANE", "Draw a slice: axial, coronal, sagittal, or a normal as NX,NY,NZ",
              target.slice, parse_slice),
       lengths.point("--slice-point", "A point of the slices; the middle if left out", target.slice_point),
       lengths.option("--slab", "THICKNESS", "Slices are this thick, and show the greatest value across them",
                      1, set_slab),
       parsed("--slice-window", "NAME|LOW:HIGH",
              "Black and white on slices, or for CT: brain, tissue, liver, lung, bone or angio",
              target.slice_window, parse_slice_window),
       parsed("--panes", "LIST", "Draw several views: some of 3d,axial,coronal,sagittal", target.panes,
              parse_panes),
       parsed("--caption", "TEXT", "A line at the foot of the picture", target.caption, io::printable),
       parsed("--bar-title", "TEXT", "The colour bar's title", target.bar_title, io::printable),
       parsed("--bar-unit", "TEXT", "The colour bar's unit", target.bar_unit, io::printable),
       parsed("--bar-range", "LOW:HIGH", "Fix the values that the colour bar spans", target.bar_range,
              parse_closed_range)});
}

void apply_figure_options(const FigureOptions& options, const VolumeInfo& volume, Scene& scene) {
  SliceSettings& slices = scene.annotations.slices;
  if (options.slice) {
    const auto* normal = std::get_if<glm::dvec3>(&*options.slice);
    if (normal == nullptr) slices.alignment = volume.patient_oriented ? Alignment::world : Alignment::grid;
    const auto follows_world = [](const SliceFrame& frame) {
      return glm::length(glm::round(frame.axes.forward) - frame.axes.forward) < 1e-6;
    };
    slices.smooth = slices.smooth ||
                    (volume.patient_oriented && !std::ranges::all_of(slice_frames(volume), follows_world));
    slices.panes = {normal != nullptr ? face_slices(slices, *normal) : std::get<Pane>(*options.slice)};
  }
  if (!options.panes.empty()) slices.panes = options.panes;
  if (options.slice || !options.panes.empty()) slices.shown = slices.exported = true;
  if (options.slice_point) {
    if (!voxel_at(volume, *options.slice_point))
      throw InputError("--slice-point lies outside " + volume.name + ".");
    slices.crosshair = options.slice_point;
  }
  slices.slab = options.slab.value_or(slices.slab);
  if (options.slice_window) set_slice_window(scene, scene.layers.front(), *options.slice_window);

  Captions& captions = scene.annotations.captions;
  captions.caption = options.caption.value_or(captions.caption);
  captions.bar_title = options.bar_title.value_or(captions.bar_title);
  captions.bar_unit = options.bar_unit.value_or(captions.bar_unit);
  if (options.bar_range) captions.bar_range = options.bar_range;
  if (options.bar_title || options.bar_unit || options.bar_range)
    scene.annotations.overlays.colour_bar = true;
}

}  // namespace pitchlight::cli
