#include "render/cache/voxel_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "render/bricks/brick_field.hpp"
#include "render/select/derived_sources.hpp"

namespace pitchlight {
namespace {

// One field can hold either.
bool same_shape(const CacheEntry& a, const CacheEntry& b) {
  return a.source == b.source && a.pool == b.pool && a.labels == b.labels && a.held_type == b.held_type;
}

// A file's own levels are taken as they are.
Pooling pooling_for(const CacheEntry& entry, Pooling physical) {
  if (entry.labels) return Pooling::labels;
  if (!entry.pool || physical == Pooling::mean || !entry.source->levels().empty()) return Pooling::mean;
  return (physical == Pooling::greatest) == (entry.source->info().slope > 0) ? Pooling::greatest
                                                                             : Pooling::least;
}

BrickLayout layout_of(const CacheEntry& entry, const SharedSource& source) {
  std::vector<PyramidLevel> pyramid = pyramid_of(source, entry.pooling);
  std::shared_ptr<const VolumeSource> sketch =
      entry.pool->keeps_last_level && pyramid.back().built ? sketch_of(pyramid) : nullptr;
  if (entry.labels) {
    for (PyramidLevel& level : pyramid) level.source = numbered(level.source, entry.numbers);
    if (sketch) sketch = numbered(sketch, entry.numbers);
  }
  return {pyramid, sketch};
}

SharedSource with_mask(const LeasedField& leased, const VolumeInfo& scan) {
  const CacheEntry& entry = *leased.entry;
  if (entry.mask.empty()) return entry.source;
  return masked(entry.source, entry.mask.for_grid(between_grids(leased.info, scan)), entry.labels);
}

// The steps that the lease before had too are not worked out again.
Mask mask_for(const Lease& lease, const Lease* earlier, const Progress& progress) {
  const VoxelRequest& request = lease.request();
  const bool related = earlier != nullptr && earlier->request().sources.front() == request.sources.front();
  return {*request.sources.front(), request.mask, progress, related ? &earlier->first().mask : nullptr};
}

// Learns what must be known before an upload. `before` is the same field at the step before, while playing.
void examine(CacheEntry& entry, const LeasedField* before, const Progress& progress) {
  // A step of a sequence is opened when it is first used, and that may fail.
  entry.info = entry.source->info_at(entry.selection.frame);
  entry.sample = before != nullptr ? before->entry->sample : sample_values(*entry.source, entry.selection);
  if (!entry.labels) return;
  entry.numbers = std::make_shared<LabelNumbers>(entry.source->info());
  if (entry.pool && entry.source->on_device() == nullptr) return;
  for (const LabelId id : find_label_ids(*entry.source, entry.selection, progress))
    entry.numbers->number_of(id);
}

void place(std::vector<LeasedField>& fields, const VoxelRequest& request) {
  for (LeasedField& leased : fields) {
    leased.info = request.placed(leased.name, leased.entry->info, fields.front().entry->info);
    leased.info.frames = request.steps();
  }
}

}  // namespace

class Lease::Pins {
 public:
  explicit Pins(std::shared_ptr<VoxelCache> cache) : cache_(std::move(cache)) {}
  Pins(const Pins&) = delete;
  Pins& operator=(const Pins&) = delete;

  ~Pins() {
    const std::scoped_lock lock(cache_->mutex_);
    for (const auto& entry : entries_) --entry->pins_;
    cache_->changed_.notify_all();
  }

  // Needs the cache's mutex held.
  void add(const std::shared_ptr<CacheEntry>& entry) { ++entries_.emplace_back(entry)->pins_; }

 private:
  std::shared_ptr<VoxelCache> cache_;
  VoxelCache::Entries entries_;
};

MemoryPlan VoxelCache::plan_for(const VoxelRequest& request, const Lease* earlier) {
  // Measured once for a source, so that its plan does not change with what other programs do.
  if (std::ranges::count(entries_, request.source_of(request.fields.front()), &CacheEntry::source) == 0) {
    limits_ = device_->memory_limits(bytes_of(entries_) + extras_.bytes());
    limits_.given = budget_ && *budget_ <= limits_.bytes;
    if (limits_.given) limits_.bytes = *budget_;
  }
  const bool continues = earlier != nullptr && earlier->request().sources == request.sources &&
                         earlier->request().fields.size() == request.fields.size() &&
                         earlier->request().fields.front().labels == request.fields.front().labels &&
                         earlier->request().mask.empty() == request.mask.empty();
  return plan_memory(request, limits_, continues ? &earlier->plan() : nullptr);
}

// Pins an entry for each field that the lease's request names, and lists those that are not resident.
void VoxelCache::gather(Lease& lease, bool again, Entries& missing) {
  lease.cache_ = shared_from_this();
  lease.pins_ = std::make_shared<Lease::Pins>(lease.cache_);
  for (const FieldName name : lease.request_.fields) {
    auto entry = std::make_shared<CacheEntry>();
    entry->source = lease.request_.source_of(name);
    entry->selection = lease.request_.selection_of(name);
    entry->pool = lease.plan_.pool_of(name.source);
    entry->labels = name.labels;
    entry->held_type = lease.request_.held_type(name);
    entry->mask_steps = lease.request_.mask;
    if (name.source != 0 && !entry->mask_steps.empty()) entry->mask_placements = lease.request_.placements;
    entry->pooling = pooling_for(*entry, lease.request_.pooling);
    // The newest, which after an upload was repeated is the one on show.
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const auto& other) {
      return other->complete_ && same_shape(*other, *entry) && other->selection == entry->selection &&
             other->pooling == entry->pooling && other->mask_steps == entry->mask_steps &&
             other->mask_placements == entry->mask_placements;
    });
    if (std::exchange(again, false) || found == entries_.rend()) {
      missing.push_back(entry);
    } else {
      entry = *found;
    }
    lease.pins_->add(entry);
    lease.fields_.push_back({.name = name, .entry = std::move(entry)});
  }
}

