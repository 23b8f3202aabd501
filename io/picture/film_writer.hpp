#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/picture/png.hpp"
#include "render/base/progress.hpp"

namespace pitchlight {

// Takes frames one after another, each as bands of rows from the top. It encodes them meanwhile, and leaves
// nothing behind unless finished.
class FilmWriter {
 public:
  virtual ~FilmWriter() = default;

  virtual void begin_frame(const PngOptions& /*options*/) {}
  virtual void append(Image band) = 0;
  virtual void end_frame() {}
  virtual void finish(const std::stop_token& stop) = 0;
};

bool is_video(const std::filesystem::path& path);  // .mp4 or .gif

// Through the ffmpeg program.
std::unique_ptr<FilmWriter> video_writer(const std::filesystem::path& path, ImageSize size,
                                         double frames_per_second);

// For turn.png, writes turn_0000.png, turn_0001.png and so on.
std::unique_ptr<FilmWriter> numbered_frame_writer(const std::filesystem::path& path, ImageSize size,
                                                  int frames);
std::filesystem::path numbered_frame_path(const std::filesystem::path& path, int frame);

// The files that such a run would replace, and after them the rest of a longer run, which it would remove.
std::vector<std::filesystem::path> frames_replaced_by(const std::filesystem::path& path, int frames);

// The same, and throws InputError where one of them cannot be replaced.
std::vector<std::filesystem::path> replaceable_frames(const std::filesystem::path& path, int frames);

// Moves all of the frames, or none, from `folder`, where they have their final names. The ones that they
// replace go into `folder`.
void put_frames_in_place(const std::filesystem::path& folder, const std::filesystem::path& path, int frames);

}  // namespace pitchlight
