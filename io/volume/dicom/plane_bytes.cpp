#include "io/volume/dicom/plane_bytes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <type_traits>

#include "io/volume/dicom/codec.hpp"

namespace pitchlight::io::dicom {
namespace {

struct Piece {
  std::filesystem::path path;
  std::shared_ptr<const Bytes> memory;  // Empty for pixels that are read from the file.
  std::uint64_t offset = 0;             // Of the plane's first pixel.
  std::endian order = std::endian::native;
  PixelFormat format;
  ValueMap values;

  std::shared_ptr<const CompressedFrames> frames;  // For a compressed plane. Its offset is within `frame`.
  std::uint64_t frame = 0;

  // `once` is for a reader that keeps the plane itself.
  void read(std::uint64_t skip, std::span<std::byte> out, bool once, const std::stop_token& stop) const {
    if (frames && once && out.size() == format.frame_bytes()) return frames->decode_frame(frame, out, stop);
    if (frames) return frames->read({{offset + skip, frame, 0}, {out.size(), 1, 1}}, {}, out, stop);
    if (memory) return memory->read(offset + skip, out);
    File(path).read(offset + skip, out);
  }
};

// The bits beside the stored ones may hold an overlay, and a sign need not be extended into them. Padding
// that needs those bits keeps them, or it would turn into a value that data has too.
template <class Word>
void keep_stored_bits(std::span<std::byte> pixels, const PixelFormat& format,
                      std::optional<ValueRange> padding) {
  constexpr std::uint32_t bits = 8 * sizeof(Word);
  const std::uint32_t above = bits - 1 - format.high_bit, spare = bits - format.bits_stored;
  for (std::size_t at = 0; at < pixels.size(); at += sizeof(Word)) {
    Word word;
    std::memcpy(&word, &pixels[at], sizeof word);
    if (padding && padding->holds(static_cast<double>(word))) continue;
    word = static_cast<Word>(static_cast<Word>(word << above) >> spare);
    std::memcpy(&pixels[at], &word, sizeof word);
  }
}

void to_rgb(std::span<std::byte> pixels) {
  for (std::size_t at = 0; at < pixels.size(); at += 3) {
    const double luma = std::to_integer<int>(pixels[at]);
    const double blue = std::to_integer<int>(pixels[at + 1]) - 128,
                 red = std::to_integer<int>(pixels[at + 2]) - 128;
    const std::array rgb{luma + 1.402 * red, luma - 0.344136 * blue - 0.714136 * red, luma + 1.772 * blue};
    for (std::size_t i = 0; i < 3; ++i)
      pixels[at + i] = static_cast<std::byte>(std::lround(std::clamp(rgb[i], 0.0, 255.0)));
  }
}

void make_plain(std::span<std::byte> pixels, const Piece& piece) {
  const PixelFormat& format = piece.format;
  if (piece.order != std::endian::native) {
    for (std::size_t at = 0; at < pixels.size(); at += format.type.bytes)
      std::ranges::reverse(pixels.subspan(at, format.type.bytes));
  }
  if (format.bits_stored < 8 * format.type.bytes) {
    visit_type(*delivered_type(format.type), [&]<class Word>(Word) {
      if constexpr (std::is_integral_v<Word>) keep_stored_bits<Word>(pixels, format, piece.values.padding);
    });
  }
  if (format.luminance_chroma) to_rgb(pixels);
}

// Planes end to end, in the host's byte order. Reads begin and end on whole values.
class PlaneBytes final : public Bytes {
 public:
  PlaneBytes(std::vector<Piece> pieces, std::uint64_t row_values, std::uint64_t rows, bool rescale)
      : pieces_(std::move(pieces)),
        row_values_(row_values),
        rescale_(rescale),
        row_bytes_(row_values * (rescale ? sizeof(float) : pieces_.front().format.type.bytes)),
        plane_bytes_(row_bytes_ * rows) {}

  std::uint64_t size() const override { return pieces_.size() * plane_bytes_; }

  void read(std::uint64_t offset, std::span<std::byte> out) const override { read(offset, out, false, {}); }

  void read(std::uint64_t offset, std::span<std::byte> out, bool once, const std::stop_token& stop) const {
    while (!out.empty()) {
      const std::uint64_t within = offset % plane_bytes_;
      const auto part = out.first(std::min<std::uint64_t>(out.size(), plane_bytes_ - within));
      const Piece& piece = pieces_.at(offset / plane_bytes_);
      if (!rescale_ && !piece.format.luminance_chroma && piece.format.row_bytes() == row_bytes_) {
        piece.read(within, part, once, stop);
        make_plain(part, piece);
      } else {
        read_by_rows(piece, within, part, once, stop);
      }
      offset += part.size();
      out = out.subspan(part.size());
    }
  }

