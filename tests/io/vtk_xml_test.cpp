#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/volume/source_files.hpp"
#include "tests/files/vtk_xml_writer.hpp"

namespace pitchlight::testing {
namespace {

using VtkXml = Files;
using Form = VtkXmlWriter::Form;

std::string point_data(const std::string& arrays) {
  return "<PointData>" + arrays + "</PointData>";
}

TEST_F(VtkXml, EveryEncodingGivesTheSameVolume) {
  for (VtkXmlWriter writer : every_vtk_encoding()) {
    SCOPED_TRACE(writer.file("ImageData", "", ""));
    const auto source = open("a.vti", writer.image(Phantom("AIR")));
    expect_phantom(*source);
    EXPECT_EQ(source->file_layout({}).has_value(),
              writer.form == Form::appended_raw && writer.compressor.empty());
  }
  expect_phantom(*open("a.vti.gz", deflated(VtkXmlWriter().image(Phantom()))));
}

TEST_F(VtkXml, ArraysOfPointsAndOfCells) {
  for (VtkXmlWriter writer :
       {VtkXmlWriter{Form::appended_raw}, {Form::base64, "LZ4", true, std::endian::big}}) {
    std::string content =
        "<PointData Scalars=\"heat\">" + writer.array("wind", counting(315), VoxelType::float32, 3);
    content += writer.array("salt &amp; sand", counting(105, 7), VoxelType::float32);
    content += writer.array("heat", counting(105, 9), VoxelType::float32) +
               R"(<Array type="String" Name="s"/></PointData>)";
    content += "<CellData>" + writer.array("rock", counting(48)) + "</CellData>";
    const auto path = scratch.write(
        "a.vti", writer.file("ImageData", R"(Spacing="2 3 5")", vtk_piece("0 6 0 4 0 2", content)));
    const auto usual = open_volume(path);
    ASSERT_EQ(usual->info().channels, 2);
    EXPECT_EQ(usual->info().kind, DataKind::simulation);
    EXPECT_EQ(usual->info().channel_info.back().name, "salt & sand");
    EXPECT_EQ(values_of(*usual), counting(105, 9));
    EXPECT_EQ(values_of(*usual, {1}), counting(105, 7));
    EXPECT_EQ(values_of(*open_volume(path, {.series = "wind"}), {2}), counting(105, 2, 3));
    const auto cells = open_volume(path, {.series = "rock"});
    EXPECT_EQ(values_of(*cells), counting(48));
    expect_near(cells->info().to_world({0, 0, 0}), {1, 1.5, 2.5});
    EXPECT_THAT(refusal(path, {.series = "fire"}), HasSubstr("--series wind"));
  }
}

TEST_F(VtkXml, PiecesAreJoinedAndNoneMayBeMissing) {
  VtkXmlWriter writer{Form::base64, "ZLib"};
  const auto piece = [&](int low, int high) {
    std::vector<double> values = counting(105);
    std::erase_if(values, [&](double value) {
      return static_cast<int>(value) % 7 < low || static_cast<int>(value) % 7 > high;
    });
    return vtk_piece(fmt::format("{} {} 0 4 0 2", low, high), point_data(writer.array("v", values)));
  };
  const auto image = [&](const std::string& pieces) { return writer.file("ImageData", "", pieces); };
  EXPECT_EQ(values_of(*open("a.vti", image(piece(2, 6) + vtk_piece("0 -1 0 -1 0 -1", "") + piece(0, 2)))),
            counting(105));
  EXPECT_THAT(refusal(scratch.write("a.vti", image(piece(0, 2) + piece(0, 2) + piece(4, 6)))),
              HasSubstr("hole"));
  scratch.write("parts/0.vti", image(piece(0, 3)));
  scratch.write("parts/1.vti", image(piece(3, 6)));
  const auto parallel =
      open("a.pvti",
           writer.file("PImageData", "", R"(<Piece Source="parts/0.vti"/><Piece Source="parts/1.vti"/>)"));
  EXPECT_EQ(values_of(*parallel), counting(105));
  EXPECT_EQ(files_of(*parallel).size(), 3);
}

TEST_F(VtkXml, DamageIsNamed) {
  for (VtkXmlWriter writer : {VtkXmlWriter{}, {Form::appended_raw}, {Form::base64, "ZLib"}}) {
    const std::string sound = writer.image(Phantom());
    EXPECT_THAT(refusal(scratch.write("a.vti", replaced(sound, "2 14 0 8", "2 13 0 8"))),
                HasSubstr(writer.form == Form::ascii ? "holds more" : "does not match its extent"));
  }
  std::string corrupt = VtkXmlWriter{Form::appended_raw, "ZLib"}.image(Phantom());
  corrupt[corrupt.size() - 40] ^= 1;
  EXPECT_THAT(refusal(scratch.write("a.vti", corrupt)), HasSubstr("corrupt"));
  EXPECT_THAT(refusal(scratch.write("a.vtu", VtkXmlWriter().file("UnstructuredGrid", "", ""))),
              HasSubstr("Resample To Image"));
}

TEST_F(VtkXml, ACollectionPlaysInTheOrderOfItsTimes) {
  VtkXmlWriter writer;
  for (const int step : {1, 2, 3}) {
    scratch.write(fmt::format("out/{}.vti", step),
                  writer.file("ImageData", "",
                              vtk_piece("0 6 0 4 0 2", point_data(writer.array("v", counting(105, step))))));
  }
  const auto collection = [&](const std::string& entries) {
    return scratch.write("a.pvd", writer.file("Collection", "", entries));
  };
  const std::string steps =
      R"(<DataSet timestep="1e1" file="out/1.vti"/><DataSet timestep="2" file="out\3.vti"/>)"
      R"(<DataSet timestep="2" file="out\3.vti"/><DataSet timestep="-0.5" file="out/2.vti"/>)";
  const auto source = open_volume(collection(steps));
  ASSERT_EQ(source->info().frames, 3);
  for (const auto& [frame, first] : {std::pair(0U, 2), {1, 3}, {2, 1}})
    EXPECT_EQ(values_of(*source, {0, frame}), counting(105, first));
  EXPECT_TRUE(find_file_of(*source, std::array{scratch / "a.pvd"}));

  const auto parts = collection(steps + R"(<DataSet timestep="2" part="1" file="out/1.vti"/>)");
  EXPECT_THROW(open_volume(parts), NeedsSeries);
  EXPECT_EQ(values_of(*open_volume(parts, {.series = "1"})), counting(105, 1));
  EXPECT_THAT(refusal(collection(R"(<DataSet file="a.pvd"/>)")), HasSubstr("cannot be a step"));
  EXPECT_THAT(refusal(collection(R"(<DataSet file="gone.vti"/>)")), HasSubstr("missing"));
}

class Rectilinear : public Files {
 protected:
  using Coordinates = std::array<std::vector<double>, 3>;

