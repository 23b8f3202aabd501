#include "app/cli/command.hpp"

#include <CLI/CLI.hpp>

#include "app/version.hpp"
#include "render/errors.hpp"

namespace pitchlight::cli {
namespace {

void add_option(CLI::App& parser, const Option& option) {
  const auto set = [&option](const std::string& value) {
    try {
      option.set(value);
    } catch (const UsageError& error) {
      throw UsageError(option.name + ": " + error.what());
    }
  };
  const bool positional = !option.name.starts_with('-');
  CLI::Option* added = nullptr;
  if (option.takes_rest) {
    const auto set_each = [set](const CLI::results_t& words) {
      for (const std::string& word : words) set(word);
      return true;
    };
    // Without allow_extra_args, which would split a word such as "[a,b]" into a list.
    added = parser.add_option(option.name, set_each, option.help)->expected(1, -1)->allow_extra_args(false);
  } else if (positional || !option.value_name.empty()) {
    added = parser.add_option_function<std::string>(option.name, set, option.help);
  } else {
    added = parser.add_flag_callback(option.name, [set] { set({}); }, option.help);
  }
  added->type_name(positional ? "" : option.value_name)->required(option.required);
}

}  // namespace

Option flag(std::string name, std::string help, bool& target) {
  return {.name = std::move(name), .help = std::move(help), .set = [&target](const std::string&) {
            target = true;
          }};
}

int dispatch(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App program("", "pitchlight");
  program.set_version_flag("--version", "pitchlight " + std::string(version()));
  program.require_subcommand(0, 1);
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    CLI::App& parser = command.name.empty() ? program : *program.add_subcommand(command.name);
    parser.description(command.summary);
    for (const Option& option : command.options) add_option(parser, option);
    if (command.name.empty()) chosen = &command;
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? exit_done : exit_usage;
  }
  for (const Command& command : commands) {
    if (!command.name.empty() && program.got_subcommand(command.name)) chosen = &command;
  }
  if (chosen == nullptr) throw UsageError("Name a command.");
  if (!chosen->name.empty() && !program.parse_order().empty()) {
    throw UsageError(program.parse_order().front()->get_name() + " goes after the word " + chosen->name +
                     ".");
  }
  return chosen->run();
}

}  // namespace pitchlight::cli
