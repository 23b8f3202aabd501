#include "io/picture/png.hpp"

#include <isa-l/igzip_lib.h>
#include <png.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "io/base/text.hpp"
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

  // libpng frames the chunks, but its zlib would take ten times as long over the pixels as ISA-L does.
  isal_zstream stream{};
  std::vector<std::uint8_t> tables = std::vector<std::uint8_t>(ISAL_DEF_LVL2_DEFAULT);
  std::vector<std::uint8_t> packed = std::vector<std::uint8_t>(1 << 16);
  std::vector<std::uint8_t> above, row, filtered;  // Without any alpha that is not kept.
  bool alpha = false;

  explicit State(const std::filesystem::path& path) : file(path) {
    isal_deflate_init(&stream);
    stream.level = 2;
    stream.level_buf = tables.data();
    stream.level_buf_size = static_cast<std::uint32_t>(tables.size());
    stream.gzip_flag = IGZIP_ZLIB;
    stream.next_out = packed.data();
    stream.avail_out = static_cast<std::uint32_t>(packed.size());
  }
  ~State() { png_destroy_write_struct(&png, &info); }

  template <class Calls>
  void encode(Calls calls) {
    if (info == nullptr || !succeeds(png, calls)) throw Error("The picture could not be encoded as PNG.");
    file.append(encoded);
    encoded.clear();
  }

  void write_chunk(const char* name, std::size_t bytes) {
    encode([&] { png_write_chunk(png, reinterpret_cast<png_const_bytep>(name), packed.data(), bytes); });
  }

  // Each byte less the one above it.
  void filter(const Rgba8* pixels) {
    if (alpha) {
      std::memcpy(row.data(), pixels, row.size());
    } else {
      for (std::size_t at = 0; at < row.size(); at += 3) std::memcpy(&row[at], pixels++, 3);
    }
    filtered.resize(filtered.size() + 1 + row.size(), PNG_FILTER_VALUE_UP);
    std::ranges::transform(row, above, filtered.end() - std::ssize(row), std::minus<std::uint8_t>());
    std::swap(row, above);
  }

  void deflate(bool last) {
    stream.next_in = filtered.data();
    stream.avail_in = static_cast<std::uint32_t>(filtered.size());
    stream.end_of_stream = last ? 1 : 0;
    for (bool more = true; more;) {
      if (isal_deflate(&stream) != COMP_OK) throw Error("The picture could not be compressed.");
      more = last ? stream.internal_state.state != ZSTATE_END : stream.avail_in > 0;
      if (stream.avail_out > 0 && (more || !last)) continue;
      write_chunk("IDAT", packed.size() - stream.avail_out);
      stream.next_out = packed.data();
      stream.avail_out = static_cast<std::uint32_t>(packed.size());
    }
    filtered.clear();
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
    png_text text{};
    text.compression = PNG_ITXT_COMPRESSION_NONE;
    text.key = const_cast<char*>(png_scene_keyword.data());
    for (std::string& piece : pieces) {
      text.text = piece.data();
      png_set_text(png, state_->info, &text, 1);
    }
    png_write_info(png, state_->info);
  });
  state_->alpha = options.alpha;
  state_->above = state_->row =
      std::vector<std::uint8_t>(static_cast<std::size_t>(size.width) * (options.alpha ? 4 : 3));
}

PngWriter::~PngWriter() = default;

void PngWriter::append(const Image& band) {
  constexpr std::size_t piece_bytes = 128 << 10;  // It stays in a core's cache.
  for (int y = 0; y < band.size.height; ++y) {
    state_->filter(&band.at(0, y));
    if (state_->filtered.size() >= piece_bytes) state_->deflate(false);
  }
}

void PngWriter::finish() {
  state_->deflate(true);
  state_->write_chunk("IEND", 0);
  state_->file.commit();
}

void write_png(const std::filesystem::path& path, const Image& image, const PngOptions& options) {
  PngWriter writer(path, image.size, options);
  writer.append(image);
  writer.finish();
}

Image read_png_pixels(const std::filesystem::path& path, ImageSize size) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_imagep)> owner(&png, png_image_free);
  Image image(size);
  const bool fits = png_image_begin_read_from_file(&png, path.c_str()) != 0 &&
                    std::cmp_equal(png.width, size.width) && std::cmp_equal(png.height, size.height);
  png.format = PNG_FORMAT_RGBA;
  if (!fits || png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0)
    io::refuse(path, "This picture is missing or damaged. Delete it, and run the same command again.");
  return image;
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
