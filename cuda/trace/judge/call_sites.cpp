#include "cuda/trace/judge/call_sites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <sstream>
#include <utility>

#include "os/process.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::size_t most_callers = 4;

struct Address {
  std::string module;
  std::uint64_t offset = 0;
};

struct Frame {
  std::string function, line;  // Either is empty where it is not known.
};

// Several frames to an address where calls were inlined, the innermost first.
using ModuleFrames = std::map<std::uint64_t, std::vector<Frame>>;

std::string file_name(const std::string& path) {
  return std::filesystem::path(path).filename();
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

std::vector<Address> callers_in(const std::string& stack) {
  std::vector<Address> addresses;
  std::istringstream lines(stack);
  for (Address address; lines >> address.offset && lines.ignore() && std::getline(lines, address.module);) {
    addresses.push_back(address);
    if (starts_with_any(file_name(address.module),
                        {"libpitchlight-trace", "libcupti", "libcuda.so", "libcudart"}))
      addresses.clear();
  }
  return addresses;
}

void look_up(const std::string& module, ModuleFrames& frames) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(module, ignored)) return;
  std::string offsets;
  for (const auto& entry : frames) offsets += fmt::format("{:#x}\n", entry.first);
  const MemoryFile input(offsets), output;
  try {
    Process(
        {.words = {"addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe=" + module},
         .input = input.descriptor(),
         .output = output.descriptor()})
        .wait();
  } catch (const InputError&) {
    return;
  }
  std::istringstream lines(output.read());
  std::vector<Frame>* current = nullptr;
  for (Frame frame; std::getline(lines, frame.function);) {
    if (frame.function.starts_with("0x")) {
      current = &frames[std::stoull(frame.function, nullptr, 16)];
    } else if (current != nullptr && std::getline(lines, frame.line)) {
      frame.line = frame.line.substr(0, frame.line.find(" (discriminator"));
      if (frame.line.starts_with("??") || frame.line.ends_with(":?")) frame.line.clear();
      frame.line = std::filesystem::path(frame.line).lexically_normal();
      if (frame.function == "??") frame.function.clear();
      current->push_back(frame);
    }
  }
}

// What nvcc puts between a launch and the runtime. The host's stand-in for the kernel calls it.
bool is_launch_stub(const Frame& frame) {
  return frame.function.find("__device_stub_") != std::string::npos;
}

// The statically linked runtime, and the wrappers in its header.
bool belongs_to_runtime(const Frame& frame) {
  if (is_launch_stub(frame) || frame.function.starts_with("__cudaLaunchKernel")) return true;
  if (!frame.line.empty()) return file_name(frame.line).starts_with("cuda_runtime.h:");
  const bool c_name = frame.function.find('(') == std::string::npos;
  return starts_with_any(frame.function, {"libcudart_static", "__cudart", "cudaError cuda"}) ||
         (c_name && frame.function.starts_with("cuda"));
}

std::string describe(const Address& address, const Frame& frame) {
  const std::string place =
      frame.line.empty() ? fmt::format("{}+{:#x}", file_name(address.module), address.offset) : frame.line;
  return frame.function.empty() ? place : fmt::format("{} ({})", frame.function, place);
}

std::vector<std::string> name_callers(const CallStack& stack, std::map<std::string, ModuleFrames>& modules) {
  std::vector<Address> addresses = callers_in(stack.frames);
  // What follows is the code that started the program or the thread.
  addresses.erase(std::ranges::find_if(
                      addresses, [](const Address& a) { return file_name(a.module).starts_with("libc.so"); }),
                  addresses.end());
  std::vector<std::string> callers;
  bool runtime_found = stack.frames.find("/libcudart") != std::string::npos;
  bool after_stub = false;
  for (const Address& address : addresses) {
    std::vector<Frame>& frames = modules[address.module][address.offset];
    if (frames.empty()) frames.emplace_back();
    for (const Frame& frame : frames) {
      // Without lines, the stand-in cannot be told from a caller that it was inlined into.
      if (!std::exchange(after_stub, is_launch_stub(frame)) || frame.line.empty())
        callers.push_back(describe(address, frame));
      if (!belongs_to_runtime(frame)) continue;
      callers.clear();
      runtime_found = true;
    }
  }
  if (stack.runtime_call && !runtime_found && addresses.size() > 1) {
    // The runtime is linked into a stripped file. Its frame is the first, and any name is merely the nearest.
    callers.clear();
    for (const Address& address : std::span(addresses).subspan(1)) callers.push_back(describe(address, {}));
  }
  callers.resize(std::min(callers.size(), most_callers));
  return callers;
}

}  // namespace

std::map<std::uint64_t, std::vector<std::string>> name_sites(
    const std::map<std::uint64_t, CallStack>& stacks) {
  std::map<std::string, ModuleFrames> modules;
  for (const auto& [site, stack] : stacks) {
    for (const Address& address : callers_in(stack.frames)) modules[address.module][address.offset];
  }
  for (auto& [module, frames] : modules) look_up(module, frames);

  std::map<std::uint64_t, std::vector<std::string>> named;
  for (const auto& [site, stack] : stacks) named[site] = name_callers(stack, modules);
  return named;
}

}  // namespace pitchlight::trace
