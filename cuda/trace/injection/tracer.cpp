#include "cuda/trace/injection/tracer.hpp"

#include <cerrno>
#include <utility>

#include "cuda/trace/injection/driver.hpp"
#include "cuda/trace/injection/host_memory.hpp"
#include "cuda/trace/injection/kernel_arguments.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::array<CUpti_CallbackId, 3> error_calls{CUPTI_RUNTIME_TRACE_CBID_cudaGetLastError_v3020,
                                                      CUPTI_RUNTIME_TRACE_CBID_cudaGetErrorString_v3020,
                                                      CUPTI_RUNTIME_TRACE_CBID_cudaGetErrorName_v6050};

bool is_any(What what, std::initializer_list<What> kinds) {
  return std::ranges::count(kinds, what) > 0;
}

int status_of(const CUpti_CallbackData& call) {
  return *static_cast<const int*>(call.functionReturnValue);
}

bool is_recording(std::uint64_t stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return driver().is_capturing(as_pointer<CUstream>(stream), &status) != CUDA_SUCCESS ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

}  // namespace

// Trivial, because CUDA calls go on after a thread's objects have been destroyed.
struct Tracer::Thread {
  int depth = 0;        // Of traced calls: those that one of them makes are its own business.
  bool inside = false;  // The tracer itself is calling CUDA.
  int error_taken = 0, error_lost = 0;
  std::vector<Capturer::Target>* targets = nullptr;  // Owned, from a write's entry to its exit.
};

void Tracer::subscribe() {
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = cuptiSubscribe(&subscriber, on_call, this);
  const auto enable = [&](CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    if (result == CUPTI_SUCCESS) result = cuptiEnableCallback(1, subscriber, domain, id);
  };
  for (const auto& entry : runtime_) enable(CUPTI_CB_DOMAIN_RUNTIME_API, entry.first);
  for (const auto& entry : driver_) enable(CUPTI_CB_DOMAIN_DRIVER_API, entry.first);
  for (const CUpti_CallbackId id : error_calls) enable(CUPTI_CB_DOMAIN_RUNTIME_API, id);
  const char* name = "";
  cuptiGetResultString(result, &name);
  journal_.write({.what = What::attached, .status = result}, name);
}

void Tracer::on_call(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  thread_local Thread thread;
  if (std::exchange(thread.inside, true)) return;
  auto& tracer = *static_cast<Tracer*>(self);
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  const int callers_errno = errno;
  const Decoders& decoders = domain == CUPTI_CB_DOMAIN_RUNTIME_API ? tracer.runtime_ : tracer.driver_;
  if (const auto decoder = decoders.find(id); decoder != decoders.end()) {
    tracer.follow(thread, decoder->second, id, call);
  } else {
    tracer.watch_errors(thread, id, call);
  }
  errno = callers_errno;
  thread.inside = false;
}

// Looks for an error that is taken, asked for again, and then reported as "no error".
void Tracer::watch_errors(Thread& thread, CUpti_CallbackId id, const CUpti_CallbackData& call) {
  if (call.callbackSite != CUPTI_API_EXIT) return;
  if (id == CUPTI_RUNTIME_TRACE_CBID_cudaGetLastError_v3020) {
    thread.error_lost = status_of(call) == 0 ? thread.error_taken : 0;
    thread.error_taken = status_of(call);
    return;
  }
  const cudaError_t described =
      static_cast<const cudaGetErrorString_v3020_params*>(call.functionParams)->error;
  if (thread.error_lost != 0 && described == cudaSuccess) {
    journal_.write({.what = What::lost_error, .site = journal_.current_site(), .status = thread.error_lost},
                   call.functionName);
  }
  thread.error_taken = thread.error_lost = 0;
}

