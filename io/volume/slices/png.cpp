#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <new>
#include <span>
#include <string>

#include "io/base/text.hpp"
#include "io/picture/scene_keyword.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/slices/picture.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::io {
namespace {

// Looks at the chunks' names only, as a scene can be long and compressed.
bool holds_scene(const File& file) {
  constexpr int most_chunks = 64;
  std::uint64_t at = 8;
  for (int chunk = 0; chunk < most_chunks; ++chunk) {
    const std::string start = file.text(at, 8 + png_scene_keyword.size() + 1);
    if (start.size() <= 8 || start.substr(4, 4) == "IDAT") break;
    if (start.substr(8) == std::string(png_scene_keyword) + '\0') return true;
    at += std::uint64_t{12} + number_at<std::uint32_t>(start, 0, std::endian::big);
  }
  return false;
}

class PngDecoder {
 public:
  explicit PngDecoder(const File& file) : file_(file) {
    const auto fail = [](png_structp png, png_const_charp cause) {
      static_cast<PngDecoder*>(png_get_error_ptr(png))->cause_ = cause;
      png_longjmp(png, 1);
    };
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    png_set_read_fn(png_, this, [](png_structp png, png_bytep out, std::size_t count) {
      if (!static_cast<PngDecoder*>(png_get_io_ptr(png))->fill({reinterpret_cast<std::byte*>(out), count}))
        png_error(png, "it ends too soon");
    });
  }
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  Picture read_header() {
    if (info_ == nullptr) throw std::bad_alloc();
    guarded([this] {
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Profiles, text and so on.
      png_read_info(png_, info_);
      if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_GRAY && png_get_bit_depth(png_, info_) < 8)
        png_set_expand_gray_1_2_4_to_8(png_);
      png_set_packing(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    return {.width = png_get_image_width(png_, info_),
            .height = png_get_image_height(png_, info_),
            .samples = png_get_channels(png_, info_),
            .sample_bytes = png_get_bit_depth(png_, info_) / 8U,
            .palette = palette(),
            .holds_scene = holds_scene(file_)};
  }

  void read_pixels(Picture& picture) {
    picture.pixels.resize(picture.row_bytes() * picture.height);
    guarded([&] {
      for (std::uint64_t row = 0; row < passes_ * picture.height; ++row)
        png_read_row(png_,
                     reinterpret_cast<png_bytep>(&picture.pixels[row % picture.height * picture.row_bytes()]),
                     nullptr);
      png_read_end(png_, nullptr);
    });
  }

 private:
  // libpng reports errors by a long jump, so `work` must hold nothing that has a destructor.
  template <class Work>
  void guarded(Work work) {
    if (setjmp(png_jmpbuf(png_)) != 0)  // NOLINT(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
      refuse(file_.path(), fmt::format("The PNG file is cut short or corrupt ({}).", cause_));
    work();
  }

  bool fill(std::span<std::byte> out) noexcept {
    try {
      file_.read(position_, out);
    } catch (const std::exception&) {
      return false;
    }
    position_ += out.size();
    return true;
  }

  Palette palette() const {
    if (png_get_color_type(png_, info_) != PNG_COLOR_TYPE_PALETTE) return {};
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int count = 0, alpha_count = 0;
    png_get_PLTE(png_, info_, &colours, &count);
    png_get_tRNS(png_, info_, &alphas, &alpha_count, nullptr);
    Palette all(256, {0, 0, 0, 255});
    for (int i = 0; i < count; ++i)
      all.at(i) = {colours[i].red, colours[i].green, colours[i].blue,
                   i < alpha_count ? alphas[i] : png_byte{255}};
    return all;
  }

  const File& file_;
  std::uint64_t position_ = 0, passes_ = 1;
  std::string cause_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

}  // namespace

Picture read_png(const File& file, const WantPixels& want_pixels) {
  PngDecoder decoder(file);
  Picture picture = decoder.read_header();
  constexpr std::uint64_t most_pixels_per_byte = std::uint64_t{1032} * 8;  // Bits, deflated as far as can be.
  if (picture.width * picture.height / most_pixels_per_byte > file.size()) {
    refuse(file.path(),
           fmt::format("The file is cut short, or its header is wrong: it cannot hold {}x{} pixels.",
                       picture.width, picture.height));
  }
  if (want_pixels(picture)) decoder.read_pixels(picture);
  return picture;
}

}  // namespace pitchlight::io
