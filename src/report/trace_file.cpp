#include "report/trace_file.hpp"

#include <fmt/format.h>

#include <sstream>

#include "report/json_writer.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::report {
namespace {

constexpr std::string_view format_name = "hanrei-trace";
constexpr int format_version = 1;
constexpr std::uint64_t largest_trace_file = 256 * mebibyte;

Json head_of(const methods::SavedRuns& saved) {
  Json head{
      {"format", format_name}, {"version", format_version}, {"definitions", saved.definitions}, {"fair", saved.fair}};
  if (!saved.avoided.empty()) head["avoided"] = saved.avoided;
  if (!saved.passed.empty()) head["through"] = saved.passed;
  if (!saved.process.empty()) head["process"] = saved.process;
  if (!saved.reduces) head["reduction"] = false;
  if (saved.is_of_proofs) head["proofs"] = true;
  if (saved.expression) head["expression"] = *saved.expression;
  if (!saved.arguments.empty()) head["arguments"] = saved.arguments;
  for (const auto& [name, value] : saved.settings) head["settings"].push_back({{"name", name}, {"value", value}});
  return head;
}

// Members are looked up by name, which an ordered object does by searching.
using Saved = nlohmann::json;

const Saved::array_t& array_at(const Saved& object, const char* key) {
  static const Saved::array_t none;
  return object.contains(key) ? object.at(key).get_ref<const Saved::array_t&>() : none;
}

// The library would also convert a fraction, and what does not fit.
int number_at(const Saved& object, const char* key) {
  if (!object.contains(key)) return 0;
  return static_cast<int>(
      std::min<Saved::number_unsigned_t>(object.at(key).get_ref<const Saved::number_unsigned_t&>(), INT32_MAX));
}

std::vector<engine::NamedValue> values_at(const Saved& object, const char* key) {
  std::vector<engine::NamedValue> values;
  if (!object.contains(key)) return values;
  for (const auto& [name, value] : object.at(key).get_ref<const Saved::object_t&>()) values.push_back({name, value});
  return values;
}

engine::TraceStep step_of(const Saved& object) {
  engine::TraceStep step{{object.at("machine"),
                          object.at("event"),
                          {{}, number_at(object, "line"), number_at(object, "column")},
                          values_at(object, "inputs")},
                         {},
                         object.value("fails", false)};
  for (const Saved& output : array_at(object, "outputs")) step.description.outputs.push_back(output);
  for (const Saved& change : array_at(object, "changes"))
    step.changes.push_back({change.at("name"), change.at("from"), change.at("to")});
  return step;
}

methods::SavedRun run_of(const Saved& object, const Place& place) {
  methods::SavedRun run{object.at("name"), {}, object.value("message", ""), {values_at(object, "initial")}};
  run.has_run = object.value("run", true);
  if (object.contains("kind")) {
    const std::string kind = object.at("kind");
    run.fault = engine::kind_named(kind);
    if (!run.fault) throw InputError(place, "unknown kind of fault " + quoted_text(kind));
  }
  for (const Saved& step : object.at("trace").get_ref<const Saved::array_t&>())
    run.trace.steps.push_back(step_of(step));
  if (object.contains("loop")) {
    run.trace.loop_start = number_at(object, "loop");
    if (run.trace.loop_start > run.trace.steps.size()) throw InputError(place, "a loop starts after the last step");
  }
  return run;
}

}  // namespace

std::string to_trace_file(const methods::SavedRuns& saved) {
  std::ostringstream out;
  JsonWriter writer(out, "\n");
  writer.open(head_of(saved));
  writer.add_array("runs", saved.runs, [&](const methods::SavedRun& run) {
    Json title{{"name", run.name}};
    if (run.fault) title.update({{"kind", name_of(*run.fault)}, {"message", run.message}});
    if (!run.has_run) title["run"] = false;
    writer.open(title);
    writer.add_trace(run.trace);
    writer.close();
  });
  writer.close();
  return std::move(out).str() + '\n';
}

std::string to_trace_file(const methods::TestSuite& suite, const methods::SavedRuns& head_only) {
  std::ostringstream out;
  JsonWriter writer(out, "\n");
  Json head = head_of(head_only);
  head.update({{"cover", name_of(suite.criterion)}, {"complete", !suite.limit}});
  writer.open(head);
  const auto write_target = [&](std::size_t number) {
    Json object{{"target", suite.targets[number].text}};
    add_place(object, suite.targets[number].place);
    writer.write(object);
  };
  writer.add_array("runs", suite.cases, [&](const methods::TestCase& test) {
    writer.open({{"name", test.name}});
    writer.add_trace(test.trace);
    writer.add_array("covers", test.covers, write_target);
    writer.close();
  });
  writer.add_array("uncovered", suite.uncovered, write_target);
  writer.close();
  return std::move(out).str() + '\n';
}

methods::SavedRuns read_trace_file(const std::filesystem::path& file) {
  const std::string text = read_file(file, largest_trace_file);
  const std::string way_out = "a trace is written by 'check --trace FILE.json', and is named before the model";
  try {
    const Saved whole = Saved::parse(text);
    if (!whole.is_object() || whole.value("format", "") != format_name)
      throw InputError({file}, "this is not a trace of hanrei's", way_out);
    if (const int version = number_at(whole, "version"); version != format_version)
      throw InputError({file}, fmt::format("the trace has format version {}", version), "use a newer hanrei");
    methods::SavedRuns saved{.fair = whole.value("fair", false),
                             .process = whole.value("process", ""),
                             .reduces = whole.value("reduction", true),
                             .is_of_proofs = whole.value("proofs", false)};
    for (const Saved& condition : array_at(whole, "through")) saved.passed.push_back(condition);
    for (const Saved& definition : array_at(whole, "definitions")) saved.definitions.push_back(definition);
    for (const Saved& condition : array_at(whole, "avoided")) saved.avoided.push_back(condition);
    if (whole.contains("expression")) saved.expression = whole.at("expression");
    for (const Saved& argument : array_at(whole, "arguments")) saved.arguments.push_back(argument);
    for (const Saved& setting : array_at(whole, "settings"))
      saved.settings.push_back({setting.at("name"), setting.at("value")});
    for (const Saved& run : array_at(whole, "runs")) saved.runs.push_back(run_of(run, {file}));
    return saved;
  } catch (const Saved::parse_error& error) {
    const auto line = std::ranges::count(std::string_view(text).substr(0, error.byte), '\n');
    throw InputError({file, static_cast<int>(line) + 1}, "this is not valid JSON", way_out);
  } catch (const Saved::exception&) {
    throw InputError({file}, "the trace is damaged: a member is missing, or has the wrong type", "save it again");
  }
}

}  // namespace hanrei::report
