#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <chrono>
#include <map>
#include <string>
#include <utility>

#include "io/volume/zarr/array_source.hpp"
#include "io/volume/zarr/http_store.hpp"
#include "tests/files/phantom.hpp"
#include "tests/files/zarr_writer.hpp"
#include "tests/support/program.hpp"
#include "tests/support/web_server.hpp"

namespace pitchlight::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::Each;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;
using Manner = WebReply::Manner;

constexpr std::size_t voxels = 819, shards = 8;
const ZarrArray sharded{.shard = {6, 8, 10}, .codecs = {"zstd"}};

class Http : public Files {
 protected:
  void SetUp() override { publish(sharded); }

  void publish(const ZarrArray& array) {
    array_ = array;
    write_store(scratch, "site/a.zarr", array.files());
  }

  // As a new run would, but with no metadata to fetch and with short pauses.
  std::shared_ptr<const VolumeSource> connect(std::chrono::milliseconds silence = 100s) {
    const auto store = io::zarr::http_store(io::url_from_user(server.url("a.zarr")), *disk, {silence, 1ms});
    const auto metadata = io::zarr::parse_array(json::Field::parse(array_.metadata()), 3);
    return std::make_shared<io::zarr::ArraySource>(std::make_shared<io::zarr::Array>(store, "", metadata),
                                                   "zyx", VolumeInfo());
  }
  bool reads_rightly() { return values_of(*connect()) == counting(voxels, 1); }

  void answer_chunk_by(const WebReply& reply) {
    server.answer_by([this, reply](const WebRequest& request) {
      return request.path.ends_with("c/1/0/1") ? reply : server.serve(request);
    });
  }

  Outcome render(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"env", "XDG_STATE_HOME=" + (scratch / "state").string(),
                                         pitchlight_path(), "render", "--backend=cpu", "--image=32x24"});
    return run(arguments);
  }

  WebServer server{scratch / "site"};
  std::unique_ptr<io::DiskCache> disk = std::make_unique<io::DiskCache>(scratch / "downloads", 1 << 24);

 private:
  ZarrArray array_;
};

TEST_F(Http, OpensOmeZarrOfEitherVersionFromMetadataAlone) {
  write_store(scratch, "site/two words.zarr", ome_zarr_sample());
  const auto source = open_volume(io::url_from_user(server.url("two words.zarr/")));
  EXPECT_THAT(server.take_requests(), Each(Field(&WebRequest::path, ::testing::EndsWith("/zarr.json"))));
  EXPECT_TRUE(values_of(*source, {1, 0}) == counting(voxels, voxels + 1));
  EXPECT_THAT(source->levels(), SizeIs(1));

  write_store(scratch, "site/old.zarr", ZarrArray{.version = 2}.files());
  EXPECT_TRUE(values_of(*open_volume(io::url_from_user(server.url("old.zarr/.zarray")))) ==
              counting(voxels, 1));
  EXPECT_THAT(refusal(io::url_from_user(server.url("none.zarr"))), HasSubstr("no Zarr store there"));
}

TEST_F(Http, AVoxelCostsTheRangesOfOneIndexAndOneChunk) {
  const auto source = connect();
  EXPECT_EQ(read_voxel(*source, {}, {0, 0, 0}), 1);
  EXPECT_THAT(server.take_requests(), ElementsAre(Field(&WebRequest::range, "bytes=-132"),
                                                  Field(&WebRequest::range, HasSubstr("bytes=0-"))));
  EXPECT_EQ(read_voxel(*source, {}, {6, 0, 0}), 7);
  EXPECT_THAT(server.take_requests(), SizeIs(1));
}

TEST_F(Http, AServerThatIgnoresRangesSendsEachShardOnce) {
  server.answer_by(
      [this](const WebRequest& request) { return server.serve({request.method, request.path}); });
  EXPECT_TRUE(reads_rightly());
  EXPECT_THAT(server.take_requests(), SizeIs(shards));
}

TEST_F(Http, AServerMayKnowNoRangesFromTheEnd) {
  server.answer_by([this](const WebRequest& request) {
    return request.range.starts_with("bytes=-") ? WebReply{400} : server.serve(request);
  });
  EXPECT_TRUE(reads_rightly());
}

TEST_F(Http, OtherBytesThanWereAskedForAreRefused) {
  server.answer_by([this](WebRequest request) {
    request.range = "bytes=0-131";
    return server.serve(request);
  });
  EXPECT_THAT([&] { reads_rightly(); }, ThrowsMessage<InputError>(HasSubstr("other bytes")));
}

