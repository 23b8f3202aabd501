#include "io/volume/hdf5/hdf5.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "io/base/text.hpp"
#include "io/volume/hdf5/container.hpp"
#include "io/volume/hdf5/conventions.hpp"
#include "io/volume/hdf5/imaris.hpp"
#include "io/volume/series_choice.hpp"

namespace pitchlight::io {
namespace hdf5 {
namespace {

constexpr std::size_t most_axes = 5;

// Why it cannot be opened as a volume, as the rest of a sentence. Empty where it can.
std::string unsuitability(const Object& object) {
  if (object.kind == Object::Kind::external_link)
    return "is a link to another file, which is not followed. Open that file itself.";
  if (object.kind != Object::Kind::data_set) return "is not a data set in this file.";
  const DataSet& data = object.data;
  if (!delivered_type(data.type)) return "does not hold plain numbers.";
  if (data.shape.size() < 2 || data.shape.size() > most_axes)
    return fmt::format("has {} dimension(s), which make no volume.", data.shape.size());
  return std::ranges::count(data.shape, 0) > 0 ? "is empty." : "";
}

SeriesSummary summarise(const Object& object) {
  const ArrayShape& shape = object.data.shape;
  const std::string letters = usual_axes(shape);
  const auto along = [&](char letter) {
    return letters.find(letter) == std::string::npos ? 1 : shape[letters.find(letter)];
  };
  return {object.name,
          fmt::format("{}, shape ({})", name_of(delivered_type(object.data.type).value()),
                      fmt::join(shape, ", ")),
          {along('x'), along('y'), along('z')},
          1};
}

// Tables and pictures are offered only where there is no volume.
std::vector<SeriesSummary> choices_among(const std::vector<Object>& objects) {
  std::vector<SeriesSummary> volumes, pictures;
  for (const Object& object : objects) {
    if (unsuitability(object).empty())
      (object.data.shape.size() > 2 ? volumes : pictures).push_back(summarise(object));
  }
  return volumes.empty() ? pictures : volumes;
}

[[noreturn]] void offer_others(const Container& file, const std::string& fault,
                               std::vector<SeriesSummary> choices) {
  if (choices.empty()) refuse(file.path(), fault);
  need_series(file.path(), fault + " These can be opened:", std::move(choices));
}

std::string obvious_choice(const Container& file, const Container::Listing& listing,
                           std::vector<SeriesSummary> choices) {
  if (!listing.complete) {
    need_series(file.path(),
                "The file has too many objects to list them all. Give the path of any data set, such as:",
                std::move(choices));
  }
  // It might be the one that is wanted.
  const auto lost = std::ranges::find(listing.objects, Object::Kind::unreadable, &Object::kind);
  if (lost != listing.objects.end())
    offer_others(file, fmt::format("{} {}", lost->name, unreadable_cause), std::move(choices));
  if (!choices.empty()) return choices[choose_series(file.path(), choices, "")].id;
  const auto link = std::ranges::find(listing.objects, Object::Kind::external_link, &Object::kind);
  refuse(file.path(),
         "The HDF5 file has no data set of numbers with 2 to 5 dimensions." +
             (link == listing.objects.end() ? "" : fmt::format(" {} {}", link->name, unsuitability(*link))));
}

StoredVolume open_data_set(const std::shared_ptr<const Container>& file, const Object& object) {
  const DataSet& data = object.data;
  const ArrayShape box = file->box_for(object);
  StoredVolume volume{
      .info = {.format = "hdf5"}, .type = data.type, .order = order_of(data), .files = {file->path()}};
  follow_conventions(object, volume);
  pack_axes(volume.array, data.type.bytes);
  lay_out_array(volume);
  const std::uint64_t bytes = volume.set_packed(packing_order(volume), file->path());
  if (data.offset != 0) {
    const auto plain = std::make_shared<File>(file->path());
    require_bytes(*plain, data.offset, bytes);
    volume.bytes = plain;
    volume.offset = data.offset;
    return volume;
  }
  const auto decode = [file, name = object.name, data, box](
                          const ArrayShape& origin, std::span<std::byte> out, const std::stop_token& stop) {
    file->read_box(name, data, origin, box, out, stop);
  };
  volume.chunks = {{data.shape, box, volume.order, decode}};
  return volume;
}

}  // namespace
}  // namespace hdf5

bool has_hdf5_signature(std::string_view start) {
  constexpr std::size_t least_block = 512;
  for (std::size_t at = 0; at < start.size(); at = std::max(2 * at, least_block)) {
    if (start.substr(at).starts_with("\x89HDF\r\n\x1a\n")) return true;
  }
  return false;
}

StoredVolume open_hdf5(const std::filesystem::path& path, std::string_view series, const Progress& progress) {
  const auto file = std::make_shared<const hdf5::Container>(path);
  const hdf5::Object root = file->object("/", progress.stop);
  if (auto imaris = hdf5::open_imaris(file, root, series, progress.stop)) return std::move(*imaris);
  if (series.empty() && std::ranges::count(root.members, "minc-2.0") > 0) {
    refuse(path,
           "This is a MINC file, whose placement and scaling are not read. Convert it to NIfTI with the MINC "
           "tools (mnc2nii FILE out.nii), or give "
           "--series minc-2.0/image/0/image to see its stored values.");
  }

  const hdf5::Container::Listing listing = file->data_sets(progress.stop);
  std::vector<SeriesSummary> choices = hdf5::choices_among(listing.objects);
  const std::string name =
      series.empty() ? hdf5::obvious_choice(*file, listing, choices) : std::string(trimmed(series, "/"));
  const hdf5::Object chosen = name.empty() ? root : file->object(name, progress.stop);
  if (const std::string fault = hdf5::unsuitability(chosen); !fault.empty())
    hdf5::offer_others(*file, fmt::format("{} {}", chosen.name, fault), std::move(choices));
  StoredVolume volume = hdf5::open_data_set(file, chosen);
  volume.shown_series = std::ranges::find(choices, name, &SeriesSummary::id) - choices.begin();
  if (volume.shown_series == choices.size()) choices.push_back(hdf5::summarise(chosen));
  if (choices.size() > 1) volume.series = std::move(choices);
  return volume;
}

}  // namespace pitchlight::io
