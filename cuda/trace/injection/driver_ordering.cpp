// Streams, events and launches. The runtime's are seen through these.
#include "cuda/trace/injection/decoders.hpp"

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name
#define BOTH(name) {CALL(name), CALL(name##_ptsz)}

namespace pitchlight::trace {

void add_driver_ordering(Decoders& d) {
  const auto stream_alone = [](auto&, Event&) {};
  const auto with_event = [](auto& a, Event& e) { e.handle = address_of(a.hEvent); };
  decode<cuStreamCreate_params>(
      d, What::make_stream, {CALL(cuStreamCreate), CALL(cuStreamCreateWithPriority)}, [](auto& a, Event& e) {
        e.stream = result_of(a.phStream, e);
        e.asynchronous = (a.Flags & CU_STREAM_NON_BLOCKING) != 0;
      });
  decode<cuStreamSynchronize_params>(d, What::stream_done, BOTH(cuStreamSynchronize), stream_alone);
  decode<cuStreamQuery_params>(d, What::stream_done, BOTH(cuStreamQuery), stream_alone);
  decode<cuEventRecord_params>(d, What::record_event, BOTH(cuEventRecord), with_event);
  decode<cuEventRecord_params>(d, What::record_event, BOTH(cuEventRecordWithFlags), with_event);
  decode<cuStreamWaitEvent_params>(d, What::await_event, BOTH(cuStreamWaitEvent), with_event);
  decode<cuEventSynchronize_params>(d, What::event_done, {CALL(cuEventSynchronize), CALL(cuEventQuery)},
                                    with_event);

  decode<cuLaunchKernel_params>(d, What::launch, BOTH(cuLaunchKernel), stream_alone);
  decode<cuLaunchCooperativeKernel_params>(d, What::launch, BOTH(cuLaunchCooperativeKernel), stream_alone);
  decode<cuLaunchKernelEx_params>(d, What::launch, BOTH(cuLaunchKernelEx), [](auto& a, Event& e) {
    if (a.config != nullptr) on_stream(e, a.config->hStream);
  });
}

Launch launch_of(CUpti_CallbackId id, const void* arguments) {
  if (id == CALL(cuLaunchKernelEx) || id == CALL(cuLaunchKernelEx_ptsz)) {
    const auto& a = *static_cast<const cuLaunchKernelEx_params*>(arguments);
    return {a.f, a.kernelParams, a.extra};
  }
  const auto& a = *static_cast<const cuLaunchKernel_params*>(arguments);
  const bool has_extra = id == CALL(cuLaunchKernel) || id == CALL(cuLaunchKernel_ptsz);
  return {a.f, a.kernelParams, has_extra ? a.extra : nullptr};
}

}  // namespace pitchlight::trace
