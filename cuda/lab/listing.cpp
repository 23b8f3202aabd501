#include "cuda/lab/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlight::lab {
namespace {

// A padded pitch is the device's choice, so the code takes it from the allocation.
std::string pitch_of(const Experiment& experiment, const copy3d::Memory& memory) {
  for (std::size_t i = 0; i < experiment.buffers.size() && memory.pitch != memory.row(); ++i) {
    if (experiment.buffers[i].storage == Storage::pitched_device)
      return buffer_name(experiment, i) + ".pitch";
  }
  return std::to_string(memory.pitch.value());
}

void add_allocation(Lines& lines, const Experiment& experiment, std::size_t index) {
  const Buffer& buffer = experiment.buffers[index];
  const std::string name = buffer_name(experiment, index), pitch = pitch_of(experiment, buffer.memory);
  const Extent size = buffer.memory.size;
  const std::uint64_t row = buffer.memory.row().value();
  if (buffer.storage == Storage::array) {
    constexpr std::array kinds{"Signed", "Unsigned", "Float"};
    const auto bits = [&](std::uint64_t channel) {
      return channel < buffer.format.channels ? buffer.format.bits : 0;
    };
    lines.push_back(fmt::format(
        "cudaChannelFormatDesc {}_format = {{{}, {}, {}, {}, cudaChannelFormatKind{}}};", name, bits(0),
        bits(1), bits(2), bits(3), kinds.at(static_cast<std::size_t>(buffer.format.number))));
    lines.push_back(fmt::format("cudaArray_t {};", name));
    lines.push_back(
        fmt::format("CHECK(cudaMalloc3DArray(&{0}, &{0}_format, make_cudaExtent({1}, {2}, {3})));", name,
                    size.width.value(), size.height, size.depth));
    return;
  }
  if (buffer.storage == Storage::pitched_device) {
    lines.push_back(fmt::format("cudaPitchedPtr {};", name));
    lines.push_back(fmt::format("CHECK(cudaMalloc3D(&{}, make_cudaExtent({}, {}, {})));", name, row,
                                size.height, size.depth));
    return;
  }
  const std::string bytes = fmt::format("{}.pitch * {} * {}", name, size.height, size.depth);
  lines.push_back(fmt::format("cudaPitchedPtr {} = make_cudaPitchedPtr(nullptr, {}, {}, {});", name, pitch,
                              size.width.value(), size.height));
  if (buffer.storage == Storage::pageable) {
    lines.push_back(fmt::format("{}.ptr = host_memory({});", name, bytes));
  } else {
    lines.push_back(fmt::format("CHECK({}(&{}.ptr, {}));",
                                buffer.storage == Storage::pinned ? "cudaMallocHost" : "cudaMalloc", name,
                                bytes));
  }
}

void add_side(Lines& lines, const Experiment& experiment, const Step& step, copy3d::End end) {
  const bool source = end == copy3d::End::src;
  const copy3d::Side& side = step.call.side(end);
  const std::string name = buffer_name(experiment, source ? step.from : step.to),
                    field = source ? "p.src" : "p.dst";
  if (side.memory.is_array()) {
    lines.push_back(fmt::format("{}Array = {};", field, name));
    if (side.named == copy3d::Named::both) lines.push_back(fmt::format("{}Ptr = p.srcPtr;", field));
  } else {
    const bool own_pitch = side.pitch == side.memory.pitch;
    lines.push_back(fmt::format("{}Ptr = make_cudaPitchedPtr({}{}.ptr, {}, {}, {});", field,
                                source && step.address_of_pointer ? "&" : "", name,
                                own_pitch ? name + ".pitch" : std::to_string(side.pitch.value()),
                                source && step.xsize ? *step.xsize : side.memory.size.width.value(),
                                side.ysize));
  }
  const auto [x, y, z] = side.position;
  if (side.position != copy3d::Triple{})
    lines.push_back(fmt::format("{}Pos = make_cudaPos({}, {}, {});", field, x, y, z));
}

void add_step(Lines& lines, const Experiment& experiment, const Step& step) {
  const std::string from = buffer_name(experiment, step.from), to = buffer_name(experiment, step.to);
  const std::string bytes =
      fmt::format("{}.pitch * {} * {}", from, experiment.size.height, experiment.size.depth);
  if (step.action == Action::flat_copy) {
    lines.push_back(
        fmt::format("CHECK(cudaMemcpy({}.ptr, {}.ptr, {}, cudaMemcpyHostToDevice));", to, from, bytes));
    return;
  }
  if (step.action == Action::produce) {
    lines.push_back(fmt::format("produce<<<1, 256{}>>>({}.ptr, {}.ptr, {});",
                                step.on_stream ? ", 0, non_blocking" : "", from, to, bytes));
    return;
  }
  lines.emplace_back("p = {};");
  for (const copy3d::End end : copy3d::both_ends) add_side(lines, experiment, step, end);
  const auto [width, height, depth] = step.call.extent;
  lines.push_back(fmt::format("p.extent = make_cudaExtent({}, {}, {});", width, height, depth));
  lines.push_back(fmt::format("p.kind = {};", name_of(step.call.kind)));
  if (step.asks_for_error_twice) {
    lines.emplace_back("cudaMemcpy3D(&p);");
    lines.emplace_back(
        "if (cudaGetLastError() != cudaSuccess) puts(cudaGetErrorString(cudaGetLastError()));");
  } else {
    lines.emplace_back(step.on_stream ? "CHECK(cudaMemcpy3DAsync(&p, non_blocking));"
                                      : "CHECK(cudaMemcpy3D(&p));");
  }
}

Lines texture_lines(const Reading& reading) {
  constexpr std::array modes{"Wrap", "Clamp", "Mirror", "Border"};
  const copy3d::Sampling& sampling = reading.sampling;
  Lines lines{"cudaResourceDesc resource = {};",
              "resource.resType = cudaResourceTypeArray;",
              "resource.res.array.array = array;",
              "cudaTextureDesc t = {};",
              fmt::format("for (auto& mode : t.addressMode) mode = cudaAddressMode{};",
                          modes.at(static_cast<std::size_t>(sampling.address[0]))),
              fmt::format("t.filterMode = cudaFilterMode{};", sampling.linear ? "Linear" : "Point"),
              fmt::format("t.readMode = cudaReadMode{};",
                          sampling.normalized_read ? "NormalizedFloat" : "ElementType"),
              fmt::format("t.normalizedCoords = {};", sampling.normalized_coordinates ? 1 : 0),
              "cudaTextureObject_t texture = 0;"};
  if (!reading.null_handle)
    lines.emplace_back("CHECK(cudaCreateTextureObject(&texture, &resource, &t, nullptr));");
  return lines;
}

Lines fetch_lines(const Experiment& experiment) {
  const Reading& reading = experiment.reading;
  const auto coordinate = [&](std::string index, const char* side) {
    if (reading.adds_half) index += " + 0.5f";
    return reading.sampling.normalized_coordinates ? fmt::format("({}) / {}", index, side) : index;
  };
  Lines lines{
      "const int i = blockIdx.x, j = blockIdx.y, k = blockIdx.z;  // In the kernel.",
      fmt::format("float x = {}, y = {}, z = {};",
                  coordinate(reading.shift == 0 ? "i" : fmt::format("i + {}", reading.shift), "W"),
                  coordinate("j", "H"), coordinate("k", "D")),
      fmt::format("auto value = tex3D<{}>(texture, x, y, z);", channel_type_name(read_format(experiment)))};
  if (reading.diffuses) {
    lines.push_back(fmt::format("value *= {}f;", centre_weight));
    for (const char* at : {"x + d, y, z", "x, y + d, z", "x, y, z + d"}) {
      lines.push_back(
          fmt::format("for (int d = -1; d <= 1; d += 2) value += {}f * tex3D<float>(texture, {});",
                      neighbour_weight, at));
    }
  }
  return lines;
}

Lines declarations_of(const Experiment& experiment) {
  Lines lines{"#define CHECK(call) if ((call) != cudaSuccess) exit(2)",
              fmt::format("constexpr size_t W = {}, H = {}, D = {};", experiment.size.width.value(),
                          experiment.size.height, experiment.size.depth)};
  if (std::ranges::count(experiment.buffers, Storage::pageable, &Buffer::storage) > 0)
    lines.emplace_back("void* host_memory(size_t bytes);  // From calloc.");
  if (std::ranges::count(experiment.steps, Action::produce, &Step::action) > 0)
    lines.emplace_back("__global__ void produce(const void* from, void* to, size_t bytes);  // Slow.");
  return lines;
}

// By the longest common subsequence, found from the end so that a repeated block pairs with its last twin.
std::vector<ComparedLine> aligned(const Lines& tried, const Lines& right) {
  std::vector<std::vector<int>> common(tried.size() + 1, std::vector<int>(right.size() + 1));
  for (std::size_t i = 0; i < tried.size(); ++i) {
    for (std::size_t j = 0; j < right.size(); ++j) {
      common[i + 1][j + 1] =
          tried[i] == right[j] ? common[i][j] + 1 : std::max(common[i][j + 1], common[i + 1][j]);
    }
  }
  std::vector<ComparedLine> lines;
  for (std::size_t i = tried.size(), j = right.size(); i > 0 || j > 0;) {
    const bool pair =
        i > 0 && j > 0 && (tried[i - 1] == right[j - 1] || common[i - 1][j - 1] == common[i][j]);
    const bool only_tried = !pair && i > 0 && common[i - 1][j] == common[i][j];
    lines.push_back({pair || only_tried ? tried[--i] : "", only_tried ? "" : right[--j]});
  }
  std::ranges::reverse(lines);
  // Within each run of differences, both columns start at the top.
  for (auto run = lines.begin(); run != lines.end();) {
    const auto end = std::find_if_not(run, lines.end(), std::mem_fn(&ComparedLine::differs));
    for (const auto column : {&ComparedLine::tried, &ComparedLine::right}) {
      auto free = run;
      for (auto line = run; line != end; ++line) {
        if (!((*line).*column).empty()) std::swap((*free++).*column, (*line).*column);
      }
    }
    run = end == lines.end() ? end : end + 1;
  }
  return lines;
}

}  // namespace

