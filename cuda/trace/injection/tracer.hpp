#pragma once

#include "cuda/trace/injection/capturer.hpp"
#include "cuda/trace/injection/decoders.hpp"
#include "cuda/trace/injection/pinned_watch.hpp"

namespace pitchlight::trace {

// Turns the CUDA calls of one process into events in the journal. CUPTI calls it on the program's own
// threads.
class Tracer {
 public:
  explicit Tracer(int journal_descriptor) : journal_(journal_descriptor) {}

  void subscribe();  // For good, so the tracer must never be destroyed.

 private:
  struct Thread;

  static void CUPTIAPI on_call(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void* data);
  void watch_errors(Thread& thread, CUpti_CallbackId id, const CUpti_CallbackData& call);
  void follow(Thread& thread, const Decoder& decoder, CUpti_CallbackId id, const CUpti_CallbackData& call);
  std::vector<Event> decode(const Decoder& decoder, const CUpti_CallbackData& call);
  void begin_write(Thread& thread, Event& write, const char* function);
  void end_writes(Thread& thread, int status);
  void note_launch(Event& event, const Launch& launch, const char* symbol);
  void note(Event& event, const char* function);

  Journal journal_;
  Decoders runtime_ = runtime_decoders(), driver_ = driver_decoders();
  Allocations allocations_;
  PinnedWatch pinned_;
  std::unique_ptr<Capturer> capturer_ = Capturer::from_environment(journal_);
  std::atomic<int> graphs_recording_ = 0;
};

}  // namespace pitchlight::trace
