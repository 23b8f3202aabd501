#include "tests/trace/fake/fake_capture.hpp"

#include <fstream>

namespace pitchlight::testing {

using namespace trace;

FakeCapture::FakeCapture(const std::filesystem::path& folder, copy3d::Triple size, copy3d::Format format)
    : folder_(folder), pending_(folder), array_(array_memory(format, size)) {
  const Event allocation{.what = What::allocate,
                         .handle = pitched,
                         .size = pitch * size.y * size.z,
                         .pitch = pitch,
                         .extent = rows_of(array_).size};
  pitched_ = linear_memory(allocation);
  array_bytes_.resize(array_.capacity->value());
  pitched_bytes_.resize(allocation.size);
  analyser_.take({.what = What::attached}, "");
  analyser_.take(allocation, "cudaMalloc3D");
  analyser_.take({.what = What::allocate_array, .handle = array, .extent = size, .format = format},
                 "cudaMalloc3DArray");
}

void FakeCapture::snapshot(Event event, std::span<const std::byte> bytes) {
  std::ofstream(pending_.voxel_file(), std::ios::app | std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  const Run run{std::exchange(saved_, saved_ + bytes.size()), bytes.size()};
  event.what = What::snapshot;
  event.serial = writes_;
  analyser_.take(event, "", {reinterpret_cast<const char*>(&run), sizeof run});
}

void FakeCapture::copy(Event event, std::span<const std::byte> source) {
  const bool to_array = event.dst.array != 0;
  std::vector<std::byte>& target = to_array ? array_bytes_ : pitched_bytes_;
  const auto save_target = [&](Role role) {
    std::vector<std::byte> packed;
    const Rows rows = rows_of(to_array ? array_ : pitched_);
    rows.any_within(0, rows.end(), [&](std::uint64_t from, std::uint64_t to, std::uint64_t) {
      packed.insert(packed.end(), target.data() + from, target.data() + to);
      return false;
    });
    snapshot({.role = role}, packed);
  };
  ++writes_;
  event.what = What::copy;
  if (event.src.pointer == host) event.src.heap_bytes = source.size();
  const copy3d::Call call = call_of(event, {}, to_array ? array_ : pitched_);
  analyser_.take(event, event.shape == Shape::flat ? "cudaMemcpy" : "cudaMemcpy3D");
  save_target(Role::before);
  const Rows read = rows_of(call, copy3d::End::src);
  snapshot({.size = read.slice_step, .pitch = read.row_step, .role = Role::source},
           source.subspan(read.start, read.end() - read.start));
  copy3d::apply(call, source, target);
  save_target(Role::after);
  analyser_.take({.what = What::returned}, "");
}

void FakeCapture::upload(std::span<const std::byte> source, std::uint64_t row_step, std::uint64_t ysize,
                         std::uint64_t from) {
  copy({.extent = {array_.size.width.value(), array_.size.height, array_.size.depth},
        .src = {from, 0, row_step, ysize},
        .dst = {.array = array},
        .kind = from == host ? copy3d::Kind::inferred : copy3d::Kind::device_to_device,
        .units = copy3d::Api::runtime},
       source);
}

void FakeCapture::make_texture() {
  analyser_.take({.what = What::texture, .handle = 1, .parent = array, .sampling = {.linear = true}},
                 "cuTexObjectCreate");
}

OpenTrace FakeCapture::finish() {
  Capture capture = analyser_.finish({"viewer"}, {});
  pending_.examine(capture);
  pending_.commit(capture);
  return open_trace(folder_);
}

}  // namespace pitchlight::testing
