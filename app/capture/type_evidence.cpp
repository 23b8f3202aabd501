// The raw guesser ranks types by how well the bytes compress. Programs often hold whole numbers as floats, or
// floats as doubles, which compress well as other types too, so its ranking alone is no evidence against a
// call.
#include "app/capture/type_evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

constexpr double like_a_picture = 0.25, like_noise = 0.05;
constexpr double fewest_changes = 200;

// How much more often a voxel is nearer in value to its neighbour than to one far away: 0 for noise, and 1 at
// most. Floats of absurd sizes, as integers give, count against it. Empty where too few voxels differ to
// tell.
std::optional<double> coherence(const std::vector<io::SampleBlock>& blocks, io::VoxelCoding coding) {
  std::vector<double> values;
  for (const io::SampleBlock& block : blocks) {
    const std::size_t count = block.bytes.size() / bytes_of(coding.type);
    values.resize(values.size() + count);
    decode_voxels(block.bytes, coding.type, coding.order, std::span(values).last(count));
  }
  // Only voxels that differ from their neighbours count, so that an empty background does not.
  std::vector<std::size_t> changes;
  for (std::size_t i = coding.channels; i < values.size(); ++i) {
    if (std::isfinite(values[i] - values[i - coding.channels]) && values[i] != values[i - coding.channels])
      changes.push_back(i);
  }
  double score = 0;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const double value = values[changes[i]],
                 other = values[changes[(i * 0x9e3779b97f4a7c15 >> 16U) % changes.size()]];
    const double near = std::abs(value - values[changes[i] - coding.channels]), far = std::abs(value - other);
    const bool absurd =
        is_floating(coding.type) && value != 0 && (std::abs(value) < 1e-37 || std::abs(value) > 1e30);
    score += absurd || near > far ? -1 : near < far ? 1 : 0;
  }
  const auto count = static_cast<double>(changes.size());
  return count < fewest_changes ? std::nullopt : std::optional(score / count);
}

std::optional<io::VoxelCoding> first_coherent(const std::vector<io::SampleBlock>& blocks,
                                              std::vector<io::CodingGuess> guesses) {
  // Any wide type also passes for several channels of bytes, and a zero byte for the other byte order.
  std::ranges::stable_sort(guesses, {}, [](const io::CodingGuess& guess) {
    return std::pair(guess.coding.channels > 1, guess.coding.order == std::endian::big);
  });
  for (const io::CodingGuess& guess : guesses) {
    if (coherence(blocks, guess.coding) > like_a_picture) return guess.coding;
  }
  return std::nullopt;
}

}  // namespace

std::optional<io::VoxelCoding> likely_coding(const std::vector<io::SampleBlock>& blocks) {
  std::vector<io::CodingGuess> guesses = io::guess_codings(blocks);
  std::erase_if(guesses,
                [](const io::CodingGuess& guess) { return guess.coding.order != std::endian::little; });
  const std::optional<io::VoxelCoding> coherent = first_coherent(blocks, guesses);
  return coherent || guesses.empty() ? coherent : guesses.front().coding;
}

std::optional<copy3d::Finding> type_mismatch(const std::vector<io::SampleBlock>& blocks,
                                             copy3d::Format format) {
  const std::vector<io::CodingGuess> guesses = io::guess_codings(blocks);
  // Several channels are also how people pack other types on purpose.
  if (format.channels > 1 || guesses.empty()) return std::nullopt;
  const io::VoxelCoding told = coding_of(format);
  const std::optional<io::VoxelCoding> found = first_coherent(blocks, guesses);
  if (!found) return std::nullopt;
  // Bytes that are read in pairs, and floats that are read as integers, still vary smoothly.
  const bool sure =
      guesses.front().chance > 0.99 && guesses.front().coding.type == found->type && found->channels == 1;
  const bool hides = format.number != copy3d::Number::floating && found->order == std::endian::little &&
                     ((format.bits == 16 && found->bytes() == 1) ||
                      (format.bits == 32 && found->type == VoxelType::float32));
  if (!(sure && hides) && coherence(blocks, told).value_or(1) > like_noise) return std::nullopt;
  const std::string name = name_of(format_of(*found));
  if (found->order == std::endian::big) {
    return copy3d::Finding{
        "data-type", "",
        fmt::format("The source's bytes look like big-endian {}, but the array holds little-endian {}.", name,
                    name_of(format)),
        "Swap the bytes of each voxel before the copy.", false};
  }
  // A mere change of sign looks like nothing worse than a few large steps.
  if (found->bytes() == told.bytes() && is_floating(found->type) == is_floating(told.type))
    return std::nullopt;
  return copy3d::Finding{
      "data-type", "",
      fmt::format(
          "The source's bytes look like {}, but the array holds {}. A copy moves bytes and converts nothing.",
          name, name_of(format)),
      "Give the array the data's channel format, or convert the data first.", false};
}

}  // namespace pitchlight
