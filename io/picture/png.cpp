#include "io/picture/png.hpp"

#include <png.h>

#include <algorithm>
#include <cstdio>
#include <span>
#include <vector>

#include "io/base/whole_file.hpp"
#include "io/picture/scene_keyword.hpp"
#include "io/scene/scene_file.hpp"
#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

// A long scene goes in several chunks, because programs that use libpng refuse one of over 8 MB.
std::vector<std::string> pieces_of(std::string_view text) {
  constexpr std::size_t piece_bytes = 4 << 20;
  std::vector<std::string> pieces;
  while (!text.empty()) {
    std::size_t end = std::min(text.size(), piece_bytes);
    while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80)
      ++end;  // Inside a UTF-8 letter.
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return pieces;
}

// libpng reports an error by a long jump, which must cross no destructor: `calls` holds only plain values.
template <class Calls>
bool succeeds(png_structp png, Calls calls) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  calls();
  return true;
}

[[noreturn]] void jump_quietly(png_structp png, png_const_charp /*message*/) {
  png_longjmp(png, 1);
}

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct PngReader {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, jump_quietly, ignore_warning);
  png_infop info = png_create_info_struct(png);

  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

struct PngWriter::State {
  PendingFile file;
  std::string encoded;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, jump_quietly, ignore_warning);
  png_infop info = png_create_info_struct(png);

  explicit State(const std::filesystem::path& path) : file(path) {}
  ~State() { png_destroy_write_struct(&png, &info); }

  template <class Calls>
  void encode(Calls calls) {
    if (info == nullptr || !succeeds(png, calls)) throw Error("The picture could not be encoded as PNG.");
    file.append(encoded);
    encoded.clear();
  }
};

PngWriter::PngWriter(const std::filesystem::path& path, ImageSize size, const PngOptions& options)
    : state_(std::make_unique<State>(path)) {
  png_structp png = state_->png;
  std::vector<std::string> pieces = pieces_of(options.scene);
  state_->encode([&] {
    const auto collect = [](png_structp from, png_bytep bytes, std::size_t count) {
      static_cast<std::string*>(png_get_io_ptr(from))->append(reinterpret_cast<const char*>(bytes), count);
    };
    png_set_write_fn(png, &state_->encoded, collect, [](png_structp) {});
    png_set_IHDR(png, state_->info, size.width, size.height, 8,
                 options.alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Several times quicker than the defaults, for files about a tenth larger.
    png_set_compression_level(png, 3);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_text text{};
    text.compression = PNG_ITXT_COMPRESSION_NONE;
    text.key = const_cast<char*>(png_scene_keyword.data());
    for (std::string& piece : pieces) {
      text.text = piece.data();
      png_set_text(png, state_->info, &text, 1);
    }
    png_write_info(png, state_->info);
    if (!options.alpha) png_set_filler(png, 0, PNG_FILLER_AFTER);
  });
}

PngWriter::~PngWriter() = default;

void PngWriter::append(const Image& band) {
  for (int y = 0; y < band.size.height; ++y)
    state_->encode([&] { png_write_row(state_->png, &band.at(0, y).r); });
}

void PngWriter::finish() {
  state_->encode([&] { png_write_end(state_->png, nullptr); });
  state_->file.commit();
}

void write_png(const std::filesystem::path& path, const Image& image, const PngOptions& options) {
  PngWriter writer(path, image.size, options);
  writer.append(image);
  writer.finish();
}

std::optional<std::string> read_png_scene(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rbe"));
  const PngReader reader;
  std::error_code unreachable;
  const std::uintmax_t file_bytes = file_size(path, unreachable);
  const auto read_header = [&] {
    // Version 1 put a scene of any length in one chunk.
    png_set_chunk_malloc_max(reader.png, std::clamp<std::uintmax_t>(file_bytes, 8 << 20, most_scene_bytes));
    png_init_io(reader.png, file.get());
    png_read_info(reader.png, reader.info);
  };
  if (!file || reader.info == nullptr || !succeeds(reader.png, read_header)) return std::nullopt;
  png_textp texts = nullptr;
  const int count = png_get_text(reader.png, reader.info, &texts, nullptr);
  std::string scene;
  for (const png_text& text : std::span(texts, count)) {
    if (text.key == png_scene_keyword) scene += text.text;
  }
  return scene.empty() ? std::nullopt : std::optional(std::move(scene));
}

}  // namespace pitchlight
