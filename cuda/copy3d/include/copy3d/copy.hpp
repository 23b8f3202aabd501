#pragma once

#include <cuda_runtime.h>

#include <utility>

#include "copy3d/rules/refusals.hpp"
#include "copy3d/view.hpp"

namespace copy3d {

// The element type of an owner or a view.
template <class Place>
using ElementOf = typename decltype(std::declval<Place&>().view())::Element;

// The destination can be written, and the element types agree wherever both are known to the compiler.
template <class From, class To>
concept Copyable =
    !std::is_const_v<ElementOf<To>> && (Untyped<ElementOf<From>> || Untyped<ElementOf<To>> ||
                                        std::is_same_v<std::remove_const_t<ElementOf<From>>, ElementOf<To>>);

// Where one side of a call lies: a pointer or an array.
struct Address {
  const void* pointer = nullptr;
  cudaArray_t array = nullptr;
};

// The call as CUDA takes it, with no check of any kind.
inline cudaMemcpy3DParms parameters_of(const Call& call, Address src, Address dst) {
  const auto pitched = [](const Side& side, const void* pointer) {
    if (pointer == nullptr) return cudaPitchedPtr{};
    return make_cudaPitchedPtr(const_cast<void*>(pointer), side.pitch.value(), side.memory.row().value(),
                               side.ysize);
  };
  cudaMemcpy3DParms parameters{};
  parameters.srcArray = src.array;
  parameters.srcPtr = pitched(call.src, src.pointer);
  parameters.srcPos = make_cudaPos(call.src.position.x, call.src.position.y, call.src.position.z);
  parameters.dstArray = dst.array;
  parameters.dstPtr = pitched(call.dst, dst.pointer);
  parameters.dstPos = make_cudaPos(call.dst.position.x, call.dst.position.y, call.dst.position.z);
  parameters.extent = make_cudaExtent(call.extent.x, call.extent.y, call.extent.z);
  parameters.kind = static_cast<cudaMemcpyKind>(call.kind);
  return parameters;
}

// A checked copy that can be looked at before it runs, and run any number of times while its memory lives.
class Copy {
 public:
  template <class From, class To>
    requires Copyable<From, To>
  Copy(From&& from, To&& to) {
    const auto src = from.view();
    const auto dst = to.view();
    if (src.extent() != dst.extent()) {
      throw Error(detail::text("The source's extent is ", src.extent(), " and the destination's ",
                               dst.extent(), ". Take a region() of the larger one."));
    }
    call_ = right_call(src.memory(), dst.memory(), {src.extent(), src.origin(), dst.origin()});
    if (src.memory().element_size != dst.memory().element_size) refuse(detail::different_elements(call_));
    if (const auto refusal = refusal_of(call_)) refuse(refusal->finding);
    parameters_ = parameters_of(call_, {src.pointer(), src.array()}, {dst.pointer(), dst.array()});
  }

  const Call& call() const { return call_; }
  const cudaMemcpy3DParms& parameters() const { return parameters_; }  // Exactly what CUDA is given.

  // Returns once the elements have arrived, which cudaMemcpy3D alone does not promise.
  void run() const {
    check(cudaMemcpy3D(&parameters_), "cudaMemcpy3D");
    check(cudaStreamSynchronize(nullptr), "Waiting for cudaMemcpy3D");
  }
  void run(cudaStream_t stream) const { check(submit(stream), "cudaMemcpy3DAsync"); }

  // As run(stream), for callers that want the return code instead of an exception.
  [[nodiscard]] cudaError_t submit(cudaStream_t stream) const noexcept {
    return cudaMemcpy3DAsync(&parameters_, stream);
  }

 private:
  [[noreturn]] static void refuse(const Finding& finding) {
    throw Error(finding.message + ' ' + finding.fix);
  }

  void check(cudaError_t code, const char* function) const {
    // Everything that the views know has been checked, so a refusal means that one of them is untrue.
    detail::check(
        code, function, " of ", call_.extent.z, " slices of ", call_.extent.y, " rows of ", call_.row(),
        code == cudaErrorInvalidValue
            ? " (see that each host() and device() view names the right kind of memory, and all of it exists)"
            : "");
  }

  Call call_;
  cudaMemcpy3DParms parameters_{};
};

template <class From, class To>
  requires Copyable<From, To>
void copy(From&& from, To&& to) {
  Copy(from, to).run();
}

template <class From, class To>
  requires Copyable<From, To>
void copy(From&& from, To&& to, cudaStream_t stream) {
  Copy(from, to).run(stream);
}

}  // namespace copy3d