std::uint64_t VoxelCache::bytes_of(const Entries& entries, bool pinned_alone) const {
  std::uint64_t bytes = 0;
  for (const auto& entry : entries) {
    if (entry->pins_ > 0 || !pinned_alone)
      bytes += field_bytes(entry->source->info().size, entry->held_type, entry->pool, limits_);
  }
  return bytes;
}

void VoxelCache::give_up_extras(const Lease& lease, const Entries& missing) {
  if (lease.plan_.shared_bytes + bytes_of(entries_) + bytes_of(missing) + extras_.bytes() > limits_.bytes)
    extras_.drop_if([](std::uint64_t) { return true; });
}

void VoxelCache::drop_stale_extras() {
  extras_.drop_if([this](std::uint64_t field) {
    return std::ranges::none_of(
        entries_, [field](const auto& entry) { return entry->complete_ && entry->serial == field; });
  });
}

// Hands the fields of unpinned entries to missing ones, and returns those that must go for the rest to fit.
std::vector<std::unique_ptr<Field>> VoxelCache::make_room(const Lease& lease, const Entries& missing) {
  for (const auto& entry : missing) {
    const auto spare = std::ranges::find_if(
        entries_, [&](const auto& other) { return other->pins_ == 0 && same_shape(*other, *entry); });
    if (spare == entries_.end()) continue;
    entry->field_ = std::move((*spare)->field_);
    entry->recycled = entry->field_ != nullptr;
    entries_.erase(spare);
  }
  entries_.insert(entries_.end(), missing.begin(), missing.end());
  std::vector<std::unique_ptr<Field>> evicted;
  for (auto entry = entries_.end();
       entry != entries_.begin() && lease.plan_.shared_bytes + bytes_of(entries_) > limits_.bytes;) {
    if ((*--entry)->pins_ > 0) continue;
    evicted.push_back(std::move((*entry)->field_));
    entry = entries_.erase(entry);
  }
  return evicted;
}

void VoxelCache::await_turn(std::unique_lock<std::mutex>& lock, const Lease& lease, const Entries& missing,
                            const LoadOptions& options) {
  const auto idle = [&] { return !uploading_; };
  const auto ready = [&] {
    return idle() && lease.plan_.shared_bytes + bytes_of(entries_, true) + bytes_of(missing) <= limits_.bytes;
  };
  const std::stop_token& stop = options.progress.stop;
  // A load that was just cancelled drops its pins a moment after its turn.
  const auto patience = options.on_crowded ? std::chrono::milliseconds(20) : std::chrono::milliseconds(3000);
  while (changed_.wait(lock, stop, idle) && !changed_.wait_for(lock, stop, patience, ready) &&
         !stop.stop_requested()) {
    if (!idle()) continue;
    if (!options.on_crowded)
      throw OutOfMemory(fmt::format("Another volume has the memory that {} needs.", lease.info().name));
    lock.unlock();
    options.on_crowded();
    lock.lock();
    changed_.wait(lock, stop, ready);
  }
  if (stop.stop_requested()) throw Cancelled();
}

void VoxelCache::assign_field(CacheEntry& entry, SharedSource source) const {
  if (entry.pool) {
    if (!entry.field_) entry.field_ = std::make_unique<BrickField>(device_, entry.held_type, *entry.pool);
    entry.field_->bricks()->lay_out(layout_of(entry, source));
    source = entry.field_->bricks()->layout().levels().front().source;
  } else {
    if (entry.labels && !ids_are_numbers(source->info())) source = numbered(source, entry.numbers);
    if (!entry.field_) entry.field_ = device_->make_field(source->info());
  }
  entry.field_->assign(source, entry.selection, entry.labels ? ValueSample() : entry.sample);
  entry.serial = entry.field_->serial();
}

