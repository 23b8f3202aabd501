// A layout's weight is the product of the evidence for its type, its width and its height, and of how usual a
// header of the bytes that it leaves over would be. That last factor settles a height that is off by one.
#include "io/volume/raw/guess.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/volume/raw/guess_strides.hpp"

namespace pitchlight::io {
namespace {

constexpr double evidence_power = 6;
constexpr double faint_evidence = 0.04, clear_evidence = 0.2;  // Noise stays below the first.
constexpr double unlisted_header_chance = 2e-5;  // Stands for padding, trailers and all else not tried.
constexpr std::size_t most_trials = 6, most_guesses = 8;
constexpr std::uint64_t long_header = 65536, header_span = 32;

struct Candidate {
  RawOptions layout;
  double fit = 0;            // From the voxels.
  double header_chance = 0;  // From the bytes left over.
  double weakest = 0;        // The lesser of the evidence for width and for height.

  double weight() const { return fit * header_chance; }
};

// `start` is the beginning of the file, up to `header_span` bytes past the longest header.
double header_chance(std::string_view start, std::uint64_t length) {
  if (length == 0) return 0.5;
  if (length > long_header) return 1e-8;
  const bool round = std::has_single_bit(length) || length % 512 == 0;
  const double by_length = round ? 0.01 : (length <= 4096 ? 5e-5 : 1e-6);
  const auto variety = [&](std::uint64_t offset) {
    const std::string_view bytes = start.substr(offset, header_span);
    return std::set(bytes.begin(), bytes.end()).size();
  };
  // Headers are text or packed fields, and most volumes begin with an empty corner.
  const bool calms_down = length >= header_span && variety(length - header_span) > 3 * variety(length) + 3;
  return calms_down ? 30 * by_length : by_length;
}

// What recurs after one row or slice also recurs after several, which is no evidence for one that long.
std::vector<double> without_echoes(const std::vector<double>& evidence) {
  std::vector<double> own = evidence;
  for (std::size_t length = 8; length < evidence.size(); ++length) {
    for (std::size_t multiple = 2 * length; multiple < evidence.size(); multiple += length) {
      if (evidence[length] > 0.6 * evidence[multiple]) own[multiple] = 0.6 * evidence[multiple];
    }
  }
  return own;
}

// The strongest peaks, and then the neighbours of the strongest, as slanted structures shift a peak.
std::vector<std::uint64_t> likely_widths(const std::vector<double>& evidence) {
  std::vector<std::uint64_t> widths;
  for (std::size_t width = 3; width + 1 < evidence.size(); ++width) {
    if (evidence[width] > std::max(faint_evidence, evidence[width - 1]) &&
        evidence[width] >= evidence[width + 1])
      widths.push_back(width);
  }
  if (widths.empty()) return {};
  std::ranges::stable_sort(widths, std::greater(), [&](std::uint64_t width) { return evidence[width]; });
  // The strongest may be a whole slice, or several rows. Then one row is the first peak of any size.
  const double strongest = evidence[widths.front()];
  std::erase_if(widths, [&](std::uint64_t width) { return evidence[width] < 0.4 * strongest; });
  const std::uint64_t first = std::ranges::min(widths);
  std::vector<std::uint64_t> trials{first};
  for (const std::uint64_t width :
       {widths.front(), first - 1, first + 1, widths[std::min<std::size_t>(1, widths.size() - 1)]}) {
    if (std::ranges::count(trials, width) == 0) trials.push_back(width);
  }
  return trials;
}

class Search {
 public:
  explicit Search(const Bytes& bytes) : bytes_(bytes), start_(bytes.text(0, long_header + header_span)) {}

  void try_width(const StrideFinder& finder, const CodingGuess& coding, std::uint64_t width,
                 double width_evidence) {
    const std::vector<double> evidence = without_echoes(finder.height_evidence(width));
    const std::uint64_t row_bytes = width * coding.coding.bytes();
    const auto add = [&](std::uint64_t height, std::uint64_t depth, double height_evidence) {
      const std::uint64_t header = bytes_.size() - row_bytes * height * depth;
      const VoxelCoding& voxel = coding.coding;
      candidates_.push_back({{.size = Size3{width, height, depth},
                              .type = voxel.type,
                              .endian = voxel.order,
                              .offset = header,
                              .channels = voxel.channels},
                             coding.chance * std::pow(width_evidence * height_evidence, evidence_power),
                             header_chance(start_, header),
                             std::min(width_evidence, height_evidence)});
    };
    add(bytes_.size() / row_bytes, 1, 2 * faint_evidence);  // One picture, where no slice recurs.
    for (std::uint64_t height = 2; height < evidence.size(); ++height) {
      if (evidence[height] < faint_evidence) continue;
      // The header of a small volume may be longer than a slice.
      const std::uint64_t slice_bytes = row_bytes * height, deepest = bytes_.size() / slice_bytes;
      for (std::uint64_t depth = deepest; depth > 1 && (deepest - depth) * slice_bytes <= 2048; --depth)
        add(height, depth, evidence[height]);
    }
  }

  std::vector<LayoutGuess> ranked() const {
    std::vector<Candidate> sorted = candidates_;
    std::ranges::stable_sort(sorted, std::greater(), &Candidate::weight);
    double total = 0, best_fit = 0;
    for (const Candidate& candidate : sorted) {
      total += candidate.weight();
      best_fit = std::max(best_fit, candidate.fit);
    }
    total += best_fit * unlisted_header_chance;
    // In a small file, chance alone makes peaks.
    const double noise = std::max(faint_evidence, 7 / std::sqrt(bytes_.size()));
    std::vector<LayoutGuess> guesses;
    for (const Candidate& candidate : sorted) {
      if (guesses.size() == most_guesses || total == 0) break;
      const double trust =
          std::clamp((sorted.front().weakest - noise) / (clear_evidence - faint_evidence), 0.05, 0.98);
      guesses.push_back({candidate.layout, trust * candidate.weight() / total});
    }
    return guesses;
  }

 private:
  const Bytes& bytes_;
  std::string start_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<std::uint64_t> likely_lengths(const std::vector<double>& evidence) {
  return likely_widths(without_echoes(evidence));
}

std::vector<LayoutGuess> guess_layouts(const Bytes& bytes, const Progress& progress) {
  const std::vector<SampleBlock> blocks = sample_blocks(bytes);
  Search search(bytes);
  std::size_t trials = 0;
  for (const CodingGuess& coding : guess_codings(blocks)) {
    if (coding.chance < 0.02 || trials == most_trials) break;
    const StrideFinder finder(bytes, coding.coding, blocks);
    const std::vector<double> evidence = without_echoes(finder.width_evidence());
    const double strongest = std::ranges::max(evidence);
    for (const std::uint64_t width : likely_widths(evidence)) {
      if (trials == most_trials) break;
      progress.advance(static_cast<double>(trials++) / most_trials);
      search.try_width(finder, coding, width, evidence[width]);
      const std::vector<LayoutGuess> so_far = search.ranked();
      if (evidence[width] == strongest && !so_far.empty() && so_far.front().confidence > 0.9) break;
    }
  }
  return search.ranked();
}

}  // namespace pitchlight::io