void Tracer::follow(Thread& thread, const Decoder& decoder, CUpti_CallbackId id,
                    const CUpti_CallbackData& call) {
  const bool entering = call.callbackSite == CUPTI_API_ENTER;
  const bool outermost = entering ? thread.depth++ == 0 : (thread.depth = std::max(thread.depth - 1, 0)) == 0;
  thread.error_taken = thread.error_lost = 0;
  const What what = decoder.what;
  if (!outermost && what != What::describe_array) return;
  // Before any call from which the host may learn that a copy is done.
  if (entering && is_any(what, {What::copy, What::release, What::release_array, What::stream_done,
                                What::event_done, What::all_done}))
    pinned_.report_changes(journal_);

  const bool writes = is_any(what, {What::copy, What::fill});
  if (writes && !entering) return end_writes(thread, status_of(call));
  // Another thread may act on a freed address, or on a host function's word, before the call has returned.
  if (entering != (writes || is_any(what, {What::release, What::release_array, What::release_surface,
                                           What::opaque_work, What::reset})))
    return;
  for (Event& event : decode(decoder, call)) {
    if (writes) {
      begin_write(thread, event, call.functionName);
    } else if (what != What::launch) {
      note(event, call.functionName);
    } else if (event.status == 0) {
      note_launch(event, launch_of(id, call.functionParams), call.symbolName);
    }
  }
}

std::vector<Event> Tracer::decode(const Decoder& decoder, const CUpti_CallbackData& call) {
  Event blank{.what = decoder.what,
              .status = call.callbackSite == CUPTI_API_ENTER ? 0 : status_of(call),
              .stream = decoder.per_thread ? per_thread_stream : legacy_stream};
  if (is_any(blank.what, {What::allocate, What::allocate_array, What::copy, What::fill, What::texture,
                          What::launch, What::unjudged}))
    blank.site = journal_.current_site();
  if (decoder.fill == nullptr) return {blank};
  std::vector<Event> events;
  decoder.fill(call.functionParams, blank, events);
  for (Event& event : events) {
    if (graphs_recording_ > 0 && event.asynchronous &&
        is_any(event.what, {What::copy, What::fill, What::launch}))
      event.in_graph = is_recording(event.stream);
  }
  return events;
}

void Tracer::begin_write(Thread& thread, Event& write, const char* function) {
  for (Place* place : {&write.src, &write.dst}) {
    if (place->pointer == 0 || write.family == Family::symbol || allocations_.holding(place->pointer))
      continue;
    if (write.shape != Shape::flat) inspect_host_pointer(*place);
    if (!place->on_stack)
      place->heap_bytes =
          heap_bytes_at(place->pointer, write.shape == Shape::flat ? write.extent.x : UINT64_MAX);
  }
  pinned_.watch(write, allocations_);
  journal_.write(write, function);
  if (!capturer_) return;
  if (const auto target = capturer_->before_write(write, allocations_, graphs_recording_ > 0)) {
    if (thread.targets == nullptr) thread.targets = new std::vector<Capturer::Target>;
    thread.targets->push_back(*target);
  }
}

void Tracer::end_writes(Thread& thread, int status) {
  if (const std::unique_ptr<std::vector<Capturer::Target>> targets{std::exchange(thread.targets, nullptr)}) {
    for (const Capturer::Target& target : *targets) capturer_->after_write(target);
  }
  journal_.write({.what = What::returned, .status = status}, {});
}

void Tracer::note_launch(Event& event, const Launch& launch, const char* symbol) {
  const auto arguments = arguments_of(launch);
  if (!arguments) return journal_.write({.what = What::opaque_work}, {});
  std::string data;
  for (const std::string_view argument : *arguments) {
    const auto size = static_cast<std::uint32_t>(argument.size());
    data.append(reinterpret_cast<const char*>(&size), sizeof size).append(argument);
  }
  if (capturer_) capturer_->after_launch(event, *arguments, allocations_, graphs_recording_ > 0);
  journal_.write(event, symbol != nullptr ? symbol : "kernel", data);
}

void Tracer::note(Event& event, const char* function) {
  if (event.what == What::begin_graph && event.status == 0) ++graphs_recording_;
  if (event.what == What::end_graph && graphs_recording_ > 0) --graphs_recording_;
  // Of the rest, a failure says nothing: a query has merely found that the work is not done.
  if (event.status != 0 && !is_any(event.what, {What::allocate_array, What::texture, What::unjudged})) return;
  allocations_.take(event);
  pinned_.take(event);
  journal_.write(event, function);
}

}  // namespace pitchlight::trace
