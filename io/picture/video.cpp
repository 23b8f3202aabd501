#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <thread>

#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"
#include "io/picture/band_worker.hpp"
#include "io/picture/film_writer.hpp"
#include "os/process.hpp"

namespace pitchlight {
namespace {

using Words = std::vector<std::string>;

// The prefix keeps any name from being read as a protocol.
std::string address_of(const PendingFile& file) {
  return "file:" + file.temporary_path().string();
}

// One run of ffmpeg, which writes `output` and may be sent raw frames.
class Ffmpeg {
 public:
  Ffmpeg(Words words, const PendingFile& output) {
    words.insert(words.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error", "-y"});
    words.push_back(address_of(output));
    // A socket, unlike a pipe, can be written to with no SIGPIPE if ffmpeg gives up.
    std::array<int, 2> ends{-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw Error("No connection to ffmpeg could be made: " + std::system_category().message(errno) + ".");
    input_.reset(ends[0]);
    const Descriptor far_end(ends[1]);
    try {
      process_.emplace(
          Launch{.words = std::move(words), .input = far_end.get(), .errors = messages_.descriptor()});
    } catch (const InputError& error) {
      throw Error(
          fmt::format("{} MP4 and GIF need the ffmpeg program. Install it (sudo apt install ffmpeg), or "
                      "write numbered PNG frames.",
                      error.what()));
    }
  }

  // The socket is shut first, since the worker may be waiting for ffmpeg to read.
  ~Ffmpeg() {
    if (input_.get() >= 0) shutdown(input_.get(), SHUT_RDWR);
  }
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  void append(Image band) { worker_.push(std::move(band)); }

  void finish(const std::stop_token& stop) {
    worker_.wait();
    input_.reset();
    while (!stop.stop_requested() && !process_->poll())
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (stop.stop_requested()) throw Cancelled();
    if (process_->wait().status != 0) report_failure();
  }

 private:
  void send_band(const Image& band) {
    std::string_view bytes(reinterpret_cast<const char*>(band.pixels.data()),
                           band.pixels.size() * sizeof(Rgba8));
    while (!bytes.empty()) {
      const ssize_t sent = send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) report_failure();
      if (sent > 0) bytes.remove_prefix(sent);
    }
  }

  [[noreturn]] void report_failure() const {
    throw Error("ffmpeg could not write the film: " +
                io::printable(io::trimmed(messages_.read().substr(0, 400))));
  }

  Descriptor input_;
  MemoryFile messages_;
  std::optional<Process> process_;
  BandWorker worker_{[this](const Image& band) { send_band(band); }, [] {}};
};

Words from_raw_frames(ImageSize size, double rate, Words encoding) {
  encoding.insert(encoding.begin(), {"-f", "rawvideo", "-pixel_format", "rgb0", "-video_size",
                                     fmt::format("{}x{}", size.width, size.height), "-framerate",
                                     fmt::format("{}", rate), "-i", "pipe:0"});
  return encoding;
}

class Mp4 final : public FilmWriter {
 public:
  // Players want 4:2:0, which needs even sides: an odd one is stretched by a pixel.
  Mp4(const std::filesystem::path& path, ImageSize size, double rate)
      : file_(path),
        ffmpeg_(from_raw_frames(size, rate,
                                {"-vf", "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709,setsar=1",
                                 "-pix_fmt", "yuv420p", "-colorspace", "bt709", "-c:v", "libx264", "-crf",
                                 "16", "-movflags", "+faststart", "-f", "mp4"}),
                file_) {}

  void append(Image band) override { ffmpeg_.append(std::move(band)); }

  void finish(const std::stop_token& stop) override {
    ffmpeg_.finish(stop);
    file_.commit();
  }

 private:
  PendingFile file_;
  Ffmpeg ffmpeg_;
};

// The palette is chosen from all the frames. Until then they wait on disk, losslessly compressed, because a
// single run of ffmpeg would hold them in memory.
class Gif final : public FilmWriter {
 public:
  Gif(const std::filesystem::path& path, ImageSize size, double rate)
      : file_(path),
        frames_(path),
        palette_(path),
        ffmpeg_(from_raw_frames(size, rate, {"-pix_fmt", "bgr0", "-c:v", "ffv1", "-f", "nut"}), frames_) {}

  void append(Image band) override { ffmpeg_.append(std::move(band)); }

  void finish(const std::stop_token& stop) override {
    ffmpeg_.finish(stop);
    Ffmpeg({"-f", "nut", "-i", address_of(frames_), "-vf", "palettegen", "-c:v", "png", "-f", "image2pipe"},
           palette_)
        .finish(stop);
    Ffmpeg({"-f", "nut", "-i", address_of(frames_), "-f", "png_pipe", "-i", address_of(palette_), "-lavfi",
            "paletteuse=dither=bayer", "-f", "gif"},
           file_)
        .finish(stop);
    file_.commit();
  }

 private:
  PendingFile file_, frames_, palette_;  // The last two are never committed.
  Ffmpeg ffmpeg_;
};

}  // namespace

bool is_video(const std::filesystem::path& path) {
  return io::is_one_of(lower_case_extension(path), ".mp4 .gif");
}

std::unique_ptr<FilmWriter> video_writer(const std::filesystem::path& path, ImageSize size,
                                         double frames_per_second) {
  if (lower_case_extension(path) == ".gif") return std::make_unique<Gif>(path, size, frames_per_second);
  return std::make_unique<Mp4>(path, size, frames_per_second);
}

}  // namespace pitchlight
