#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "cuda/trace/injection/decoders.hpp"
#include "cuda/trace/injection/journal.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::array<CUpti_CallbackId, 3> error_calls{CUPTI_RUNTIME_TRACE_CBID_cudaGetLastError_v3020,
                                                      CUPTI_RUNTIME_TRACE_CBID_cudaGetErrorString_v3020,
                                                      CUPTI_RUNTIME_TRACE_CBID_cudaGetErrorName_v6050};

struct Tracer {
  Journal journal;
  Decoders runtime = runtime_decoders(), driver = driver_decoders();
};

struct ThreadState {
  int depth = 0;  // Of traced calls: those that one of them makes are its own business.
  int error_taken = 0, error_lost = 0;
};

bool is_copy(What what) {
  return what == What::flat_copy || what == What::copy_2d || what == What::copy_3d;
}

int status_of(const CUpti_CallbackData& call) {
  return *static_cast<const int*>(call.functionReturnValue);
}

// Looks for an error that is taken, asked for again, and then reported as "no error".
void watch_errors(Tracer& tracer, ThreadState& state, CUpti_CallbackId id, const CUpti_CallbackData& call) {
  if (call.callbackSite != CUPTI_API_EXIT) return;
  if (id == CUPTI_RUNTIME_TRACE_CBID_cudaGetLastError_v3020) {
    state.error_lost = status_of(call) == 0 ? state.error_taken : 0;
    state.error_taken = status_of(call);
    return;
  }
  const cudaError_t described =
      static_cast<const cudaGetErrorString_v3020_params*>(call.functionParams)->error;
  if (state.error_lost != 0 && described == cudaSuccess) {
    tracer.journal.write(
        {.what = What::lost_error, .site = tracer.journal.current_site(), .status = state.error_lost},
        call.functionName);
  }
  state.error_taken = state.error_lost = 0;
}

void follow(Tracer& tracer, ThreadState& state, const Decoder& decoder, const CUpti_CallbackData& call) {
  const bool entering = call.callbackSite == CUPTI_API_ENTER;
  const bool outermost = entering ? state.depth++ == 0 : (state.depth = std::max(state.depth - 1, 0)) == 0;
  state.error_taken = state.error_lost = 0;
  const What what = decoder.what;
  if (!outermost && what != What::describe_array) return;
  if (is_copy(what) && !entering) {
    tracer.journal.write({.what = What::returned, .status = status_of(call)}, {});
    return;
  }
  // Another thread may be given a freed address before the call that frees it has returned.
  const bool frees = what == What::release || what == What::release_array;
  if (entering != (is_copy(what) || frees)) return;

  Event event{.what = what, .status = entering ? 0 : status_of(call)};
  decoder.fill(call.functionParams, event);
  if (!frees && what != What::describe_array) event.site = tracer.journal.current_site();
  if (what == What::copy_2d || what == What::copy_3d) {
    inspect_host_pointer(event.src);
    inspect_host_pointer(event.dst);
  }
  tracer.journal.write(event, call.functionName);
}

void CUPTIAPI on_call(void* owner, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  thread_local ThreadState state;
  auto& tracer = *static_cast<Tracer*>(owner);
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  const int callers_errno = errno;
  const Decoders& decoders = domain == CUPTI_CB_DOMAIN_RUNTIME_API ? tracer.runtime : tracer.driver;
  if (const auto decoder = decoders.find(id); decoder != decoders.end()) {
    follow(tracer, state, decoder->second, call);
  } else {
    watch_errors(tracer, state, id, call);
  }
  errno = callers_errno;
}

CUptiResult subscribe(Tracer& tracer) {
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = cuptiSubscribe(&subscriber, on_call, &tracer);
  const auto enable = [&](CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    if (result == CUPTI_SUCCESS) result = cuptiEnableCallback(1, subscriber, domain, id);
  };
  for (const auto& entry : tracer.runtime) enable(CUPTI_CB_DOMAIN_RUNTIME_API, entry.first);
  for (const auto& entry : tracer.driver) enable(CUPTI_CB_DOMAIN_DRIVER_API, entry.first);
  for (const CUpti_CallbackId id : error_calls) enable(CUPTI_CB_DOMAIN_RUNTIME_API, id);
  return result;
}

}  // namespace
}  // namespace pitchlight::trace

// The driver calls this as it starts, in the library that CUDA_INJECTION64_PATH names.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace pitchlight::trace;
  const char* path = std::getenv(journal_variable);
  const int descriptor = path != nullptr ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  if (descriptor < 0) return 1;
  // Never destroyed: CUDA calls go on while static objects are torn down.
  auto* tracer = new Tracer{Journal(descriptor)};
  const CUptiResult result = subscribe(*tracer);
  const char* name = "";
  cuptiGetResultString(result, &name);
  tracer->journal.write({.what = What::attached, .status = result}, name);
  return 1;
}
