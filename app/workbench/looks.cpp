#include "app/workbench/looks.hpp"

#include <fmt/core.h>

#include "io/view/label_table.hpp"
#include "render/layer_edits.hpp"

namespace pitchlight {
namespace {

std::vector<std::uint64_t> shown_indices(const Scene& scene) {
  std::vector<std::uint64_t> indices{scene.selection.channel};
  for (const Channel& channel : scene.other_channels) indices.push_back(channel.index);
  return indices;
}

template <class Change>
void change_document(Session& session, Change change) {
  session.notice.reset();
  try {
    if (session.document() == nullptr) throw InputError("Open a volume first.");
    change(*session.document());
  } catch (const InputError& error) {
    session.notice = {error.what(), true};
  }
}

}  // namespace

SampledVolume sampled(const Document& document) {
  const auto values = [volume = document.volume](std::uint64_t channel) {
    if (const Layer* layer = volume->channel(channel)) return layer->values;
    try {
      check_selection(volume->info(), {.channel = channel});
      return sample_values(*volume->source, {channel, volume->selection.frame});
    } catch (const InputError&) {
      return ValueSample();  // The load of that channel meets the same fault, and reports it.
    }
  };
  return {document.info(), values, document.labels.has_value()};
}

void set_colouring(Session& session, Colouring colouring) {
  change_document(session, [&](Document& document) {
    Scene& scene = document.scene;
    if (colouring == Colouring::labels && document.labels)
      throw InputError("Close the segmentation first: a scene has one set of labels.");
    const bool splits = scene.colouring == Colouring::rgb && colouring == Colouring::transfer;
    splits ? split_colours(scene, sampled(document)) : show_as(scene, sampled(document), colouring);
    document.set_aside.clear();
    if (colouring != Colouring::labels) return;
    if (scene.mode != RenderMode::cinematic) scene.mode = RenderMode::dvr;
    if (scene.labels.listed.empty()) read_labels_of(document.reference.path, scene.labels);
  });
}

void add_channel(Document& document, std::uint64_t index) {
  std::vector<std::uint64_t> indices = shown_indices(document.scene);
  indices.push_back(index);
  show_channels(document.scene, sampled(document), indices);
}

void open_segmentation(Session& session, const std::filesystem::path& path) {
  change_document(session, [&](const Document& document) {
    if (document.scene.colouring == Colouring::labels)
      throw InputError(
          "The volume is itself shown as labels. Open the scan first, and then its segmentation.");
    LabelLook look;
    std::optional<Notice> unread;
    try {
      read_labels_of(path, look);
    } catch (const InputError& error) {
      unread = {error.what(), true};
    }
    session.open_labels(path, {}, look);
    if (!session.notice) session.notice = unread;
  });
}

void import_label_table(Session& session, const std::filesystem::path& path) {
  change_document(session, [&](Document& document) {
    if (!has_labels(document)) throw InputError("That is a table of labels. Open a segmentation first.");
    const std::size_t count = read_label_table(path, document.scene.labels);
    session.notice = {
        fmt::format("Read {} label{} from {}", count, count == 1 ? "" : "s", path.filename().string())};
  });
}

void open_any_file(Session& session, const std::filesystem::path& path) {
  holds_label_table(path) && !holds_transfer(path) ? import_label_table(session, path) : session.open(path);
}

bool has_labels(const Document& document) {
  return document.labels || document.scene.colouring == Colouring::labels;
}

}  // namespace pitchlight
