#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <csetjmp>
#include <cstdio>
#include <memory>
#include <system_error>

#include "io/base/text.hpp"
#include "io/volume/slices/picture.hpp"

// These two need FILE to be declared first.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace pitchlight::io {
namespace {

constexpr int most_scans = 100;  // A progressive file has about ten, and each takes a pass over the picture.

class JpegDecoder {
 public:
  explicit JpegDecoder(const File& file) : path_(file.path()), stream_(std::fopen(path_.c_str(), "rbe")) {
    if (!stream_) refuse(path_, std::generic_category().message(errno) + ".");
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = fail;
    // After a warning, such as that the file has ended, libjpeg would make up the missing pixels.
    errors_.emit_message = [](j_common_ptr state, int level) {
      const int code = state->err->msg_code;
      if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR) fail(state);
    };
    watch_.progress_monitor = [](j_common_ptr state) {
      if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number <= most_scans) return;
      state->err->msg_code = JERR_BAD_PROG_SCRIPT;
      state->err->msg_parm.i[0] = most_scans;
      fail(state);
    };
  }
  ~JpegDecoder() { jpeg_destroy_decompress(&state_); }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;

  Picture read_header() {
    guarded([this] {
      jpeg_create_decompress(&state_);
      state_.progress = &watch_;
      jpeg_stdio_src(&state_, stream_.get());
      jpeg_read_header(&state_, TRUE);
    });
    if (state_.out_color_space != JCS_GRAYSCALE && state_.out_color_space != JCS_RGB)
      refuse(path_, "The JPEG file is neither grey nor RGB, and cannot be read.");
    return {.width = state_.image_width,
            .height = state_.image_height,
            .samples = state_.out_color_space == JCS_RGB ? 3U : 1U};
  }

  void read_pixels(Picture& picture) {
    picture.pixels.resize(picture.row_bytes() * picture.height);
    guarded([&] {
      jpeg_start_decompress(&state_);
      while (state_.output_scanline < state_.output_height) {
        auto* row = reinterpret_cast<JSAMPROW>(&picture.pixels[state_.output_scanline * picture.row_bytes()]);
        jpeg_read_scanlines(&state_, &row, 1);
      }
      jpeg_finish_decompress(&state_);
    });
  }

 private:
  struct Close {
    void operator()(std::FILE* stream) const {
      std::fclose(stream);
    }  // NOLINT(cert-err33-c): it was only read.
  };

  [[noreturn]] static void fail(j_common_ptr state) {
    auto& decoder = *static_cast<JpegDecoder*>(state->client_data);
    state->err->format_message(state, decoder.cause_.data());
    std::longjmp(decoder.way_out_, 1);  // NOLINT(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
  }

  // libjpeg's errors must not return, so `work` must hold nothing that has a destructor.
  template <class Work>
  void guarded(Work work) {
    if (setjmp(way_out_) != 0)  // NOLINT(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
      refuse(path_, fmt::format("The JPEG file is cut short, corrupt, or of a kind that cannot be read ({}).",
                                cause_.data()));
    work();
  }

  const std::filesystem::path& path_;
  std::unique_ptr<std::FILE, Close> stream_;
  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr watch_{};
  std::jmp_buf way_out_{};
  std::array<char, JMSG_LENGTH_MAX> cause_{};
};

}  // namespace

Picture read_jpeg(const File& file, const WantPixels& want_pixels) {
  JpegDecoder decoder(file);
  Picture picture = decoder.read_header();
  if (want_pixels(picture)) decoder.read_pixels(picture);
  return picture;
}

}  // namespace pitchlight::io
