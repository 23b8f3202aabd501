#include "app/cli/mesh_command.hpp"

#include <fmt/core.h>

#include "app/engine/export/export.hpp"
#include "io/mesh/mesh_file.hpp"

namespace pitchlight::cli {
namespace {

Mesh surface_of(const MeshRequest& request, const OpenedScene& opened, const Specimen& specimen,
                const Progress& progress) {
  const Scene& scene = opened.file.scene;
  if (request.label)
    return label_surface(specimen, labels_of(scene, opened.sources), *request.label, progress);
  return isosurface(specimen, request.iso_value.value_or(request.input.specimen_layer(scene).iso_value),
                    request.below, progress);
}

}  // namespace

Mesh make_mesh(const MeshRequest& request, const Stages& stage) {
  if (!request.output.empty()) check_mesh_name(request.output);
  const OpenRequest open = request.input.request();
  const SceneOptions& options = request.input.scene;
  if ((request.iso_value && request.label) || (!request.iso_value && !request.label && !open.has_scene))
    throw UsageError("Give either --iso-value VALUE or --label ID.");
  if (!request.label && (options.layers.labels || options.select.threshold))
    throw UsageError(
        "--labels and --threshold go with --label ID. To keep one part of an isosurface, use "
        "--keep-largest.");
  const OpenedScene opened = request.input.open_scene(open, stage("Opening"));
  check_keeps_inputs(opened.sources, {request.output});
  const Specimen specimen = request.input.specimen(opened, stage("Masking"));
  print_notes(specimen.info());
  Mesh mesh = surface_of(request, opened, specimen, stage("Meshing"));
  smooth(mesh, static_cast<int>(request.passes), stage("Smoothing"));
  if (!request.output.empty()) write_mesh(request.output, mesh, stage("Writing"));
  return mesh;
}

std::vector<Option> mesh_options(MeshRequest& target) {
  MeshRequest& r = target;
  std::vector<Option> options{
      required(parsed("-o,--output", "OUT", "The .stl, .ply, .obj or .glb to write", r.output)),
      parsed("--iso-value", "VALUE",
             "The surface around all that reaches this value; a scene's own if left out", r.iso_value,
             parse_number),
      flag("--below", "The inside is what lies under the value, as with pores", r.below),
      parsed("--label", "ID", "The surface of a label: of --labels, of --threshold, or else of FILE itself",
             r.label, [](const std::string& text) { return parse_count_in(text, 1, UINT64_MAX); }),
      parsed("--smooth", "PASSES", "Smooth the surface; 10 to 20 passes take off the steps of a label",
             r.passes,
             [](const std::string& text) { return parse_count_in(text, 0, most_smoothing_passes); })};
  add_specimen_options(options, r.input);
  return options;
}

Command mesh_command() {
  const auto request = std::make_shared<MeshRequest>();
  return {"mesh", "Write an isosurface or a label as a closed mesh, in world units", mesh_options(*request),
          [request] {
            check_mesh_name(request->output);
            make_mesh(*request, TerminalProgress().stages());
            return exit_done;
          }};
}

}  // namespace pitchlight::cli
