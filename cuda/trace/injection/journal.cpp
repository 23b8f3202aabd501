#include "cuda/trace/injection/journal.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <span>
#include <string>

namespace pitchlight::trace {
namespace {

// The tracer, CUPTI, the driver and the runtime take up to half of these.
constexpr int most_frames = 20;

std::string describe(std::span<void* const> frames) {
  std::string text;
  std::error_code ignored;
  const std::string program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  for (void* frame : frames) {
    Dl_info symbol{};
    link_map* module = nullptr;
    if (dladdr1(frame, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) continue;
    // One byte back from the return address lies within the call itself.
    text += std::to_string(reinterpret_cast<std::uintptr_t>(frame) - module->l_addr - 1) + ' ';
    text +=
        (*module->l_name == '\0' ? program : std::filesystem::absolute(module->l_name, ignored).string()) +
        '\n';
  }
  return text;
}

}  // namespace

void Journal::write(Event event, std::string_view text, std::string_view data) const {
  event.data_size = static_cast<std::uint32_t>(data.size());
  event.text_size = static_cast<std::uint32_t>(text.size());
  event.process = getpid();
  event.thread = gettid();
  // One appending write, so that events from different threads and processes never interleave.
  const std::array parts{iovec{&event, sizeof event}, iovec{const_cast<char*>(text.data()), text.size()},
                         iovec{const_cast<char*>(data.data()), data.size()}};
  // The traced program must go on whether or not the journal can be written.
  [[maybe_unused]] const ssize_t written = writev(descriptor_, parts.data(), parts.size());
}

std::uint64_t Journal::current_site() {
  std::array<void*, most_frames> buffer{};
  const auto frames = std::span(buffer).first(backtrace(buffer.data(), most_frames));
  const std::string_view bytes(reinterpret_cast<const char*>(frames.data()), frames.size_bytes());
  const std::uint64_t site = std::hash<std::string_view>{}(bytes) + getpid();
  {
    const std::lock_guard lock(mutex_);
    if (!sites_.insert(site).second) return site;
  }
  write({.what = What::site, .site = site}, describe(frames));
  return site;
}

}  // namespace pitchlight::trace
