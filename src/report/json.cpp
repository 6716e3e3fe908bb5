#include "report/json.hpp"

#include <nlohmann/json.hpp>

#include "report/wording.hpp"

namespace hanrei::report {
namespace {

using Json = nlohmann::ordered_json;

void add_place(Json& object, const Place& place) {
  if (!place.file.empty()) object["file"] = place.file;
  if (place.line > 0) object["line"] = place.line;
  if (place.column > 0) object["column"] = place.column;
  if (!place.cell.empty()) object["cell"] = place.cell;
}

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
  if (!description.inputs.empty()) object["inputs"] = object_of(description.inputs);
  if (!description.notes.empty()) object["notes"] = description.notes;
  object["changes"] = Json::array();
  for (const engine::Change& change : step.changes) {
    if (change.is_of_value()) object["changes"].push_back({{"name", change.name}, {"from", change.from}, {"to", change.to}});
  }
  if (step.fails) object["fails"] = true;
  return object;
}

// Long arrays are written an element at a time: a tree for a million steps would not fit where the trace does.
class Writer {
 public:
  explicit Writer(std::ostream& out) : out_(out) {}

  void write(const engine::Result& result) {
    Json head{{"verdict", name_of(result.verdict())}};
    if (const auto& statistics = result.statistics) {
      head.update({{"states", statistics->states},
                   {"transitions", statistics->transitions},
                   {"depth", statistics->depth},
                   {"seconds", statistics->time.count()},
                   {"memory", statistics->memory},
                   {"compiled", statistics->compiled}});
    }
    if (result.limit) head["limit"] = describe(*result.limit);
    open(head);
    array("checks", result.checks, [&](const engine::Check& check) { write(check); });
    array("diagnostics", result.diagnostics, [&](const Diagnostic& diagnostic) { write(diagnostic); });
    out_ << "}\n";
  }

 private:
  void write(const Diagnostic& diagnostic) {
    Json object{{"severity", name_of(diagnostic.severity)}};
    add_place(object, diagnostic.place);
    object["message"] = diagnostic.message;
    if (!diagnostic.code.empty()) object["code"] = diagnostic.code;
    out_ << text_of(object);
  }

  void write(const engine::Check& check) {
    Json head{{"name", check.name}, {"verdict", name_of(check.verdict)}};
    if (!check.reason.empty()) head["reason"] = check.reason;
    if (check.is_vacuous) head["vacuous"] = true;
    if (check.violations.empty()) {
      open(head);
      if (check.witness) write(*check.witness);
    } else {
      open_violation(head, check.violations.front());
    }
    if (check.violations.size() > 1) {
      array("more", std::span(check.violations).subspan(1), [&](const engine::Violation& violation) {
        open_violation(Json::object(), violation);
        out_ << '}';
      });
    }
    out_ << '}';
  }

  void open_violation(Json head, const engine::Violation& violation) {
    head.update({{"kind", name_of(violation.kind)}, {"message", violation.message}});
    add_place(head, violation.place);
    if (!violation.trace) head["trace"] = Json::array();
    open(head);
    if (violation.trace) write(*violation.trace);
  }

  void write(const engine::Trace& trace) {
    out_ << R"(,"initial":)" << text_of(object_of(trace.initial)) << R"(,"last":)" << text_of(object_of(trace.last));
    if (trace.loop_start) out_ << R"(,"loop":)" << *trace.loop_start;
    if (!trace.is_shortest) out_ << R"(,"shortest":false)";
    array("trace", trace.steps, [&](const engine::TraceStep& step) { out_ << text_of(object_of(step)); });
  }

  // A file's name need not be UTF-8.
  static std::string text_of(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

  void open(const Json& object) {
    const std::string text = text_of(object);
    out_ << std::string_view(text).substr(0, text.size() - 1);
  }

  void array(std::string_view key, const auto& items, const auto& write_item) {
    out_ << ",\"" << key << "\":[";
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i > 0) out_ << ',';
      write_item(items[i]);
    }
    out_ << ']';
  }

  std::ostream& out_;
};

}  // namespace

void write_json(const engine::Result& result, std::ostream& out) { Writer(out).write(result); }

}  // namespace hanrei::report
