#include "io/volume/write/zarr_writer.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "io/volume/data/bytes.hpp"
#include "io/volume/data/stored_volume.hpp"
#include "io/volume/write/ome_metadata.hpp"
#include "io/volume/write/shard_file.hpp"
#include "io/volume/write/voxel_file.hpp"
#include "io/volume/write/whole_reads.hpp"
#include "io/volume/write/work_folder.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_band_bytes = 128 << 20;

class ShardWriter {
 public:
  ShardWriter(const VolumeSource& source, const std::vector<ZarrLevel>& levels, Pooling pooling,
              const Progress& progress)
      : source_(source), levels_(levels), pooling_(pooling), progress_(progress) {
    for (const ZarrLevel& level : levels) all_bytes_ += all_bytes_of(level.info);
  }

  // The finer level must be whole.
  void write_level(std::size_t number) {
    const ZarrLevel& level = levels_[number];
    const std::uint64_t band_bytes = level.band.voxels() * bytes_of(level.info.type);
    const bool staged = number == 0 && band_bytes > most_band_bytes && source_.chunk_size().voxels() > 1;
    const auto write = [&](std::size_t index, const std::stop_token& stop) {
      const Shard shard = level.shard_at(index);
      if (exists(level.path_of(shard))) return count_done(shard.region);
      if (staged) return write_staged(level, shard, stop);
      write_shard(level, shard, level.band, stop, [&](const Region& band, const std::stop_token& band_stop) {
        return number == 0 ? read_box(source_, band, shard.selection, band_stop)
                           : pooled(number, band, shard.selection);
      });
    };
    if (!staged) return share_work(level.shard_count(), 2 * band_bytes, progress_.stop, write);
    for (std::uint64_t index = 0; index < level.shard_count(); ++index) write(index, progress_.stop);
  }

 private:
  using ReadBand = std::function<VoxelBox(const Region&, const std::stop_token&)>;

  // The bands are appended in their order, so that the same input always gives the same bytes.
  void write_shard(const ZarrLevel& level, const Shard& shard, Size3 band, const std::stop_token& stop,
                   const ReadBand& read) {
    const BoxList bands(shard.region, band, level.info.type);
    ShardFile file(level, shard);
    std::mutex mutex;
    std::condition_variable_any appended;
    std::size_t next = 0;
    share_work(bands.count(), 2 * bands.bytes(), stop, [&](std::size_t i, const std::stop_token& band_stop) {
      const std::vector<EncodedChunk> chunks = encode_chunks(level, read(bands[i], band_stop));
      std::unique_lock lock(mutex);
      if (!appended.wait(lock, band_stop, [&] { return next == i; })) throw Cancelled();
      for (const EncodedChunk& chunk : chunks) file.append(chunk);
      ++next;
      appended.notify_all();
      count_done(bands[i]);
    });
    file.commit();
  }

  // An input of large slices is decoded a slice at a time, and a chunk needs 64 of them. They go through a
  // file, since they may not fit in memory.
  void write_staged(const ZarrLevel& level, const Shard& shard, const std::stop_token& stop) {
    const PendingFile temporary(level.folder / "staged");
    const VoxelFile file(temporary.temporary_path());
    const BoxList boxes(source_, shard.region);
    share_work(boxes.count(), 2 * boxes.bytes(), stop, [&](std::size_t i, const std::stop_token& box_stop) {
      file.write(0, shard.region, read_box(source_, boxes[i], shard.selection, box_stop));
    });
    StoredVolume volume{.info = {.size = shard.region.size},
                        .type = stored_type(level.info.type),
                        .order = std::endian::native,
                        .bytes = std::make_shared<File>(file.path())};
    volume.set_packed("xyzct", file.path());
    const StoredSource staged(std::move(volume));
    const Size3 band{std::min(level.shard.x, 32 * level.chunk.x), level.chunk.y, level.chunk.z};
    write_shard(level, shard, band, stop, [&](const Region& region, const std::stop_token& band_stop) {
      const Index3 within = as_index(counts_of(region.origin) - counts_of(shard.region.origin));
      return VoxelBox{region, read_box(staged, {within, region.size}, {}, band_stop).voxels};
    });
  }

  VoxelBox pooled(std::size_t number, const Region& region, Selection selection) const {
    const ZarrLevel &level = levels_[number], &finer = levels_[number - 1];
    VoxelBox box{region, std::vector<std::byte>(region.size.voxels() * bytes_of(level.info.type))};
    pool(level.info, pooling_, level.factor,
         read_back(finer, footprint_of(region, level.factor, finer.info.size), selection), box);
    return box;
  }

  void count_done(const Region& region) {
    const std::uint64_t done = done_bytes_ += region.size.voxels() * bytes_of(source_.info().type);
    progress_.advance(static_cast<double>(done) / static_cast<double>(all_bytes_));
  }

  const VolumeSource& source_;
  const std::vector<ZarrLevel>& levels_;
  Pooling pooling_;
  const Progress& progress_;
  std::uint64_t all_bytes_ = 0;
  std::atomic<std::uint64_t> done_bytes_ = 0;
};

}  // namespace

std::vector<std::string> write_zarr(const std::shared_ptr<const VolumeSource>& source, bool as_labels,
                                    const fs::path& store, const std::string& job, const Progress& progress) {
  if (is_result_of(store, job) && !exists(store / unfinished_mark))
    return {"This conversion had already finished, so nothing was written."};
  std::vector<ZarrLevel> levels = plan_levels(*source, store);
  VolumeInfo& info = levels.front().info;
  if (as_labels) info.kind = DataKind::labels;

  const WorkFolder work(store, job);
  ShardWriter writer(*source, levels, info.kind == DataKind::labels ? Pooling::labels : Pooling::mean,
                     progress);
  for (std::size_t number = 0; number < levels.size(); ++number) {
    create_folder(levels[number].folder);
    writer.write_level(number);
  }
  write_metadata(store, levels, job);
  work.finish();

  std::vector<std::string> notes;
  if (!is_axis_aligned(info)) {
    notes.emplace_back(
        "OME-Zarr 0.5 cannot say that a volume is turned, mirrored or sheared, as this one is. Pitchlight "
        "reads "
        "that from an attribute of its own, but other programs will not. NRRD and NIfTI keep it for all.");
  }
  if (levels.size() > 1 && info.kind == DataKind::unknown && info.channels == 1 && !is_floating(info.type))
    notes.emplace_back(
        "The coarser levels hold means. If this is a segmentation, convert it with --show-as labels.");
  return notes;
}

}  // namespace pitchlight::io
