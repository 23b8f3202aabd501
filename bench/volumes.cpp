#include "bench/volumes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bench/stand_ins.hpp"
#include "io/volume/open_volume.hpp"

namespace pitchlight::bench {

struct Bytes {
  Size3 size;
  std::vector<std::uint8_t> voxels;
};

namespace {

// Where a voxel of the enlarged volume lies between two of the original.
struct Tap {
  std::uint64_t first, second;
  float fraction;
};

std::vector<Tap> taps_along(std::uint64_t count, int factor) {
  std::vector<Tap> taps(count * factor);
  for (std::uint64_t i = 0; i < taps.size(); ++i) {
    const double position =
        std::clamp((static_cast<double>(i) + 0.5) / factor - 0.5, 0.0, static_cast<double>(count - 1));
    const auto first = static_cast<std::uint64_t>(position);
    taps[i] = {first, std::min(first + 1, count - 1),
               static_cast<float>(position - static_cast<double>(first))};
  }
  return taps;
}

class Enlarged final : public VolumeSource {
 public:
  Enlarged(const std::string& name, std::shared_ptr<const Bytes> original, int factor)
      : original_(std::move(original)),
        x_(taps_along(original_->size.x, factor)),
        y_(taps_along(original_->size.y, factor)),
        z_(taps_along(original_->size.z, factor)),
        info_{.name = name, .format = "benchmark", .size = {x_.size(), y_.size(), z_.size()}} {}

  const VolumeInfo& info() const override { return info_; }

  void read_voxels(const Region& region, Selection /*selection*/, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    std::vector<float> line(original_->size.x);
    std::byte* target = out.data();
    for (const Tap& z : std::span(z_).subspan(region.origin.z, region.size.z)) {
      for (const Tap& y : std::span(y_).subspan(region.origin.y, region.size.y)) {
        blend_rows(y, z, line);
        for (const Tap& x : std::span(x_).subspan(region.origin.x, region.size.x)) {
          *target++ = static_cast<std::byte>(static_cast<int>(blend(line[x.first], line[x.second], x)));
        }
      }
    }
  }

 private:
  static float blend(float first, float second, const Tap& tap) {
    return first + (second - first) * tap.fraction;
  }

  // Adds a half, so that truncating the result rounds it.
  void blend_rows(const Tap& y, const Tap& z, std::vector<float>& line) const {
    const auto row = [&](std::uint64_t j, std::uint64_t k) {
      return original_->voxels.data() + (k * original_->size.y + j) * original_->size.x;
    };
    const std::uint8_t *a = row(y.first, z.first), *b = row(y.second, z.first), *c = row(y.first, z.second),
                       *d = row(y.second, z.second);
    for (std::size_t i = 0; i < line.size(); ++i)
      line[i] = blend(blend(a[i], b[i], y), blend(c[i], d[i], y), z) + 0.5f;
  }

  std::shared_ptr<const Bytes> original_;
  std::vector<Tap> x_, y_, z_;
  VolumeInfo info_;
};

Bytes read_volume(const std::filesystem::path& folder, const std::string& name) {
  if (!is_directory(folder)) throw InputError(fmt::format("{} is not a folder.", folder.string()));
  std::set<std::filesystem::path> candidates;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().filename().string().find(name) != std::string::npos)
      candidates.insert(entry.path());
  }
  if (candidates.empty())
    throw InputError(fmt::format("No file in or below {} has \"{}\" in its name.", folder.string(), name));
  const auto source = open_volume(*candidates.begin());
  if (source->info().type != VoxelType::uint8)
    throw InputError(fmt::format("The benchmark needs {} as uint8.", source->info().name));
  Bytes bytes{source->info().size, std::vector<std::uint8_t>(source->info().size.voxels())};
  source->read({{}, bytes.size}, {}, std::as_writable_bytes(std::span(bytes.voxels)));
  return bytes;
}

}  // namespace

Volumes::Volumes(const std::optional<std::filesystem::path>& folder) {
  const auto add = [&](const std::string& name, StandIn stand_in, Size3 size) {
    volumes_[name] =
        std::make_shared<Bytes>(folder ? read_volume(*folder, name) : Bytes{size, generate(stand_in, size)});
  };
  add("engine", StandIn::casting, {256, 256, 128});
  add("bonsai", StandIn::tree, {256, 256, 256});
  add("heptane", StandIn::plume, {302, 302, 302});
}

std::shared_ptr<const VolumeSource> Volumes::get(const std::string& name, int factor) const {
  return std::make_shared<Enlarged>(name, volumes_.at(name), factor);
}

}  // namespace pitchlight::bench
