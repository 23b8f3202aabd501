#include "app/cli/measure_command.hpp"

#include <fmt/core.h>

#include "app/engine/export/export.hpp"
#include "app/engine/export/label_files.hpp"
#include "app/engine/numbers/tables.hpp"

namespace pitchlight::cli {
namespace {

Measurements measure(const MeasureRequest& request, const OpenedScene& opened, const Specimen& specimen,
                     const Progress& progress) {
  const Scene& scene = opened.file.scene;
  const SceneOptions& options = request.input.scene;
  if (const auto threshold = options.select.threshold_in(scene, specimen.info()))
    return measure_parts(specimen, *threshold, progress);
  if (!request.regions.empty()) return measure_regions(specimen, request.regions, progress);
  const Layer* labels = label_layer(scene);
  if (labels != nullptr && (labels->source != 0 || opened.origin == SceneOrigin::scene_file))
    return measure_labels(specimen, labels_of(scene, opened.sources), labels->labels, progress);
  if (std::ranges::any_of(scene.annotations.marks, &Mark::is_region))
    return measure_regions(specimen, scene.annotations.marks, progress);
  return measure_whole(specimen, progress);
}

void check(const MeasureRequest& request) {
  const SceneOptions& options = request.input.scene;
  const std::array asked{options.layers.labels.has_value(), options.select.threshold.has_value(),
                         !request.regions.empty(), request.profile.has_value()};
  if (std::ranges::count(asked, true) > 1)
    throw UsageError("Give just one of --labels, --threshold, --profile, and --sphere or --box.");
  if (request.json && request.csv) throw UsageError("Give --json or --csv, not both.");
  for (const std::filesystem::path& path : {request.labels_file, request.mask_file}) {
    if (!path.empty()) check_labels_name(path);
  }
}

}  // namespace

std::string measured_text(MeasureRequest& request, const Stages& stage) {
  check(request);
  request.input.scene.labels_parts = !request.labels_file.empty();
  const OpenedScene opened = request.input.open_scene(request.input.request(), stage("Opening"));
  const Scene& scene = opened.file.scene;
  check_keeps_inputs(opened.sources, {request.labels_file, request.mask_file});
  if (!request.labels_file.empty() && label_layer(scene) == nullptr)
    throw UsageError("--save-labels needs --threshold, or a scene with labels.");
  const Specimen specimen = request.input.specimen(opened, stage("Masking"));
  print_notes(specimen.info());
  const TableForm form = request.json ? TableForm::json : request.csv ? TableForm::csv : TableForm::aligned;
  const Reader reader = form == TableForm::aligned ? Reader::person : Reader::program;
  const Progress measuring = stage("Measuring");
  std::string text =
      request.profile
          ? table_text(table_of(line_profile(specimen, *request.profile, measuring), specimen.info(), reader),
                       form)
          : table_text(table_of(measure(request, opened, specimen, measuring), reader), form);
  if (!request.labels_file.empty())
    save_labels(labels_of(scene, opened.sources), request.labels_file, stage("Saving"));
  if (!request.mask_file.empty()) save_mask(specimen, request.mask_file, stage("Saving"));
  return text;
}

std::vector<Option> measure_options(MeasureRequest& target) {
  MeasureRequest& r = target;
  LengthOptions& lengths = r.input.scene.lengths;
  const auto add_sphere = [&r](const Lengths& given) {
    if (given.values[3] <= 0) throw UsageError("the radius must be above 0.");
    r.regions.push_back({given.point(), given.point() + glm::dvec3(given.values[3], 0, 0), MarkKind::sphere});
  };
  std::vector<Option> options{
      flag("--json", "Print a list with an object for each row", r.json),
      flag("--csv", "Print values between commas", r.csv),
      repeated(lengths.option("--sphere", "X,Y,Z,RADIUS",
                              "Measure in a sphere, in world space; may be repeated", 4, add_sphere)),
      repeated(lengths.option("--box", "X,Y,Z,X,Y,Z",
                              "Measure in the box between two corners; may be repeated", 6,
                              [&r](const Lengths& given) {
                                r.regions.push_back({given.point(), given.point(3), MarkKind::box});
                              })),
      lengths.option("--profile", "X,Y,Z,X,Y,Z", "Print the values along the line between two points", 6,
                     [&r](const Lengths& given) { r.profile = Mark{given.point(), given.point(3)}; }),
      parsed("--save-labels", "OUT", "Also write the parts, as .nrrd, .nii or .nii.gz", r.labels_file),
      parsed("--save-mask", "OUT", "Also write the mask, likewise", r.mask_file)};
  add_specimen_options(options, r.input);
  return options;
}

Command measure_command() {
  const auto request = std::make_shared<MeasureRequest>();
  return {"measure", "Print the size, place and values of labels, parts or regions",
          measure_options(*request), [request] {
            const std::string text = measured_text(*request, TerminalProgress().stages());
            fmt::print("{}", text);
            return exit_done;
          }};
}

}  // namespace pitchlight::cli
