#pragma once

#include <string>
#include <vector>

#include "app/engine/numbers/measuring.hpp"
#include "app/session/history.hpp"
#include "app/session/playback.hpp"
#include "io/scene/scene_file.hpp"
#include "render/cache/lease.hpp"
#include "render/looks/first_layers.hpp"

namespace pitchlight {

// A scene that is open in the window, with its files and its voxels.
struct Document {
  Lease lease;
  std::vector<VolumeReference> references;  // By the layers' sources. None is removed, so that undo finds it.
  Scene scene;
  Scene settled;  // As it last was when the lease held all that it needs.
  History history;
  Playback playback;
  std::size_t edited_source = 0;
  std::uint64_t edited_channel = 0;
  TransferFunction imported;

  std::filesystem::path scene_path;                 // Where Save writes. Empty until the scene has a file.
  SceneFile saved;                                  // As it was opened, or last saved.
  SceneFile kept;                                   // As it was opened, or last handed to KeptViews.
  bool replaces_kept_view = false;                  // It did not start from the volume's kept view.
  std::optional<SceneFile> discarded;               // Changes that the user has chosen not to save.
  bool shows_restored = false, shows_notes = true;  // What the window has yet to tell the user.

  // Samples of time series and of channels that are not on show, kept because they take a while.
  struct FromFile {
    std::weak_ptr<const VolumeSource> source;
    SampledVolume volume;
  };
  mutable std::map<std::size_t, FromFile> from_files;

  // These are the scan's.
  const VolumeInfo& info() const { return lease.info(); }
  const VolumeReference& reference() const { return references.front(); }
  const SharedSource& source() const { return lease.request().sources.front(); }  // As its file has it.

  std::vector<std::string> notes() const;  // The readers', on all of its volumes.
  const VolumeInfo* info_of(
      std::size_t source) const;  // As it lies in the scene. Null while it is being opened.

  bool ready() const { return lease.pinned() && lease.complete(); }
  bool has_fields() const;  // Of every layer, in its place and with the mask, though perhaps of another step.
  Scene shown() const;      // The scene, with the layers that it had while new ones load.

  // The layer in the editor, and what is known of its values.
  Layer& edited();
  const Layer& edited() const;
  const CacheEntry& edited_entry() const;
  const VolumeInfo& edited_info() const;
  ValueRange data_range() const { return edited_entry().range(); }
  SampledVolume sampled(
      std::size_t source = 0) const;  // From the lease where it can, and else from the file.

  // For work on other threads. Both throw InputError while they are loading.
  Specimen specimen() const;  // Of the layer in the editor.
  std::shared_ptr<const VolumeSource> labels() const;

  SceneFile file(ImageSize view) const;      // Its picture has room for each view at this size.
  bool is_as(const SceneFile& other) const;  // Leaving aside the view's size and the time step.
  bool is_as_saved() const { return is_as(saved); }
  bool has_unsaved_changes() const { return !scene_path.empty() && !is_as_saved(); }

  void set_mode(RenderMode mode);
  // Stops playing and goes to a time step, counting round from either end.
  void show_step(std::int64_t step);
  void toggle_playing();
  void show_time(double seconds);  // Of the keyframed film.
};

}  // namespace pitchlight
