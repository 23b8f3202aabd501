#include "cuda/lab/row_map.hpp"

#include "copy3d/rules/refusals.hpp"

namespace pitchlight::lab {
namespace {

constexpr std::uint64_t shown_rows = 5;
constexpr std::size_t most_pieces = 2048;

// Any step, as the cudaMemcpy3D that would do the same.
copy3d::Call call_of(const Experiment& experiment, std::size_t index) {
  const Step& step = experiment.steps.at(index);
  if (step.action == Action::copy_3d) return step.call;
  return {{experiment.buffers.at(step.from).memory},
          {experiment.buffers.at(step.to).memory},
          {step.size.value(), 1, 1}};
}

std::vector<RowPiece> pieces_of(const copy3d::Call& call) {
  std::vector<RowPiece> pieces;
  if (call.empty() || refusal_of(call)) return pieces;
  const copy3d::Walk from = walk_of(call, copy3d::End::src), to = walk_of(call, copy3d::End::dst);
  const std::uint64_t source_pitch = call.src.memory.pitch.value(),
                      source_row = call.src.memory.row().value();
  const std::uint64_t pitch = call.dst.memory.pitch.value(), length = call.row().value();
  for (std::uint64_t line = 0; line / call.extent.y < call.extent.z && pieces.size() < most_pieces; ++line) {
    const std::uint64_t y = line % call.extent.y, z = line / call.extent.y;
    for (std::uint64_t done = 0; done < length && pieces.size() < most_pieces; done += pieces.back().size) {
      const std::uint64_t read = from.row(y, z).value() + done, written = to.row(y, z).value() + done,
                          x = read % source_pitch;
      const std::uint64_t size = std::min(
          {length - done, pitch - written % pitch, (x < source_row ? source_row : source_pitch) - x});
      pieces.push_back({written / pitch, written % pitch, size,
                        x < source_row ? std::optional(read / source_pitch) : std::nullopt, x});
    }
  }
  return pieces;
}

RowWindow window_of(const copy3d::Memory& memory, std::uint64_t first, std::vector<RowPiece> pieces) {
  const std::uint64_t rows = memory.size.height * memory.size.depth, count = std::min(shown_rows, rows);
  first = std::min(first, rows - count);
  std::erase_if(pieces, [&](const RowPiece& piece) { return piece.row - first >= count; });
  return {memory, first, count, std::move(pieces)};
}

}  // namespace

RowMap map_rows(const Case& which) {
  const Experiment& right = which.right ? *which.right : which.tried;
  std::size_t step = 0;
  for (std::size_t i = std::min(right.steps.size(), which.tried.steps.size()); i-- > 0;) {
    if (call_of(which.tried, i) != call_of(right, i)) step = i;
  }
  const copy3d::Call tried = call_of(which.tried, step), meant = call_of(right, step);
  const std::vector<RowPiece> meant_pieces = pieces_of(meant), went_pieces = pieces_of(tried);
  auto first = std::ranges::mismatch(meant_pieces, went_pieces).in1;
  if (first == meant_pieces.end()) first = meant_pieces.begin();
  first -= std::min<std::ptrdiff_t>(first - meant_pieces.begin(), 2);
  const RowPiece start = first != meant_pieces.end() ? *first : RowPiece{};

  RowMap map{window_of(tried.src.memory, start.source_row.value_or(0), {}),
             window_of(meant.dst.memory, start.row, meant_pieces),
             window_of(tried.dst.memory, start.row, went_pieces), refusal_of(tried).has_value()};
  for (std::uint64_t row = map.source.first; row < map.source.first + map.source.count; ++row)
    map.source.pieces.push_back({row, 0, tried.src.memory.row().value(), row});
  return map;
}

}  // namespace pitchlight::lab
