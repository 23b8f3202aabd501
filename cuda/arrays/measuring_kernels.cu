#include "cuda/arrays/each_voxel.cuh"
#include "cuda/arrays/measuring_kernels.hpp"

namespace pitchlight::cuda {
namespace {

template <class Stored>
struct Values {
  DeviceRows box;

  __device__ kernel::BoxSize size() const { return {box.size.x, box.size.y, box.size.z}; }

  __device__ double operator()(std::uint64_t x, std::uint64_t y, std::uint64_t z) const {
    return box.value_at<Stored>({x, y, z});
  }
};

template <class Stored>
struct MarkingWords {
  Values<Stored> values;
  ValueRange range;
  std::uint64_t* words;

  __device__ void operator()(Index3 word, std::uint64_t place) const {
    std::uint64_t bits = 0;
    for (std::uint64_t bit = 0; bit < 64 && 64 * word.x + bit < values.box.size.x; ++bit) {
      const double value = values(64 * word.x + bit, word.y, word.z);
      if (value >= range.low && value <= range.high) bits |= std::uint64_t{1} << bit;
    }
    words[place] = bits;
  }
};

template <class Stored>
struct Tallying {
  Values<Stored> values;
  RunGroups groups;
  kernel::Tally* tallies;
  bool is_counted;

  __device__ void operator()(Index3 /*at*/, std::uint64_t place) const {
    const kernel::GroupRun run = groups.runs[place];
    const auto y = static_cast<std::uint32_t>(run.row % values.box.size.y);
    const auto z = static_cast<std::uint32_t>(run.row / values.box.size.y);
    const auto value_at = [&](std::uint32_t x) { return values(x, y, z); };
    const auto number_at = [&](std::uint32_t x) -> std::uint32_t {
      const std::uint64_t other = groups.grid.place_of(x, y, z);
      return other == kernel::OtherGrid::outside ? 0 : groups.numbers[other];
    };
    const auto add = [&](kernel::GroupRun part, std::uint32_t number) {
      if (number == 0) return;
      kernel::Tally& tally = tallies[number - 1];
      is_counted ? tally.add_up(part, value_at) : tally.count(part, y, z, value_at);
    };
    groups.numbers != nullptr ? kernel::split_run(run, number_at, add) : add(run, run.group + 1);
  }
};

template <class Stored>
struct Crossing {
  Values<Stored> values;
  const kernel::LatticeEdge* edges;
  double level;
  float* found;

  __device__ void operator()(Index3 /*at*/, std::uint64_t place) const {
    found[place] = kernel::crossing(edges[place], level, values.size(), values);
  }
};

template <class Stored>
struct Sampling {
  Values<Stored> values;
  const kernel::BoxPoint* points;
  bool interpolate;
  double* found;

  __device__ void operator()(Index3 /*at*/, std::uint64_t place) const {
    found[place] = kernel::value_near(points[place], interpolate, values.size(), values);
  }
};

}  // namespace

void launch_mark_within(const DeviceRows& box, ValueRange range, std::uint64_t* words, cudaStream_t stream) {
  visit_type(box.type, [&]<class Stored>(Stored) {
    launch_for_each({divide_up(box.size.x, 64), box.size.y, box.size.z},
                    MarkingWords<Stored>{{box}, range, words}, stream);
  });
}

void launch_tallies(const DeviceRows& box, const RunGroups& groups, kernel::Tally* tallies,
                    cudaStream_t stream) {
  visit_type(box.type, [&]<class Stored>(Stored) {
    for (const bool is_counted : {false, true})
      launch_for_each({groups.run_count, 1, 1}, Tallying<Stored>{{box}, groups, tallies, is_counted}, stream);
  });
}

void launch_crossings(const DeviceRows& box, const kernel::LatticeEdge* edges, std::uint64_t count,
                      double level, float* found, cudaStream_t stream) {
  visit_type(box.type, [&]<class Stored>(Stored) {
    launch_for_each({count, 1, 1}, Crossing<Stored>{{box}, edges, level, found}, stream);
  });
}

void launch_values_near(const DeviceRows& box, const kernel::BoxPoint* points, std::uint64_t count,
                        bool interpolate, double* found, cudaStream_t stream) {
  visit_type(box.type, [&]<class Stored>(Stored) {
    launch_for_each({count, 1, 1}, Sampling<Stored>{{box}, points, interpolate, found}, stream);
  });
}

}  // namespace pitchlight::cuda
