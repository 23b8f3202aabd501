#include "io/volume/write/gzip_file.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "io/base/whole_file.hpp"
#include "io/volume/data/bytes.hpp"

namespace pitchlight::io {
namespace {

constexpr std::uint64_t piece_bytes = 2 << 20, most_pieces = 64;

using Offset = std::uint64_t;

struct Piece {
  std::string plain, packed;
};

std::uint8_t* bytes_in(std::string& text) {
  return reinterpret_cast<std::uint8_t*>(text.data());
}

// After a full flush, the next piece's blocks can follow with no knowledge of this one.
std::string deflated(std::string& plain, bool last) {
  std::string packed(plain.size() + plain.size() / 8 + 1024, '\0');
  std::vector<std::uint8_t> tables(ISAL_DEF_LVL2_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_init(stream.get());
  stream->level = 2;
  stream->level_buf = tables.data();
  stream->level_buf_size = static_cast<std::uint32_t>(tables.size());
  stream->flush = last ? NO_FLUSH : FULL_FLUSH;
  stream->end_of_stream = last ? 1 : 0;
  stream->next_in = bytes_in(plain);
  stream->avail_in = static_cast<std::uint32_t>(plain.size());
  stream->next_out = bytes_in(packed);
  stream->avail_out = static_cast<std::uint32_t>(packed.size());
  if (isal_deflate(stream.get()) != COMP_OK || stream->avail_out == 0)
    throw std::logic_error("gzip_file: a piece could not be compressed");
  packed.resize(stream->total_out);
  return packed;
}

}  // namespace

void gzip_file(const std::filesystem::path& from, const std::filesystem::path& to, const Progress& progress) {
  using namespace std::string_view_literals;
  const File input(from);
  PendingFile output(to);
  output.append("\x1f\x8b\x08\0\0\0\0\0\0\x03"sv);  // Deflate, with no name and no time, made on Unix.
  Offset next = 0;
  std::uint32_t checksum = 0;
  // A pipeline that is stopped never destroys what it carries, so it carries only offsets.
  std::vector<std::optional<Piece>> pieces(most_pieces);
  const auto piece_at = [&](Offset offset) -> auto& { return pieces[offset / piece_bytes % most_pieces]; };
  const auto begin = [&](tbb::flow_control& flow) {
    if (next >= input.size()) flow.stop();
    return std::exchange(next, next + piece_bytes);
  };
  const auto pack = [&](Offset offset) {
    Piece& piece = piece_at(offset).emplace(Piece{input.text(offset, piece_bytes)});
    piece.packed = deflated(piece.plain, offset + piece_bytes >= input.size());
    return offset;
  };
  const auto append = [&](Offset offset) {
    Piece piece = std::exchange(piece_at(offset), std::nullopt).value();
    checksum = crc32_gzip_refl(checksum, bytes_in(piece.plain), piece.plain.size());
    output.append(piece.packed);
    progress.advance(static_cast<double>(offset) / static_cast<double>(input.size()));
  };
  tbb::parallel_pipeline(most_pieces,
                         tbb::make_filter<void, Offset>(tbb::filter_mode::serial_in_order, begin) &
                             tbb::make_filter<Offset, Offset>(tbb::filter_mode::parallel, pack) &
                             tbb::make_filter<Offset, void>(tbb::filter_mode::serial_in_order, append));
  std::string trailer;
  for (const std::uint64_t number : {std::uint64_t{checksum}, input.size()}) {
    for (int shift = 0; shift < 32; shift += 8) trailer += static_cast<char>(number >> shift);
  }
  output.append(trailer);
  output.commit();
}

}  // namespace pitchlight::io
