#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>

#include "io/volume/hdf5/worker/library.hpp"
#include "io/volume/hdf5/worker/messages.hpp"

namespace pitchlight::io::hdf5 {
namespace {

// NumPy's booleans are an enumeration over bytes.
hid_t number_type_of(hid_t data_set) {
  const Handle type(H5Dget_type(data_set));
  return H5Tget_class(*type) == H5T_ENUM ? H5Tget_super(*type) : H5Tcopy(*type);
}

StoredType stored_type_of(hid_t type) {
  const std::size_t bytes = H5Tget_size(type);
  const bool usual_size = bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
  if (usual_size && H5Tget_class(type) == H5T_INTEGER)
    return {H5Tget_sign(type) == H5T_SGN_2 ? NumberKind::signed_integer : NumberKind::unsigned_integer,
            bytes};
  if (H5Tget_class(type) != H5T_FLOAT) return {.bytes = 0};
  constexpr std::size_t float16_bias = 15;
  if (bytes == 2 && H5Tget_ebias(type) == float16_bias) return {NumberKind::floating, 2};
  return {NumberKind::floating, bytes > 4 ? 8U : 4U};  // libhdf5 converts the odd ones.
}

// Otherwise the values have spare bits or an odd form, and only libhdf5 can read them.
bool is_stored_as_delivered(hid_t data_set, const DataSet& data) {
  return H5Tequal(*Handle(number_type_of(data_set)), *Handle(delivered_type_of(data_set, data))) > 0;
}

bool is_own(const Filter& filter) {
  return std::ranges::count(own_filters, filter.id) > 0;
}

void describe_filters(hid_t properties, DataSet& data) {
  const std::vector<Filter> filters = filters_of(properties);
  for (std::size_t i = 0; i < filters.size(); ++i) {
    const auto id = static_cast<H5Z_filter_t>(filters[i].id);
    if (H5Zfilter_avail(id) > 0) continue;
    data.library_decodes = false;
    if (std::ranges::all_of(filters, is_own) || (is_own(filters[i]) && !data.fault.empty())) continue;
    std::array<char, 40> name{};
    H5Pget_filter2(properties, static_cast<unsigned>(i), nullptr, nullptr, nullptr, name.size() - 1,
                   name.data(), nullptr);
    data.fault = "is compressed with filter " + std::to_string(id) +
                 (name[0] == '\0' ? "" : " (" + std::string(name.data()) + ")") +
                 (is_own(filters[i]) ? " after another, which" : ", which") + " cannot be decoded.";
  }
}

std::string with_head(const ChunkHead& head, std::uint64_t bytes) {
  std::string answer(sizeof head + bytes, '\0');
  std::memcpy(answer.data(), &head, sizeof head);
  return answer;
}

// Empty where the chunk was never written, or libhdf5 must decode it.
std::optional<std::string> read_stored_chunk(hid_t data_set, const DataSet& data,
                                             const std::vector<hsize_t>& origin) {
  const Handle properties(H5Dget_create_plist(data_set));
  const std::vector<Filter> filters = filters_of(*properties);
  ChunkHead head;
  unsigned options = 0;
  checked(H5Pget_chunk_opts(*properties, &options));
  hsize_t bytes = 0;
  if (filters.size() > head.filters.size() || !std::ranges::all_of(filters, is_own) ||
      !is_stored_as_delivered(data_set, data) ||
      H5Dget_chunk_storage_size(data_set, origin.data(), &bytes) < 0 || bytes == 0)
    return std::nullopt;
  std::string answer = with_head(head, bytes);
  std::uint32_t skipped = 0;
  checked(H5Dread_chunk(data_set, H5P_DEFAULT, origin.data(), &skipped, &answer[sizeof head]));
  for (std::size_t axis = 0; axis < origin.size() && (options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS) != 0;
       ++axis) {
    if (origin[axis] + data.chunk[axis] > data.shape[axis]) skipped = UINT32_MAX;
  }
  for (std::size_t i = 0; i < filters.size(); ++i) {
    if ((skipped >> i & 1) == 0) head.filters.at(head.count++) = filters[i];
  }
  std::memcpy(answer.data(), &head, sizeof head);
  return answer;
}

}  // namespace

hid_t delivered_type_of(hid_t data_set, const DataSet& data) {
  if (data.type == StoredType{NumberKind::floating, 2}) return number_type_of(data_set);
  const bool floating = data.type.kind == NumberKind::floating;
  const std::array whole{H5T_STD_U8LE, H5T_STD_U16LE, H5T_STD_U32LE, H5T_STD_U64LE};
  const hid_t type = H5Tcopy(floating ? (data.type.bytes == 4 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE)
                                      : whole.at(std::countr_zero(data.type.bytes)));
  if (data.type.kind == NumberKind::signed_integer) H5Tset_sign(type, H5T_SGN_2);
  if (data.big_endian) H5Tset_order(type, H5T_ORDER_BE);
  return type;
}

std::vector<Filter> filters_of(hid_t creation_properties) {
  std::vector<Filter> filters(checked(H5Pget_nfilters(creation_properties)));
  for (unsigned i = 0; Filter & filter : filters) {
    std::size_t count = filter.settings.size();
    filter.id = static_cast<FilterId>(checked(H5Pget_filter2(creation_properties, i++, nullptr, &count,
                                                             filter.settings.data(), 0, nullptr, nullptr)));
  }
  return filters;
}

DataSet describe_data_set(hid_t data_set) {
  const Handle type(number_type_of(data_set)), properties(H5Dget_create_plist(data_set));
  DataSet data{.type = stored_type_of(*type), .big_endian = H5Tget_order(*type) == H5T_ORDER_BE};
  const H5D_layout_t layout = checked(H5Pget_layout(*properties));
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  // Even asking a virtual data set for its size may open the files that it names.
  const Handle space(layout == H5D_VIRTUAL ? H5Pget_virtual_vspace(*properties, 0) : H5Dget_space(data_set));
  const int rank = checked(H5Sget_simple_extent_dims(*space, lengths.data(), nullptr));
  data.shape.assign(lengths.begin(), lengths.begin() + rank);
  if (layout == H5D_VIRTUAL) {
    data.fault =
        "is virtual: it is put together from other data sets, which are not followed. Open one of those.";
  } else if (checked(H5Pget_external_count(*properties)) > 0) {
    data.fault = "keeps its values in other files, which are not followed.";
  } else if (layout == H5D_CHUNKED) {
    checked(H5Pget_chunk(*properties, rank, lengths.data()));
    data.chunk.assign(lengths.begin(), lengths.begin() + rank);
    describe_filters(*properties, data);
  } else if (layout == H5D_CONTIGUOUS && data.type.bytes > 0 && H5Dget_storage_size(data_set) > 0 &&
             is_stored_as_delivered(data_set, data)) {
    const haddr_t offset = H5Dget_offset(data_set);
    data.offset = offset == HADDR_UNDEF ? 0 : offset;
  }
  return data;
}

std::string read_box(hid_t data_set, const DataSet& data, const std::vector<hsize_t>& origin,
                     const std::vector<hsize_t>& size) {
  if (std::ranges::equal(data.chunk, size)) {
    if (auto stored = read_stored_chunk(data_set, data, origin)) return std::move(*stored);
  }
  std::vector<hsize_t> within(size.size()), zeros(size.size());
  for (std::size_t axis = 0; axis < size.size(); ++axis)
    within[axis] = std::min<hsize_t>(size[axis], data.shape[axis] - origin[axis]);
  const Handle from(H5Dget_space(data_set)),
      to(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
  checked(H5Sselect_hyperslab(*from, H5S_SELECT_SET, origin.data(), nullptr, within.data(), nullptr));
  checked(H5Sselect_hyperslab(*to, H5S_SELECT_SET, zeros.data(), nullptr, within.data(), nullptr));
  std::string answer =
      with_head({}, std::accumulate(size.begin(), size.end(), data.type.bytes, std::multiplies()));
  checked(H5Dread(data_set, *Handle(delivered_type_of(data_set, data)), *to, *from, H5P_DEFAULT,
                  &answer[sizeof(ChunkHead)]));
  return answer;
}

}  // namespace pitchlight::io::hdf5
