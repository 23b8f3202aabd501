#include "app/session/volumes.hpp"

#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "render/looks/added_volumes.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/placing.hpp"

namespace pitchlight {
namespace {

Document& loaded_document(Session& session) {
  if (session.streaming() == nullptr) throw InputError("Open a scan first, and let it load.");
  return *session.document();
}

Layer& add_reference(Document& document, VolumeReference volume) {
  Layer& layer = add_volume(document.scene, document.sampled(), document.references.size());
  document.references.push_back(std::move(volume));
  document.edited_source = layer.source;
  return layer;
}

// One is the magnitude of the other's channels.
bool go_together(VolumeReference one, const VolumeReference& other) {
  one.options.magnitude = !one.options.magnitude;
  return one == other;
}

}  // namespace

void add_volume(Session& session, const std::filesystem::path& path, const OpenOptions& options) {
  session.attempt(
      [&] { add_reference(loaded_document(session), {whole_path(io::url_from_user(path)), options}); });
}

void add_magnitude(Session& session) {
  session.attempt([&] {
    Document& document = loaded_document(session);
    const Layer vectors = document.edited();
    VolumeReference volume = document.references.at(vectors.source);
    volume.options.magnitude = true;
    add_reference(document, std::move(volume)).placement = vectors.placement;
    for (Layer& layer : document.scene.layers)
      layer.visible = layer.visible && layer.source != vectors.source;
  });
}

void remove_layer(Document& document, const Layer& layer) {
  if (layer.source != 0) return remove_volume(document.scene, document.sampled(), layer.source);
  remove_channel(document.scene, layer.channel);
}

void place_volume(Session& session, std::size_t source, const Placement& placement) {
  session.attempt([&] {
    Document& document = loaded_document(session);
    const Sources& sources = document.lease.request().sources;
    if (!request_for(document.scene, sources).is_open()) throw InputError("A volume is still being opened.");
    Scene scene = document.scene;
    for (const Layer& layer : document.scene.layers) {
      if (layer.source == source ||
          go_together(document.references[layer.source], document.references[source]))
        set_placement(scene, layer.source, sources[layer.source]->info(), placement);
    }
    check_request(request_for(scene, sources));
    document.scene = std::move(scene);
  });
}

void show_side_by_side(Session& session, bool on) {
  session.attempt([&] {
    Document& document = loaded_document(session);
    set_side_by_side(document.scene, document.sampled(), on);
  });
}

}  // namespace pitchlight
