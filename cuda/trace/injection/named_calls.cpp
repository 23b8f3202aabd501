#include <algorithm>
#include <optional>
#include <string_view>

#include "cuda/trace/injection/decoders.hpp"

namespace pitchlight::trace {
namespace {

constexpr CUpti_CallbackId most_callbacks = 2048;

std::optional<What> meaning_of(std::string_view name) {
  const auto is_any = [name](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [name](std::string_view start) { return name.starts_with(start); });
  };
  if (is_any({"cudaMemcpy", "cudaMemset", "cuMemcpy", "cuMemset", "cuMemMapArray"})) return What::unjudged;
  if (is_any({"cudaDeviceSynchronize", "cuCtxSynchronize"})) return What::all_done;
  if (is_any({"cudaDeviceReset", "cuDevicePrimaryCtxReset"})) return What::reset;
  if (is_any({"cuStreamBeginCapture"})) return What::begin_graph;
  if (is_any({"cuStreamEndCapture"})) return What::end_graph;
  if (is_any({"cuGraphLaunch", "cuLaunchHostFunc", "cuLaunchGrid", "cuStreamAddCallback", "cuStreamWaitValue",
              "cuStreamWriteValue", "cuStreamBatchMemOp", "cuWaitExternalSemaphores",
              "cuSignalExternalSemaphores", "cuCtxRecordEvent", "cuCtxWaitEvent", "cuGreenCtxRecordEvent",
              "cuGreenCtxWaitEvent", "cuIpcGetMemHandle", "cuCtxDestroy"})) {
    return What::opaque_work;
  }
  return std::nullopt;
}

}  // namespace

Decoders completed(Decoders decoders, CUpti_CallbackDomain domain) {
  for (CUpti_CallbackId id = 1; id < most_callbacks; ++id) {
    const char* found = nullptr;
    if (cuptiGetCallbackName(domain, id, &found) != CUPTI_SUCCESS || found == nullptr) continue;
    const std::string_view name = found;
    if (const auto what = meaning_of(name)) decoders.try_emplace(id, Decoder{*what});
    if (const auto decoder = decoders.find(id); decoder != decoders.end())
      decoder->second.per_thread = name.find("_ptds") != name.npos || name.find("_ptsz") != name.npos;
  }
  return decoders;
}

}  // namespace pitchlight::trace
