// Mistakes that one call's own numbers do not show.
#include "cuda/trace/judge/kernel.hpp"
#include "tests/trace/traced_fixture.hpp"

namespace pitchlight::testing {
namespace {

using namespace trace;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::uint64_t texture = 7, other = 0x8000'0000;
constexpr const char *reads_texture = "_Z4drawy",
                     *takes_sizes = "_Z5scalePfmmm";  // draw(texture), scale(float*, 3 x size_t)

class Silent : public Traced {
 protected:
  void make_texture(copy3d::Sampling sampling = {}, std::uint64_t of = array) {
    analyser.take({.what = What::texture, .handle = texture, .parent = of, .sampling = sampling},
                  "cudaCreateTextureObject");
  }
  void slab(std::uint64_t z, std::uint64_t slices, std::uint64_t to = array) {
    copy({host, 0, 240, 50}, {.array = to, .position = {0, 0, z}}, {60, 50, slices});
  }
  void fill(std::uint64_t x, std::uint64_t width) {
    call({.what = What::fill,
          .extent = {width, 50, 40},
          .dst = {pitched + x, 0, 512, 50},
          .units = copy3d::Api::runtime},
         "cudaMemset3D");
  }
  const std::string& message() const { return record.findings.at(0).finding.message; }
};

TEST_F(Silent, AnArrayAndItsCopyInBytesAreBlamedOnTheExtent) {
  make_array(240);
  copy({.pointer = host, .pitch = 240, .ysize = 50, .xsize = 60}, {.array = array}, {240, 50, 40}, 1);
  copy({.pointer = host, .pitch = 240, .ysize = 50, .xsize = 240, .heap_bytes = 483'312}, {.array = array},
       {240, 50, 40}, 1);
  ASSERT_THAT(rules(), ElementsAre("extent-in-bytes"));
  EXPECT_EQ(record.findings[0].count, 2);
  EXPECT_THAT(message(), HasSubstr("allocated 240 elements wide"));
}

TEST_F(Silent, APitchInElementsIsStillBlamedOnThePitch) {
  copy({.pointer = host, .pitch = 60, .ysize = 50, .xsize = 60, .heap_bytes = 483'312}, {.array = array},
       {60, 50, 40}, 1);
  EXPECT_THAT(rules(), ElementsAre("pitch-in-elements"));
}

TEST_F(Silent, AMissingSlabCountsOnceThereIsATexture) {
  slab(0, 16);
  slab(16, 16);
  EXPECT_THAT(rules(), IsEmpty());
  make_texture();
  ASSERT_THAT(rules(), ElementsAre("array-partly-written?"));
  EXPECT_THAT(message(), HasSubstr("z = 32 to 39"));
}

TEST_F(Silent, ASlabThatComesAfterTheLastLaunchIsTooLate) {
  make_texture();
  slab(0, 32);
  launch(reads_texture, {texture});
  slab(32, 8);
  EXPECT_THAT(rules(), ElementsAre("array-partly-written?"));
  launch(reads_texture, {texture});
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Silent, BordersBricksAndSurfacesMayLeaveGaps) {
  make_texture();
  slab(1, 38);
  EXPECT_THAT(rules(), IsEmpty());
  make_array(60);
  make_texture();
  copy({host, 0, 240, 50}, {.array = array}, {10, 10, 10});
  EXPECT_THAT(rules(), IsEmpty());
  make_array(60);
  make_texture();
  slab(0, 8);
  analyser.take({.what = What::surface, .handle = 9, .parent = array}, "");
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Silent, AMipmapsLevelHasItsOwnSize) {
  analyser.take({.what = What::allocate_array, .handle = 0xb0, .extent = {121, 100, 80}},
                "cudaMallocMipmappedArray");
  analyser.take({.what = What::array_level, .handle = 0xb1, .parent = 0xb0, .serial = 1}, "");
  make_texture({}, 0xb0);
  slab(0, 39, 0xb1);
  EXPECT_THAT(rules(), ElementsAre("array-partly-written?"));
  slab(39, 1, 0xb1);
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Silent, AQuarterFilledIsSuspectedUntilTheRestIs) {
  fill(0, 60);
  ASSERT_THAT(rules(), ElementsAre("extent-in-elements?"));
  EXPECT_THAT(message(), HasSubstr("only 60 of each row's 240 bytes are set"));
  fill(60, 180);
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Silent, APositionThatSplitsAnElementNeedsEvidenceOfElements) {
  const auto box_from = [&](std::uint64_t x) {
    copy({pitched, 0, 512, 50, {x, 3, 2}}, {host, 0, 80, 9}, {80, 9, 8});
  };
  box_from(5);
  EXPECT_THAT(rules(), IsEmpty());
  upload(pitched, 512);
  box_from(20);
  EXPECT_THAT(rules(), IsEmpty());
  box_from(5);
  ASSERT_THAT(rules(), ElementsAre("position-in-elements?"));
  EXPECT_EQ(record.findings[0].finding.fix, "Set srcPos.x to 20.");
}

TEST_F(Silent, ABoxThatIsCentredOnlyInElementsIsSuspected) {
  copy({.pointer = host, .pitch = 240, .ysize = 50, .xsize = 60}, {pitched, 0, 512, 50}, {240, 50, 40});
  copy({pitched, 0, 512, 50, {80, 15, 10}}, {host, 0, 80, 20}, {80, 20, 20});
  EXPECT_THAT(rules(), IsEmpty());
  copy({pitched, 0, 512, 50, {20, 15, 10}}, {host, 0, 80, 20}, {80, 20, 20});
  EXPECT_THAT(rules(), ElementsAre("position-in-elements?"));
}

TEST_F(Silent, AHostBufferIsHeldToItsSize) {
  const auto from = [&](std::uint64_t ysize, std::uint64_t bytes, std::uint64_t slices) {
    copy({.pointer = host, .pitch = 240, .ysize = ysize, .heap_bytes = bytes}, {.array = array},
         {60, 50, slices});
  };
  from(50, 480'000, 40);
  from(100, 480'000, 20);
  copy({pitched, 0, 512, 100}, {.array = array}, {60, 50, 20});
  EXPECT_THAT(rules(), IsEmpty());
  from(51, 483'312, 40);
  from(50, 471'024, 40);
  EXPECT_THAT(rules(), ElementsAre("wrong-ysize", "outside-allocation"));
}

TEST_F(Silent, OnlyAnAddressModeThatMattersIsSuspected) {
  using enum copy3d::AddressMode;
  make_texture({.address = {wrap, wrap, wrap}});
  make_texture({.normalized_coordinates = true, .address = {wrap, wrap, wrap}});
  make_texture({.address = {clamp, clamp, wrap}});
  make_texture({.normalized_coordinates = true, .address = {wrap, clamp, wrap}});
  EXPECT_THAT(rules(), IsEmpty());
  make_texture({.normalized_coordinates = true, .address = {clamp, clamp, wrap}});
  make_texture({.address = {wrap, clamp, clamp}});
  EXPECT_THAT(rules(), ElementsAre("address-mode-left-out?", "wrap-needs-normalized?"));
}

TEST_F(Silent, OnlyTheCopyThatSpoilsABatchIsBlamed) {
  for (const std::uint64_t row_length : {128, 512}) {
    Event event = copy_event({pitched, 0, row_length, 0}, {.array = array}, {60, 50, 40});
    event.family = Family::batch;
    analyser.take(event, "cudaMemcpy3DBatchAsync");
  }
  analyser.take({.what = What::returned, .status = 1}, "");
  ASSERT_THAT(rules(), ElementsAre("row-length-in-bytes"));
  EXPECT_EQ(record.findings[0].finding.fix, "Set src.rowLength to 128.");
}

TEST_F(Silent, MappingsThatTouchAreOneBuffer) {
  for (const std::uint64_t start : {other, other + 300'000})
    analyser.take({.what = What::allocate, .handle = start, .size = 300'000, .mapped = true}, "cuMemMap");
  upload(other, 240);
  EXPECT_THAT(rules(), IsEmpty());
  analyser.take({.what = What::release, .handle = other + 300'000, .size = 300'000}, "");
  upload(other, 240, 60, 1);
  EXPECT_THAT(rules(), ElementsAre("outside-allocation"));
}

TEST_F(Silent, AKernelThatIsToldTheSizeButNotThePitchIsSuspected) {
  upload(pitched, 512);
  launch(takes_sizes, {pitched, 60, 50, 512});
  launch(takes_sizes, {pitched, 60, 50, 128});
  launch(takes_sizes, {pitched, 60, 0, 0});
  EXPECT_THAT(rules(), IsEmpty());
  launch(takes_sizes, {pitched, 60, 50, 40});
  ASSERT_THAT(rules(), ElementsAre("kernel-without-pitch?"));
  EXPECT_EQ(record.calls.at(record.findings[0].call).function, "scale");
}

TEST_F(Silent, UnlessThePitchMayHaveBeenUploaded) {
  upload(pitched, 512);
  call({.what = What::copy,
        .extent = {8, 1, 1},
        .shape = Shape::flat,
        .family = Family::symbol,
        .src = {host},
        .dst = {0x2000}},
       "cudaMemcpyToSymbol");
  launch(takes_sizes, {pitched, 60, 50, 40});
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Silent, TheLastLineCountsWhatWasNotJudged) {
  for (int i = 0; i < 2; ++i) analyser.take({.what = What::unjudged}, "cudaMemcpyToArray");
  copy({host, 0, 240, 50}, {.array = 0xdead}, {60, 50, 40});
  EXPECT_THAT(rules(), IsEmpty());
  EXPECT_THAT(report_of(record),
              EndsWith("3 calls were not judged: 1 of cudaMemcpy3D, 2 of cudaMemcpyToArray.\n"));
  EXPECT_EQ(record_from_json(to_json(record)), record);
}

TEST(KernelSymbol, GivesTheNameAndTheParameters) {
  // void blur<float, 3>(float const*, Pair<int, int>, unsigned short*)
  const Kernel kernel("_Z4blurIfLi3EEvPKT_4PairIiiEPt");
  EXPECT_EQ(kernel.name, "blur<float, 3>");
  ASSERT_EQ(kernel.parameters.size(), 3);
  EXPECT_TRUE(kernel.parameters[0].is_read_only());
  EXPECT_EQ(kernel.parameters[0].element(), copy3d::Format{});
  EXPECT_EQ(kernel.parameters[1].type, "Pair<int, int>");
  EXPECT_EQ(kernel.parameters[2].element().value().bits, 16);
  EXPECT_THAT(Kernel("plain").parameters, IsEmpty());
  EXPECT_THAT(Kernel("_Z4idlev").parameters, IsEmpty());
}

}  // namespace
}  // namespace pitchlight::testing
