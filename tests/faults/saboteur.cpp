#include "tests/faults/saboteur.hpp"

#include <utility>

namespace pitchlight::testing {

Saboteur& Saboteur::only() {
  static Saboteur saboteur;
  return saboteur;
}

void Saboteur::fail_after(long sound_calls) {
  const std::scoped_lock lock(mutex_);
  sound_calls_left_ = sound_calls;
}

std::string Saboteur::disarm() {
  const std::scoped_lock lock(mutex_);
  sound_calls_left_ = -1;
  return std::exchange(failed_call_, "");
}

Saboteur::Holdings Saboteur::held() {
  const std::scoped_lock lock(mutex_);
  return held_;
}

bool Saboteur::fails(const char* call) {
  const std::scoped_lock lock(mutex_);
  if (sound_calls_left_-- != 0) return false;
  failed_call_ = call;
  return true;
}

cudaError_t Saboteur::count(const char* kind, long change, cudaError_t result) {
  const std::scoped_lock lock(mutex_);
  if (result == cudaSuccess) held_[kind] += change;
  if (held_[kind] == 0) held_.erase(kind);
  return result;
}

namespace {

template <class Call>
cudaError_t allocate(const char* name, const char* kind, Call call) {
  return Saboteur::only().fails(name) ? cudaErrorMemoryAllocation : Saboteur::only().count(kind, 1, call());
}

}  // namespace

extern "C" {

decltype(cudaMalloc) __real_cudaMalloc;
cudaError_t __wrap_cudaMalloc(void** memory, size_t bytes) {
  return allocate("cudaMalloc", "memory", [&] { return __real_cudaMalloc(memory, bytes); });
}

decltype(cudaMalloc3D) __real_cudaMalloc3D;
cudaError_t __wrap_cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  return allocate("cudaMalloc3D", "memory", [&] { return __real_cudaMalloc3D(memory, extent); });
}

decltype(cudaFree) __real_cudaFree;
cudaError_t __wrap_cudaFree(void* memory) {
  return Saboteur::only().count("memory", memory == nullptr ? 0 : -1, __real_cudaFree(memory));
}

decltype(cudaMalloc3DArray) __real_cudaMalloc3DArray;
cudaError_t __wrap_cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned flags) {
  return allocate("cudaMalloc3DArray", "array",
                  [&] { return __real_cudaMalloc3DArray(array, format, extent, flags); });
}

decltype(cudaFreeArray) __real_cudaFreeArray;
cudaError_t __wrap_cudaFreeArray(cudaArray_t array) {
  return Saboteur::only().count("array", array == nullptr ? 0 : -1, __real_cudaFreeArray(array));
}

decltype(cudaHostRegister) __real_cudaHostRegister;
cudaError_t __wrap_cudaHostRegister(void* memory, size_t bytes, unsigned flags) {
  return allocate("cudaHostRegister", "pinned",
                  [&] { return __real_cudaHostRegister(memory, bytes, flags); });
}

decltype(cudaHostUnregister) __real_cudaHostUnregister;
cudaError_t __wrap_cudaHostUnregister(void* memory) {
  return Saboteur::only().count("pinned", -1, __real_cudaHostUnregister(memory));
}

decltype(cudaStreamCreateWithFlags) __real_cudaStreamCreateWithFlags;
cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return allocate("cudaStreamCreateWithFlags", "stream",
                  [&] { return __real_cudaStreamCreateWithFlags(stream, flags); });
}

decltype(cudaStreamCreateWithPriority) __real_cudaStreamCreateWithPriority;
cudaError_t __wrap_cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return allocate("cudaStreamCreateWithPriority", "stream",
                  [&] { return __real_cudaStreamCreateWithPriority(stream, flags, priority); });
}

decltype(cudaStreamDestroy) __real_cudaStreamDestroy;
cudaError_t __wrap_cudaStreamDestroy(cudaStream_t stream) {
  return Saboteur::only().count("stream", -1, __real_cudaStreamDestroy(stream));
}

decltype(cudaEventCreate) __real_cudaEventCreate;
cudaError_t __wrap_cudaEventCreate(cudaEvent_t* event) {
  return allocate("cudaEventCreate", "event", [&] { return __real_cudaEventCreate(event); });
}

decltype(cudaEventDestroy) __real_cudaEventDestroy;
cudaError_t __wrap_cudaEventDestroy(cudaEvent_t event) {
  return Saboteur::only().count("event", -1, __real_cudaEventDestroy(event));
}

decltype(cudaCreateTextureObject) __real_cudaCreateTextureObject;
cudaError_t __wrap_cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                           const cudaTextureDesc* settings,
                                           const cudaResourceViewDesc* view) {
  return allocate("cudaCreateTextureObject", "texture",
                  [&] { return __real_cudaCreateTextureObject(texture, resource, settings, view); });
}

decltype(cudaDestroyTextureObject) __real_cudaDestroyTextureObject;
cudaError_t __wrap_cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return Saboteur::only().count("texture", -1, __real_cudaDestroyTextureObject(texture));
}

decltype(cudaMemcpy3D) __real_cudaMemcpy3D;
cudaError_t __wrap_cudaMemcpy3D(const cudaMemcpy3DParms* call) {
  return Saboteur::only().fails("cudaMemcpy3D") ? cudaErrorUnknown : __real_cudaMemcpy3D(call);
}

decltype(cudaMemcpy3DAsync) __real_cudaMemcpy3DAsync;
cudaError_t __wrap_cudaMemcpy3DAsync(const cudaMemcpy3DParms* call, cudaStream_t stream) {
  return Saboteur::only().fails("cudaMemcpy3DAsync") ? cudaErrorUnknown
                                                     : __real_cudaMemcpy3DAsync(call, stream);
}

decltype(cudaMemcpyAsync) __real_cudaMemcpyAsync;
cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  return Saboteur::only().fails("cudaMemcpyAsync") ? cudaErrorUnknown
                                                   : __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

decltype(cudaMemsetAsync) __real_cudaMemsetAsync;
cudaError_t __wrap_cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return Saboteur::only().fails("cudaMemsetAsync") ? cudaErrorUnknown
                                                   : __real_cudaMemsetAsync(to, value, bytes, stream);
}

}  // extern "C"

}  // namespace pitchlight::testing
