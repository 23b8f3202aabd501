#include "app/cli/teamwork.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <exception>

#include "app/version.hpp"
#include "io/base/limits.hpp"
#include "io/scene/fingerprint.hpp"
#include "os/team/launcher.hpp"

namespace pitchlight::cli {
namespace {

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

void take_part(Team& team, const std::string& job, const std::function<void(const Role&)>& work) {
  TerminalProgress progress(team.leads());
  const std::stop_callback on_failure(team.failed(), [&] { progress.cancel(); });
  const std::stop_token stop = progress.stage({}).stop;
  const std::string host = host_name();
  const std::vector<std::string> hosts = team.exchange(host, stop);
  io::share_memory_among(std::ranges::count(hosts, host));
  // This also keeps any rank from loading before all have measured the memory.
  if (!team.all_give(hash_of_text(fmt::format("{} {}", version(), job)), stop)) {
    throw UsageError(
        "The ranks were given different files, or run different versions of Pitchlight. If each has a job of "
        "its own, set PITCHLIGHT_ALONE=1.");
  }
  work({progress.stages(), &team,
        static_cast<int>(std::count(hosts.begin(), hosts.begin() + team.rank(), host))});
}

}  // namespace

void run_long_command(const std::string& job, const std::function<void(const Role&)>& work) {
  std::unique_ptr<Messenger> messenger = start_messenger();
  if (!messenger) return work({TerminalProgress().stages()});

  Team team(std::move(messenger));
  std::exception_ptr own_error;
  std::string message;
  try {
    take_part(team, job, work);
  } catch (const Cancelled&) {
    // After a signal the others may be gone already, so they are not waited for.
    const bool by_signal = !team.failed().stop_requested();
    if (by_signal && team.leads()) throw;
    if (by_signal) return;
  } catch (const std::exception& error) {
    own_error = std::current_exception();
    message = fmt::format("Rank {} on {}: {}", team.rank(), host_name(), error.what());
  }
  const std::string first_failure = team.leave(message);
  // The others end as if all were well, or the launcher would end the leader before it had said why.
  if (first_failure.empty() || !team.leads()) return;
  if (own_error) std::rethrow_exception(own_error);
  throw Error(first_failure);
}

}  // namespace pitchlight::cli
