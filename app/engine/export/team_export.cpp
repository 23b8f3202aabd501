#include "app/engine/export/team_export.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/engine/export/frames.hpp"
#include "io/base/whole_file.hpp"
#include "io/base/work_folder.hpp"
#include "io/picture/film_writer.hpp"
#include "io/scene/fingerprint.hpp"
#include "io/volume/kept_levels.hpp"
#include "io/volume/source_files.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

// It holds no path, and nothing that depends on the number of ranks.
io::Job agree_on_job(Team& team, const Lease& lease, const SceneFile& file, const ExportOptions& options,
                     const Device& device, const std::stop_token& stop) {
  if (!team.all_give(device.is_gpu() ? "GPU" : "CPU", stop)) {
    throw DeviceError(
        "Some ranks have a GPU and others do not, and their pictures would differ slightly. Give --backend "
        "cuda to learn which lack one, or --backend cpu.");
  }
  const StepRange steps = options.steps.value_or(StepRange{1, 0});
  const std::string picture = hash_of_text(
      fmt::format("{} {} {} {} {} {} {} {} {}", scene_to_text(file, folder_of(options.path)), device.is_gpu(),
                  options.transparent, options.turntable_frames, options.frames_per_second, steps.first,
                  steps.last, options.keyed_frames, options.keep_paths));
  if (!team.all_give(picture, stop))
    throw InputError(
        "The ranks opened different scenes. Each must see the same input and the same output folder.");
  std::vector<fs::path> files;
  for (const auto& source : lease.request().sources) {
    if (source && team.leads()) std::ranges::copy(all_files_of(*source), std::back_inserter(files));
  }
  return {io::identity_of(files, {}, picture), &team};
}

// Only the rank that is given a piece looks for it. On NFS, any other would go on finding it missing for a
// while.
class TeamExport {
 public:
  TeamExport(Team& team, Frames& frames, const ExportOptions& options, const io::Job& job,
             const Progress& progress)
      : team_(team),
        frames_(frames),
        options_(options),
        progress_(progress),
        size_(frames.all_rows().size),
        work_(io::WorkFolder::beside(options.path), job, progress.stop),
        whole_(work_ / ("whole" + lower_case_extension(options.path))) {}

  void write_picture() {
    // Enough strips to keep many ranks busy, but not so thin that all of them read the same bricks.
    const int strip_rows = std::clamp(size_.height / 64 / 16 * 16, 16, 256);
    const auto rows_of = [&](std::uint64_t strip) {
      const int top = static_cast<int>(strip) * strip_rows;
      return Tile{0, top, {size_.width, std::min(strip_rows, size_.height - top)}};
    };
    const auto path_of = [&](std::uint64_t strip) {
      return work_ / fmt::format("row_{}.png", rows_of(strip).y);
    };
    const PngOptions of_whole = frames_.go_to(0);
    const auto draw = [&](std::uint64_t strip, const Progress& progress) {
      if (!exists(path_of(strip)))
        frames_.write_png(path_of(strip), rows_of(strip), {of_whole.alpha}, progress);
    };
    std::optional<PngWriter> png;
    if (team_.leads()) png.emplace(whole_, size_, of_whole);
    team_.share(divide_up(size_.height, strip_rows), draw, progress_, [&](std::uint64_t strip) {
      png->append(read_png_pixels(path_of(strip), rows_of(strip).size));
    });
    if (!png) return;
    png->finish();
    work_.deliver(whole_, options_.path);
  }

  void write_video() {
    const auto video = team_.leads() ? video_writer(whole_, size_, options_.frames_per_second) : nullptr;
    share_frames([&](std::uint64_t frame) { video->append(read_png_pixels(frame_path(frame), size_)); });
    if (!video) return;
    video->finish(progress_.stop);
    work_.deliver(whole_, options_.path);
  }

  void write_numbered_frames() {
    const auto count = static_cast<int>(options_.film_frames());
    if (team_.leads()) replaceable_frames(options_.path, count);
    share_frames({});
    if (!team_.leads()) return;
    put_frames_in_place(work_.path(), options_.path, count);
    work_.remove();
  }

 private:
  fs::path frame_path(std::uint64_t frame) const {
    const fs::path name = is_video(options_.path) ? "frame.png" : options_.path.filename();
    return numbered_frame_path(work_ / name, static_cast<int>(frame));
  }

  void share_frames(const Team::Collect& collect) {
    const auto draw = [&](std::uint64_t frame, const Progress& progress) {
      if (!exists(frame_path(frame)))
        frames_.write_png(frame_path(frame), frames_.all_rows(), frames_.go_to(frame), progress);
    };
    team_.share(options_.film_frames(), draw, progress_, collect);
  }

  Team& team_;
  Frames& frames_;
  const ExportOptions& options_;
  const Progress& progress_;
  ImageSize size_;
  io::WorkFolder work_;
  fs::path whole_;
};

}  // namespace

Lease export_with_team(Team& team, Renderer& renderer, Lease lease, SceneFile file,
                       const ExportOptions& options, const Progress& progress) {
  const io::Job job = agree_on_job(team, lease, file, options, *renderer.device(), progress.stop);
  Frames frames(renderer, std::move(lease), std::move(file), options, progress.stop);
  TeamExport shared(team, frames, options, job, progress);
  if (options.film_frames() == 0) {
    shared.write_picture();
  } else if (is_video(options.path)) {
    shared.write_video();
  } else {
    shared.write_numbered_frames();
  }
  return frames.lease();
}

}  // namespace pitchlight
