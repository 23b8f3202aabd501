#include "app/session/looks.hpp"

#include <fmt/core.h>

#include "app/engine/export/export.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "io/looks/label_file.hpp"
#include "render/scene/contrast.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/volume/crop.hpp"

namespace pitchlight {
namespace {

template <class Change>
void change_document(Session& session, Change change, const char* otherwise = "Open a volume first.") {
  session.attempt([&] {
    if (session.document() == nullptr) throw InputError(otherwise);
    change(*session.document());
  });
}

}  // namespace

void set_look(Session& session, Look look) {
  change_document(session, [&](Document& document) {
    Scene scene = document.scene;
    if (look == Look::labels && has_segmentation(scene))
      throw InputError("Close the segmentation first: a scene has one set of labels.");
    if (document.edited().source == 0) put_channel_first(scene, document.edited().channel);
    const bool splits = scene.layers.front().look == Look::rgb && look == Look::values;
    splits ? split_colours(scene, document.sampled()) : show_as(scene, document.sampled(), look);
    if (look == Look::labels && scene.mode != RenderMode::cinematic) scene.mode = RenderMode::dvr;
    document.scene = std::move(scene);
    if (LabelLook& labels = document.scene.layers.front().labels;
        look == Look::labels && labels.listed.empty()) {
      read_labels_of(document.reference().path, labels);
      name_labels(document.info(), labels);
    }
  });
}

void add_channel(Document& document, std::uint64_t channel) {
  std::vector<std::uint64_t> channels;
  for (const Layer& layer : scan_layers(document.scene)) channels.push_back(layer.channel);
  channels.push_back(channel);
  show_channels(document.scene, document.sampled(), channels);
}

void import_transfer(Session& session, const std::filesystem::path& path) {
  const auto import = [&](Document& document) {
    std::vector<ImportedTransfer> found = read_transfers(path);
    if (found.size() == 1) return apply_transfer(document, found.front(), TransferFit::automatic);
    session.question = AskTransfer{std::move(found)};
  };
  change_document(session, import, "That is a transfer function. Open a volume first.");
}

void apply_transfer(Document& document, const ImportedTransfer& imported, TransferFit fit) {
  document.edited().transfer = document.imported =
      adapt_transfer(imported, document.edited_info(), document.edited_entry().sample, fit);
  share_lighting(document.scene, document.imported);
}

void export_transfer(Session& session, const std::filesystem::path& path) {
  change_document(session, [&](const Document& document) {
    check_keeps_inputs(document.lease.request().sources, {path});
    write_transfer(path, shown_transfer(document.edited()));
    session.notice = {"Saved " + path.string()};
  });
}

void open_segmentation(Session& session, const std::filesystem::path& path, const OpenOptions& options) {
  change_document(session, [&](Document& document) {
    if (session.streaming() == nullptr)
      throw InputError("Labels go over a scan. Open one first, and let it load.");
    if (document.scene.layers.front().look == Look::labels)
      throw InputError(
          "The volume is itself shown as labels. Open the scan first, and then its segmentation.");
    document.references.push_back({whole_path(io::url_from_user(path)), options});
    set_segmentation(document.scene, document.sampled(), document.references.size() - 1);
    read_labels_of(path, document.scene.layers.back().labels = {});
  });
}

void close_segmentation(Document& document) {
  set_segmentation(document.scene, document.sampled(), std::nullopt);
}

void label_parts(Session& session, const Threshold& threshold) {
  change_document(session, [&](Document& document) {
    SceneFile file = document.file({});
    show_parts(file, document.sampled(), threshold);
    document.references = std::move(file.volumes);
    document.scene = std::move(file.scene);
  });
}

void cut_with_lasso(Session& session, Lasso lasso, bool keeps) {
  change_document(session, [&](Document& document) {
    const VolumeInfo& volume = document.info();
    if (lasso.outline.size() < 3) throw InputError("Drag a loop round what is to be cut.");
    if (document.scene.layers.front().placement != Placement()) lasso.scan_matrix = volume.index_to_world;
    const auto may_meet = [&](const Layer& layer) {
      const VolumeInfo* own = document.info_of(layer.source);
      return own != nullptr &&
             PlacedLasso({lasso.camera, lasso.outline}, *own)
                 .may_meet(cropped_box(layer.source == 0 ? document.scene.crop : no_crop, own->size));
    };
    if (std::ranges::none_of(volume_layers(document.scene), may_meet))
      throw InputError("The loop misses the volume, so nothing was cut.");
    document.scene.mask.push_back({std::move(lasso), keeps});
  });
}

void import_label_table(Session& session, const std::filesystem::path& path) {
  change_document(session, [&](Document& document) {
    Layer* layer = label_layer(document.scene);
    if (layer == nullptr) throw InputError("That is a table of labels. Open a segmentation first.");
    const std::size_t count = read_label_table(path, layer->labels);
    session.notice = {
        fmt::format("Read {} label{} from {}", count, count == 1 ? "" : "s", path.filename().string())};
  });
}

void open_any_file(Session& session, const std::filesystem::path& path) {
  holds_label_table(path) && !holds_transfer(path) ? import_label_table(session, path) : session.open(path);
}

}  // namespace pitchlight
