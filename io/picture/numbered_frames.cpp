#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <ranges>

#include "io/base/whole_file.hpp"
#include "io/picture/band_worker.hpp"
#include "io/picture/film_writer.hpp"
#include "os/signals.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code missing;
  return exists(symlink_status(path, missing));
}

bool is_own_picture(const fs::path& path) {
  try {
    std::error_code missing;
    return is_regular_file(symlink_status(path, missing)) && read_png_scene(path);
  } catch (const InputError&) {
    return false;
  }
}

// Renames that happen all together or not at all.
class Moves {
 public:
  Moves() = default;
  ~Moves() {
    std::error_code ignored;
    for (const auto& [from, to] : std::views::reverse(done_)) rename(to, from, ignored);
  }
  Moves(const Moves&) = delete;
  Moves& operator=(const Moves&) = delete;

  void move(const fs::path& from, const fs::path& to, const fs::path& shown) {
    std::error_code error;
    rename(from, to, error);
    if (error) fail_to_write(shown, error.value());
    done_.emplace_back(from, to);
  }
  void keep() { done_.clear(); }

 private:
  std::vector<std::pair<fs::path, fs::path>> done_;
};

// The frames gather in a hidden folder, and take the place of the older ones when all are there.
class NumberedFrames final : public FilmWriter {
 public:
  NumberedFrames(const fs::path& path, ImageSize size, int frames) : path_(path), size_(size) {
    replaceable_frames(path, frames);  // So as to fail before the drawing, not after it.
    std::string folder = path.parent_path() / ".pitchlight-XXXXXX";
    const auto postponed = postpone_ending();
    if (mkdtemp(folder.data()) == nullptr) fail_to_write(path, errno);
    waiting_room_ = folder;
    cleanup_.emplace([this] { remove_waiting_room(); });
  }

  ~NumberedFrames() override {
    frames_.clear();
    const auto postponed = postpone_ending();
    remove_waiting_room();
  }

  void begin_frame(const PngOptions& options) override {
    wait_for_all_but(std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
    const auto png = std::make_shared<PngWriter>(waiting(count_++), size_, options);
    frames_.emplace_back([png](const Image& band) { png->append(band); }, [png] { png->finish(); });
  }
  void append(Image band) override { frames_.back().push(std::move(band)); }
  void end_frame() override { frames_.back().close(); }

  void finish(const std::stop_token& stop) override {
    wait_for_all_but(0);
    if (stop.stop_requested()) throw Cancelled();
    put_frames_in_place(waiting_room_, path_, count_);
  }

 private:
  void wait_for_all_but(std::size_t count) {
    for (; frames_.size() > count; frames_.pop_front()) frames_.front().wait();
  }

  fs::path waiting(int frame) const { return waiting_room_ / numbered_frame_path(path_, frame).filename(); }

  void remove_waiting_room() const {
    std::error_code ignored;
    remove_all(waiting_room_, ignored);
  }

  fs::path path_, waiting_room_;
  ImageSize size_;
  std::list<BandWorker> frames_;  // That are still being written.
  int count_ = 0;
  std::optional<SignalCleanup> cleanup_;
};

}  // namespace

std::unique_ptr<FilmWriter> numbered_frame_writer(const fs::path& path, ImageSize size, int frames) {
  return std::make_unique<NumberedFrames>(path, size, frames);
}

fs::path numbered_frame_path(const fs::path& path, int frame) {
  return path.parent_path() /
         fmt::format("{}_{:04}{}", path.stem().string(), frame, path.extension().string());
}

std::vector<fs::path> frames_replaced_by(const fs::path& path, int frames) {
  std::vector<fs::path> found;
  for (int frame = 0; frame < frames; ++frame) {
    if (is_there(numbered_frame_path(path, frame))) found.push_back(numbered_frame_path(path, frame));
  }
  // A file beyond a gap, such as turn_2024.png, only happens to be named like a frame.
  for (int frame = frames; !found.empty() && is_own_picture(numbered_frame_path(path, frame)); ++frame)
    found.push_back(numbered_frame_path(path, frame));
  return found;
}

std::vector<fs::path> replaceable_frames(const fs::path& path, int frames) {
  std::vector<fs::path> older = frames_replaced_by(path, frames);
  for (const fs::path& frame : older) {
    if (std::error_code missing; !is_regular_file(frame, missing))
      throw InputError(fmt::format("Cannot write {}: it is not an ordinary file.", frame.string()));
    if (access(frame.c_str(), W_OK) != 0) fail_to_write(frame, errno);
  }
  return older;
}

void put_frames_in_place(const fs::path& folder, const fs::path& path, int frames) {
  const std::vector<fs::path> older = replaceable_frames(path, frames);
  const auto postponed = postpone_ending();
  Moves moves;
  for (std::size_t i = 0; i < older.size(); ++i)
    moves.move(older[i], folder / fmt::format("{}.old", i), older[i]);
  for (int frame = 0; frame < frames; ++frame) {
    const fs::path destination = numbered_frame_path(path, frame);
    moves.move(folder / destination.filename(), destination, destination);
  }
  moves.keep();
}

}  // namespace pitchlight
