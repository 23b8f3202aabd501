#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>
#include <utility>

#include "io/text.hpp"
#include "io/view/film.hpp"
#include "io/view/whole_file.hpp"

namespace pitchlight {
namespace {

class Descriptor {
 public:
  Descriptor() = default;
  ~Descriptor() { reset(-1); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }
  void reset(int number) {
    if (number_ >= 0) close(number_);
    number_ = number;
  }

 private:
  int number_ = -1;
};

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
    Descriptor far_end;
    const bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
    frames_.reset(ends[0]);
    far_end.reset(ends[1]);
    messages_.reset(memfd_create("ffmpeg", MFD_CLOEXEC));
    if (!paired || messages_.get() < 0) refuse_to_start(errno);
    start(ffmpeg_words(file_.temporary_path(), lower_case_extension(path) == ".gif", size, rate),
          far_end.get());
  }

  ~Video() override {
    if (child_ == 0) return;
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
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
    frames_.reset(-1);
    int status = 0;
    while (waitpid(child_, &status, WNOHANG) == 0) {
      if (stop.stop_requested()) throw Cancelled();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    child_ = 0;
    if (status != 0) report_failure();
    file_.commit();
  }

 private:
  void start(std::vector<std::string> words, int input) {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages_.get(), STDERR_FILENO);
    const int error = posix_spawnp(&child_, argv.front(), &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) refuse_to_start(error);
  }

  [[noreturn]] static void refuse_to_start(int error) {
    throw Error(
        fmt::format("MP4 and GIF need the ffmpeg program, which did not start: {}. Install it (sudo apt "
                    "install ffmpeg), or "
                    "write numbered PNG frames.",
                    std::system_category().message(error)));
  }

  [[noreturn]] void report_failure() const {
    std::array<char, 400> text{};
    const ssize_t length = pread(messages_.get(), text.data(), text.size(), 0);
    const std::string_view said(text.data(), std::max<ssize_t>(length, 0));
    throw Error("ffmpeg could not write the film: " + io::printable(io::trimmed(said)));
  }

  PendingFile file_;
  Descriptor frames_, messages_;
  pid_t child_ = 0;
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
