#include "render/select/derived_sources.hpp"

#include <algorithm>
#include <cstring>

#include "render/volume/device_voxels.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight {
namespace {

// Calls `visit` with the first voxel and the bytes of each row of a region.
template <class Visit>
void each_row(const Region& region, std::span<std::byte> out, const Visit& visit) {
  const std::size_t row_bytes = out.size() / (region.size.y * region.size.z);
  for (std::size_t row = 0; row < region.size.y * region.size.z; ++row) {
    visit(
        Index3{region.origin.x, region.origin.y + row % region.size.y, region.origin.z + row / region.size.y},
        out.subspan(row * row_bytes, row_bytes));
  }
}

std::vector<std::uint8_t> left_of(const Mask& mask, const Region& region) {
  std::vector<std::uint8_t> left(region.size.voxels());
  const std::uint64_t rows = region.size.y * region.size.z, share = 64;
  share_work(divide_up(rows, share), 0, {}, [&](std::size_t index, const std::stop_token&) {
    for (std::uint64_t row = index * share; row < std::min(rows, (index + 1) * share); ++row) {
      const glm::dvec3 first =
          to_vector(region.origin) + to_vector(Index3{0, row % region.size.y, row / region.size.y});
      std::ranges::copy(mask.left_along(first, region.size.x), &left[row * region.size.x]);
    }
  });
  return left;
}

class MaskedSource final : public VolumeSource {
 public:
  MaskedSource(SharedSource source, Mask mask, bool labels)
      : source_(std::move(source)), mask_(std::move(mask)), labels_(labels), info_(source_->info()) {
    if (!labels) info_.type = masked_type(info_.type);
    if (const DeviceVoxels* device = source_->on_device())
      device_ = device->masked(info_.type, labels,
                               [own = mask_](const Region& region) { return left_of(own, region); });
  }

  const VolumeInfo& info() const override { return info_; }
  std::endian byte_order() const override { return labels_ ? source_->byte_order() : std::endian::native; }
  const DeviceVoxels* on_device() const override { return device_.get(); }
  Size3 chunk_size() const override { return source_->chunk_size(); }

  std::vector<Level> levels() const override {
    std::vector<Level> levels = source_->levels();
    for (Level& level : levels) {
      glm::dmat4 to_finest = scaling(level.scale);
      to_finest[3] = glm::dvec4(level.offset, 1);
      level.source = masked(level.source, mask_.for_grid(to_finest), labels_);
    }
    return levels;
  }

 private:
  std::vector<std::uint8_t> left_of_row(Index3 first, std::size_t count) const {
    return mask_.left_along(to_vector(first), count);
  }

  void read_labels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const {
    source_->read(region, selection, out, stop);
    const std::uint64_t bytes = bytes_of(info_.type);
    each_row(region, out, [&](Index3 first, std::span<std::byte> row) {
      const std::vector<std::uint8_t> left = left_of_row(first, region.size.x);
      for (std::size_t x = 0; x < left.size(); ++x) {
        if (left[x] == 0) std::memset(&row[x * bytes], 0, bytes);
      }
    });
  }

  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override {
    if (labels_) return read_labels(region, selection, out, stop);
    const BoxRows rows(*source_, selection, region, stop);
    std::vector<double> values(region.size.x);
    each_row(region, out, [&](Index3 first, std::span<std::byte> row) {
      decode_voxels(rows.stored(first.y, first.z), source_->info().type, source_->byte_order(), values);
      const std::vector<std::uint8_t> left = left_of_row(first, values.size());
      const auto write = [&]<class Float>(Float none) {
        for (std::size_t x = 0; x < values.size(); ++x) {
          const Float value = left[x] != 0 ? static_cast<Float>(values[x]) : none;
          std::memcpy(&row[x * sizeof value], &value, sizeof value);
        }
      };
      info_.type == VoxelType::float32 ? write(NAN) : write(static_cast<double>(NAN));
    });
  }

  SharedSource source_;
  Mask mask_;
  bool labels_;
  VolumeInfo info_;
  DeviceVoxels::Shared device_;
};

// Labels on a region of the scan's grid, whose rows come from a function.
class RowSource final : public VolumeSource {
 public:
  using Fill = std::function<void(Index3 first_in_scan, std::span<std::byte> row)>;

  RowSource(const char* name, const VolumeInfo& scan, const Region& region, VoxelType type, Fill fill)
      : info_{.name = name,
              .format = "derived",
              .size = region.size,
              .type = type,
              .kind = DataKind::labels,
              .index_to_world = scan.index_to_world,
              .patient_oriented = scan.patient_oriented,
              .in_millimetres = scan.in_millimetres},
        origin_(region.origin),
        fill_(std::move(fill)) {
    info_.index_to_world[3] = glm::dvec4(scan.to_world(to_vector(origin_)), 1);
  }

  const VolumeInfo& info() const override { return info_; }

 private:
  void read_voxels(const Region& region, Selection /*selection*/, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    each_row({as_index(counts_of(region.origin) + counts_of(origin_)), region.size}, out, fill_);
  }

  VolumeInfo info_;
  Index3 origin_;
  Fill fill_;
};

}  // namespace

VoxelType masked_type(VoxelType stored) {
  return bytes_of(stored) <= 2 || stored == VoxelType::float32 ? VoxelType::float32 : VoxelType::float64;
}

SharedSource masked(SharedSource source, Mask mask, bool labels) {
  return std::make_shared<MaskedSource>(std::move(source), std::move(mask), labels);
}

SharedSource labels_of_parts(const VolumeSource& scan, const PartsRecipe& recipe, const Progress& progress) {
  const bool masks = !recipe.mask.empty();
  const auto parts =
      std::make_shared<const Parts>(scan, recipe.threshold, Mask(scan, recipe.mask, progress.share(0, 2)),
                                    Parts::Keep::voxels, masks ? progress.share(1, 2) : progress);
  const std::size_t count = parts->sums().size();
  const VoxelType type = count <= UINT8_MAX    ? VoxelType::uint8
                         : count <= UINT16_MAX ? VoxelType::uint16
                                               : VoxelType::uint32;
  const auto fill = [parts, type](Index3 first, std::span<std::byte> row) {
    std::ranges::fill(row, std::byte{0});
    visit_type(type, [&]<class Id>(Id) {
      const std::uint64_t end = first.x + row.size() / sizeof(Id);
      for (const Parts::Run& run : parts->row(first.y, first.z)) {
        const auto id = static_cast<Id>(run.id);
        for (std::uint64_t x = std::max<std::uint64_t>(run.first, first.x); x < run.end && x < end; ++x)
          std::memcpy(&row[(x - first.x) * sizeof id], &id, sizeof id);
      }
    });
  };
  return std::make_shared<RowSource>("Parts", scan.info(), parts->region(), type, fill);
}

SharedSource mask_as_labels(const VolumeInfo& scan, Mask mask, const Region& region) {
  const auto fill = [mask = std::move(mask)](Index3 first, std::span<std::byte> row) {
    std::memcpy(row.data(), mask.left_along(to_vector(first), row.size()).data(), row.size());
  };
  return std::make_shared<RowSource>("Mask", scan, region, VoxelType::uint8, fill);
}

}  // namespace pitchlight
