#include "cuda/trace/record.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "cuda/trace/stored_json.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::string_view format_name = "pitchlight-trace";

Record parse(const Json& json) {
  Record record;
  json.at("command").get_to(record.command);
  record.status = whole<int>(json, "status");
  json.at("notes").get_to(record.notes);
  const Json& totals = json.at("totals");
  record.totals = {whole(totals, "processes"), whole(totals, "allocations"), whole(totals, "copies"),
                   whole(totals, "textures"), whole(totals, "unlisted_calls")};
  if (totals.contains("unjudged_calls")) {
    auto& unjudged = record.totals.unjudged_calls.emplace();
    for (const Json& entry : totals.at("unjudged_calls"))
      unjudged[entry.at("function")] = whole(entry, "count");
  }
  for (const Json& call : json.at("calls")) {
    record.calls.push_back(
        {call.at("function"), call.at("stack"), {}, call.at("result"), whole(call, "count")});
    for (const auto& [name, value] : call.at("fields").items())
      record.calls.back().fields.push_back({name, value});
  }
  for (const Json& entry : json.at("findings")) {
    const copy3d::Finding finding{entry.at("rule"), entry.at("field"), entry.at("message"), entry.at("fix"),
                                  entry.at("severity") == "error"};
    record.findings.push_back({finding, whole(entry, "call"), whole(entry, "count")});
    if (record.findings.back().call >= record.calls.size())
      throw InputError("a finding names a call that it does not hold.");
  }
  return record;
}

}  // namespace

std::size_t Record::errors() const {
  return std::ranges::count_if(findings, [](const RecordedFinding& entry) { return entry.finding.certain; });
}

void Record::add(const copy3d::Finding& finding, std::size_t call) {
  for (RecordedFinding& entry : findings) {
    if (entry.finding.rule != finding.rule || calls.at(entry.call).stack != calls.at(call).stack) continue;
    ++entry.count;
    return;
  }
  findings.insert(finding.certain ? findings.begin() + static_cast<std::ptrdiff_t>(errors()) : findings.end(),
                  {finding, call});
}

std::string to_json(const Record& record) {
  Json findings = Json::array(), calls = Json::array();
  for (const auto& [finding, call, count] : record.findings) {
    findings.push_back({{"severity", finding.certain ? "error" : "suspicion"},
                        {"rule", finding.rule},
                        {"field", finding.field},
                        {"message", finding.message},
                        {"fix", finding.fix},
                        {"call", call},
                        {"count", count}});
  }
  for (const RecordedCall& call : record.calls) {
    Json fields = Json::object();
    for (const auto& [name, value] : call.fields) fields[name] = value;
    calls.push_back({{"function", call.function},
                     {"stack", call.stack},
                     {"fields", fields},
                     {"result", call.result},
                     {"count", call.count}});
  }
  const Totals& totals = record.totals;
  Json json{{"format", format_name},
            {"version", record_version},
            {"command", record.command},
            {"status", record.status},
            {"totals",
             {{"processes", totals.processes},
              {"allocations", totals.allocations},
              {"copies", totals.copies},
              {"textures", totals.textures},
              {"unlisted_calls", totals.unlisted_calls}}},
            {"notes", record.notes},
            {"findings", findings},
            {"calls", calls}};
  if (totals.unjudged_calls) {
    Json& unjudged = json["totals"]["unjudged_calls"] = Json::array();
    for (const auto& [function, count] : *totals.unjudged_calls)
      unjudged.push_back({{"function", function}, {"count", count}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Record record_from_json(std::string_view text) {
  Record record;
  read_stored(text, {format_name, record_version, "trace record", "--save FILE"},
              [&](const Json& json) { record = parse(json); });
  return record;
}

bool is_record_file(const std::filesystem::path& path) {
  if (path.extension() == record_extension) return true;
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return false;
  std::array<char, 256> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  // The text is cut off, so the parser fails, but only after it has reported the first members.
  bool at_format = false, found = false;
  const auto note = [&](int depth, Json::parse_event_t event, const Json& value) {
    found = found || (at_format && event == Json::parse_event_t::value && value == format_name);
    at_format = depth == 1 && event == Json::parse_event_t::key && value == "format";
    return true;
  };
  std::ignore = Json::parse(start.begin(), start.end(), note, false);
  return found;
}

}  // namespace pitchlight::trace
