#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pitchlight::cli {

inline constexpr int exit_done = 0;
inline constexpr int exit_finding = 1;  // Bad input, or a finding.
inline constexpr int exit_usage = 2;

struct Option {
  std::string name;        // "--size" or "-o,--output"; a bare word such as "FILE" is positional.
  std::string value_name;  // "XxYxZ". Empty for a flag.
  std::string help;
  // Throws UsageError; the option's name is put before it.
  std::function<void(const std::string& value)> set;
  bool required = false;
  bool takes_rest = false;  // A positional that is set once for each word after "--".
  bool repeats = false;     // It may be given several times, and is set for each.

  bool positional() const { return !name.starts_with('-'); }
};

// Commands are plain data, so that the parser, which is slow to compile, stays in one file.
// app/cli/NAME_command.cpp defines `Command NAME_command()`, and the build lists them in commands.hpp.
struct Command {
  std::string name;  // Empty for the command that runs when none is named.
  std::string summary;
  std::vector<Option> options;
  std::function<int()> run;  // Owns whatever the options write to, and returns the exit status.
  std::string example;       // A command line, for the end of its help.
};

Option flag(std::string name, std::string help, bool& target);

// An option that writes what `parse` makes of its value to `target`, which must outlive it.
template <class Target, class Parser = std::identity>
Option parsed(std::string name, std::string value_name, std::string help, Target& target, Parser parse = {}) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&target, parse](const std::string& text) { target = parse(text); }};
}

Option required(Option option);
Option repeated(Option option);

// Parses the command line and runs the command that it names.
int dispatch(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace pitchlight::cli
