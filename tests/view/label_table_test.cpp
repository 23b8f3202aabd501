#include "io/looks/label_file.hpp"

#include <gmock/gmock.h>

#include "render/base/errors.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<Label> labels_in(std::string_view table) {
  const Scratch scratch;
  LabelLook look;
  read_label_table(scratch.write("table.txt", table), look);
  return look.listed.all();
}

TEST(LabelFile, EveryProgramsTableGivesTheSameLabels) {
  const std::vector<Label> expected{{2, "Left lung", {1, 0.2, 0}}, {17, "Area 4", {0, 0.4, 0.8}}};
  for (const std::string_view table :
       {"# Color table file a.ctbl\n# 3 values\n0 Background 0 0 0 0\n2 Left_lung 255 51 0 255\n17 Area_4 0 "
        "102 204 255\n",
        "LabelValue,Name,Color_R,Color_G,Color_B,Color_A,Type_CodeMeaning\n2,Left "
        "lung,255,51,0,255,Lung\n17,\"Area 4\",0,102,204,255,\n",
        "########\n# IDX -R- -G- -B- -A-- VIS MSH LABEL\n########\n   0  0  0  0  0  0  0  \"Clear Label\"\n"
        "   2  255  51  0  1  1  1  \"Left lung\"\n  17  0  102  204  0.5  1  0  \"Area 4\"\n",
        "#No. Label Name:  R G B A\n\n0   Unknown  0 0 0 0\n2\tLeft lung   255 51  0   0 # upper\n17  Area "
        "4\t0 102 204 0\n",
        "index\tname\tabbreviation\tcolor\n2\tLeft lung\tn/a\t#FF3300\n17\tArea 4\tA4\t#0066cc\n",
        "2 Left lung 255 51 0\n17 Area 4 0 102 204", "2 1 0.2 0 Left lung\n17 0 0.4 0.8 Area 4\n",
        "color\tname\tindex\n#ff3300\tLeft lung\t2\n# more\n#0066cc\tArea 4\t17\n",
        "index,id,name,color\n0,2,Left lung,#ff3300\n1,17,Area 4,#0066cc\n",
        "17,Area 4,#0066cc\r2,Left lung,#ff3300\r",
        "\xEF\xBB\xBF"
        "2024 atlas;;;;\r\nName;Label ID;Red;Green;Blue\r\n Left lung ;2,0;1;0,2;0\r\n;;;;\r\nArea "
        "4;17;0;0,4;0,8\r\n",
        "Nummer;Bezeichnung;Rot;Grün;Blau\n\"2\";\"Left lung\";255;51;0\n\"17\";\"Area 4\";0;102;204\n",
        ",id,label,rgb\n0,2.0,Left lung,\"(255, 51, 0)\"\n1,17.0,Area 4,\"(0, 102, 204)\"\n"})
    EXPECT_TRUE(labels_in(table) == expected) << table;
}

TEST(LabelFile, AListOfNamesKeepsEverythingElse) {
  const Scratch scratch;
  for (const std::string_view table :
       {"2 Lung, left\n17 Area 4\n", "Organs\n2: Lung, left\n17: Area 4", "2. Lung, left\n17. Area 4\n",
        "2 - Lung, left\n17 - Area 4\n", "2,\"Lung, left\"\n17,Area 4\n", "2,Lung, left\n17,Area 4\n",
        "index\tname\n2\tLung, left\n17\tArea 4\n"}) {
    LabelLook look{.listed = {{2, "old", {0, 0, 1}, false}, {5, "other", {1, 1, 0}}}};
    EXPECT_EQ(read_label_table(scratch.write("names.txt", table), look), 2U);
    const std::vector<Label> expected{{2, "Lung, left", {0, 0, 1}, false},
                                      {5, "other", {1, 1, 0}},
                                      {17, "Area 4", LabelLook().label(17).colour}};
    EXPECT_TRUE(look.listed.all() == expected) << table;
  }
}

TEST(LabelFile, ASegmentWhoseValueIsTakenGetsTheNextId) {
  const Scratch scratch;
  const auto path = scratch.write(
      "a.seg.nrrd",
      "NRRD0004\r\nSegment10_Name:=Cyst_2 #1\r\nSegment10_Layer:=1\r\nSegment10_LabelValue:=5\r\n"
      "Segment10_Color:=0 0.5 1\r\nSegment9_Name:=Leber: groß\r\nSegment9_Layer:=0\r\n"
      "Segment9_LabelValue:=5\r\nSegment9_Color:=1 0 0\r\nSegmentation_Name:=no segment\r\n\r\n");
  LabelLook look;
  read_labels_of(path, look);
  const std::vector<Label> expected{{5, "Leber: groß", {1, 0, 0}}, {6, "Cyst_2 #1", {0, 0.5, 1}}};
  EXPECT_TRUE(look.listed.all() == expected);
}

TEST(LabelFile, KeepsIdsThatADoubleCannotHold) {
  EXPECT_EQ(labels_in("18446744073709551615 last\n864691135012345677 neuron\n").at(0).id,
            864691135012345677U);
}

TEST(LabelFile, KeepsWhatItkSnapHid) {
  EXPECT_FALSE(labels_in("1 255 0 0 1 0 1 \"Hidden\"\n").at(0).visible);
}

TEST(LabelFile, NamesTheLineAtFaultAndChangesNothing) {
  const Scratch scratch;
  const std::vector<std::array<std::string, 2>> cases{
      {"1 liver\nspleen 2\n", "line 2: the id \"spleen\""},
      {"1 liver\r\n\r\n2.5 spleen\r\n", "line 3: the id \"2.5\""},
      {"id,name\n#REF!,liver\n2,spleen\n", "line 2: the id \"#REF!\""},
      {"1 liver 10 20 300\n", "line 1: the colour level \"300\""},
      {"1 liver 10 20 30\n2 spleen 10 20\n", "line 2: the colour needs"},
      {"index,name,color\n1,liver,reddish\n", "line 2: the colour \"reddish\""},
      {"1 liver\n1 spleen\n", "line 2: label 1 is already on line 1"},
      {"1 t\xEAte\n", "Save the table as UTF-8"},
      {std::string("\xFF\xFE"
                   "1\0 \0a\0",
                   8),
       "not UTF-8"},
      {"# Color procedural file\n0 0 0 0\n255 1 1 1\n", "a colour ramp"},
      {"liver\nspleen\n", "it lists no labels"}};
  for (const auto& [table, message] : cases) {
    LabelLook look;
    const auto path = scratch.write("bad.txt", table);
    EXPECT_THAT([&] { read_label_table(path, look); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("bad.txt"), HasSubstr(message))));
    EXPECT_TRUE(look == LabelLook());
  }
}

}  // namespace
}  // namespace pitchlight::testing
