#include "io/volume/array_choices.hpp"

#include "io/volume/archive/archived_source.hpp"
#include "io/volume/data/stored_volume.hpp"
#include "io/volume/sequence.hpp"
#include "io/volume/zarr/open_store.hpp"

namespace pitchlight::io {

ArrayChoices choices_of(const VolumeSource& source) {
  if (const auto* archived = dynamic_cast<const ArchivedSource*>(&source.origin()))
    return choices_of(archived->content());
  if (const auto* sequence = dynamic_cast<const SequenceSource*>(&source.origin()))
    return {sequence->step_choices().axes, sequence->step_choices().replaced_axes};
  if (const auto* store = dynamic_cast<const StoreSource*>(&source.origin())) return store->choices;
  const auto* stored = dynamic_cast<const StoredSource*>(&source.origin());
  if (stored == nullptr) return {};
  const StoredVolume& volume = stored->volume();
  return {axes_to_name(volume), volume.replaced_axes, volume.series, volume.shown_series};
}

}  // namespace pitchlight::io
