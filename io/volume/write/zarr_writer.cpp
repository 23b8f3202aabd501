#include "io/volume/write/zarr_writer.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <utility>

#include "io/base/text.hpp"
#include "io/volume/data/bytes.hpp"
#include "io/volume/data/stored_volume.hpp"
#include "io/volume/write/ome_metadata.hpp"
#include "io/volume/write/shard_file.hpp"
#include "io/volume/write/voxel_file.hpp"
#include "io/volume/write/whole_reads.hpp"
#include "os/team/team.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_band_bytes = 128 << 20;

// Writes the shards of one level, whose finer level must be whole.
class LevelWriter {
 public:
  LevelWriter(const VolumeSource& source, const ZarrLevel& level, const ZarrLevel* finer, Pooling pooling)
      : source_(source), level_(level), finer_(finer), pooling_(pooling) {}

  void write_alone(const Progress& progress) const {
    std::atomic<std::uint64_t> done = 0;
    const auto all =
        static_cast<double>(level_.info.size.voxels() * level_.info.channels * level_.info.frames);
    const auto write_one = [&](std::size_t index, const std::stop_token& stop) {
      write(level_.shard_at(index), stop,
            [&](std::uint64_t voxels) { progress.advance(static_cast<double>(done += voxels) / all); });
    };
    if (!is_staged()) return share_work(level_.shard_count(), 2 * band_bytes(), progress.stop, write_one);
    for (std::uint64_t index = 0; index < level_.shard_count(); ++index) write_one(index, progress.stop);
  }

  void write_with(Team& team, const Progress& progress) const {
    const auto write_one = [&](std::uint64_t index, const Progress& of_shard) {
      const Shard shard = level_.shard_at(index);
      std::atomic<std::uint64_t> done = 0;
      write(shard, of_shard.stop, [&](std::uint64_t voxels) {
        of_shard.advance(static_cast<double>(done += voxels) /
                         static_cast<double>(shard.region.size.voxels()));
      });
    };
    // Readers take a missing shard for zeros, so none may have gone to a disk that the leader does not see.
    const auto check_arrived = [&](std::uint64_t index) {
      const fs::path path = level_.path_of(level_.shard_at(index));
      if (!exists(path))
        refuse(path, "Rank 0 does not see this shard. Write to a file system that all share.");
    };
    team.share(level_.shard_count(), write_one, progress, check_arrived);
  }

 private:
  using ReadBand = std::function<VoxelBox(const Region&, const std::stop_token&)>;
  using CountDone = std::function<void(std::uint64_t voxels)>;

  std::uint64_t band_bytes() const { return level_.band.voxels() * bytes_of(level_.info.type); }
  bool is_staged() const {
    return finer_ == nullptr && band_bytes() > most_band_bytes && source_.chunk_size().voxels() > 1;
  }

  void write(const Shard& shard, const std::stop_token& stop, const CountDone& count_done) const {
    if (exists(level_.path_of(shard))) return count_done(shard.region.size.voxels());
    if (is_staged()) return write_staged(shard, stop, count_done);
    write_bands(shard, level_.band, stop, count_done,
                [&](const Region& band, const std::stop_token& band_stop) {
                  return finer_ == nullptr ? read_box(source_, band, shard.selection, band_stop)
                                           : pooled(band, shard.selection);
                });
  }

  // The bands are appended in their order, so that the same input always gives the same bytes.
  void write_bands(const Shard& shard, Size3 band, const std::stop_token& stop, const CountDone& count_done,
                   const ReadBand& read) const {
    const BoxList bands(shard.region, band, level_.info.type);
    ShardFile file(level_, shard);
    std::mutex mutex;
    std::condition_variable_any appended;
    std::size_t next = 0;
    share_work(bands.count(), 2 * bands.bytes(), stop, [&](std::size_t i, const std::stop_token& band_stop) {
      const std::vector<EncodedChunk> chunks = encode_chunks(level_, read(bands[i], band_stop));
      std::unique_lock lock(mutex);
      if (!appended.wait(lock, band_stop, [&] { return next == i; })) throw Cancelled();
      for (const EncodedChunk& chunk : chunks) file.append(chunk);
      ++next;
      appended.notify_all();
      count_done(bands[i].size.voxels());
    });
    file.commit();
  }