  static double field(glm::dvec3 at) { return at.x + 3 * at.y - 7 * at.z; }

  static std::vector<double> field_on(const Coordinates& grid) {
    std::vector<double> values;
    for (const double z : grid[2]) {
      for (const double y : grid[1]) {
        for (const double x : grid[0]) values.push_back(field({x, y, z}));
      }
    }
    return values;
  }

  // In legacy ASCII, legacy binary and XML.
  std::vector<std::filesystem::path> write(const Coordinates& grid, const std::vector<double>& values,
                                           bool cells = false) const {
    std::vector<std::filesystem::path> paths;
    for (const std::string form : {"ASCII", "BINARY"}) {
      const auto spelled = [&](const std::vector<double>& numbers) {
        return form == "ASCII" ? fmt::to_string(fmt::join(numbers, " "))
                               : encode(numbers, VoxelType::float32, std::endian::big);
      };
      std::string text =
          fmt::format("# vtk DataFile Version 3.0\n\n{}\nDATASET RECTILINEAR_GRID\nDIMENSIONS {} {} {}\n",
                      form, grid[0].size(), grid[1].size(), grid[2].size());
      for (std::size_t i = 0; i < 3; ++i)
        text +=
            fmt::format("{}_COORDINATES {} float\n{}\n", "XYZ"[i], grid.at(i).size(), spelled(grid.at(i)));
      text += fmt::format("{}_DATA {}\nSCALARS v float\nLOOKUP_TABLE default\n{}\n", cells ? "CELL" : "POINT",
                          values.size(), spelled(values));
      paths.push_back(scratch.write(form + ".vtk", text));
    }
    VtkXmlWriter writer{Form::appended_raw};
    std::string content = fmt::format("<{0}Data>{1}</{0}Data><Coordinates>", cells ? "Cell" : "Point",
                                      writer.array("v", values, VoxelType::float32));
    for (const auto& axis : grid) content += writer.array("", axis, VoxelType::float32);
    const std::string extent = fmt::format("1 {} 1 {} 1 {}", grid[0].size(), grid[1].size(), grid[2].size());
    paths.push_back(scratch.write(
        "a.vtr", writer.file("RectilinearGrid", "", vtk_piece(extent, content + "</Coordinates>"))));
    return paths;
  }

