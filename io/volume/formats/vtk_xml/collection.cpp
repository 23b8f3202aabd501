#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "io/base/temporary_folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/formats/vtk_xml/vtk_xml.hpp"
#include "io/volume/formats/vtk_xml/xml_file.hpp"
#include "io/volume/series_choice.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

// Names by time. Files of one time keep their order: some writers give all the same, or none.
using Part = std::multimap<double, std::string_view>;

std::map<std::string, Part> parts_in(const vtk::XmlFile& file) {
  std::map<std::string, Part> parts;
  std::uint64_t count = 0;
  for (const pugi::xml_node entry : file.data_set().children("DataSet")) {
    const std::string_view spelled = entry.attribute("timestep").value();
    const double time = trimmed(spelled).empty() ? 0 : to_decimal(spelled).value_or(NAN);
    if (!std::isfinite(time))
      refuse(file.path(), fmt::format("The time step \"{:.40}\" is not a number.", spelled));
    if (++count > max_folder_files)
      refuse(file.path(),
             fmt::format("It names more than the limit of {} files.", grouped(max_folder_files)));
    const std::string_view number = trimmed(entry.attribute("part").value());
    Part& part = parts[number.empty() ? "0" : printable(number)];
    // A run that was restarted lists some steps again.
    const std::string_view name = entry.attribute("file").value();
    const auto after = part.upper_bound(time);
    if (after == part.begin() || *std::prev(after) != Part::value_type(time, name)) part.emplace(time, name);
  }
  return parts;
}

}  // namespace

StepFiles read_vtk_collection(const std::filesystem::path& path, std::string& series) {
  const vtk::XmlFile file(path);
  const std::map<std::string, Part> parts = parts_in(file);
  if (parts.empty()) refuse(path, "The collection lists no files.");
  auto chosen = parts.begin();
  if (parts.size() > 1) {
    std::vector<SeriesSummary> choices;
    choices.reserve(parts.size());
    for (const auto& [id, part] : parts) {
      choices.push_back(
          {id,
           printable(fmt::format("{} time steps from {:.80}", part.size(), part.begin()->second)),
           {},
           part.size()});
    }
    std::advance(chosen, choose_series(path, std::move(choices), std::exchange(series, {})));
  }
  StepFiles files{.pattern = path.filename().string(), .list = path};
  for (const auto& [time, name] : chosen->second) files.steps.push_back(find_data_file(path, name));
  // Archives within a temporary folder are refused. Through another path, one could list itself without end.
  if (TemporaryFolder::holds(path) && !std::ranges::all_of(files.steps, TemporaryFolder::holds))
    refuse(path, "The collection lists a file outside its archive.");
  return files;
}

}  // namespace pitchlight::io
