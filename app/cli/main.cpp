#include <cstdio>
#include <new>

#include "commands.hpp"
#include "render/errors.hpp"

namespace {

int fail(int status, const char* message) {
  std::fprintf(stderr, "pitchlight: %s\n", message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace pitchlight;
  try {
    return cli::dispatch(cli::all_commands(), argc, argv);
  } catch (const UsageError& error) {
    return fail(cli::exit_usage, error.what());
  } catch (const std::bad_alloc&) {
    return fail(cli::exit_finding, "The host is out of memory.");
  } catch (const std::exception& error) {
    return fail(cli::exit_finding, error.what());
  }
}
