#pragma once

#include <cuda.h>

#include <cstdint>

namespace pitchlight::trace {

// The driver's functions that the tracer itself calls. They are looked up, not linked, so that the library
// loads where there is no driver. One that the driver lacks returns CUDA_ERROR_NOT_SUPPORTED.
class Driver {
 public:
  template <class Signature>
  class Function;
  template <class... Arguments>
  class Function<CUresult(Arguments...)> {
   public:
    explicit Function(const char* name)
        : function_(reinterpret_cast<CUresult (*)(Arguments...)>(find(name))) {}
    [[nodiscard]] CUresult operator()(Arguments... arguments) const {
      return function_ != nullptr ? function_(arguments...) : CUDA_ERROR_NOT_SUPPORTED;
    }

   private:
    CUresult (*function_)(Arguments...);
  };

  using ParameterInfo = Function<CUresult(CUfunction, std::size_t, std::size_t*, std::size_t*)>;
  ParameterInfo function_parameter{"cuFuncGetParamInfo"}, kernel_parameter{"cuKernelGetParamInfo"};
  Function<decltype(cuStreamIsCapturing)> is_capturing{"cuStreamIsCapturing"};
  Function<decltype(cuStreamCreate)> create_stream{"cuStreamCreate"};
  Function<decltype(cuStreamSynchronize)> await_stream{"cuStreamSynchronize"};
  Function<decltype(cuStreamDestroy)> destroy_stream{"cuStreamDestroy_v2"};
  Function<decltype(cuEventCreate)> create_event{"cuEventCreate"};
  Function<decltype(cuEventRecord)> record_event{"cuEventRecord"};
  Function<decltype(cuEventQuery)> query_event{"cuEventQuery"};
  Function<decltype(cuEventDestroy)> destroy_event{"cuEventDestroy_v2"};
  Function<decltype(cuArray3DGetDescriptor)> describe_array{"cuArray3DGetDescriptor_v2"};
  Function<decltype(cuPointerGetAttributes)> describe_pointer{"cuPointerGetAttributes"};
  Function<decltype(cuMemcpy3DAsync)> copy{"cuMemcpy3DAsync_v2"};

 private:
  static void* find(const char* name);
};

const Driver& driver();

// An address or a handle from an event, as the pointer that it was.
template <class Pointer = void*>
Pointer as_pointer(std::uint64_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace pitchlight::trace
