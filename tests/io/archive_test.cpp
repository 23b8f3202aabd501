#include <fmt/core.h>

#include <csignal>

#include "io/volume/array_choices.hpp"
#include "tests/files/archive_writer.hpp"
#include "tests/files/dicom_files.hpp"
#include "tests/files/headers.hpp"
#include "tests/support/background.hpp"

namespace pitchlight::testing {
namespace {

std::vector<ArchiveMember> series_in(const std::string& folder) {
  std::vector<ArchiveMember> members;
  members.reserve(7);
  for (std::uint64_t z = 0; z < 7; ++z)
    members.push_back({fmt::format("{}IM{}", folder, z), phantom_slice(Phantom(), z).file()});
  return members;
}

std::string nifti_file() {
  return nifti1(Phantom()).data + encode(Phantom().values);
}

class Archives : public Files {
 protected:
  void SetUp() override { create_directory(temporary); }

  std::vector<std::string> command(std::vector<std::string> words) const {
    words.insert(words.begin(), {"env", "TMPDIR=" + temporary.string(), pitchlight_path()});
    return words;
  }

  const std::filesystem::path temporary = scratch / "temporary";
};

TEST_F(Archives, ASeriesOpensFromEachKind) {
  std::vector<ArchiveMember> members = series_in("disc\\study/series/");
  members.insert(members.end(),
                 {{"README.txt", "text"}, {"__MACOSX/disc/._IM0", "x"}, {"disc/viewer/a.dat", "x"}});
  const std::string tar = packed(members, Packer::tar);
  for (const auto& [name, content] : {std::pair("a.zip", packed(members)),
                                      {"no extension", packed(members, Packer::stored_zip)},
                                      {"a.tar", tar},
                                      {"a.tgz", deflated(tar)},
                                      {"a.tar.bz2", bzipped(tar)}}) {
    const auto source = open(name, content);
    expect_phantom(*source);
    EXPECT_THAT(files_of(*source), ElementsAre(scratch / name));
  }
}

TEST_F(Archives, OtherVolumesAreFoundOrOffered) {
  expect_phantom(*open(
      "a.zip",
      packed({{"data/a.nii.gz", deflated(nifti_file())}, {"data/preview.png", "x"}, {"notes.csv", "x"}})));
  const auto path = scratch.write(
      "a.tar",
      packed({{"x/scan.nii", nifti_file()}, {.name = "y/same.nii", .hard_link = "x/scan.nii"}}, Packer::tar));
  EXPECT_THAT(refusal(path),
              AllOf(HasSubstr(path.string() + ": There are 2"), HasSubstr("--series y/same.nii")));
  expect_phantom(*open_volume(path, {.series = "y/same.nii"}));
  EXPECT_THAT(refusal(scratch.write("a.zip", packed({{"a.csv", "x"}, {"b.csv", "x"}}))),
              HasSubstr("archive holds no"));
}

TEST_F(Archives, MessagesNameTheMemberAndNeverAskForALayout) {
  const auto path = scratch.write("a.zip", packed({{"in/a.nii", nifti_file().substr(0, 500)}}));
  EXPECT_THAT(refusal(path), ::testing::StartsWith((path / "in/a.nii: ").string()));
  EXPECT_THAT(refusal(scratch.write("a.zip", packed({{"a.raw", noise(99)}}))),
              HasSubstr("unpack the archive"));
  std::string corrupt = packed({{"a.nii", nifti_file()}}, Packer::stored_zip);
  corrupt[900] ^= 1;
  EXPECT_THAT(refusal(scratch.write("a.zip", corrupt)), HasSubstr("CRC"));
  const std::string circle = R"(<VTKFile type="Collection"><Collection><DataSet file=")" + path.string() +
                             R"("/></Collection></VTKFile>)";
  EXPECT_THAT(refusal(scratch.write("a.zip", packed({{"a.pvd", circle}}))), HasSubstr("outside its archive"));
  EXPECT_THAT(refusal(scratch.write("a.zip", packed({{"b.zip", packed(series_in(""))}}))),
              HasSubstr("packed twice"));
}

TEST_F(Archives, NothingIsWrittenOutsideOrLeftBehind) {
  const std::filesystem::path outside = scratch / "outside";
  create_directory(outside);
  const auto status_with = [&](std::vector<ArchiveMember> members) {
    members.push_back({"a.nii", nifti_file()});
    const int status = run(command({"info", scratch.write("a.tar", packed(members, Packer::tar))})).status;
    EXPECT_TRUE(is_empty(outside) && is_empty(temporary));
    return status;
  };
  EXPECT_EQ(status_with({}), 0);
  EXPECT_EQ(status_with({{"../../../outside/x", "x"}}), 1);
  EXPECT_EQ(status_with({{"..\\..\\..\\outside\\x", "x"}}), 1);
  EXPECT_EQ(status_with({{outside / "x", "x"}}), 0);
  EXPECT_EQ(status_with({{.name = "link", .symbolic_link = outside}, {"link/x", "x"}}), 0);
  const auto kept = scratch.write("kept", "kept");
  EXPECT_EQ(status_with({{.name = "link", .hard_link = kept}, {"link", "lost"}}), 1);
  EXPECT_EQ(read_file(kept), "kept");
}

