#include "app/engine/measure/readouts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

double largest(glm::dvec3 values) {
  return std::max({values.x, values.y, values.z});
}

}  // namespace

std::string layer_title(const Layer& layer, const VolumeInfo& volume) {
  if (volume.channels == 1 || layer.look == Look::rgb) return volume.name;
  const std::string channel = channel_title(layer.channel, volume);
  return layer.source == 0 ? channel : volume.name + ", " + channel;
}

LengthUnit unit_for(double length, const VolumeInfo& volume) {
  if (!volume.in_millimetres) return {1, in_voxels(volume) ? " voxels" : " units"};
  if (length == 0 || (length >= 0.2 && length < 10000)) return {1, " mm"};
  if (length >= 10000) return {1000, " m"};
  return length >= 0.2e-3 ? LengthUnit{1e-3, " µm"} : LengthUnit{1e-6, " nm"};
}

bool in_voxels(const VolumeInfo& volume) {
  return !volume.in_millimetres && volume.spacing() == glm::dvec3(1.0);
}

std::string channel_name(std::uint64_t channel, const VolumeInfo& volume) {
  return channel < volume.channel_info.size() ? volume.channel_info[channel].name : "";
}

std::string channel_title(std::uint64_t channel, const VolumeInfo& volume) {
  const std::string name = channel_name(channel, volume);
  return name.empty() ? fmt::format("Channel {}", channel) : name;
}

std::string length_text(double length, const VolumeInfo& volume) {
  const LengthUnit unit = unit_for(length, volume);
  const bool singular = length == 1 && unit.suffix.ends_with('s');
  return fmt::format("{:.4g}{}", length / unit.size,
                     unit.suffix.substr(0, unit.suffix.size() - (singular ? 1 : 0)));
}

std::string lengths_text(glm::dvec3 lengths, const VolumeInfo& volume) {
  const LengthUnit unit = unit_for(largest(lengths), volume);
  lengths /= unit.size;
  return fmt::format("{:.4g} × {:.4g} × {:.4g}{}", lengths.x, lengths.y, lengths.z, unit.suffix);
}

std::string position_text(glm::dvec3 world, const VolumeInfo& volume) {
  const LengthUnit unit = unit_for(10 * largest(volume.spacing()), volume);
  const double step = -largest(-volume.spacing()) / unit.size / 10;
  const auto part = [&](int axis) {
    const double value = world[axis] / unit.size;
    if (!volume.patient_oriented) return number_text(value, step);
    return fmt::format("{} {}", (value < 0 ? "RAI" : "LPS")[axis], number_text(std::abs(value), step));
  };
  return fmt::format("{}, {}, {}{}", part(0), part(1), part(2), unit.suffix);
}

std::string number_text(double value, double step) {
  if (!(step > 0) || !std::isfinite(step) || !std::isfinite(value)) return fmt::format("{:.6g}", value);
  if (std::abs(value) < step / 100) value = 0;
  const int last_digit = static_cast<int>(std::floor(std::log10(step) + 1e-9));
  if (last_digit >= -4 && std::abs(value) < 1e7)
    return fmt::format("{:.{}f}", value, std::max(0, -last_digit));
  if (value == 0) return "0";
  const int first_digit = static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-9));
  return fmt::format("{:.{}e}", value, std::clamp(first_digit - last_digit, 0, 15));
}

std::string value_text(double physical, const VolumeInfo& volume) {
  return fmt::format("{:.7g}{}{}", physical, volume.value_unit.empty() ? "" : " ", volume.value_unit);
}

std::string stored_text(double stored, VoxelType type) {
  return type == VoxelType::float32 ? fmt::format("{}", static_cast<float>(stored))
                                    : fmt::format("{}", stored);
}

double round_step(double most) {
  const double power = std::pow(10.0, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : (most >= 2 * power ? 2 : 1));
}

std::vector<Tick> ticks_in(ValueRange range, int most) {
  std::vector<Tick> ticks;
  if (!(range.width() > 0) || !std::isfinite(range.width())) return ticks;
  const double step = round_step(2.5 * range.width() / std::max(most - 1, 1));
  const double first = std::ceil(range.low / step);
  for (int i = 0; i < most && (first + i) * step <= range.high; ++i)
    ticks.push_back({(first + i) * step, number_text((first + i) * step, step)});
  return ticks;
}

}  // namespace pitchlight