  // An input of large slices is decoded a slice at a time, and a chunk needs 64 of them. They go through a
  // file, since they may not fit in memory.
  void write_staged(const Shard& shard, const std::stop_token& stop, const CountDone& count_done) const {
    const PendingFile temporary(level_.folder / "staged");
    const VoxelFile file(temporary.temporary_path());
    const BoxList boxes(source_, shard.region);
    share_work(boxes.count(), 2 * boxes.bytes(), stop, [&](std::size_t i, const std::stop_token& box_stop) {
      file.write(0, shard.region, read_box(source_, boxes[i], shard.selection, box_stop));
    });
    StoredVolume volume{.info = {.size = shard.region.size},
                        .type = stored_type(level_.info.type),
                        .order = std::endian::native,
                        .bytes = std::make_shared<File>(file.path())};
    volume.set_packed("xyzct", file.path());
    const StoredSource staged(std::move(volume));
    const Size3 band{std::min(level_.shard.x, 32 * level_.chunk.x), level_.chunk.y, level_.chunk.z};
    write_bands(shard, band, stop, count_done, [&](const Region& region, const std::stop_token& band_stop) {
      const Index3 within = as_index(counts_of(region.origin) - counts_of(shard.region.origin));
      return VoxelBox{region, read_box(staged, {within, region.size}, {}, band_stop).voxels};
    });
  }

  VoxelBox pooled(const Region& region, Selection selection) const {
    VoxelBox box{region, std::vector<std::byte>(region.size.voxels() * bytes_of(level_.info.type))};
    pool(level_.info, pooling_, level_.factor,
         read_back(*finer_, footprint_of(region, level_.factor, finer_->info.size), selection), box);
    return box;
  }

  const VolumeSource& source_;
  const ZarrLevel& level_;
  const ZarrLevel* finer_;  // Null for the finest.
  Pooling pooling_;
};

void write_levels(const VolumeSource& source, const std::vector<ZarrLevel>& levels, Team* team,
                  const Progress& progress) {
  const Pooling pooling = levels.front().info.kind == DataKind::labels ? Pooling::labels : Pooling::mean;
  double all = 0, done = 0;
  for (const ZarrLevel& level : levels) all += static_cast<double>(all_bytes_of(level.info));
  const ZarrLevel* finer = nullptr;
  for (const ZarrLevel& level : levels) {
    const auto bytes = static_cast<double>(all_bytes_of(level.info));
    const Progress of_level{progress.stop,
                            [&](double part) { progress.advance((done + part * bytes) / all); }};
    create_folder(level.folder);
    const LevelWriter writer(source, level, std::exchange(finer, &level), pooling);
    if (team != nullptr) {
      writer.write_with(*team, of_level);
    } else {
      writer.write_alone(of_level);
    }
    done += bytes;
  }
}

}  // namespace

std::vector<std::string> write_zarr(const std::shared_ptr<const VolumeSource>& source, bool as_labels,
                                    const fs::path& store, const Job& job, const Progress& progress) {
  bool finished = job.leads() && is_result_of(store, job.name) && !exists(store / unfinished_mark);
  if (job.team != nullptr)
    finished = !job.team->exchange(finished ? "finished" : "", progress.stop).front().empty();
  if (finished) return {"This conversion had already finished, so nothing was written."};
  std::vector<ZarrLevel> levels = plan_levels(*source, store);
  VolumeInfo& info = levels.front().info;
  if (as_labels) info.kind = DataKind::labels;

  const WorkFolder work(store, job, progress.stop);
  write_levels(*source, levels, job.team, progress);
  if (!job.leads()) return {};
  write_metadata(store, levels, job.name);
  work.keep();

  std::vector<std::string> notes;
  if (!is_axis_aligned(info)) {
    notes.emplace_back(
        "OME-Zarr 0.5 cannot say that a volume is turned, mirrored or sheared, as this one is. Pitchlight "
        "reads that from an attribute of its own, but other programs will not. NRRD and NIfTI keep it for "
        "all.");
  }
  if (levels.size() > 1 && info.kind == DataKind::unknown && info.channels == 1 && !is_floating(info.type))
    notes.emplace_back(
        "The coarser levels hold means. If this is a segmentation, convert it with --show-as labels.");
  return notes;
}

}  // namespace pitchlight::io