 private:
  void read_by_rows(const Piece& piece, std::uint64_t within, std::span<std::byte> out, bool once,
                    const std::stop_token& stop) const {
    const std::uint64_t first = within / row_bytes_,
                        rows = divide_up(within + out.size(), row_bytes_) - first;
    const std::uint64_t pitch = piece.format.row_bytes(), stored_row = row_values_ * piece.format.type.bytes;
    std::vector<std::byte> stored((rows - 1) * pitch + stored_row);
    piece.read(first * pitch, stored, once, stop);
    for (std::uint64_t row = 1; row < rows; ++row)
      std::memmove(&stored[row * stored_row], &stored[row * pitch], stored_row);
    stored.resize(rows * stored_row);
    make_plain(stored, piece);
    if (!rescale_) {
      std::memcpy(out.data(), &stored[within % row_bytes_], out.size());
      return;
    }
    std::vector<double> values(out.size() / sizeof(float));
    decode_voxels(std::span(stored).subspan(within % row_bytes_ / sizeof(float) * piece.format.type.bytes),
                  *delivered_type(piece.format.type), std::endian::native, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto physical = static_cast<float>(piece.values.to_physical(values[i]));
      std::memcpy(&out[i * sizeof physical], &physical, sizeof physical);
    }
  }

  std::vector<Piece> pieces_;
  std::uint64_t row_values_;
  bool rescale_;
  std::uint64_t row_bytes_, plane_bytes_;
};

std::vector<Piece> locate(std::span<const Plane> planes, const Progress& progress) {
  // The tiles of a mosaic share one frame, which is decoded once.
  std::map<std::pair<const DicomFile*, std::uint64_t>, std::uint64_t> slots;
  std::vector<Plane> compressed;
  for (const Plane& plane : planes) {
    if (plane.file->compressed && slots.try_emplace({plane.file, plane.frame}, compressed.size()).second)
      compressed.push_back(plane);
  }
  const auto frames = compressed.empty() ? nullptr : std::make_shared<CompressedFrames>(compressed, progress);

  std::vector<Piece> pieces;
  pieces.reserve(planes.size());
  for (const Plane& plane : planes) {
    const DicomFile& file = *plane.file;
    const PixelFormat& format = plane.format;
    const std::uint64_t corner = plane.corner.y * format.row_bytes() + plane.corner.x * format.type.bytes;
    if (file.compressed) {
      pieces.push_back({.offset = corner,
                        .format = format,
                        .values = plane.values,
                        .frames = frames,
                        .frame = slots.at({&file, plane.frame})});
    } else {
      pieces.push_back({file.path, file.inflated,
                        file.pixels.front().offset + plane.frame * format.frame_bytes() + corner, file.order,
                        format, plane.values});
    }
  }
  return pieces;
}

}  // namespace

void attach_planes(StoredVolume& volume, std::vector<Plane> planes, const Progress& progress) {
  adopt_stream_depths(planes);
  const Plane& first = planes.front();
  const bool rescale = first.values.table || std::ranges::any_of(planes, [&](const Plane& plane) {
                         return plane.values != first.values || plane.format.type != first.format.type;
                       });
  if (!rescale) {
    volume.info.slope = first.values.slope;
    volume.info.intercept = first.values.intercept;
    volume.info.padding = first.values.padding;
  }
  const bool planar = first.format.planar;
  const std::uint64_t samples = volume.info.channels = first.format.samples;
  const std::string_view photometric = first.file->text("photometric"_tag);
  volume.info.rgb = samples == 3 && (photometric == "RGB" || photometric.starts_with("YBR_"));
  volume.info.inverted = photometric == "MONOCHROME1";
  volume.type = rescale ? stored_type(VoxelType::float32) : first.format.type;
  volume.order = std::endian::native;
  volume.set_packed(planar ? "xyczt" : "cxyzt", first.file->path);
  const auto bytes =
      std::make_shared<PlaneBytes>(locate(planes, progress), first.size.x * (planar ? 1 : samples),
                                   first.size.y * (planar ? samples : 1), rescale);
  volume.bytes = bytes;
  if (std::ranges::none_of(planes, [](const Plane& plane) { return plane.file->compressed; })) return;
  const VolumeInfo& info = volume.info;
  const ArrayShape plane =
      planar ? ArrayShape{samples, info.size.y, info.size.x} : ArrayShape{info.size.y, info.size.x, samples};
  volume.chunks = {
      {.shape = {info.frames, info.size.z, plane[0], plane[1], plane[2]},
       .chunk = {1, 1, plane[0], plane[1], plane[2]},
       .decode = [bytes, slices = info.size.z](const ArrayShape& origin, std::span<std::byte> out,
                                               const std::stop_token& stop) {
         bytes->read((origin[0] * slices + origin[1]) * out.size(), out, true, stop);
       }}};
}

}  // namespace pitchlight::io::dicom
