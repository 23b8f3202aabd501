#include "io/volume/write/single_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"
#include "io/base/work_folder.hpp"
#include "io/volume/write/gzip_file.hpp"
#include "io/volume/write/voxel_file.hpp"
#include "io/volume/write/whole_reads.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t bytes_between_records = 512 << 20;

// The channels of a box are read together, since many files keep them together.
void write_box(const VolumeSource& source, const FileForm& form, const Region& region, std::uint64_t frame,
               const VoxelFile& file, const std::stop_token& stop) {
  const VolumeInfo& info = source.info();
  const auto write = [&](std::uint64_t volume, const VoxelBox& box) {
    file.write(form.header.size() + volume * info.stored_bytes(), {{}, info.size}, box);
  };
  const std::uint64_t width = bytes_of(info.type);
  VoxelBox mixed{region, {}};
  for (std::uint64_t channel = 0; channel < info.channels; ++channel) {
    const VoxelBox box = read_box(source, region, {channel, frame}, stop);
    if (form.order == FileForm::Order::xyzct) {
      write(frame * info.channels + channel, box);
    } else if (form.order == FileForm::Order::xyztc) {
      write(channel * info.frames + frame, box);
    } else {
      mixed.voxels.resize(box.voxels.size() * info.channels);
      for (std::uint64_t at = 0; at < box.voxels.size(); at += width)
        std::memcpy(&mixed.voxels[at * info.channels + channel * width], &box.voxels[at], width);
    }
  }
  if (!mixed.voxels.empty()) write(frame * info.channels, mixed);
}

// `record` holds the number of boxes that are safely on the disk.
void write_voxels(const VolumeSource& source, const FileForm& form, const fs::path& path,
                  const fs::path& record, const Progress& progress) {
  const VolumeInfo& info = source.info();
  const BoxList boxes(source, {{}, info.size});
  const std::uint64_t count = boxes.count() * info.frames, box_bytes = boxes.bytes() * info.channels;
  const std::uint64_t batch = std::max<std::uint64_t>(bytes_between_records / box_bytes, 8);
  if (!exists(path)) unlink(record.c_str());
  std::atomic<std::uint64_t> done = exists(record) ? to_count(read_whole_file(record, 64)).value_or(0) : 0;
  const VoxelFile file(path);
  file.write(0, std::as_bytes(std::span(form.header)));
  while (done < count) {
    const std::uint64_t first = done;
    share_work(std::min(batch, count - first),
               2 * boxes.bytes() + (form.order == FileForm::Order::cxyzt ? box_bytes : 0), progress.stop,
               [&](std::size_t i, const std::stop_token& stop) {
                 write_box(source, form, boxes[(first + i) % boxes.count()], (first + i) / boxes.count(),
                           file, stop);
                 progress.advance(static_cast<double>(++done) / static_cast<double>(count));
               });
    file.wait_for_disk();
    write_whole_file(record, std::to_string(done));
  }
}

}  // namespace

void write_single_file(const VolumeSource& source, const FileForm& form, bool gzipped, const fs::path& output,
                       const std::string& job, const Progress& progress) {
  const WorkFolder work(WorkFolder::beside(output), {job}, progress.stop);
  const fs::path plain = work / "plain", packed = work / "packed", record = work / "boxes-written";
  write_voxels(source, form, plain, record, gzipped ? progress.share(0, 2) : progress);
  if (gzipped) gzip_file(plain, packed, progress.share(1, 2));
  work.deliver(gzipped ? packed : plain, output);
}

}  // namespace pitchlight::io
