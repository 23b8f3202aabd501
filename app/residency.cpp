#include "app/residency.hpp"

#include <algorithm>
#include <utility>

#include "render/label_census.hpp"
#include "render/memory_source.hpp"

namespace pitchlight {
namespace {

// One back end can hold either.
bool same_shape(const Layer& a, const Layer& b) {
  return a.source == b.source && a.reduction == b.reduction;
}

bool same_voxels(const Layer& a, const Layer& b) {
  return same_shape(a, b) && a.selection == b.selection;
}

// Only the residency refers to it.
bool unused(const std::shared_ptr<Layer>& layer) {
  return layer.use_count() == 1;
}

bool holds(const std::vector<std::shared_ptr<Layer>>& layers, const std::shared_ptr<Layer>& layer) {
  return std::ranges::find(layers, layer) != layers.end();
}

const Layer* layer_of_ids(const Volume& volume) {
  if (volume.labels) return volume.labels.get();
  return volume.wants.holds_ids ? volume.channels.front().get() : nullptr;
}

bool knows_ids(const Volume& volume, const Volume* earlier) {
  return layer_of_ids(volume) == nullptr ||
         (earlier != nullptr && layer_of_ids(*earlier) == layer_of_ids(volume));
}

void check_wants(const Wants& wants) {
  const VolumeInfo& info = wants.source->info();
  check_selection(info, wants.selection);
  for (const std::uint64_t channel : wants.companions)
    check_selection(info, {channel, wants.selection.frame});
  if (wants.labels) check_labels_fit(wants.labels->info(), info);
}

// The `index`th of `count` equal shares of a job.
Progress share_of(const Progress& progress, std::size_t index, std::size_t count) {
  if (!progress.on_advance) return progress;
  return {progress.stop, [index, count, tell = progress.on_advance](double fraction) {
            tell((static_cast<double>(index) + fraction) / static_cast<double>(count));
          }};
}

// A slab is the least that can be cancelled, and a reduced one stands for many times its own bytes.
UploadTuning tuning_for(const Layer& layer, UploadTuning tuning, bool playing) {
  constexpr std::uint64_t most_read_bytes = 32 << 20, least_slab_bytes = 64 << 10;
  tuning.slab_bytes = std::min(tuning.slab_bytes,
                               std::max(most_read_bytes / layer.reduction.factor.voxels(), least_slab_bytes));
  tuning.verify = !playing;
  tuning.keep_slabs = playing;
  return tuning;
}

std::shared_ptr<const Volume> overview_for(const Volume& volume,
                                           const std::shared_ptr<const Volume>& earlier) {
  const auto whole = [](const Volume& of) { return of.plan.scan.region.size == of.info().size; };
  if (!earlier || whole(volume)) return nullptr;
  const std::shared_ptr<const Volume>& overview = whole(*earlier) ? earlier : earlier->overview;
  const bool serves = overview && overview->complete && !overview->evicted() &&
                      overview->source == volume.source && overview->wants.labels == volume.wants.labels &&
                      overview->selection.frame == volume.selection.frame &&
                      overview->channel(volume.selection.channel) != nullptr;
  return serves ? overview : nullptr;
}

}  // namespace

struct Residency::Draft {
  std::shared_ptr<Volume> volume;
  Layers missing;  // Those of its layers that are still to be uploaded.
};

Residency::Draft Residency::draft(const Wants& wants, const std::shared_ptr<const Volume>& earlier,
                                  bool again) {
  const bool continues = earlier && earlier->source == wants.source;
  // Measured once for a source, so that its plan does not change with what other programs do.
  if (std::ranges::find(layers_, wants.source, &Layer::source) == layers_.end())
    limits_ = machine_.memory_limits(bytes_of_layers(layers_));
  Draft draft{std::make_shared<Volume>()};
  Volume& volume = *draft.volume;
  volume.plan = plan_memory(wants, limits_,
                            continues && earlier->wants.labels == wants.labels ? &earlier->plan : nullptr);
  drawing_ = wants.drawing;
  volume.source = wants.source;
  volume.selection = wants.selection;
  volume.wants = wants;
  volume.residency = shared_from_this();
  volume.backend = make_layered_backend(volume);

  const auto layer_for = [&](const std::shared_ptr<const VolumeSource>& source, Selection selection,
                             const Reduction& reduction) {
    auto wanted = std::make_shared<Layer>();
    wanted->source = source;
    wanted->selection = selection;
    wanted->reduction = reduction;
    wanted->segmentation_ = source == wants.labels;
    // The newest, which after an upload was repeated is the one on show.
    const auto found = std::find_if(layers_.rbegin(), layers_.rend(), [&](const auto& layer) {
      return layer->complete_ && same_voxels(*layer, *wanted);
    });
    if (!std::exchange(again, false) && found != layers_.rend()) return *found;
    return draft.missing.emplace_back(std::move(wanted));
  };
  volume.channels.push_back(layer_for(wants.source, wants.selection, volume.plan.scan));
  for (const std::uint64_t channel : wants.companions)
    volume.channels.push_back(layer_for(wants.source, {channel, wants.selection.frame}, volume.plan.scan));
  if (volume.plan.labels)
    volume.labels = layer_for(wants.labels, wants.label_selection(), *volume.plan.labels);
  return draft;
}

std::uint64_t Residency::bytes_of_layer(const Layer& layer) const {
  return layer_bytes(layer.reduction.size(), layer.info().type,
                     layer.segmentation_ ? DrawingNeeds{} : drawing_, limits_);
}

std::uint64_t Residency::bytes_of_layers(const Layers& layers) const {
  std::uint64_t bytes = 0;
  for (const std::shared_ptr<Layer>& layer : layers) bytes += bytes_of_layer(*layer);
  return bytes;
}

// Hands the memory of unused layers to missing ones, and returns the layers that must go for the rest to fit.
Residency::Layers Residency::make_room(Draft& draft, const Volume* earlier) {
  for (const std::shared_ptr<Layer>& layer : draft.missing) {
    const auto spare = std::ranges::find_if(
        layers_, [&](const auto& other) { return unused(other) && same_shape(*other, *layer); });
    if (spare == layers_.end()) continue;
    layer->backend_ = std::move((*spare)->backend_);
    layer->recycled = true;
    layers_.erase(spare);
  }
  const Layers own = draft.volume->layers(), shown = earlier != nullptr ? earlier->layers() : Layers();
  const auto rank = [&](const std::shared_ptr<Layer>& layer) {
    return holds(own, layer) ? 3 : holds(shown, layer) ? 2 : unused(layer) ? 0 : 1;
  };
  std::uint64_t needed =
      draft.volume->plan.shared_bytes + bytes_of_layers(draft.missing) + bytes_of_layers(layers_);
  Layers victims;
  for (int turn = 0; turn < 3; ++turn) {
    for (auto layer = layers_.begin(); layer != layers_.end() && needed > limits_.bytes;) {
      if (rank(*layer) > turn) {
        ++layer;
        continue;
      }
      needed -= bytes_of_layer(**layer);
      victims.push_back(std::move(*layer));
      layer = layers_.erase(layer);
    }
  }
  return victims;
}

void Residency::evict(const Layers& victims) {
  for (const std::shared_ptr<Layer>& layer : victims) {
    const std::scoped_lock lock(layer->mutex_);
    layer->backend_ = blank_;
    layer->evicted_ = true;
  }
}

void Residency::allocate(Draft& draft, const Volume* earlier) {
  Layers victims;
  {
    const std::scoped_lock lock(mutex_);
    if (!blank_ && !layers_.empty() && !fits_beside(draft.missing, draft.volume->plan)) {
      // It is never uploaded, so it draws the background alone.
      const VolumeInfo speck{.size = {2, 2, 2}};
      blank_ = machine_.make_backend(
          std::make_shared<MemorySource>(speck, std::vector<std::byte>(speck.stored_bytes())));
    }
    victims = make_room(draft, earlier);
  }
  evict(victims);
  for (const std::shared_ptr<Layer>& layer : draft.missing) {
    if (layer->backend_) {
      layer->backend_->empty_for(layer->selection);
    } else {
      layer->backend_ = machine_.make_backend(reduced(layer->source, layer->reduction), layer->selection);
    }
    const std::scoped_lock lock(mutex_);
    layers_.push_back(layer);
  }
}

bool Residency::fits_beside(const Layers& more, const MemoryPlan& plan) const {
  return plan.shared_bytes + bytes_of_layers(layers_) + bytes_of_layers(more) <= limits_.bytes;
}

void Residency::make_drawable(Volume& volume, const std::shared_ptr<const Volume>& earlier) {
  volume.values = volume.channels.front()->values;
  volume.monitor = volume.channels.front()->monitor;
  volume.overview = overview_for(volume, earlier);
  const bool same = earlier && earlier->layers() == volume.layers();
  volume.request = same ? earlier->request : ++last_request_;
}

std::shared_ptr<Volume> Residency::load(const Wants& wants, const std::shared_ptr<const Volume>& earlier,
                                        const Progress& progress, LoadManner manner,
                                        const OnDrawable& on_drawable) {
  check_wants(wants);
  const std::scoped_lock turn(loading_);
  progress.advance(0);
  std::unique_lock lock(mutex_);
  Draft made = draft(wants, earlier, manner.again);
  lock.unlock();
  Volume& volume = *made.volume;

  for (std::size_t i = 0; i < made.missing.size(); ++i) {
    Layer& layer = *made.missing[i];
    const Layer* before = manner.playing && earlier ? earlier->channel(layer.selection.channel) : nullptr;
    if (!layer.segmentation_)
      layer.values = before != nullptr ? before->values : sample_values(*layer.source, layer.selection);
    // A step of a sequence is opened when it is first read, and that may fail.
    read_voxel(*layer.source, layer.selection, {});
    layer.monitor = std::make_shared<UploadMonitor>(share_of(progress, i, made.missing.size()),
                                                    i == 0 ? manner.pace : Pace::full,
                                                    tuning_for(layer, volume.plan.tuning, manner.playing));
  }
  if (const Layer* ids = layer_of_ids(volume)) {
    volume.label_ids = knows_ids(volume, earlier.get())
                           ? earlier->label_ids
                           : find_label_ids(*reduced(ids->source, ids->reduction), ids->selection, progress);
  }
  progress.advance(0);
  allocate(made, earlier.get());
  make_drawable(volume, earlier);
  if (on_drawable) on_drawable(made.volume);
  for (const std::shared_ptr<Layer>& layer : made.missing) {
    layer->backend_->upload(*layer->monitor);
    layer->statistics_ = layer->backend_->statistics();
    layer->complete_ = true;
  }
  volume.complete = true;
  return made.volume;
}

std::shared_ptr<Volume> Residency::assemble(const Wants& wants,
                                            const std::shared_ptr<const Volume>& earlier) {
  check_wants(wants);
  const std::scoped_lock lock(mutex_);
  const Draft made = draft(wants, earlier, false);
  Volume& volume = *made.volume;
  if (!made.missing.empty() || !knows_ids(volume, earlier.get()) || !fits_beside({}, volume.plan))
    return nullptr;
  if (layer_of_ids(volume) != nullptr) volume.label_ids = earlier->label_ids;
  make_drawable(volume, earlier);
  volume.complete = true;
  return made.volume;
}

bool Residency::has_room_for_step(const Volume& volume) {
  const std::scoped_lock lock(mutex_);
  std::uint64_t needed = volume.plan.shared_bytes + bytes_of_layers(volume.channels);
  if (volume.labels && volume.labels->info().frames > 1) needed += bytes_of_layer(*volume.labels);
  for (const std::shared_ptr<Layer>& layer : layers_) needed += unused(layer) ? 0 : bytes_of_layer(*layer);
  return needed <= limits_.bytes;
}

void Residency::trim(const Volume* shown) {
  Layers dropped;  // Freed after the lock has gone.
  const std::scoped_lock lock(mutex_);
  Layers stepping = shown != nullptr ? shown->layers() : Layers();
  std::erase_if(stepping, [](const auto& layer) { return layer->info().frames == 1; });
  for (std::shared_ptr<Layer>& layer : layers_) {
    if (!unused(layer)) continue;
    const auto heir =
        std::ranges::find_if(stepping, [&](const auto& own) { return same_shape(*own, *layer); });
    if (heir != stepping.end()) {
      stepping.erase(heir);
    } else {
      dropped.push_back(std::move(layer));
    }
  }
  std::erase(layers_, nullptr);
}

MemoryAccount Residency::account() {
  const std::scoped_lock lock(mutex_);
  return {bytes_of_layers(layers_), layers_.size(), limits_};
}

}  // namespace pitchlight
