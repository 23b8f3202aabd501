#include "io/volume/foreign_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view name;        // Goes on from "This is".
  std::string_view extensions;  // Only those that headerless files are not given too.
  std::string_view signature;   // Empty where there is none.
  std::string_view advice;
  std::size_t offset = 0;  // Of the signature.
};

constexpr std::string_view bio_formats =
    "Convert it to OME-TIFF with Bio-Formats (bfconvert FILE out.ome.tif), or open it in Fiji and save it as "
    "TIFF.";
constexpr std::string_view minc_tools = "Convert it to NIfTI with the MINC tools: mnc2nii FILE out.nii";
constexpr std::string_view amira =
    "Export it from Amira or Avizo as 3D TIFF or NIfTI, or open it in Fiji and save it as TIFF.";
constexpr std::string_view dcm2niix = "Convert it to NIfTI with dcm2niix: dcm2niix -o . FILE";
constexpr std::string_view nibabel = "Convert it to NIfTI with NiBabel: nib-convert FILE out.nii";
constexpr std::string_view medcon = "Convert it to NIfTI with XMedCon: medcon -f FILE -c nifti";
constexpr std::string_view itk = "Open it in 3D Slicer, and save it as NRRD.";
constexpr std::string_view paraview =
    "Open it in ParaView, apply the filter Resample To Image, and save the result as .vti.";
constexpr std::string_view unpack = "Unpack it, and open what it holds.";
constexpr std::string_view ffmpeg =
    "Write its frames into a folder (ffmpeg -i FILE folder/%04d.png), and open that.";

// A format with two signatures has two rows.
constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"a Zeiss CZI file", ".czi", "ZISRAWFILE", bio_formats},
    {"a Zeiss ZVI file", ".zvi", "", bio_formats},
    {"a Nikon ND2 file", ".nd2", "\xda\xce\xbe\x0a", bio_formats},
    {"a Leica LIF file", ".lif .lof .xlef .lei", "", bio_formats},
    {"a Leica LIF file", "", "<\0L\0M\0S\0D\0a\0t\0a\0"sv, bio_formats, 13},
    {"an Olympus OIR file", ".oir", "OLYMPUSRAWFORMAT", bio_formats},
    {"an Olympus OIB, OIF or VSI file", ".oib .oif .vsi", "", bio_formats},
    {"a DeltaVision file", ".dv .r3d", "", bio_formats},
    {"an Image Cytometry Standard (ICS) file", ".ics .ids", "ics_version", bio_formats, 2},
    {"a Bio-Rad PIC file", ".pic", "", bio_formats},
    {"a SlideBook file", ".sld .sldy", "", bio_formats},
    {"a Gatan DigitalMicrograph file", ".dm3 .dm4", "", bio_formats},
    {"a Zeiss Xradia file", ".txm .txrm", "",
     "Export it as TIFF slices from the scanner's software, and open their folder."},
    {"a Scanco ISQ file", ".isq", "CTDATA-HEADER_V1", "Open it in Fiji with BoneJ, and save it as TIFF."},
    {"a Scanco AIM file", ".aim", "AIMDATA_V0",
     "Convert it to NRRD with ITK's module IOScanco (itk-ioscanco in Python)."},
    {"a VGStudio project", ".vgl .vgi", "",
     "Export the volume from VGStudio as TIFF slices, and open their folder."},
    {"a MINC file", ".mnc .mnc2", "", minc_tools},
    {"an OpenVDB file", ".vdb", " BDV\0\0\0\0"sv,
     "Copy its grid into a NumPy array with copyToArray in OpenVDB's Python module, and save that as .npy."},
    {"a NanoVDB file", ".nvdb", "NanoVDB",
     "Make a .vdb of it with nanovdb_convert, copy the grid into a NumPy array with copyToArray in OpenVDB's "
     "Python module, and save that as .npy."},
    {"an Amira file", ".am .amiramesh", "# AmiraMesh", amira},
    {"an Amira file", "", "# Avizo", amira},
    {"a Philips PAR/REC file", ".par", "# === DATA DESCRIPTION FILE", dcm2niix},
    {"an AFNI data set", ".brik .head", "", "Convert it to NIfTI with AFNI: 3dAFNItoNIFTI FILE"},
    {"an MRtrix image", ".mif .mih", "mrtrix image",
     "Convert it to NIfTI with MRtrix: mrconvert FILE out.nii"},
    {"an ECAT file", "", "MATRIX7", nibabel},
    {"an Interfile header", ".hv .h33", "!INTERFILE", medcon},
    {"a GIPL file", ".gipl", "\xef\xff\xe9\xb0", itk, 252},
    {"a BrainVoyager file", ".vmr .v16 .vtc", "", "Export it from BrainVoyager as NIfTI."},
    {"a MATLAB file", ".mat", "MATLAB 5.0 MAT-file",
     "Save the array with niftiwrite in MATLAB, or read it with scipy.io.loadmat and save it as .npy."},
    {"a FITS file", ".fits .fit .fts", "SIMPLE  =",
     "Read it with astropy.io.fits.getdata and save the array as .npy, or open it in Fiji and save it as "
     "TIFF."},
    {"a SEG-Y file", ".segy .sgy", "", "Read it with segyio.tools.cube, and save the array as .npy."},
    {"a Gaussian cube file", ".cube .cub", "", "Open it in ChimeraX, and save it as MRC."},
    {"a PVM file of the Volume Library", ".pvm", "DDS v3",
     "Convert it with pvm2raw from the V^3 tools, and open the raw file."},
    {"a GRIB file", ".grib .grib2 .grb .grb2", "",
     "Read it with xarray and cfgrib, and save the array as .npy."},
    {"a VTK mesh or set of blocks", ".vtu .vtp .vts .vtm .vthb .pvtu .pvtp .pvts", "", paraview},
    {"a simulation's mesh", ".xdmf .xmf .exo .ex2 .cgns .foam .silo", "", paraview},
    {"a surface mesh", ".stl .obj .ply .glb .gltf .gii", "",
     "Import it into 3D Slicer as a segmentation, and export that as a label map in NRRD."},
    {"a video or an animation", ".mp4 .avi .mov .mkv .gif", "", ffmpeg},
    {"a JPEG 2000, WebP or OpenEXR picture", ".jp2 .j2k .webp .exr", "",
     "Convert the slices to PNG or TIFF with ImageMagick (mogrify -format tif FILES), and open their "
     "folder."},
    {"a 7-Zip archive", ".7z", "7z\xbc\xaf\x27\x1c", unpack},
    {"a RAR archive", ".rar", "Rar!\x1a\x07", unpack},
    {"an xz file", ".xz .txz",
     "\xfd"
     "7zXZ\0"sv,
     unpack},
    {"a Zstandard file", ".zst", "\x28\xb5\x2f\xfd", unpack},
});