TEST_F(Http, TriesAgainAfterPassingFailures) {
  server.answer_by([this, tries = std::map<std::string, int>()](const WebRequest& request) mutable {
    const int attempt = tries[request.path + request.range]++;
    WebReply reply = attempt < 2 ? WebReply{attempt == 0 ? 503 : 429} : server.serve(request);
    if (attempt == 2) reply.manner = Manner::cut_off;
    return reply;
  });
  EXPECT_TRUE(reads_rightly());
}

TEST_F(Http, OnlyNotFoundMeansAnAbsentChunk) {
  for (const ZarrArray& array : {ZarrArray(), sharded}) {
    publish(array);
    const Index3 voxel = array.shard.empty() ? Index3{5, 0, 3} : Index3{10, 0, 6};
    answer_chunk_by({404});
    EXPECT_EQ(read_voxel(*connect(), {}, voxel), 7);
    for (const int status : {403, 500}) {
      answer_chunk_by({status});
      server.take_requests();
      EXPECT_THAT(
          [&] { read_voxel(*connect(), {}, voxel); },
          ThrowsMessage<InputError>(AllOf(HasSubstr("c/1/0/1: "), HasSubstr(std::to_string(status)))));
      EXPECT_THAT(server.take_requests(), SizeIs(status == 500 ? 4 : 1));
    }
  }
}

TEST_F(Http, AStallIsNamedWithItsChunkAndIsNotRemembered) {
  publish({});
  answer_chunk_by({200, std::string(120, 0), "", Manner::stalled});
  const auto source = connect(300ms);
  const auto read = [&] { return read_voxel(*source, {}, {5, 0, 3}); };
  EXPECT_THAT(read, ThrowsMessage<InputError>(AllOf(HasSubstr("stalled"), HasSubstr("chunk (1, 0, 1)"))));
  server.answer_by({});
  EXPECT_EQ(read(), 357);
}

TEST_F(Http, AReadThatWaitsForTheServerCanBeCancelled) {
  for (const WebReply& reply :
       {WebReply{200, "ab", "", Manner::stalled}, WebReply{503, "", "Retry-After: 5\r\n"}}) {
    const std::stop_source stopping;
    server.answer_by([=](const WebRequest&) { return stopping.request_stop(), reply; });
    std::array<std::byte, 2> voxel{};
    EXPECT_THROW(connect(1h)->read({{}, {1, 1, 1}}, {}, voxel, stopping.get_token()), Cancelled);
    EXPECT_THAT(server.take_requests(), SizeIs(1));
  }
}

TEST_F(Http, FollowsRedirectsWithoutItsCredentialsAndOnlyToTheWeb) {
  WebServer mirror(scratch / "site");
  const auto redirect_to = [this](const std::string& start) {
    server.answer_by([start](const WebRequest& request) {
      return WebReply{302, "", "Location: " + start + request.path.substr(1) + "\r\n"};
    });
  };
  redirect_to(mirror.url(""));
  io::url_from_user(server.url("a.zarr?token=1", "me:secret@"));
  EXPECT_TRUE(reads_rightly());
  EXPECT_THAT(server.take_requests(), Each(Field(&WebRequest::authorization, Not(""))));
  EXPECT_THAT(mirror.take_requests(),
              Each(AllOf(Field(&WebRequest::authorization, ""), Field(&WebRequest::query, ""))));
  redirect_to("file://" + (scratch / "site/").string());
  EXPECT_THAT([&] { reads_rightly(); }, ThrowsMessage<InputError>(HasSubstr("less safe")));
  redirect_to(server.url(""));
  EXPECT_THAT([&] { reads_rightly(); }, ThrowsMessage<InputError>(HasSubstr("redirects")));
}

TEST_F(Http, ALaterRunDownloadsOnlyWhatHasChanged) {
  EXPECT_TRUE(reads_rightly());
  server.take_requests();
  EXPECT_TRUE(reads_rightly());
  EXPECT_THAT(server.take_requests(), AllOf(SizeIs(shards), Each(Field(&WebRequest::method, "HEAD"))));
  publish({.shard = sharded.shard, .endian = std::endian::big, .codecs = {"zstd"}});
  EXPECT_TRUE(reads_rightly());
}

