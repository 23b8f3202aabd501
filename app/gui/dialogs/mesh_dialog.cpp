#include "app/gui/dialogs/mesh_dialog.hpp"

#include "app/engine/measure/probing.hpp"
#include "app/engine/mesh/surfaces.hpp"
#include "app/gui/dialogs/export_dialog.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "io/mesh/mesh_file.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

constexpr double passes_for_labels = 15;

}  // namespace

void MeshDialog::open(const Document& document) {
  open_ = true;
  iso_value_ = document.edited().iso_value;
  below_ = document.edited().inverted;
  of_label_ = !document.lease.label_ids().empty() && label_layer(document.scene) != nullptr;
  passes_ = of_label_ ? passes_for_labels : 0;
  if (!of_label_) return;
  const std::optional<glm::dvec3>& crosshair = document.scene.annotations.slices.crosshair;
  const std::optional<Readings> probed =
      crosshair ? readings_at(document.lease, document.scene, *crosshair) : std::nullopt;
  label_ = probed && probed->label ? probed->label->id : document.lease.label_ids().front();
}

void MeshDialog::draw_surface(const Document& document) {
  const Layer* labels = label_layer(document.scene);
  const std::span ids = document.lease.label_ids();
  of_label_ = of_label_ && labels != nullptr;
  if (labels != nullptr && !ids.empty() && labels->source != 0) {
    row_label("Surface of");
    if (segmented("surface of", of_label_, {{"A value"}, {"A label"}}))
      passes_ = of_label_ ? passes_for_labels : 0;
  }
  if (!of_label_) {
    row_label("Value", "The Surface mode shows where a value lies.");
    number_field("mesh value", iso_value_, usual_range(document.edited_entry().sample).width() / 400);
    row_label("Inside is");
    segmented("inside", below_, {{"Above it", "As with bone or metal."}, {"Below it", "As with pores."}});
    return;
  }
  ImGui::BeginChild("mesh labels", {0, px(150)});
  rows_in_sight(ids.size(), [&](std::size_t index) {
    if (list_item(label_text(labels->labels.label(ids[index])), ids[index] == label_)) label_ = ids[index];
  });
  ImGui::EndChild();
}

Job::Work MeshDialog::work_for(const Document& document, const std::filesystem::path& path) const {
  return [choice = *this, path, specimen = document.specimen(),
          labels = of_label_ ? document.labels() : nullptr](const Progress& progress) {
    Mesh mesh = labels ? label_surface(specimen, labels, choice.label_, progress.share(0, 3))
                       : isosurface(specimen, choice.iso_value_, choice.below_, progress.share(0, 3));
    smooth(mesh, static_cast<int>(std::lround(choice.passes_)), progress.share(1, 3));
    write_mesh(path, mesh, progress.share(2, 3));
  };
}

void MeshDialog::draw(Session& session, FileBrowser& browser, JobDialog& job) {
  open_ = open_ && session.document() != nullptr;
  if (!open_ || !begin_dialog("Export a mesh", 460)) return;
  ImGui::SetNextItemWidth(-FLT_MIN);
  segmented("mesh format", format_,
            {{"STL", "For 3D printing and CAD."}, {"PLY"}, {"OBJ"}, {"glTF", "One binary file, .glb."}});
  gap(2);
  draw_surface(*session.document());
  row_label("Smoothing", "It takes off the steps of the voxels, and does not shrink the surface.");
  slider("mesh smoothing", passes_, {0, 100}, "%.0f passes");
  passes_ = std::clamp<double>(passes_, 0, most_smoothing_passes);
  wrapped("The mesh is closed, in world units, and holds what the crop box and the mask leave.",
          colour::faint, Font::small);
  gap();
  const Answer answer = closing_buttons("Export…", true, Keys::escape, 140);
  open_ = answer == Answer::none_yet;
  end_dialog(!open_);
  if (answer != Answer::accepted) return;
  std::vector<std::string> extensions(mesh_extensions.begin(), mesh_extensions.end());
  std::swap(extensions.front(), extensions.at(format_));
  browser.open({.title = "Export the mesh to",
                .start = suggested_path(*session.document(), extensions.front()),
                .extensions = extensions,
                .saving = true,
                .on_chosen = [this, &session, &job](const std::filesystem::path& path) {
                  if (session.document() != nullptr)
                    session.attempt(
                        [&] { job.start_writing(session, path, work_for(*session.document(), path)); });
                }});
}

}  // namespace pitchlight::gui
