#include "render/volume/placement.hpp"

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/vector_relational.hpp>

namespace pitchlight {
namespace {

class MovedSource final : public VolumeSource {
 public:
  MovedSource(SharedSource source, const VolumeInfo& model)
      : source_(std::move(source)),
        move_(model.index_to_world * glm::inverse(source_->info().index_to_world)),
        info_(source_->info()) {
    info_.index_to_world = model.index_to_world;
    info_.in_millimetres = model.in_millimetres;
  }

  const VolumeInfo& info() const override { return info_; }
  VolumeInfo info_at(std::uint64_t frame) const override {
    VolumeInfo own = source_->info_at(frame);
    const bool still = own.index_to_world == source_->info().index_to_world;
    own.index_to_world = still ? info_.index_to_world : move_ * own.index_to_world;
    own.in_millimetres = info_.in_millimetres;
    return own;
  }
  std::endian byte_order() const override { return source_->byte_order(); }
  Size3 chunk_size() const override { return source_->chunk_size(); }
  const DeviceVoxels* on_device() const override { return source_->on_device(); }
  std::vector<Level> levels() const override { return source_->levels(); }
  SharedSource overlaps() const override {
    const SharedSource sets = source_->overlaps();
    return sets ? lying_as(sets, info_) : nullptr;
  }
  const VolumeSource& origin() const override { return source_->origin(); }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override {
    source_->read(region, selection, out, stop);
  }

  SharedSource source_;
  glm::dmat4 move_;  // In world space.
  VolumeInfo info_;
};

bool reaches(const VolumeInfo& from, const VolumeInfo& to) {
  const Box reach = bounds_in(to, from, voxel_extent(from.size)), own = voxel_extent(to.size);
  return glm::all(glm::lessThan(reach.low, own.high)) && glm::all(glm::lessThan(own.low, reach.high));
}

std::string place_text(const VolumeInfo& info) {
  const auto [low, high] = bounds_in({}, info, drawn_box(info.size));
  return fmt::format("({:.4g}, {:.4g}, {:.4g}) to ({:.4g}, {:.4g}, {:.4g})", low.x, low.y, low.z, high.x,
                     high.y, high.z);
}

}  // namespace

VolumeInfo placed(VolumeInfo volume, const Placement& placement) {
  if (placement.spacing) {
    set_spacing(volume, *placement.spacing, placement.in_millimetres);
    volume.in_millimetres = placement.in_millimetres;
  }
  if (placement.turn != glm::dvec3(0.0)) {
    const glm::dvec3 middle = middle_of(volume);
    glm::dmat4 move = glm::translate(glm::dmat4(1.0), middle);
    for (const int axis : {2, 1, 0})
      move = glm::rotate(move, glm::radians(placement.turn[axis]), glm::dmat3(1.0)[axis]);
    volume.index_to_world = glm::translate(move, -middle) * volume.index_to_world;
  }
  volume.index_to_world[3] += glm::dvec4(placement.shift, 0);
  return volume;
}

VolumeInfo placed_over(VolumeInfo labels, const VolumeInfo& scan, const Placement& of_scan) {
  // Formats that always have a matrix are given the identity by programs that know no better, in RAS or LPS.
  const bool bare = labels.index_to_world == glm::dmat4(1.0) || labels.index_to_world == scaling({-1, -1, 1});
  if (bare && labels.size == scan.size) labels.index_to_world = scan.index_to_world;
  if (of_scan == Placement()) return labels;
  const VolumeInfo moved = placed(scan, of_scan);
  labels.index_to_world = moved.index_to_world * between_grids(labels, scan);
  labels.in_millimetres = moved.in_millimetres;
  return labels;
}

SharedSource lying_as(SharedSource source, const VolumeInfo& info) {
  if (source->info().index_to_world == info.index_to_world &&
      source->info().in_millimetres == info.in_millimetres)
    return source;
  return std::make_shared<MovedSource>(std::move(source), info);
}

glm::dvec3 middle_of(const VolumeInfo& volume) {
  return volume.to_world(drawn_box(volume.size).centre());
}

bool overlap(const VolumeInfo& one, const VolumeInfo& other) {
  return reaches(one, other) && reaches(other, one);
}

LiesApart::LiesApart(const VolumeInfo& own, const VolumeInfo& scan, bool labels)
    : InputError(
          fmt::format("{}{} {} not overlap {}: {} from {}, and the scan from {}. Check that both files "
                      "keep their origin and orientation.",
                      labels ? "The labels of " : "", own.name, labels ? "do" : "does", scan.name,
                      labels ? "they lie" : "it lies", place_text(own), place_text(scan))),
      shift(middle_of(scan) - middle_of(own)) {}

}  // namespace pitchlight
