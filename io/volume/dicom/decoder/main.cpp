// Decodes compressed DICOM frames for io/volume/dicom/codec.cpp, and ends at the first that fails.
#include <gdcmImage.h>
#include <gdcmSequenceOfFragments.h>

#include <cctype>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "io/volume/data/byte_order.hpp"
#include "io/volume/dicom/decoder/job.hpp"
#include "io/volume/dicom/jpeg2000.hpp"
#include "io/volume/dicom/stream_depth.hpp"

namespace pitchlight::io::dicom {
namespace {

constexpr unsigned seconds_per_frame = 20;  // After which a codec is taken to hang.
constexpr std::uint64_t slowest_bytes_per_second = 1 << 20;

bool decode_with_gdcm(std::string_view stream, const FrameJob& job, std::span<std::byte> out) {
  gdcm::Fragment fragment;
  // NOLINTNEXTLINE(*-stringview-data-usage): the size goes with it.
  fragment.SetByteValue(stream.data(), static_cast<std::uint32_t>(stream.size()));
  const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = gdcm::SequenceOfFragments::New();
  fragments->AddFragment(fragment);
  gdcm::DataElement pixels(gdcm::Tag(0x7fe0, 0x0010));
  pixels.SetValue(*fragments);

  const auto word = [](std::uint64_t number) { return static_cast<unsigned short>(number); };
  const PixelFormat& format = job.format;
  gdcm::Image image;
  image.SetNumberOfDimensions(2);
  image.SetDimension(0, word(format.columns));
  image.SetDimension(1, word(format.rows));
  image.SetPixelFormat(gdcm::PixelFormat(word(format.samples), word(format.type.bytes * 8),
                                         word(format.bits_stored), word(format.high_bit),
                                         format.type.kind == NumberKind::signed_integer ? 1 : 0));
  image.SetPhotometricInterpretation(
      format.samples == 1 ? gdcm::PhotometricInterpretation::MONOCHROME2
                          : gdcm::PhotometricInterpretation::GetPIType(job.photometric.data()));
  image.SetTransferSyntax(job.syntax);
  image.SetDataElement(pixels);
  return image.GetBuffer(reinterpret_cast<char*>(out.data())) && image.GetBufferLength() == out.size();
}

bool decode_frame(std::string_view stream, FrameJob job, std::span<std::byte> out) {
  if (starts_jpeg2000(stream)) return decode_jpeg2000(stream, job.format, job.threads, out);
  const auto depth = stream_depth(stream, job.syntax == gdcm::TransferSyntax::RLELossless, job.format);
  const std::uint64_t word = job.format.type.bytes;
  if (!depth || depth->bytes() == word) return decode_with_gdcm(stream, job, out);
  if (depth->bytes() > word) return false;

  PixelFormat& narrow = job.format;
  narrow.type = {NumberKind::unsigned_integer, depth->bytes()};
  narrow.bits_stored = depth->bits;
  narrow.high_bit = depth->bits - 1;
  std::vector<std::byte> decoded(narrow.frame_bytes());
  if (!decode_with_gdcm(stream, job, decoded)) return false;
  static_assert(std::endian::native == std::endian::little);
  for (std::size_t i = 0; i < out.size() / word; ++i)  // The high bytes of `out` are zero.
    std::memcpy(&out[i * word], &decoded[i * narrow.type.bytes], narrow.type.bytes);
  return true;
}

// Other warnings are common in sound files.
bool codec_lost_data() {
  std::string text = take_printed();
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text.find("premature") != std::string::npos || text.find("bad huffman") != std::string::npos;
}

std::optional<std::string> answer(std::string_view request) {
  const auto job = number_at<FrameJob>(request, 0);
  const std::string_view stream = request.substr(sizeof job);
  const std::uint64_t frame_bytes = job.format.frame_bytes();
  // OpenJPEG starts a thread, with its stack, for each core.
  const std::uint64_t spare = (std::uint64_t{256} + std::uint64_t{16} * std::thread::hardware_concurrency())
                              << 20;
  // A frame's own stream may claim any size, whatever the header says.
  limit_request(seconds_per_frame + static_cast<unsigned>(frame_bytes / slowest_bytes_per_second),
                2 * working_frames * frame_bytes + spare);
  std::string pixels(frame_bytes, '\0');
  if (stream.empty() || !decode_frame(stream, job, std::as_writable_bytes(std::span(pixels))) ||
      codec_lost_data())
    return std::nullopt;
  return pixels;
}

}  // namespace
}  // namespace pitchlight::io::dicom

int main(int count, char** words) {
  using namespace pitchlight::io::dicom;
  return pitchlight::serve_requests(decoder_program, std::span(words, count), answer);
}
