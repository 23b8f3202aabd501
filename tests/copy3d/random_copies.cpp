#include "tests/copy3d/random_copies.hpp"

#include <algorithm>

namespace pitchlight::testing {

using namespace copy3d;

lab::Buffer RandomCopies::buffer(std::uint64_t element, Extent box) {
  const auto storage = static_cast<lab::Storage>(std::min<std::uint64_t>(between(0, 6), 4));
  const Format format{Number::unsigned_integer, std::min<std::uint64_t>(element * 8, 32), (element + 3) / 4};
  if (between(0, 1) == 0)
    box = {box.width + Elements{between(0, 5)}, box.height + between(0, 3), box.depth + between(0, 3)};
  lab::Buffer made = lab::make_buffer(storage, format, box, alignment_);
  if (storage < lab::Storage::pitched_device && between(0, 2) == 0) {
    made.memory = memory_of(made.memory.space, format.size(), box, made.memory.pitch + Bytes{between(1, 24)});
  }
  return made;
}

std::uint64_t RandomCopies::spoiled(std::uint64_t value, std::uint64_t element) {
  const std::array choices{value + 1,
                           value - std::min<std::uint64_t>(value, 1),
                           value * element,
                           value / element,
                           std::uint64_t{0},
                           std::uint64_t{1},
                           between(0, 2 * value + 2),
                           value + between(1, 8)};
  return choices.at(between(0, choices.size() - 1));
}

void RandomCopies::spoil(Call& call) {
  const std::uint64_t element = call.src.memory.element_size.value();
  Side& side = call.side(both_ends.at(between(0, 1)));
  const std::array numbers{&call.extent.x,   &call.extent.y,   &call.extent.z,
                           &side.position.x, &side.position.y, &side.position.z};
  const std::uint64_t choice = between(0, 12);
  if (choice < numbers.size()) {
    *numbers.at(choice) = spoiled(*numbers.at(choice), element);
  } else if (choice < 10 && !side.memory.is_array()) {
    if (choice < 8) side.ysize = spoiled(side.ysize, element);
    if (choice >= 8)
      side.pitch = between(0, 4) == 0 ? side.memory.row() : Bytes{spoiled(side.pitch.value(), element)};
  } else if (api_ == Api::runtime) {
    call.kind = static_cast<Kind>(between(0, 4));
    if (between(0, 9) == 0) side.named = between(0, 1) == 0 ? Named::both : Named::neither;
  }
}

RandomCopy RandomCopies::next() {
  const auto element_size = [&] { return std::uint64_t{1} << between(0, 4); };
  const auto count = [&](std::uint64_t most) { return between(0, 4) == 0 ? 1 : between(1, most); };
  const std::uint64_t element = element_size();
  const Extent box{Elements{between(1, between(0, 7) == 0 ? 300 : 14)}, count(9), count(7)};
  RandomCopy copy{buffer(element, box), buffer(between(0, 24) == 0 ? element_size() : element, box)};
  const auto origin = [&](Extent whole) {
    return Position{Elements{between(0, whole.width.value() - box.width.value())},
                    between(0, whole.height - box.height), between(0, whole.depth - box.depth)};
  };
  copy.aim = {box, origin(copy.src.memory.size), origin(copy.dst.memory.size)};
  copy.call =
      detail::right_form_of({{copy.src.memory}, {copy.dst.memory}, {}, Kind::inferred, api_}, copy.aim);
  if (api_ == Api::driver || between(0, 3) == 0) copy.call.kind = Kind::inferred;
  for (std::uint64_t changes = between(0, 3); changes > 0; --changes) spoil(copy.call);
  return copy;
}

std::vector<std::byte> RandomCopies::noise(Bytes size) {
  std::vector<std::byte> bytes(size.value());
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = i % 8 == 0 ? random_() : bits >> 8U;
    bytes[i] = static_cast<std::byte>(bits);
  }
  return bytes;
}

Bytes room_for(const RandomCopy& copy, End end) {
  const Memory& memory = copy.call.side(end).memory;
  return memory.space == Space::pageable ? std::max(*memory.capacity, reach_of(copy.call, end))
                                         : *memory.capacity;
}

bool aim_was_met(const RandomCopy& copy, const std::vector<std::byte>& src,
                 const std::vector<std::byte>& before, const std::vector<std::byte>& after) {
  const Memory &from = copy.src.memory, &to = copy.dst.memory;
  if (from.element_size != to.element_size || Bytes{src.size()} > *from.capacity ||
      Bytes{after.size()} > *to.capacity)
    return false;
  const Aim& aim = copy.aim;
  const std::uint64_t width = to.size.width.value();
  for (std::uint64_t i = 0; i < to.size.count(); ++i) {
    const Position at{Elements{i % width}, i / width % to.size.height, i / width / to.size.height};
    const std::uint64_t x = at.x.value() - aim.to.x.value(), y = at.y - aim.to.y, z = at.z - aim.to.z;
    const bool inside = x < aim.size.width.value() && y < aim.size.height && z < aim.size.depth;
    const std::byte* meant =
        inside ? &src[from.offset_of({aim.from.x + Elements{x}, aim.from.y + y, aim.from.z + z}).value()]
               : &before[to.offset_of(at).value()];
    if (!std::equal(meant, meant + to.element_size.value(), &after[to.offset_of(at).value()])) return false;
  }
  return true;
}

std::string describe(const RandomCopy& copy) {
  using detail::text;
  const auto triple = [](Triple t) { return text(t.x, ",", t.y, ",", t.z); };
  const auto side = [&](const Side& s) {
    return text("space ", static_cast<std::uint64_t>(s.memory.space), " ", s.memory.size, " of ",
                s.memory.element_size, " real pitch ", s.memory.pitch.value(), ", said ", s.pitch.value(),
                " ysize ", s.ysize, " at ", triple(s.position));
  };
  return text("[", side(copy.call.src), "] to [", side(copy.call.dst), "] extent ", triple(copy.call.extent),
              " ", name_of(copy.call.kind), "; aim ", copy.aim.size, " from ", copy.aim.from, " to ",
              copy.aim.to);
}

}  // namespace pitchlight::testing
