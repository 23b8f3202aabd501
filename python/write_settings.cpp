// Writes the Python module's keywords, with their types and their help, from the options of the commands.
#include <fmt/core.h>

#include "app/api/calls.hpp"
#include "io/base/json_writer.hpp"
#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"

namespace pitchlight {
namespace {

std::string hint_for(const cli::Option& option, std::string_view flag) {
  const std::string& value = option.value_name;
  const std::string one = [&] {
    if (value.empty()) return "bool";
    if (io::is_one_of(flag, "--add --labels --volume")) return "VolumeLike";
    if (io::is_one_of(value, "N FRAMES PASSES")) return "int";
    if (io::is_one_of(value, "FILE OUT NAME|FILE")) return "str | PathLike[str]";
    if (io::is_one_of(value, "ID SIZE BYTES")) return "int | str";
    if (value.find_first_of(",:x-") != std::string::npos || io::is_one_of(value, "LIST COLOUR PLANE"))
      return value.find('=') != std::string::npos ? "str | Mapping[Any, Any]" : "str | Sequence[Any]";
    if (value.find('|') != std::string::npos || io::is_one_of(value, "MODE SIDE NAME TEXT LETTERS TYPE"))
      return "str";
    return "float | str";  // A length may name its unit.
  }();
  return option.repeats ? one + " | list[Any] | None" : one + " | None";
}

std::string settings_class(const std::string& name, const std::vector<cli::Option>& options) {
  std::string fields, table;
  for (const cli::Option& option : options) {
    if (option.positional()) continue;
    const std::string flag = option.name.substr(option.name.find("--"));
    std::string keyword = flag.substr(2);
    std::ranges::replace(keyword, '-', '_');
    // JSON's strings are Python's too.
    const std::string help = json::Value(option.help).dump();
    fields += fmt::format("    {}: {}\n    {}\n", keyword, hint_for(option, flag), help);
    table += fmt::format("    \"{}\": Keyword(\"{}\", {}, {}),\n", keyword, option.value_name,
                         option.repeats ? "True" : "False", help);
  }
  return fmt::format("\n\nclass {0}Settings(TypedDict, total=False):\n{1}\n\n{0}Keywords = {{\n{2}}}\n", name,
                     fields, table);
}

std::string settings_module() {
  cli::WindowRequest window;
  cli::MeasureRequest measure;
  cli::MeshRequest mesh;
  return R"("""The keywords of each function. The build writes this file from the options of the commands."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from ._arrays import VolumeLike
from ._words import Keyword
)" + settings_class("Picture", api::picture_options(window.picture)) +
         settings_class("Change", api::change_options(window.picture)) +
         settings_class("Export", cli::render_options(window.picture)) +
         settings_class("Window", cli::window_options(window)) +
         settings_class("Measure", api::table_options(measure)) +
         settings_class("Mesh", api::surface_options(mesh)) +
         settings_class("Read", api::reading_options(mesh.input));
}

}  // namespace
}  // namespace pitchlight

int main(int count, char** words) {
  try {
    if (count != 2) throw pitchlight::UsageError("Name the file to write.");
    pitchlight::write_whole_file(words[1], pitchlight::settings_module());
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
