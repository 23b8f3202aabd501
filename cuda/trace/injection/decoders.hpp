#pragma once

#include <cupti.h>

#include <map>
#include <tuple>
#include <vector>

#include "cuda/trace/event.hpp"

namespace pitchlight::trace {

struct Decoder {
  What what = What::attached;
  // Adds the call's events, each a filled-in copy of `blank`, from CUPTI's structure of arguments. Results
  // may be read only if the status is 0. Null if the arguments do not matter.
  void (*fill)(const void* arguments, const Event& blank, std::vector<Event>& events) = nullptr;
  bool per_thread = false;  // Stream 0 is the thread's own.
};

using Decoders = std::map<CUpti_CallbackId, Decoder>;
using Calls = std::initializer_list<CUpti_CallbackId>;

Decoders runtime_decoders();
Decoders driver_decoders();
void add_driver_copies(Decoders& decoders);
void add_driver_ordering(Decoders& decoders);

// Adds the calls that need only their names, and so includes those that are newer than this build.
Decoders completed(Decoders decoders, CUpti_CallbackDomain domain);

// What a launch passes to its kernel.
struct Launch {
  CUfunction function = nullptr;
  void** arguments = nullptr;
  void** extra = nullptr;
};
Launch launch_of(CUpti_CallbackId id, const void* arguments);

copy3d::Format format_of(CUarray_format format, unsigned channels);

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}
inline std::uint64_t address_of(CUdeviceptr pointer) {
  return pointer;
}

inline void on_stream(Event& event, CUstream stream) {
  event.asynchronous = true;
  if (stream != nullptr) event.stream = address_of(stream);
}

// Adds `fill(arguments, blank, events)`, a lambda without captures, for calls that begin with `Arguments`.
// Per-thread variants have the arguments of the plain ones.
template <class Arguments, class Fill>
void decode_many(Decoders& decoders, What what, Calls calls, Fill /*fill*/) {
  for (const CUpti_CallbackId call : calls) {
    decoders[call] = {what, [](const void* untyped, const Event& blank, std::vector<Event>& events) {
                        const auto& arguments = *static_cast<const Arguments*>(untyped);
                        Event event = blank;
                        if constexpr (requires { arguments.stream; }) on_stream(event, arguments.stream);
                        if constexpr (requires { arguments.hStream; }) on_stream(event, arguments.hStream);
                        Fill{}(arguments, event, events);
                      }};
  }
}

// The same for `fill(arguments, event)`, where a call is one event.
template <class Arguments, class Fill>
void decode(Decoders& decoders, What what, Calls calls, Fill /*fill*/) {
  decode_many<Arguments>(decoders, what, calls,
                         [](const Arguments& arguments, const Event& blank, std::vector<Event>& events) {
                           Fill{}(arguments, events.emplace_back(blank));
                         });
}

template <class Handle>
std::uint64_t result_of(const Handle* out, const Event& event) {
  return event.status == 0 && out != nullptr ? address_of(*out) : 0;
}

template <class Pointer>
void linear(Event& event, const Pointer* out, std::size_t size, copy3d::Space space) {
  event.handle = result_of(out, event);
  event.size = size;
  event.space = space;
}

// `kind` is a cudaMemcpyKind or a copy3d::Kind, which are numbered alike.
void transfer(Event& event, Shape shape, Place src, Place dst, copy3d::Triple extent, auto kind) {
  event.shape = shape;
  event.src = src;
  event.dst = dst;
  event.extent = extent;
  event.kind = static_cast<copy3d::Kind>(kind);
}

void flat(Event& event, auto src, auto dst, std::size_t count, auto kind) {
  transfer(event, Shape::flat, {address_of(src)}, {address_of(dst)}, {count, 1, 1}, kind);
}

inline void fill_rows(Event& event, Shape shape, Place dst, copy3d::Triple extent) {
  transfer(event, shape, {}, dst, extent, copy3d::Kind::inferred);
}

// The runtime and the driver give these the same members.
inline constexpr auto fill_node = [](const auto* node, Event& event) {
  event.what = What::fill;
  event.in_graph = true;
  if (node == nullptr) return;
  fill_rows(event, node->height > 1 ? Shape::rows : Shape::flat, {address_of(node->dst), 0, node->pitch},
            {node->width * node->elementSize, node->height, 1});
};

inline constexpr auto flat_batch = [](auto& a, Event event, std::vector<Event>& events) {
  event.family = Family::batch;
  for (; a.dsts != nullptr && a.srcs != nullptr && a.sizes != nullptr && event.part < a.count; ++event.part) {
    flat(events.emplace_back(event), a.srcs[event.part], a.dsts[event.part], a.sizes[event.part],
         copy3d::Kind::inferred);
  }
};

inline constexpr auto volume_batch = [](auto& a, Event event, std::vector<Event>& events) {
  const auto place = [](const auto& operand) -> Place {
    constexpr int array_operand = 2;
    const auto& [linear, array] = std::tie(operand.op.ptr, operand.op.array);
    if (static_cast<int>(operand.type) != array_operand)
      return {address_of(linear.ptr), 0, linear.rowLength, linear.layerHeight};
    return {.array = address_of(array.array), .position = {array.offset.x, array.offset.y, array.offset.z}};
  };
  event.family = Family::batch;
  event.units = copy3d::Api::runtime;
  for (; a.opList != nullptr && event.part < a.numOps; ++event.part) {
    const auto& op = a.opList[event.part];
    transfer(events.emplace_back(event), Shape::volume, place(op.src), place(op.dst),
             {op.extent.width, op.extent.height, op.extent.depth}, copy3d::Kind::inferred);
  }
};

}  // namespace pitchlight::trace