  static void expect_field(const VolumeSource& source) {
    const Size3 size = source.info().size;
    const std::vector<double> values = values_of(source);
    for (std::size_t i = 0; i < values.size(); ++i)
      ASSERT_NEAR(values[i],
                  field(source.info().to_world({i % size.x, i / size.x % size.y, i / size.x / size.y})),
                  1e-3);
    EXPECT_EQ(read_voxel(source, {}, {3, 2, 1}), values[(size.y + 2) * size.x + 3]);
  }
};

TEST_F(Rectilinear, EvenCoordinatesAreASpacing) {
  const Coordinates grid{counting(7, 4, 0.1), counting(5, 9, -2), counting(3, 1, 5)};
  for (const auto& path : write(grid, field_on(grid))) {
    const auto source = open_volume(path);
    EXPECT_EQ(source->info().size, (Size3{7, 5, 3}));
    EXPECT_THAT(source->info().notes, ::testing::IsEmpty());
    expect_field(*source);
  }
}

TEST_F(Rectilinear, UnevenCoordinatesAreResampledWithANote) {
  const Coordinates grid{{{0, 1, 2, 4, 8, 9.5, 16}, {9, 8, 6, 3, -1}, {1, 2, 7}}};
  for (const auto& path : write(grid, field_on(grid))) {
    const auto source = open_volume(path);
    EXPECT_EQ(source->info().size, (Size3{17, 11, 7}));
    EXPECT_THAT(source->info().notes, ElementsAre(HasSubstr("uneven")));
    expect_field(*source);
  }
}

TEST_F(Rectilinear, CellsKeepTheirValuesAndTheirWidths) {
  for (const auto& path : write({{{0, 1, 4, 6}, {0, 2}, {5, 8}}}, {10, 20, 30}, true)) {
    const auto source = open_volume(path);
    EXPECT_THAT(values_of(*source), ElementsAre(10, 20, 20, 20, 30, 30));
    expect_near(source->info().to_world({0, 0, 0}), {0.5, 1, 6.5});
  }
}

TEST_F(Rectilinear, TheEvenGridIsBoundedAndDisorderIsRefused) {
  const std::vector<double> wall{0, 1e-9, 1};
  const auto source = open_volume(write({wall, wall, wall}, counting(27)).front());
  EXPECT_LE(source->info().size.voxels(), 1 << 25);
  EXPECT_THAT(source->info().notes, ElementsAre(HasSubstr("may not show")));
  for (const auto& path : write({{{0, 2, 1}, wall, wall}}, counting(27)))
    EXPECT_THAT(refusal(path), HasSubstr("out of order"));
}

}  // namespace
}  // namespace pitchlight::testing
