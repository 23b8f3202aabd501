#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>

#include "render/levels/pyramid.hpp"
#include "render/levels/wide_chunks.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/chunked_source.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight {
namespace {

constexpr std::uint64_t most_bytes = 256 << 20, most_reads = 4096;

// Along one axis: the voxels of the sketch that come from one chunk or row, and the index that each copies.
struct Run {
  std::uint64_t first = 0;
  std::vector<std::uint64_t> picks;  // Rising.
};

std::vector<Run> runs_of(const std::vector<std::uint64_t>& picks, std::uint64_t grain) {
  std::vector<Run> runs;
  for (std::size_t i = 0; i < picks.size(); ++i) {
    if (i == 0 || picks[i] / grain != picks[i - 1] / grain) runs.push_back({.first = i});
    runs.back().picks.push_back(picks[i]);
  }
  return runs;
}

// Joins the runs into `count`, each of which reads only the chunk in its middle.
std::vector<Run> thinned(const std::vector<Run>& runs, std::size_t count) {
  std::vector<Run> kept;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t begin = i * runs.size() / count, end = (i + 1) * runs.size() / count;
    const std::vector<std::uint64_t>& middle = runs[(begin + end) / 2].picks;
    Run& joined = kept.emplace_back(Run{.first = runs[begin].first});
    for (std::size_t run = begin; run < end; ++run) {
      for (const std::uint64_t pick : runs[run].picks)
        joined.picks.push_back(std::clamp(pick, middle.front(), middle.back()));
    }
  }
  return kept;
}

class Sketch final : public ChunkedSource {
 public:
  Sketch(const Level& real, const Level& last) : real_(without_wide_chunks(real.source)), last_(last.source) {
    const Counts3 size = counts_of(info().size), real_size = counts_of(real_->info().size),
                  grain = counts_of(grain_of(*real_));
    std::array<std::size_t, 3> counts{};
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<std::uint64_t> picks;
      for (std::uint64_t i = 0; i < size[axis]; ++i) {
        const double finest = static_cast<double>(i) * last.scale[axis] + last.offset[axis];
        const double index = std::max(std::round((finest - real.offset[axis]) / real.scale[axis]), 0.0);
        picks.push_back(std::min(static_cast<std::uint64_t>(index), real_size[axis] - 1));
      }
      runs_.at(axis) = runs_of(picks, grain[axis]);
      counts.at(axis) = runs_.at(axis).size();
    }
    grain_bytes_ = as_size(grain).voxels() * bytes_of(info().type);
    const std::uint64_t reads = std::clamp<std::uint64_t>(most_bytes / grain_bytes_, 1, most_reads);
    while (counts[0] * counts[1] * counts[2] > reads) --*std::ranges::max_element(counts);
    for (int axis = 0; axis < 3; ++axis) runs_.at(axis) = thinned(runs_.at(axis), counts.at(axis));
  }

  const VolumeInfo& info() const override { return last_->info(); }
  VolumeInfo info_at(std::uint64_t frame) const override { return last_->info_at(frame); }
  std::endian byte_order() const override { return real_->byte_order(); }
  Size3 chunk_size() const override { return info().size; }

 private:
  void read_chunk(Index3 /*chunk*/, Selection selection, std::span<std::byte> out,
                  const std::stop_token& stop) const override {
    const std::size_t across = runs_[0].size(), down = runs_[1].size();
    share_work(across * down * runs_[2].size(), 2 * grain_bytes_, stop,
               [&](std::size_t i, const std::stop_token& read_stop) {
                 pick(runs_[0][i % across], runs_[1][i / across % down], runs_[2][i / across / down],
                      selection, out, read_stop);
               });
  }

  void pick(const Run& xs, const Run& ys, const Run& zs, Selection selection, std::span<std::byte> out,
            const std::stop_token& stop) const {
    const std::uint64_t voxel_bytes = bytes_of(info().type);
    const Counts3 low(xs.picks.front(), ys.picks.front(), zs.picks.front());
    const Size3 box = as_size(Counts3(xs.picks.back(), ys.picks.back(), zs.picks.back()) - low + Counts3(1)),
                size = info().size;
    std::vector<std::byte> voxels(box.voxels() * voxel_bytes);
    real_->read({as_index(low), box}, selection, voxels, stop);
    for (std::size_t z = 0; z < zs.picks.size(); ++z) {
      for (std::size_t y = 0; y < ys.picks.size(); ++y) {
        const std::uint64_t from = ((zs.picks[z] - low.z) * box.y + ys.picks[y] - low.y) * box.x,
                            to = ((zs.first + z) * size.y + ys.first + y) * size.x + xs.first;
        for (std::size_t x = 0; x < xs.picks.size(); ++x)
          std::memcpy(&out[(to + x) * voxel_bytes], &voxels[(from + xs.picks[x] - low.x) * voxel_bytes],
                      voxel_bytes);
      }
    }
  }

  std::shared_ptr<const VolumeSource> real_, last_;
  std::array<std::vector<Run>, 3> runs_;
  std::uint64_t grain_bytes_ = 0;
};

}  // namespace

std::shared_ptr<const VolumeSource> sketch_of(const std::vector<PyramidLevel>& pyramid) {
  if (!pyramid.back().built) return pyramid.back().source;
  return std::make_shared<Sketch>(*std::prev(std::ranges::find(pyramid, true, &PyramidLevel::built)),
                                  pyramid.back());
}

}  // namespace pitchlight