Lines Listing::all() const {
  Lines lines;
  for (const Lines* part : {&declarations, &allocations, &steps, &texture, &fetch})
    lines.insert(lines.end(), part->begin(), part->end());
  return lines;
}

std::string buffer_name(const Experiment& experiment, std::size_t buffer) {
  if (buffer == 0) return "source";
  if (buffer + 1 < experiment.buffers.size()) return "staging";
  return experiment.buffers[buffer].storage == Storage::array ? "array" : "target";
}

std::string channel_type_name(Format format) {
  if (format.number == copy3d::Number::floating) return "float";
  const std::string size = format.bits == 8 ? "char" : format.bits == 16 ? "short" : "int";
  if (format.number == copy3d::Number::unsigned_integer) return "unsigned " + size;
  return format.bits == 8 ? "signed char" : size;
}

Listing listing_of(const Experiment& experiment) {
  Listing listing{declarations_of(experiment)};
  // Pitched memory comes first, since a host buffer may borrow its pitch.
  for (const bool pitched : {true, false}) {
    for (std::size_t i = 0; i < experiment.buffers.size(); ++i) {
      if ((experiment.buffers[i].storage == Storage::pitched_device) == pitched)
        add_allocation(listing.allocations, experiment, i);
    }
  }
  if (std::ranges::any_of(experiment.steps, &Step::on_stream)) {
    listing.steps = {"cudaStream_t non_blocking;",
                     "CHECK(cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking));"};
  }
  listing.steps.emplace_back("cudaMemcpy3DParms p;");
  for (const Step& step : experiment.steps) add_step(listing.steps, experiment, step);
  if (experiment.ends_in_array()) {
    listing.texture = texture_lines(experiment.reading);
    listing.fetch = fetch_lines(experiment);
  }
  return listing;
}

std::vector<ComparedLine> compare_listings(const Case& chosen) {
  return aligned(listing_of(chosen.tried).all(), listing_of(chosen.right.value_or(chosen.tried)).all());
}

}  // namespace pitchlight::lab