TEST_F(Http, AShardThatChangesWhileItIsReadIsRefused) {
  const auto source = connect();
  read_voxel(*source, {}, {0, 0, 0});
  publish({.shard = sharded.shard, .endian = std::endian::big, .codecs = {"zstd"}});
  EXPECT_THAT([&] { read_voxel(*source, {}, {6, 0, 0}); },
              ThrowsMessage<InputError>(HasSubstr("has changed")));
}

TEST_F(Http, TheCacheOnDiskIsBoundedAndMayBeDamaged) {
  constexpr std::uint64_t block = 4096, most_files = 32;
  disk = std::make_unique<io::DiskCache>(scratch / "downloads", most_files * block);
  publish({.chunk = {2, 2, 3}});
  EXPECT_TRUE(reads_rightly());
  EXPECT_THAT(server.take_requests(), SizeIs(100));
  std::uint64_t files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(scratch / "downloads")) {
    if (!entry.is_regular_file()) continue;
    ++files;
    std::string content = read_file(entry);
    content.at(20) ^= 1;
    scratch.write(entry, content);
  }
  EXPECT_THAT(files, AllOf(::testing::Gt(0), ::testing::Le(most_files)));
  EXPECT_TRUE(reads_rightly());
}

TEST_F(Http, ASceneOrAPictureSendsNothingUntilItIsAllowedTo) {
  const std::string url = server.url("a.zarr"), out = scratch / "out.png";
  const Scratch apart;  // Or the picture would find the server's own folder beside it.
  ASSERT_EQ(render({url, "-o", apart / "private.png"}).status, 0);
  ASSERT_EQ(render({url, "--keep-paths", "-o", scratch / "open.png"}).status, 0);
  const std::string start = R"({"format": "pitchlight-scene", "version": 2,
    "camera": {"eye": [0, -1, 0], "target": [0, 0, 0], "up": [0, 0, 1]}, "volumes": [{"path": ")";
  const std::string scan = R"("}], "layers": [{"transfer": {"opacities": []}})";
  scratch.write("scan.json", start + url + scan + "]}");
  scratch.write("labels.json", start + R"(site/a.zarr"}, {"path": ")" + url + scan +
                                   R"(, {"volume": 1, "show_as": "labels"}]})");
  for (const auto& name :
       {apart / "private.png", scratch / "open.png", scratch / "scan.json", scratch / "labels.json"}) {
    server.take_requests();
    const Outcome refused = render({name, "-o", out});
    EXPECT_EQ(refused.status, 1) << name;
    EXPECT_THAT(refused.err, AllOf(HasSubstr(url), HasSubstr("--allow-network"))) << name;
    EXPECT_THAT(server.take_requests(), IsEmpty()) << name;
    EXPECT_EQ(render({name, "--allow-network", "-o", out}).status, 0) << name;
  }
}

TEST_F(Http, CredentialsReachTheServerAndNothingElse) {
  server.answer_by([this](const WebRequest& request) {
    const bool known = request.authorization == "Basic bWU6U0VDUkVULzE=" && request.query == "token=SECRET";
    return known ? server.serve(request) : WebReply{401};
  });
  const std::string url = server.url("a.zarr?token=SECRET", "me:SECRET%2F1@"), out = scratch / "state/a.png";
  create_directory(scratch / "state");
  ASSERT_EQ(render({url, "-o", scratch / "state/b.png"}).status, 0);
  ASSERT_EQ(render({url, "--labels", url, "--keep-paths", "-o", out}).status, 0);
  ASSERT_EQ(run_pitchlight({"convert", url, "-o", scratch / "state/a.ome.zarr"}).status, 0);
  EXPECT_THAT(read_file(out), HasSubstr(server.url("a.zarr")));
  for (const auto& entry : fs::recursive_directory_iterator(scratch / "state"))
    EXPECT_THAT(entry.is_regular_file() ? read_file(entry) : "", Not(HasSubstr("SECRET"))) << entry;
  EXPECT_THAT(render({out, "--allow-network", "-o", scratch / "c.png"}).err, HasSubstr("never saved"));

  using Words = std::vector<std::string>;
  for (const Words& words :
       {Words{"info", server.url("a.zarr?token=SECRET2", "me:SECRET@")},
        Words{"info", server.url("a.zarr", "me:SECRET/1@")}, Words{"info", replaced(url, "http", "s3")},
        Words{"info", url, url}, Words{"info", url, "--series", "none"}, Words{"guess", url}}) {
    const Outcome outcome = run_pitchlight(words);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("SECRET")));
  }
}

}  // namespace
}  // namespace pitchlight::testing
