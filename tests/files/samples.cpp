#include "tests/files/samples.hpp"

#include <fmt/format.h>

#include "tests/files/archive_writer.hpp"
#include "tests/files/dicom_files.hpp"
#include "tests/files/dicom_segmentation.hpp"
#include "tests/files/hdf5_writer.hpp"
#include "tests/files/headers.hpp"
#include "tests/files/picture_writer.hpp"
#include "tests/files/tiff_writer.hpp"
#include "tests/files/vtk_xml_writer.hpp"

namespace pitchlight::testing {
namespace {

using Samples = std::vector<Sample>;

void add_binary_headers(Samples& samples, const Phantom& phantom) {
  const std::string voxels = encode(phantom.values), nifti = nifti1(phantom).data + voxels;
  const std::string pair = nifti1(phantom).put<float>(108, {0}).put_text(344, "ni1").data.substr(0, 348);
  samples.insert(samples.end(), {{"raw", {{"a_13x9x7_int16.raw", voxels}}},
                                 {"raw", {{"a_13x9x7_int16.raw.gz", deflated(voxels)}}},
                                 {"nifti", {{"a.nii", nifti}}},
                                 {"nifti", {{"a.nii.gz", deflated(nifti)}}},
                                 {"nifti", {{"a.hdr", pair}, {"a.img", voxels}}},
                                 {"nifti", {{"a.nii.bz2", bzipped(nifti)}}},
                                 {"mgh", {{"a.mgh", mgh(phantom).data + voxels}}},
                                 {"mgh", {{"a.mgz", deflated(mgh(phantom).data + voxels)}}},
                                 {"mrc", {{"a.mrc", mrc(sides(phantom), 1).data + voxels}}},
                                 {"mrc", {{"a.mrc", mrc({13, 9, 7}, 101).data + noise(441)}}},
                                 {"npy", {{"a.npy", npy("<i2", "7, 9, 13") + voxels}}},
                                 {"npy", {{"a.npy", npy(">f2", "7, 3, 13, 3", true) + voxels}}},
                                 {"dat", {{"a.dat", encode({13, 9, 7}) + voxels}}}});
}

void add_nrrds(Samples& samples, const Phantom& phantom) {
  const std::string voxels = encode(phantom.values);
  const auto header = [](std::string_view encoding, std::string_view more = "") {
    return fmt::format(
        "NRRD0005\ntype: short\ndimension: 3\nspace: RAS\nsizes: 13 9 7\nkinds: domain domain domain\n"
        "space directions: (2,0,0) (0,3,0) (0,0,5)\nspace origin: (1,2,3)\nspace units: \"mm\" \"mm\" "
        "\"mm\"\n"
        "note:=text\nendian: little\nencoding: {}\n{}\n",
        encoding, more);
  };
  const std::string layers =
      "NRRD0004\ntype: uchar\ndimension: 4\nsizes: 2 13 9 7\nkinds: list domain domain domain\nencoding: "
      "raw\n"
      "Segment0_Name:=a\nSegment1_Layer:=1\nSegment1_LabelValue:=2\nSegment1_Color:=1 0 0\n\n";
  const std::string steps =
      "NRRD0005\ntype: uchar\ndimension: 4\nsizes: 2 13 9 7\nlabels: \"time\" \"\" \"\" \"\"\nspacings: nan "
      "1,5 2 nan\n"
      "axis mins: nan 0 0 1\naxis maxs: nan nan nan 7\ncenters: ??? cell cell node\nunits: \"s\" \"um\" "
      "\"um\" \"um\"\n"
      "axis 0 index type:=numeric\n\n";
  const std::string hex = fmt::format("{:02x}", fmt::join(std::as_bytes(std::span(voxels)), ""));
  Sample slices{"nrrd",
                {{"a.nhdr", header("raw", "line skip: 0\nbyte skip: -1\ndata file: s%02d.raw 0 6 1")}}};
  for (std::uint64_t z = 0; z < phantom.size.z; ++z)
    slices.files.push_back({fmt::format("s{:02}.raw", z), encode(phantom.slice(z))});
  samples.insert(
      samples.end(),
      {{"nrrd", {{"a.nrrd", header("raw") + voxels}}},
       {"nrrd", {{"a.nrrd", header("gzip") + deflated(voxels)}}},
       {"nrrd", {{"a.nrrd", header("bzip2") + bzipped(voxels)}}},
       {"nrrd", {{"a.nrrd", header("hex") + hex}}},
       {"nrrd", {{"a.nrrd", header("text") + fmt::format("{}\n", fmt::join(phantom.values, " "))}}},
       {"nrrd", {{"a.nhdr", header("raw", "data file: LIST\nd.raw")}, {"d.raw", voxels}}},
       {"nrrd", {{"a.nrrd", layers + voxels}}},
       {"nrrd", {{"a.nrrd", steps + voxels}}},
       slices});
}

void add_text_headers(Samples& samples, const Phantom& phantom) {
  const std::string voxels = encode(phantom.values);
  const std::string meta =
      "ObjectType = Image\nNDims = 3\nTransformMatrix = 0 -1 0 0 0 1 -1 0 0\nOffset = 14 44 35\n"
      "ElementSpacing = 3 5 2\nDimSize = 13 9 7\nElementNumberOfChannels = 1\nHeaderSize = 0\n"
      "BinaryDataByteOrderMSB = False\nElementType = MET_SHORT\n";
  const std::string voreen =
      "Resolution: 13 9 7\nSliceThickness: 2 3 5\nFormat: USHORT\nObjectModel: I\nNumFrames: 1\nUnit: cm\n"
      "SliceOrder: -z\nTransformMatrix: row0 1 0 0 7\nObjectFileName: d.raw\n";
  const std::string inviwo =
      "Dimensions: 13 3 7\nFormat: Vec3INT16\nBasisVector1: 26 0 0\nOffset: 1 2 3\nWorldVector1: 1 0 0 4\n"
      "DataRange: 0 100\nValueRange: -10 40\nUnit: K\nByteOffset: 0\nRawFile: d.raw\n";
  const std::string grid =
      "\nDATASET STRUCTURED_POINTS\nFIELD FieldData 0\nDIMENSIONS 13 9 7\nSPACING 2 3 5\nORIGIN 1 2 3\n"
      "DIRECTION 1 0 0 0 1 0 0 0 1\nPOINT_DATA 819\nSCALARS v short 1\nLOOKUP_TABLE default\n";
  const std::string more_arrays =
      "\nMETADATA\nCOMPONENT_NAMES\nv\nINFORMATION 0\n\nFIELD f 3\nnames 1 1 string\n\xc2hi\nmask 1 819 "
      "bit\n" +
      noise(103) + "\nw%20x 1 819 short\n";
  const std::string vtk = "# vtk DataFile Version 3.0\ntitle\n";
  samples.insert(
      samples.end(),
      {{"metaimage", {{"a.mha", meta + "ElementDataFile = LOCAL\n" + voxels}}},
       {"metaimage",
        {{"a.mha",
          meta + "CompressedData = True\nElementDataFile = LOCAL\n" + deflated(voxels, Wrapper::zlib)}}},
       {"metaimage", {{"a.mhd", meta + "ElementDataFile = d.raw\n"}, {"d.raw", voxels}}},
       {"metaimage",
        {{"a.mhd", replaced(meta, "13 9 7", "13 63 1") + "ElementDataFile = s%02d.raw\n"},
         {"s01.raw", voxels}}},
       {"dat", {{"a.dat", voreen}, {"d.raw", voxels}}},
       {"dat", {{"a.dat", inviwo}, {"d.raw", voxels}}},
       {"vtk", {{"a.vtk", vtk + "BINARY" + grid + voxels}}},
       {"vtk", {{"a.vtk", vtk + "BINARY" + grid + voxels + more_arrays + voxels}}},
       {"vtk", {{"a.vtk", vtk + "ASCII" + grid + fmt::format("{}\n", fmt::join(phantom.values, " "))}}}});
}

void add_tiffs(Samples& samples, const Phantom& phantom) {
  const std::string ome =
      R"(<?xml version="1.0"?><OME UUID="urn:a"><Image Name="cell"><Pixels SizeX="13" SizeY="9" SizeZ="7" SizeC="1" )"
      R"(SizeT="1" DimensionOrder="XYZCT" PhysicalSizeX="2" PhysicalSizeXUnit="nm"><TiffData IFD="0" FirstZ="0" )"
      R"(PlaneCount="7"><UUID FileName="a.tif">urn:a</UUID></TiffData></Pixels></Image></OME>)";
  const Scratch scratch;
  for (const Style& style :
       {Style{}, Style{"wb", COMPRESSION_LZW}, Style{"w8", COMPRESSION_ADOBE_DEFLATE, true},
        Style{"w", COMPRESSION_PACKBITS}, Style{.description = ome},
        Style{.description =
                  "ImageJ=1.54\nimages=7\nchannels=1\nslices=7\nunit=um\nspacing=4\ncf=0\nc0=1\nc1=2\n"},
        Style{.description = R"({"shape": [7, 9, 13], "axes": "ZYX"})"}}) {
    write_tiff(scratch / "a.tif", pages_of(phantom), style);
    samples.push_back({"tiff", {{"a.tif", read_file(scratch / "a.tif")}}});
  }
}

void add_pyramids(Samples& samples, const Phantom& phantom) {
  const Scratch scratch;
  std::vector<Page> pages = pages_of(phantom);
  for (Page& page : pages) page.copies = {{noise(70), 7, 5}};
  write_tiff(scratch / "a.tif", pages,
             {.compression = COMPRESSION_LZW,
              .tiled = true,
              .description = "ImageJ=1.54\nchannels=7\n",
              .imagej_record = {"JIJIlbal" + bytes(1) + "gnar" + bytes(1), encode({65, 66}),
                                bytes(1.0) + bytes(9.0)}});
  samples.push_back({"tiff", {{"a.tif", read_file(scratch / "a.tif")}}});

  const Hdf5Array plain{{7, 9, 13}, phantom.values};
  for (const Hdf5Array& array : {plain, Hdf5Array{{41, 9, 13},
                                                  counting(4797, 0, 0.01),
                                                  {37, 9, 13},
                                                  {hdf5_shuffle, hdf5_deflate, hdf5_fletcher32}}}) {
    Hdf5Writer(scratch / "a.h5")
        .add("in/a", array)
        .numbers("in/a", "element_size_um", {5, 3, 2})
        .letters("in/a", "axes", "zyx");
    samples.push_back({"hdf5", {{"a.h5", read_file(scratch / "a.h5")}}});
  }
  {
    Hdf5Writer file(scratch / "a.ims");
    write_imaris(file);
  }
  samples.push_back({"imaris", {{"a.ims", read_file(scratch / "a.ims")}}});
}

void add_dicoms(Samples& samples, const Phantom& phantom) {
  using enum Dicom::Syntax;
  using Ts = gdcm::TransferSyntax;
  const Dicom image = enhanced(phantom);
  for (const Dicom::Syntax syntax : {implicit_little, explicit_little, explicit_big})
    samples.push_back({"dicom", {{"a.dcm", image.file(syntax)}}});
  samples.push_back({"dicom", {{"a.dcm", deflated_dicom(image.data_set(explicit_little))}}});
  const Scratch scratch;
  for (const Ts::TSType syntax :
       {Ts::RLELossless, Ts::JPEGLosslessProcess14_1, Ts::JPEGLSLossless, Ts::JPEG2000Lossless}) {
    compress(scratch.write("a.dcm", without_icon(phantom_slice(phantom, 0))), syntax);
    samples.push_back({"dicom", {{"a.dcm", read_file(scratch / "a.dcm")}}});
  }
  samples.push_back({"dicom", {{"a.dcm", deflated(image.file())}}});
  const std::string pixels = "111001110000001";
  for (const char* type : {"BINARY", "FRACTIONAL", "LABELMAP"})
    samples.push_back(
        {"dicom",
         {{"a.dcm",
           segmentation({"a", "b"}, {{1, 0, pixels}, {2, 0, pixels}, {2, 12, pixels}}, type).file()}}});
  Sample series{"dicom", {}};
  for (std::uint64_t z = 0; z < phantom.size.z; ++z)
    series.files.push_back({fmt::format("{}.dcm", z), phantom_slice(phantom, z).file()});
  samples.push_back(series);
}

void add_vtk_grids(Samples& samples, const Phantom& phantom) {
  using enum VtkXmlWriter::Form;
  for (VtkXmlWriter writer : {VtkXmlWriter{ascii},
                              {base64},
                              {appended_raw},
                              {base64, "ZLib"},
                              {appended_base64, "LZMA", true},
                              {appended_raw, "LZ4", true, std::endian::big}})
    samples.push_back({"vtk", {{"a.vti", writer.image(phantom)}}});
  VtkXmlWriter writer{base64};
  const auto piece = [&](const std::string& extent, const std::vector<double>& x) {
    return vtk_piece(extent, "<CellData>" + writer.array("v", counting(2)) + "</CellData><Coordinates>" +
                                 writer.array("x", x) + writer.array("y", {0, 1}) +
                                 writer.array("z", {5, 3}) + "</Coordinates>");
  };
  const SampleFile step{"b.vti", writer.image(phantom)};
  samples.insert(
      samples.end(),
      {{"vtk",
        {{"a.vti", writer.file("RectilinearGrid", "",
                               piece("0 2 0 1 0 1", {0, 1, 3}) + piece("2 4 0 1 0 1", {3, 7, 8}))}}},
       {"vtk", {{"a.vti", writer.file("PImageData", "", R"(<Piece Source="b.vti"/>)")}, step}},
       {"vtk",
        {{"a.pvd",
          writer.file(
              "Collection", "",
              R"(<DataSet timestep="1" part="0" file="b.vti"/><DataSet timestep="2" file="b.vti"/>)")},
         step}},
       {"vtk",
        {{"a.vtk",
          "# vtk DataFile\n\nBINARY\nDATASET RECTILINEAR_GRID\nDIMENSIONS 3 1 1\nX_COORDINATES 3 short\n" +
              encode({0, 1, 4}, VoxelType::int16, std::endian::big) +
              "\nY_COORDINATES 1 char\ny\nZ_COORDINATES 1 char\nz\nPOINT_DATA 3\nSCALARS v short\n" +
              noise(6)}}}});
}

void add_pictures(Samples& samples, const Phantom& /*phantom*/) {
  const std::string runs =
      encode({5, 0x12, 0, 0, 0, 3, 0x21, 0, 0, 2, 1, 0, 1, 0x10, 0, 1}, VoxelType::uint8);
  samples.insert(samples.end(), {{"png", {{"a.png", png_file({.bits = 16}, noise(234))}}},
                                 {"png", {{"a.png", png_file({.samples = 4}, noise(468))}}},
                                 {"png", {{"a.png", png_file({.bits = 2, .palette = noise(12)}, noise(36))}}},
                                 {"bmp", {{"a.bmp", bmp_file({.palette = grey_palette()}, noise(117))}}},
                                 {"bmp", {{"a.bmp", bmp_file({.samples = 3}, noise(351))}}},
                                 {"bmp", {{"a.bmp", bmp_file({5, 2, 4, 1, noise(9)}, runs, 2)}}},
                                 {"jpeg", {{"a.jpg", jpeg_file({}, noise(117))}}},
                                 {"jpeg", {{"a.jpg", jpeg_file({.samples = 3}, noise(351))}}}});
}

void add_archives(Samples& samples, const Phantom& phantom) {
  const std::vector<ArchiveMember> arrays{{"a.npy", npy("<i2", "3, 5") + noise(30)},
                                          {"b.npy", npy("<i2", "7, 9, 13") + encode(phantom.values)}};
  const std::vector<ArchiveMember> series{{"ct/1", small(1, 1, 0).file()}, {"ct/2", small(1, 2, 1).file()}};
  samples.insert(samples.end(), {{"npz", {{"a.npz", packed(arrays)}}},
                                 {"npz", {{"a.npz", packed(arrays, Packer::stored_zip)}}},
                                 {"dicom", {{"a.zip", packed(series)}}},
                                 {"dicom", {{"a.zip", packed(series, Packer::stored_zip)}}},
                                 {"dicom", {{"a.tar", packed(series, Packer::tar)}}},
                                 {"dicom", {{"a.tar", deflated(packed(series, Packer::tar))}}}});
}

}  // namespace

std::vector<Sample> volume_samples() {
  Samples samples;
  for (const auto add : {add_binary_headers, add_nrrds, add_text_headers, add_tiffs, add_vtk_grids,
                         add_pictures, add_archives, add_pyramids, add_dicoms})
    add(samples, Phantom());
  return samples;
}

}  // namespace pitchlight::testing
