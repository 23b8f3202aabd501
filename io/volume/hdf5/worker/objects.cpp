#include <algorithm>
#include <cstring>
#include <memory>
#include <set>
#include <stdexcept>

#include "io/volume/hdf5/worker/library.hpp"

namespace pitchlight::io::hdf5 {
namespace {

constexpr std::size_t max_attribute_bytes = 1 << 20;  // Larger ones say nothing that is wanted.

std::vector<std::string> read_texts(hid_t attribute, hid_t type, std::size_t count) {
  std::vector<std::string> texts;
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    checked(H5Aread(attribute, type, static_cast<void*>(pointers.data())));
    for (char* pointer : pointers) {
      const std::unique_ptr<char, decltype(&H5free_memory)> text(pointer, H5free_memory);
      texts.emplace_back(text ? text.get() : "");
    }
    return texts;
  }
  std::size_t width = H5Tget_size(type);
  std::string all(width * count, '\0');
  checked(H5Aread(attribute, type, all.data()));
  if (width == 1) width = count;  // Imaris writes a text as an array of its letters.
  for (std::size_t at = 0; at < all.size(); at += width)
    texts.emplace_back(&all[at], strnlen(&all[at], width));
  return texts;
}

Attribute read_attribute(hid_t object, const std::string& name) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT)), type(H5Aget_type(*attribute)),
      space(H5Aget_space(*attribute));
  const auto count = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(*space)));
  const H5T_class_t kind = H5Tget_class(*type);
  Attribute found;
  if (count == 0 || count > max_attribute_bytes / std::max<std::size_t>(H5Tget_size(*type), 1)) return found;
  if (kind == H5T_STRING) found.texts = read_texts(*attribute, *type, count);
  if (kind == H5T_INTEGER || kind == H5T_FLOAT) {
    found.numbers.resize(count);
    checked(H5Aread(*attribute, H5T_NATIVE_DOUBLE, found.numbers.data()));
  }
  return found;
}

// The callbacks only gather names, as no exception may pass through the library.
template <class Details>
herr_t gather_name(hid_t /*parent*/, const char* name, const Details* /*details*/, void* names) noexcept {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

struct Links {
  std::vector<std::string> hard, external;
  std::set<std::uint64_t> addresses;
};

herr_t gather_link(hid_t /*root*/, const char* name, const H5L_info_t* link, void* all) noexcept {
  Links& links = *static_cast<Links*>(all);
  std::uint64_t address = 0;  // Later versions of the library call it a token.
  std::memcpy(&address, &link->u, sizeof address);
  if (link->type == H5L_TYPE_HARD && links.addresses.insert(address).second) links.hard.emplace_back(name);
  if (link->type == H5L_TYPE_EXTERNAL) links.external.emplace_back(name);
  return links.hard.size() + links.external.size() < max_listed_objects ? 0 : 1;
}

// For a name that cannot be opened.
Object::Kind kind_of_absent(hid_t file, const std::string& name) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = name.find('/', end + 1);
    H5L_info_t link{};
    if (H5Lget_info(file, name.substr(0, end).c_str(), &link, H5P_DEFAULT) < 0 || link.type == H5L_TYPE_SOFT)
      return Object::Kind::missing;
    if (link.type == H5L_TYPE_EXTERNAL) return Object::Kind::external_link;
  }
  return Object::Kind::unreadable;
}

}  // namespace

Object describe_object(hid_t file, const std::string& name) {
  const hid_t id = H5Oopen(file, name.c_str(), H5P_DEFAULT);
  if (id < 0) return {.kind = kind_of_absent(file, name), .name = name};
  const Handle handle(id);
  Object object{.name = name};
  if (H5Iget_type(id) == H5I_GROUP) {
    object.kind = Object::Kind::group;
    checked(H5Literate(id, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, gather_name<H5L_info_t>, &object.members));
  } else if (H5Iget_type(id) == H5I_DATASET) {
    object.kind = Object::Kind::data_set;
    object.data = describe_data_set(id);
  }
  std::vector<std::string> names;
  checked(H5Aiterate2(id, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, gather_name<H5A_info_t>, &names));
  for (const std::string& attribute : names) object.attributes[attribute] = read_attribute(id, attribute);
  return object;
}

bool list_data_sets(hid_t file, std::vector<Object>& found) {
  Links links;
  const bool complete = checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, gather_link, &links)) == 0;
  for (const std::string& name : links.hard) {
    try {
      const Handle object(H5Oopen(file, name.c_str(), H5P_DEFAULT));
      if (H5Iget_type(*object) == H5I_DATASET)
        found.push_back({.kind = Object::Kind::data_set, .name = name, .data = describe_data_set(*object)});
    } catch (const std::runtime_error&) {
      found.push_back({.kind = Object::Kind::unreadable, .name = name});
    }
  }
  for (const std::string& name : links.external)
    found.push_back({.kind = Object::Kind::external_link, .name = name});
  return complete;
}

}  // namespace pitchlight::io::hdf5
