#include "io/dicom/stack.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/dicom/plane_bytes.hpp"
#include "io/geometry.hpp"
#include "io/series_choice.hpp"
#include "io/text.hpp"

namespace pitchlight::io::dicom {
namespace {

using Slice = std::vector<Plane>;

constexpr std::size_t max_stacks = 4096;
constexpr double direction_tolerance = 0.01;
constexpr double position_tolerance = 0.2;  // Of a step. Positions are often rounded to 0.1 mm.

glm::dvec3 normal_of(const Plane& plane) {
  return glm::normalize(glm::cross(plane.along_row, plane.down_column));
}

std::string file_name(const Plane& plane) {
  return plane.file->path.filename().string();
}

bool share_stack(const Plane& a, const Plane& b) {
  if (a.position.has_value() != b.position.has_value()) return false;
  if (!a.position) return a.file == b.file || (frame_count(*a.file) == 1 && frame_count(*b.file) == 1);
  return glm::distance(a.along_row, b.along_row) + glm::distance(a.down_column, b.down_column) <
         direction_tolerance;
}

std::vector<Slice> into_slices(std::vector<Plane> planes) {
  std::vector<Slice> slices;
  if (!planes.front().position) {
    std::ranges::stable_sort(planes, {}, [](const Plane& plane) { return plane.sequence.back(); });
    for (const Plane& plane : planes) slices.push_back({plane});
    return slices;
  }
  const glm::dvec3 normal = normal_of(planes.front());
  const auto height = [&](const Plane& plane) { return glm::dot(*plane.position, normal); };
  const double same_place = 0.02 * planes.front().spacing.value_or(glm::dvec2(1.0)).x;
  std::ranges::stable_sort(planes, {}, height);
  for (const Plane& plane : planes) {
    if (slices.empty() || height(plane) - height(slices.back().front()) > same_place) slices.emplace_back();
    slices.back().push_back(plane);
  }
  for (Slice& slice : slices) {
    std::ranges::stable_sort(slice, {},
                             [](const Plane& plane) { return std::pair(plane.sequence, plane.frame); });
  }
  return slices;
}

std::string description_of(const DicomFile& file) {
  const std::string_view character_set = file.text(Tag::character_set);
  std::string text = std::string(file.text(Tag::modality).substr(0, 16)) + " ";
  for (const char letter : file.text(Tag::series_description).substr(0, 128)) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x80 || character_set == "ISO_IR 192") {
      text += letter;
    } else if (character_set == "ISO_IR 100" && code >= 0xa0) {  // Latin-1.
      text += {static_cast<char>(0xc0 | code >> 6), static_cast<char>(0x80 | (code & 0x3f))};
    } else {
      text += '?';
    }
  }
  return printable(trimmed(text));
}

SeriesSummary summary_of(std::span<const Slice> slices) {
  std::set<const DicomFile*> files;
  for (const Slice& slice : slices) {
    for (const Plane& plane : slice) files.insert(plane.file);
  }
  const Plane& first = slices.front().front();
  return {.description = description_of(*first.file),
          .size = {first.size.x, first.size.y, slices.size()},
          .files = files.size()};
}

void check_alike(std::span<const Slice> slices, const std::filesystem::path& path) {
  const Plane& first = slices.front().front();
  const auto shape = [](const Plane& plane) {
    return std::tuple(plane.size, plane.format.frame_bytes(), plane.format.samples, plane.format.planar);
  };
  const auto describe = [](const Plane& plane) {
    const glm::dvec2 spacing = plane.spacing.value_or(glm::dvec2(1.0));
    return fmt::format("{} has {}x{} {}-bit pixels of {:.6g} by {:.6g} mm", file_name(plane), plane.size.x,
                       plane.size.y, plane.format.type.bytes * plane.format.samples * 8, spacing.x,
                       spacing.y);
  };
  for (const Slice& slice : slices) {
    for (const Plane& plane : slice) {
      const glm::dvec2 ratio =
          plane.spacing.value_or(glm::dvec2(1.0)) / first.spacing.value_or(glm::dvec2(1.0));
      if (shape(plane) != shape(first) || glm::distance(ratio, glm::dvec2(1.0)) > 1e-3) {
        refuse(path, fmt::format("The slices differ in size: {}, but {}.", describe(first), describe(plane)));
      }
      if (plane.position && glm::distance(*plane.position, *slice.front().position) >
                                plane.spacing.value_or(glm::dvec2(1.0)).x / 2) {
        refuse(path, fmt::format("{} and {} lie in one plane, but not in one place.",
                                 file_name(slice.front()), file_name(plane)));
      }
    }
  }
}

glm::dvec3 mean_step(std::span<const Slice> slices) {
  const Plane& first = slices.front().front();
  if (slices.size() == 1 || !first.position)
    return normal_of(first) * std::abs(stated_slice_spacing(*first.file));
  return (*slices.back().front().position - *first.position) / static_cast<double>(slices.size() - 1);
}

// Why `next` cannot continue `run`. Empty where it can.
std::string break_before(std::span<const Slice> run, const Slice& next) {
  const Plane &before = run.back().front(), &after = next.front();
  const std::string between = fmt::format("between {} and {}", file_name(before), file_name(after));
  if (next.size() != run.back().size()) {
    return fmt::format(
        "Images are missing or repeated: {}, their number at each position goes from {} to {}.", between,
        run.back().size(), next.size());
  }
  if (!after.position) {
    const double jump = after.sequence.back() - before.sequence.back();
    return jump > 1 ? fmt::format("The series has a gap: {} image(s) are missing {}.", jump - 1, between)
                    : "";
  }
  const glm::dvec3 step = *after.position - *before.position, usual = mean_step(run);
  if (run.size() == 1 || glm::distance(step, usual) <= 1.5 * position_tolerance * glm::length(usual))
    return {};
  return fmt::format(
      "The series has a gap, or uneven spacing: slices are {:.4g} mm apart {}, but {:.4g} mm before that.",
      glm::length(step), between, glm::length(usual));
}

