#include "io/volume/formats/vtk_xml/data_array.hpp"

#include <fmt/core.h>
#include <lz4.h>
#include <lzma.h>
#include <tbb/parallel_for.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/data/packed_values.hpp"
#include "io/volume/data/text_values.hpp"
#include "io/volume/formats/vtk_xml/binary_stream.hpp"
#include "io/volume/raw/raw_name.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::vtk {
namespace {

constexpr std::uint64_t batch_bytes = 32 << 20;  // Of blocks that are decoded side by side.

using Block = std::span<const std::byte>;
using Codec = bool (*)(Block in, std::span<std::byte> out);  // Whether `in` held exactly so much.

bool inflate_block(Block in, std::span<std::byte> out) {
  uLongf found = out.size();
  return uncompress(reinterpret_cast<Bytef*>(out.data()), &found, reinterpret_cast<const Bytef*>(in.data()),
                    in.size()) == Z_OK &&
         found == out.size();
}

bool decode_lz4_block(Block in, std::span<std::byte> out) {
  return std::max(in.size(), out.size()) <= LZ4_MAX_INPUT_SIZE &&
         LZ4_decompress_safe(reinterpret_cast<const char*>(in.data()), reinterpret_cast<char*>(out.data()),
                             static_cast<int>(in.size()), static_cast<int>(out.size())) == std::ssize(out);
}

bool decode_xz_block(Block in, std::span<std::byte> out) {
  std::uint64_t most_memory = 128 << 20;  // Twice what the highest level needs.
  std::size_t used = 0, found = 0;
  return lzma_stream_buffer_decode(&most_memory, 0, nullptr, reinterpret_cast<const std::uint8_t*>(in.data()),
                                   &used, in.size(), reinterpret_cast<std::uint8_t*>(out.data()), &found,
                                   out.size()) == LZMA_OK &&
         found == out.size();
}

// Null for a file that is not compressed.
Codec codec_of(const XmlFile& file) {
  const std::string_view name = file.root().attribute("compressor").value();
  if (name.empty()) return nullptr;
  if (name == "vtkZLibDataCompressor") return inflate_block;
  if (name == "vtkLZ4DataCompressor") return decode_lz4_block;
  if (name == "vtkLZMADataCompressor") return decode_xz_block;
  refuse(file.path(), fmt::format("The VTK compressor {:.60} cannot be read.", name));
}

bool is_bits(pugi::xml_node array) {
  return lower_case(array.attribute("type").value()) == "bit";
}

std::string format_of(pugi::xml_node array) {
  return lower_case(array.attribute("format").as_string("ascii"));
}

bool is_appended_raw(const XmlFile& file, pugi::xml_node array) {
  return format_of(array) == "appended" &&
         lower_case(file.root().child("AppendedData").attribute("encoding").value()) == "raw";
}

// An array in binary: some counts, and then its bytes or its compressed blocks.
class BinaryArray {
 public:
  BinaryArray(const XmlFile& file, pugi::xml_node array)
      : file_(file), name_(array.attribute("Name").value()), stream_(open_stream(file, array)) {}

  // For one that is not compressed. Returns where the bytes begin.
  std::uint64_t pass_length(std::uint64_t expected) {
    const std::uint64_t found = next_count();
    // Some writers count the length itself.
    if (found != expected && found != expected + count_bytes()) refuse_length(expected, found);
    return stream_.position();
  }

  void read(std::span<std::byte> out, const Progress& progress) {
    if (const Codec codec = codec_of(file_)) return read_blocks(codec, out, progress);
    pass_length(out.size());
    for (std::uint64_t done = 0; done < out.size(); done += batch_bytes) {
      progress.advance(static_cast<double>(done) / static_cast<double>(out.size()));
      stream_.read(out.subspan(done, std::min(batch_bytes, out.size() - done)));
    }
  }

 private:
  static BinaryStream open_stream(const XmlFile& file, pugi::xml_node array) {
    if (format_of(array) == "binary") return {file.path(), array.child_value()};
    const std::optional<std::uint64_t> offset = to_count(array.attribute("offset").value()),
                                       start = file.appended_start();
    if (format_of(array) != "appended" || !offset || !start || *offset > max_stored_bytes)
      refuse(file.path(),
             fmt::format("The data of the array \"{:.80}\" is missing.", array.attribute("Name").value()));
    return {file.path(), *start + *offset, !is_appended_raw(file, array)};
  }

