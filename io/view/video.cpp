#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <thread>

#include "io/text.hpp"
#include "io/view/film.hpp"
#include "io/view/whole_file.hpp"
#include "os/process.hpp"

namespace pitchlight {
namespace {

std::vector<std::string> ffmpeg_words(const std::filesystem::path& output, bool gif, ImageSize size,
                                      double rate) {
  std::vector<std::string> words{"ffmpeg", "-loglevel", "error",         "-y",
                                 "-f",     "rawvideo",  "-pixel_format", "rgb0"};
  words.insert(words.end(), {"-video_size", fmt::format("{}x{}", size.width, size.height), "-framerate",
                             fmt::format("{}", rate), "-i", "pipe:0"});
  if (gif) {
    words.insert(words.end(),
                 {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer", "-f", "gif"});
  } else {
    // Players want 4:2:0, which needs even sides: an odd one is stretched by a pixel.
    words.insert(words.end(), {"-vf", "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709,setsar=1",
                               "-pix_fmt", "yuv420p", "-colorspace", "bt709", "-c:v", "libx264", "-crf", "16",
                               "-movflags", "+faststart", "-f", "mp4"});
  }
  words.push_back("file:" + output.string());  // The prefix keeps any name from being read as a protocol.
  return words;
}

class Video final : public FilmWriter {
 public:
  Video(const std::filesystem::path& path, ImageSize size, double rate) : file_(path) {
    // A socket, unlike a pipe, can be written to with no SIGPIPE if ffmpeg gives up.
    std::array<int, 2> ends{-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw Error("No connection to ffmpeg could be made: " + std::system_category().message(errno) + ".");
    frames_.reset(ends[0]);
    const Descriptor far_end(ends[1]);
    try {
      ffmpeg_.emplace(Launch{
          .words = ffmpeg_words(file_.temporary_path(), lower_case_extension(path) == ".gif", size, rate),
          .input = far_end.get(),
          .errors = messages_.descriptor()});
    } catch (const InputError& error) {
      throw Error(
          fmt::format("{} MP4 and GIF need the ffmpeg program. Install it (sudo apt install ffmpeg), or "
                      "write numbered PNG frames.",
                      error.what()));
    }
  }

  void append(const Image& band) override {
    std::string_view bytes(reinterpret_cast<const char*>(band.pixels.data()),
                           band.pixels.size() * sizeof(Rgba8));
    while (!bytes.empty()) {
      const ssize_t sent = send(frames_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) report_failure();
      if (sent > 0) bytes.remove_prefix(sent);
    }
  }

  void finish(const std::stop_token& stop) override {
    frames_.reset();
    while (!ffmpeg_->poll()) {
      if (stop.stop_requested()) throw Cancelled();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    if (ffmpeg_->wait().status != 0) report_failure();
    file_.commit();
  }

 private:
  [[noreturn]] void report_failure() const {
    throw Error("ffmpeg could not write the film: " +
                io::printable(io::trimmed(messages_.read().substr(0, 400))));
  }

  PendingFile file_;
  Descriptor frames_;
  MemoryFile messages_;
  std::optional<Process> ffmpeg_;
};

}  // namespace

bool is_video(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  return extension == ".mp4" || extension == ".gif";
}

std::unique_ptr<FilmWriter> video_writer(const std::filesystem::path& path, ImageSize size,
                                         double frames_per_second) {
  return std::make_unique<Video>(path, size, frames_per_second);
}

}  // namespace pitchlight