void VoxelCache::upload(Lease& lease, const Entries& missing, const LoadOptions& options) {
  UploadTuning tuning = lease.plan_.tuning;
  tuning.verify = !options.playing;
  tuning.keep_slabs = options.playing;
  for (std::size_t i = 0; i < missing.size(); ++i) {
    assign_field(*missing[i],
                 with_mask(*std::ranges::find(lease.fields_, missing[i], &LeasedField::entry), lease.info()));
    missing[i]->monitor = std::make_shared<UploadMonitor>(options.progress.share(i, missing.size()),
                                                          i == 0 ? options.pace : Pace::full, tuning);
  }
  lease.refresh_ids(true);
  if (options.on_drawable) options.on_drawable(lease);
  for (const auto& entry : missing) {
    entry->field_->upload(*entry->monitor);
    entry->contents_ = *entry->field_->contents();
    entry->complete_ = true;
  }
  lease.refresh_ids(true);
}

Lease VoxelCache::load(const VoxelRequest& request, const Lease* earlier, const LoadOptions& options) {
  check_request(request);
  options.progress.advance(0);
  Lease lease;
  lease.request_ = request;
  Entries missing;
  std::unique_lock lock(mutex_);
  lease.plan_ = plan_for(request, earlier);
  gather(lease, options.again, missing);
  lock.unlock();

  const Mask mask = missing.empty() ? Mask() : mask_for(lease, earlier, options.progress);
  for (const LeasedField& leased : lease.fields_) {
    if (std::ranges::count(missing, leased.entry) == 0) continue;
    leased.entry->mask = mask;
    examine(*leased.entry, options.playing && earlier != nullptr ? earlier->find(leased.name) : nullptr,
            options.progress);
  }
  place(lease.fields_, request);
  options.progress.advance(0);

  lock.lock();
  await_turn(lock, lease, missing, options);
  give_up_extras(lease, missing);
  std::vector<std::unique_ptr<Field>> evicted = make_room(lease, missing);
  drop_stale_extras();
  uploading_ = true;
  lock.unlock();
  const auto end_turn = [](VoxelCache* cache) {
    const std::scoped_lock relock(cache->mutex_);
    cache->uploading_ = false;
    cache->changed_.notify_all();
  };
  const std::unique_ptr<VoxelCache, decltype(end_turn)> turn(this, end_turn);
  evicted.clear();
  upload(lease, missing, options);
  return lease;
}

std::optional<Lease> VoxelCache::find(const VoxelRequest& request, const Lease* earlier) {
  check_request(request);
  Lease lease;
  lease.request_ = request;
  Entries missing;
  const std::scoped_lock lock(mutex_);
  lease.plan_ = plan_for(request, earlier);
  gather(lease, false, missing);
  if (!missing.empty() || lease.plan_.shared_bytes + bytes_of(entries_) > limits_.bytes) return std::nullopt;
  give_up_extras(lease, {});
  place(lease.fields_, request);
  lease.refresh_ids(true);
  return lease;
}

bool VoxelCache::has_room_for_step(const Lease& lease) {
  Entries stepping;
  for (const LeasedField& leased : lease.fields_) {
    if (leased.entry->info.frames > 1) stepping.push_back(leased.entry);
  }
  const std::scoped_lock lock(mutex_);
  return lease.plan_.shared_bytes + bytes_of(entries_, true) + bytes_of(stepping) <= limits_.bytes;
}

void VoxelCache::trim(const Lease* shown) {
  std::vector<std::unique_ptr<Field>> dropped;  // Freed after the lock has gone.
  std::vector<const CacheEntry*> stepping;
  for (const LeasedField& leased :
       shown != nullptr ? std::span(shown->fields_) : std::span<const LeasedField>()) {
    if (leased.entry->info.frames > 1) stepping.push_back(leased.entry.get());
  }
  const std::scoped_lock lock(mutex_);
  for (std::shared_ptr<CacheEntry>& entry : entries_) {
    if (entry->pins_ > 0) continue;
    const auto heir =
        std::ranges::find_if(stepping, [&](const CacheEntry* own) { return same_shape(*own, *entry); });
    if (heir != stepping.end()) {
      stepping.erase(heir);
    } else {
      dropped.push_back(std::move(std::exchange(entry, nullptr)->field_));
    }
  }
  std::erase(entries_, nullptr);
  drop_stale_extras();
}

void VoxelCache::use_spare_memory(const Lease& lease, const Scene& scene) {
  if (!device_->is_gpu() || lease.plan().streams() || !lease.pinned()) return;
  // Held throughout, so that no load counts on this memory meanwhile.
  const std::scoped_lock lock(mutex_);
  for (const WantedExtra& wanted : extras_for(lease, scene, limits_)) {
    if (uploading_ || extras_.has_tried(wanted.serials()) ||
        lease.plan_.shared_bytes + bytes_of(entries_) + extras_.bytes() + 2 * wanted.bytes > limits_.bytes)
      continue;
    try {
      extras_.add(wanted, device_->make_extra(wanted.fields));
    } catch (const OutOfMemory&) {
      extras_.add(wanted, nullptr);
    }
  }
}

MemoryAccount VoxelCache::account() {
  const std::scoped_lock lock(mutex_);
  return {bytes_of(entries_), entries_.size(), limits_, extras_.bytes()};
}

}  // namespace pitchlight
