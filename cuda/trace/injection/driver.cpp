#include "cuda/trace/injection/driver.hpp"

#include <dlfcn.h>

namespace pitchlight::trace {

void* Driver::find(const char* name) {
  // Never closed: it is the driver that loaded us.
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

const Driver& driver() {
  static const Driver functions;
  return functions;
}

}  // namespace pitchlight::trace