const ForeignFormat* named_as(const fs::path& path) {
  const std::string extension = extension_of(path);
  const auto* found = std::ranges::find_if(
      foreign_formats, [&](const ForeignFormat& format) { return is_one_of(extension, format.extensions); });
  return found == foreign_formats.end() ? nullptr : found;
}

[[noreturn]] void refuse_as(const fs::path& path, std::string_view name, std::string_view advice) {
  refuse(path, fmt::format("This is {}, which Pitchlight does not read. {}", name, advice));
}

// MINC 1 is classic NetCDF with a variable of its own.
void refuse_netcdf(const Input& input) {
  const std::string_view start = std::string_view(input.head).substr(0, 4);
  if (start != "CDF\x01" && start != "CDF\x02" && start != "CDF\x05") return;
  if (input.head.find("MINC") != std::string::npos) refuse_as(input.path, "a MINC file", minc_tools);
  refuse_as(input.path, "a classic NetCDF file", "Read it with xarray, and save the array as .npy.");
}

std::string start_of(const fs::path& path) {
  std::error_code missing;
  return is_regular_file(path, missing) ? File(path).text(0, 1 << 16) : std::string();
}

}  // namespace

void refuse_foreign_file(const Input& input) {
  const std::string_view head = input.head;
  for (const ForeignFormat& format : foreign_formats) {
    if (!format.signature.empty() &&
        head.substr(std::min(format.offset, head.size())).starts_with(format.signature))
      refuse_as(input.path, format.name, format.advice);
  }
  if (const ForeignFormat* format = named_as(input.path)) refuse_as(input.path, format->name, format->advice);
  refuse_netcdf(input);
  if (extension_of(input.path) == ".rec" && find_beside(input.path, stem_of(input.path) + ".par"))
    refuse_as(input.path, "a Philips PAR/REC file", dcm2niix);
  if (input.path.filename() == "2dseq")
    refuse_as(input.path, "a Bruker ParaVision image",
              "Convert the study to NIfTI with BrkRaw: brkraw tonii FOLDER");
}

void refuse_foreign_store(const fs::path& folder) {
  const auto mentions = [](const std::string& text, std::string_view key) {
    return text.find(fmt::format("\"{}\"", key)) != std::string::npos;
  };
  const std::string attributes = start_of(folder / "attributes.json"), info = start_of(folder / "info");
  if (mentions(attributes, "n5") || mentions(attributes, "blockSize") ||
      extension_of((folder / "").parent_path()) == ".n5") {
    refuse_as(folder, "an N5 store",
              "Open it in Fiji (File > Import > HDF5/N5/Zarr/OME-NGFF), and save it as TIFF or OME-Zarr.");
  }
  if (mentions(info, "scales") && mentions(info, "chunk_sizes")) {
    refuse_as(folder, "a Neuroglancer precomputed store",
              "Read it with TensorStore or CloudVolume, and save the array as .npy or Zarr.");
  }
}

void refuse_foreign_contents(const fs::path& folder) {
  for (const fs::path& file : files_in(folder)) {
    const ForeignFormat* format = named_as(file);
    // A mesh, a film or an archive may lie in any folder, and would not be what was meant.
    if (format != nullptr &&
        (format->advice == bio_formats || format->advice == minc_tools || format->advice == amira))
      refuse_as(file, format->name, format->advice);
  }
}

}  // namespace pitchlight::io
