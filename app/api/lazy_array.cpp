#include "app/api/lazy_array.hpp"

#include <fmt/format.h>

#include "app/api/array_axes.hpp"
#include "io/base/limits.hpp"
#include "render/base/errors.hpp"
#include "render/volume/chunked_source.hpp"

namespace pitchlight::api {
namespace {

class LazyArray final : public ChunkedSource {
 public:
  LazyArray(const pitchlight_array& array, const OpenOptions& options, const std::string& name)
      : array_(array), axes_(array_, options.axes), info_(axes_.info(options, name)) {
    if (array.read == nullptr) throw InputError("A lazy array needs a function that reads it.");
    for (int axis = 0; axis < array.rank; ++axis)
      array_.chunk[axis] = std::clamp<std::int64_t>(array.chunk[axis], 1, array.shape[axis]);
  }

  const VolumeInfo& info() const override { return info_; }
  Size3 chunk_size() const override { return {side('x'), side('y'), side('z')}; }
  ChunkDepth chunk_depth() const override { return {side('c'), side('t')}; }

 private:
  std::uint64_t side(char letter) const { return axes_.along(letter, array_.chunk, 1); }

  void read_chunk(Index3 chunk, Selection first, std::span<std::byte> out,
                  const std::stop_token& /*stop*/) const override {
    const std::array firsts{chunk.x * side('x'), chunk.y * side('y'), chunk.z * side('z'), first.channel,
                            first.frame};
    pitchlight_array box = array_;
    std::array<std::int64_t, PITCHLIGHT_MOST_AXES> start{};
    for (int axis = 0; axis < box.rank; ++axis) {
      start.at(axis) =
          static_cast<std::int64_t>(firsts.at(std::string_view("xyzct").find(axes_.letters()[axis])));
      box.shape[axis] = std::min(box.chunk[axis], box.shape[axis] - start.at(axis));
    }
    std::vector<std::byte> stored(pack(box));
    if (array_.read(array_.data, start.data(), box.shape, stored.data()) != 0) {
      throw InputError(fmt::format("{} could not be read at [{}].", info_.name,
                                   fmt::join(std::span(start).first(box.rank), ", ")));
    }
    box.data = stored.data();
    const ArrayAxes axes(box, axes_.letters());
    spread(ArraySource(axes.info({}, {}), axes.layout()), out);
  }

  // A box at the volume's edge is smaller than its chunk.
  void spread(const VolumeSource& box, std::span<std::byte> out) const {
    const VolumeInfo& own = box.info();
    const Size3 full = chunk_size();
    const std::uint64_t voxel = bytes_of(own.type), rows = own.size.y * own.size.z;
    for (std::uint64_t index = 0; index < rows * own.channels * own.frames; ++index) {
      const std::uint64_t y = index % own.size.y, z = index % rows / own.size.y;
      const Selection selection{index / rows % own.channels, index / rows / own.channels};
      const std::uint64_t row = ((selection.frame * side('c') + selection.channel) * full.z + z) * full.y + y;
      box.read({{0, y, z}, {own.size.x, 1, 1}}, selection,
               out.subspan(row * full.x * voxel, own.size.x * voxel));
    }
  }

  pitchlight_array array_;
  ArrayAxes axes_;
  VolumeInfo info_;
};

}  // namespace

SharedSource lazy_array(const pitchlight_array& array, const OpenOptions& options, const std::string& name) {
  ChunkCache::shared().fit_to_memory(io::free_memory);
  return std::make_shared<LazyArray>(array, options, name);
}

}  // namespace pitchlight::api