// Spacing that changes too gently to break a run can still carry slices far from an even grid.
void check_on_grid(std::span<const Slice> slices, const std::filesystem::path& path) {
  const Plane& first = slices.front().front();
  if (!first.position) return;
  const glm::dvec3 step = mean_step(slices);
  for (std::size_t z = 0; z < slices.size(); ++z) {
    const double error =
        glm::distance(*slices[z].front().position, *first.position + step * static_cast<double>(z));
    if (error <= position_tolerance * glm::length(step)) continue;
    refuse(
        path,
        fmt::format(
            "The slices are unevenly spaced: {} lies {:.3g} mm from where a step of {:.4g} mm would put it.",
            file_name(slices[z].front()), error, glm::length(step)));
  }
}

std::span<const Slice> choose_run(const Stack& stack, std::string_view wanted,
                                  const std::filesystem::path& path) {
  const std::span<const Slice> slices = stack.slices;
  std::vector<std::span<const Slice>> runs{slices.first(1)};
  std::string first_break;
  for (std::size_t z = 1; z < slices.size(); ++z) {
    const std::string cause = break_before(runs.back(), slices[z]);
    if (cause.empty()) {
      runs.back() = {runs.back().data(), runs.back().size() + 1};
      continue;
    }
    runs.push_back(slices.subspan(z, 1));
    if (first_break.empty()) first_break = cause;
  }
  if (runs.size() == 1 && wanted.empty()) return slices;
  std::vector<SeriesSummary> choices;
  for (const auto& run : runs) {
    choices.push_back(summary_of(run));
    choices.back().id = fmt::format("{}:{}", stack.summary.id, choices.size());
    choices.back().description += fmt::format(", {} to {}", printable(file_name(run.front().front())),
                                              printable(file_name(run.back().front())));
  }
  if (wanted.empty())
    need_series(path, first_break + " These parts can be opened alone:", std::move(choices));
  return runs[choose_series(path, std::move(choices), fmt::format("{}:{}", stack.summary.id, wanted))];
}

std::string value_unit(const DicomFile& file) {
  const std::string_view type = file.text(Tag::rescale_type);
  if (type == "HU" || (type.empty() && file.text(Tag::modality) == "CT")) return "HU";
  if (file.text(Tag::dose_units) == "GY") return "Gy";
  const std::string_view units = file.text(Tag::pet_units);
  return units == "BQML" ? "Bq/ml" : printable(units.substr(0, 16));
}

}  // namespace

std::vector<Stack> make_stacks(const std::vector<Plane>& planes) {
  std::vector<std::vector<Plane>> parts;
  for (const Plane& plane : planes) {
    auto part =
        std::ranges::find_if(parts, [&](const auto& other) { return share_stack(other.front(), plane); });
    if (part == parts.end() && parts.size() == max_stacks)
      refuse(plane.file->path, fmt::format("The series has more than {} orientations.", max_stacks));
    (part == parts.end() ? parts.emplace_back() : *part).push_back(plane);
  }
  std::vector<Stack> stacks;
  for (std::vector<Plane>& part : parts) {
    std::vector<Slice> slices = into_slices(std::move(part));
    stacks.push_back({summary_of(slices), std::move(slices)});
  }
  return stacks;
}

StoredVolume open_stack(const Stack& stack, std::string_view run, const std::filesystem::path& path,
                        const Progress& progress) {
  const std::span<const Slice> slices = choose_run(stack, run, path);
  check_alike(slices, path);
  check_on_grid(slices, path);
  const Plane& first = slices.front().front();
  const glm::dvec2 spacing = first.spacing.value_or(glm::dvec2(1.0));
  // A slice thickness in millimetres says nothing beside pixels of unknown size.
  const glm::dvec3 step = first.spacing || first.position ? mean_step(slices) : glm::dvec3(0, 0, 1);

  // The folder's name is not used, as it is often the patient's.
  const std::string name =
      fmt::format("{} series {}", first.file->text(Tag::modality).substr(0, 16), stack.summary.id);
  StoredVolume volume{
      .info = {.name = printable(trimmed(name)),
               .format = "dicom",
               .size = {first.size.x, first.size.y, slices.size()},
               .frames = slices.front().size(),
               .index_to_world = placement({first.along_row * spacing.x, first.down_column * spacing.y, step},
                                           first.position.value_or(glm::dvec3(0.0))),
               .patient_oriented = first.position.has_value(),
               .in_millimetres = first.spacing.has_value(),
               .value_unit = value_unit(*first.file)}};
  std::vector<Plane> planes;
  std::set<const DicomFile*> seen;
  for (std::uint64_t frame = 0; frame < volume.info.frames; ++frame) {
    for (const Slice& slice : slices) {
      planes.push_back(slice[frame]);
      if (seen.insert(slice[frame].file).second) volume.files.push_back(slice[frame].file->path);
    }
  }
  attach_planes(volume, planes, progress);
  return volume;
}

}  // namespace pitchlight::io::dicom
