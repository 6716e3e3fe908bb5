#include "report/json_writer.hpp"

namespace hanrei::report {
namespace {

Json object_of(const std::vector<engine::NamedValue>& values) {
  Json object = Json::object();
  auto& members = object.get_ref<Json::object_t&>();
  for (const auto& [name, value] : values) members.emplace_back(name, value);  // operator[] would search each time
  return object;
}

Json object_of(const engine::TraceStep& step) {
  const engine::StepDescription& description = step.description;
  Json object{{"machine", description.actor}, {"event", description.event}};
  add_place(object, description.place);
  if (description.is_stimulus) object["stimulus"] = true;
  if (!description.inputs.empty()) object["inputs"] = object_of(description.inputs);
  if (!description.notes.empty()) object["notes"] = description.notes;
  if (!description.outputs.empty()) object["outputs"] = description.outputs;
  for (const auto& [queue, text] : description.sends) object["sends"].push_back({{"queue", queue}, {"message", text}});
  object["changes"] = Json::array();
  for (const engine::Change& change : step.changes) {
    if (change.is_of_value())
      object["changes"].push_back({{"name", change.name}, {"from", change.from}, {"to", change.to}});
  }
  if (step.fails) object["fails"] = true;
  return object;
}

}  // namespace

void add_place(Json& object, const Place& place) {
  if (!place.file.empty()) object["file"] = place.file;
  if (place.line > 0) object["line"] = place.line;
  if (place.column > 0) object["column"] = place.column;
  if (!place.cell.empty()) object["cell"] = place.cell;
}

void JsonWriter::add_trace(const engine::Trace& trace) {
  out_ << R"(,"initial":)" << text_of(object_of(trace.initial)) << R"(,"last":)" << text_of(object_of(trace.last));
  if (trace.loop_start) out_ << R"(,"loop":)" << *trace.loop_start;
  if (!trace.is_shortest) out_ << R"(,"shortest":false)";
  add_array("trace", trace.steps, [&](const engine::TraceStep& step) { write(object_of(step)); });
}

}  // namespace hanrei::report