  std::uint64_t count_bytes() const {
    return lower_case(file_.root().attribute("header_type").value()) == "uint64" ? 8 : 4;
  }

  std::uint64_t next_count() {
    std::string bytes(count_bytes(), '\0');
    stream_.read(std::as_writable_bytes(std::span(bytes)));
    return bytes.size() == 8 ? number_at<std::uint64_t>(bytes, 0, file_.order())
                             : number_at<std::uint32_t>(bytes, 0, file_.order());
  }

  [[noreturn]] void refuse_length(std::uint64_t expected, std::uint64_t found) const {
    refuse(file_.path(),
           fmt::format("The array \"{:.80}\" does not match its extent: expected {} bytes, found {}.", name_,
                       grouped(expected), grouped(found)));
  }

  [[noreturn]] void refuse_corrupt() const {
    refuse(file_.path(),
           fmt::format("The compressed data of the array \"{:.80}\" is corrupt or cut short.", name_));
  }

  // Where each block ends, counted from the start of the first.
  std::vector<std::uint64_t> block_ends(std::uint64_t blocks) {
    if (blocks > stream_.most_left() / count_bytes()) refuse_corrupt();
    require_memory(blocks * sizeof(std::uint64_t), file_.path());
    std::vector<std::uint64_t> ends(blocks + 1);
    for (std::uint64_t i = 0; i < blocks; ++i) {
      ends[i + 1] = ends[i] + std::min(next_count(), max_stored_bytes);
      if (ends[i + 1] > stream_.most_left()) refuse_corrupt();
    }
    return ends;
  }

  void read_blocks(Codec codec, std::span<std::byte> out, const Progress& progress) {
    const std::uint64_t blocks = next_count(), each = next_count(), last = next_count();
    if (blocks == 0 || each == 0 || each > max_stored_bytes / blocks || last > each) refuse_corrupt();
    if (const std::uint64_t found = (blocks - 1) * each + (last == 0 ? each : last); found != out.size())
      refuse_length(out.size(), found);
    const std::vector<std::uint64_t> ends = block_ends(blocks);
    for (std::uint64_t first = 0, end = 0; first < blocks; first = end) {
      progress.advance(static_cast<double>(first) / static_cast<double>(blocks));
      end = std::min(blocks, first + divide_up(batch_bytes, each));
      Buffer batch(ends[end] - ends[first], file_.path());
      stream_.read(batch.span());
      tbb::parallel_for(first, end, [&](std::uint64_t i) {
        if (!codec(batch.span().subspan(ends[i] - ends[first], ends[i + 1] - ends[i]),
                   out.subspan(i * each, std::min(each, out.size() - i * each))))
          refuse_corrupt();
      });
    }
  }

  const XmlFile& file_;
  std::string_view name_;
  BinaryStream stream_;
};

}  // namespace

std::optional<VoxelType> type_of(pugi::xml_node array) {
  return is_bits(array) ? VoxelType::uint8 : type_spelled(array.attribute("type").value());
}

std::optional<std::uint64_t> plain_offset(const XmlFile& file, pugi::xml_node array, std::uint64_t bytes) {
  if (!is_appended_raw(file, array) || is_bits(array) || codec_of(file) != nullptr) return std::nullopt;
  return BinaryArray(file, array).pass_length(bytes);
}

void read_array(const XmlFile& file, pugi::xml_node array, std::endian order, std::span<std::byte> out,
                const Progress& progress) {
  const VoxelType type = type_of(array).value_or(VoxelType::uint8);
  const bool text = format_of(array) == "ascii";
  if (text) {
    parse_values(array.child_value(), {.type = type, .refused_surplus = 1}, out, file.path(), progress);
  } else if (is_bits(array)) {
    const auto packed = std::make_shared<Buffer>(divide_up(out.size(), 8), file.path());
    BinaryArray(file, array).read(packed->span(), progress);
    UnpackedBytes(packed, 0, {.bits = 1, .run = out.size(), .high_first = true}, out.size()).read(0, out);
  } else {
    BinaryArray(file, array).read(out, progress);
  }
  if ((text ? std::endian::native : file.order()) != order) swap_bytes(out, bytes_of(type));
}

}  // namespace pitchlight::io::vtk
