#include "app/cli/command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "app/version.hpp"
#include "io/base/url.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::cli {
namespace {

void add_option(CLI::App& parser, const Option& option) {
  const auto set = [&option](const std::string& value) {
    try {
      const bool takes_file = option.name.starts_with("FILE") || option.value_name.starts_with("FILE");
      option.set(takes_file ? io::url_from_user(value).string() : value);
    } catch (const UsageError& error) {
      throw UsageError(option.name + ": " + error.what());
    }
  };
  CLI::Option* added = option.positional() || !option.value_name.empty()
                           ? parser.add_option_function<std::string>(option.name, set, option.help)
                           : parser.add_flag_callback(option.name, [set] { set({}); }, option.help);
  added->type_name(option.positional() ? "" : option.value_name)->required(option.required);
  if (option.repeats) added->trigger_on_parse();
}

// Gives the words after "--" to the command's takes_rest option, and returns how many are left for CLI11,
// which would go on looking for commands among them.
int take_rest(const std::vector<Command>& commands, int argc, char** argv) {
  char** const separator = std::find(argv, argv + argc, std::string_view("--"));
  for (const Command& command : commands) {
    if (separator == argv + argc || command.name != argv[1]) continue;
    const auto rest = std::ranges::find_if(command.options, &Option::takes_rest);
    if (rest == command.options.end()) break;
    std::for_each(separator + 1, argv + argc, rest->set);
    return static_cast<int>(separator - argv);
  }
  return argc;
}

// The parser quotes the words that it does not expect.
std::string without_credentials(std::string message, std::span<char*> words) {
  for (std::string_view word : words) {
    if (word.starts_with("--")) word.remove_prefix(word.find('=') + 1);
    if (!io::is_url(word)) continue;
    const std::string bare = io::bare_url(word);
    for (std::size_t at = 0; (at = message.find(word, at)) != std::string::npos; at += bare.size())
      message.replace(at, word.size(), bare);
  }
  return message;
}

// In the reverse order that CLI11 takes. A type that is typed without quotes, as in --type unsigned short,
// becomes one word.
std::vector<std::string> words_of(int argc, char** argv) {
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) {
    std::string word = argv[i];
    if (i > 1 && i + 1 < argc && std::string_view(argv[i - 1]).ends_with("-type") &&
        (word == "unsigned" || word == "signed"))
      word += std::string(" ") + argv[++i];
    words.push_back(std::move(word));
  }
  std::ranges::reverse(words);
  return words;
}

}  // namespace

Option flag(std::string name, std::string help, bool& target) {
  return parsed(std::move(name), "", std::move(help), target, [](const std::string&) { return true; });
}

Option repeated(Option option) {
  option.repeats = true;
  return option;
}

Option required(Option option) {
  option.required = true;
  return option;
}

int dispatch(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App program("", "pitchlight");
  program.set_version_flag("--version", "pitchlight " + std::string(version()));
  program.require_subcommand(0, 1);
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    CLI::App& parser = command.name.empty() ? program : *program.add_subcommand(command.name);
    parser.description(command.summary);
    if (!command.example.empty()) parser.footer("Example:\n  " + command.example);
    for (const Option& option : command.options) add_option(parser, option);
    if (command.name.empty()) chosen = &command;
  }
  try {
    program.parse(words_of(take_rest(commands, argc, argv), argv));
  } catch (const CLI::Success& request) {
    return program.exit(request);  // Prints the help or the version.
  } catch (const CLI::ParseError& error) {
    throw UsageError(without_credentials(error.what(), std::span(argv, argc)) +
                     "\nRun with --help for more information.");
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