TEST_F(Archives, ASignalLeavesNothingAndACrashIsClearedUpLater) {
  const auto path = scratch.write("a.zip", packed(series_in("")));
  const auto is_unpacked = [&] {
    return !is_empty(temporary) && !is_empty(*std::filesystem::directory_iterator(temporary));
  };
  for (const int signal : {SIGTERM, SIGKILL}) {
    Background drawing(command(
        {"render", path, "--backend=cpu", "--image=4000x4000", "--mode=cinematic", "-o", scratch / "a.png"}));
    wait_until("the archive is unpacked", is_unpacked);
    EXPECT_EQ(run(command({"info", path})).status, 0);
    EXPECT_TRUE(is_unpacked());
    kill(drawing.pid(), signal);
    drawing.finish();
    EXPECT_EQ(is_empty(temporary), signal == SIGTERM);
  }
  EXPECT_EQ(run(command({"info", path})).status, 0);
  EXPECT_TRUE(is_empty(temporary));
}

TEST_F(Archives, DicomFilesInGzipOrBzip2) {
  for (std::uint64_t z = 0; z < 7; ++z) {
    const auto plain = scratch.write("plain", without_icon(phantom_slice(Phantom(), z)));
    if (z % 3 == 0) compress(plain, gdcm::TransferSyntax::JPEGLSLossless);
    scratch.write(fmt::format("ct/{}.dcm.{}", z, z % 2 == 0 ? "gz" : "bz2"),
                  z % 2 == 0 ? deflated(read_file(plain)) : bzipped(read_file(plain)));
  }
  expect_phantom(*open_volume(scratch / "ct"));
  expect_phantom(*open_volume(scratch / "ct/3.dcm.bz2"));
}

TEST_F(Archives, Bzip2WorksWhereGzipDoes) {
  const std::string voxels = encode(Phantom().values);
  expect_phantom(*open("a.nii.bz2", bzipped(nifti_file())));
  scratch.write("b.img.bz2", bzipped(voxels));
  expect_phantom(
      *open("b.hdr", nifti1(Phantom()).put<float>(108, {0}).put_text(344, "ni1").data.substr(0, 348)));
  const std::string vtk =
      "# vtk DataFile\n\nBINARY\nDATASET STRUCTURED_POINTS\nDIMENSIONS 13 9 7\nPOINT_DATA 819\nSCALARS v "
      "short\n";
  for (const auto& [name, content] :
       {std::pair("c_13x9x7_int16.raw.bz2", voxels),
        {"d.mrc.bz2", mrc({13, 9, 7}, 1).data + voxels},
        {"e.npy.bz2", npy("<i2", "7, 9, 13") + voxels},
        {"f.vtk.bz2", vtk + encode(Phantom().values, VoxelType::int16, std::endian::big)}})
    EXPECT_EQ(values_of(*open(name, bzipped(content))), Phantom().values) << name;
}

TEST_F(Archives, NpzOpensItsLargestVolumeOrTheOneThatIsNamed) {
  const std::vector<ArchiveMember> arrays{{"spacing.npy", npy("<i2", "3,") + noise(6)},
                                          {"mask.npy", npy("|b1", "7, 9, 13") + std::string(819, '\1')},
                                          {"scan.npy", npy("<i2", "7, 9, 13") + encode(Phantom().values)}};
  for (const Packer packer : {Packer::zip, Packer::stored_zip}) {
    const auto source = open("a.npz", packed(arrays, packer));
    EXPECT_EQ(values_of(*source), Phantom().values);
    EXPECT_EQ(source->file_layout({}).has_value(), packer == Packer::stored_zip);
    EXPECT_THAT(source->info().notes, ElementsAre(HasSubstr("also holds \"mask\"")));
    EXPECT_EQ(io::choices_of(*source).series.size(), 2);
    EXPECT_EQ(values_of(*open_volume(scratch / "a.npz", {.series = "mask"})), counting(819, 1, 0));
  }
  EXPECT_THAT(refusal(scratch.write("a.npz", packed({arrays.front()}))), HasSubstr("1 dimension"));
  EXPECT_THAT(refusal(scratch.write("a.npz", packed({{"a.npy", npy("<i2", "7, 9, 13") + noise(9)}}))),
              HasSubstr("cut short"));
}

}  // namespace
}  // namespace pitchlight::testing
