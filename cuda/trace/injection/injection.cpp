#include <fcntl.h>

#include <cstdlib>

#include "cuda/trace/injection/tracer.hpp"

// The driver calls this as it starts, in the library that CUDA_INJECTION64_PATH names.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace pitchlight::trace;
  const char* path = std::getenv(journal_variable);
  const int descriptor = path != nullptr ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  // Never destroyed: CUDA calls go on while static objects are torn down.
  if (descriptor >= 0) (new Tracer(descriptor))->subscribe();
  return 1;
}
