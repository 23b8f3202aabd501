// open_with_itk PATH: the same as open_with_pitchlight, with ITK's readers as its examples use them.
// open_with_itk --write FOLDER: makes the volume that both open, as FOLDER/series and FOLDER/volume.nii.gz.
#include <gdcmAttribute.h>
#include <gdcmImageWriter.h>
#include <gdcmUIDGenerator.h>
#include <itkGDCMImageIO.h>
#include <itkGDCMSeriesFileNames.h>
#include <itkImageFileWriter.h>
#include <itkImageSeriesReader.h>
#include <itkNiftiImageIO.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "bench/open/report.hpp"

namespace {

using Volume = itk::Image<std::int16_t, 3>;
constexpr std::size_t side = 512, slices = 500, slice_voxels = side * side;

// A noisy body in air, which compresses about as well as a CT does.
Volume::Pointer make_volume() {
  auto volume = Volume::New();
  volume->SetRegions(Volume::SizeType{{side, side, slices}});
  volume->Allocate();
  std::minstd_rand random(1);
  for (std::size_t i = 0; i < slice_voxels * slices; ++i) {
    const std::size_t row = i / side % side;
    const double radius = std::hypot(static_cast<double>(i % side) - 256, static_cast<double>(row) - 256);
    const int noisy = (radius < 180 ? 30 : -1000) + static_cast<int>(random() % 32);
    volume->GetBufferPointer()[i] = static_cast<std::int16_t>(radius < 256 ? noisy : -2000);
  }
  return volume;
}

void write_series(const Volume& volume, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  const std::string series = gdcm::UIDGenerator().Generate();
  for (std::size_t z = 0; z < slices; ++z) {
    gdcm::ImageWriter writer;
    gdcm::DataSet& tags = writer.GetFile().GetDataSet();
    tags.Insert(gdcm::Attribute<0x0008, 0x0060>{"CT"}.GetAsDataElement());
    tags.Insert(gdcm::Attribute<0x0020, 0x000e>{series}.GetAsDataElement());
    tags.Insert(gdcm::Attribute<0x0028, 0x0004>{"MONOCHROME2"}.GetAsDataElement());
    gdcm::Image& image = writer.GetImage();
    image.SetNumberOfDimensions(2);
    image.SetDimension(0, side);
    image.SetDimension(1, side);
    image.SetOrigin(2, static_cast<double>(z));
    image.SetPixelFormat(gdcm::PixelFormat::INT16);
    image.SetPhotometricInterpretation(gdcm::PhotometricInterpretation::MONOCHROME2);
    image.SetTransferSyntax(gdcm::TransferSyntax::ExplicitVRLittleEndian);
    gdcm::DataElement pixels(gdcm::Tag(0x7fe0, 0x0010));
    pixels.SetByteValue(reinterpret_cast<const char*>(volume.GetBufferPointer() + z * slice_voxels),
                        slice_voxels * 2);
    image.SetDataElement(pixels);
    writer.SetFileName((folder / (std::to_string(z) + ".dcm")).c_str());
    if (!writer.Write()) throw std::runtime_error("cannot write the series");
  }
}

void write_both(const std::filesystem::path& folder) {
  const Volume::Pointer volume = make_volume();
  write_series(*volume, folder / "series");
  auto writer = itk::ImageFileWriter<Volume>::New();
  writer->SetImageIO(itk::NiftiImageIO::New());
  writer->SetFileName(folder / "volume.nii.gz");
  writer->SetInput(volume);
  writer->Update();
}

Volume::Pointer read(const std::string& path) {
  if (std::filesystem::is_directory(path)) {
    auto names = itk::GDCMSeriesFileNames::New();
    names->SetDirectory(path);
    auto reader = itk::ImageSeriesReader<Volume>::New();
    reader->SetImageIO(itk::GDCMImageIO::New());
    reader->SetFileNames(names->GetInputFileNames());
    reader->Update();
    return reader->GetOutput();
  }
  auto reader = itk::ImageFileReader<Volume>::New();
  reader->SetImageIO(itk::NiftiImageIO::New());
  reader->SetFileName(path);
  reader->Update();
  return reader->GetOutput();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 3 && std::string_view(argv[1]) == "--write") {
    write_both(argv[2]);
    return 0;
  }
  if (argc != 2) return 2;
  const auto start = std::chrono::steady_clock::now();
  const Volume::Pointer volume = read(argv[1]);
  pitchlight::bench::report(start, {volume->GetBufferPointer(), volume->GetPixelContainer()->Size()});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
