#include "report/json.hpp"

#include <cmath>

#include "report/json_writer.hpp"
#include "report/wording.hpp"

namespace hanrei::report {
namespace {

void write_diagnostic(const Diagnostic& diagnostic, JsonWriter& writer) {
  Json object{{"severity", name_of(diagnostic.severity)}};
  add_place(object, diagnostic.place);
  object["message"] = diagnostic.message;
  if (!diagnostic.code.empty()) object["code"] = diagnostic.code;
  writer.write(object);
}

void open_violation(Json head, const engine::Violation& violation, JsonWriter& writer) {
  head.update({{"kind", name_of(violation.kind)}, {"message", violation.message}});
  add_place(head, violation.place);
  if (!violation.exclusion.empty()) head["avoid"] = violation.exclusion;
  for (const auto& [place, text] : violation.remarks) {
    Json remark = Json::object();
    add_place(remark, place);
    remark["message"] = text;
    head["remarks"].push_back(std::move(remark));
  }
  if (!violation.trace) head["trace"] = Json::array();
  writer.open(head);
  if (violation.trace) writer.add_trace(*violation.trace);
  if (violation.contrast.empty()) return;
  writer.add_array("contrast", violation.contrast, [&](const engine::TitledTrace& run) {
    writer.open({{"title", run.title}});
    writer.add_trace(run.trace);
    writer.close();
  });
}

void write_check(const engine::Check& check, JsonWriter& writer) {
  Json head{{"name", check.name}, {"verdict", name_of(check.verdict)}};
  if (!check.reason.empty()) head["reason"] = check.reason;
  if (check.departs_at) head["departs"] = *check.departs_at;
  if (check.is_vacuous) head["vacuous"] = true;
  if (check.violations.empty()) {
    writer.open(head);
    if (check.witness) writer.add_trace(*check.witness);
  } else {
    open_violation(head, check.violations.front(), writer);
  }
  if (check.violations.size() > 1) {
    writer.add_array("more", std::span(check.violations).subspan(1), [&](const engine::Violation& violation) {
      open_violation(Json::object(), violation, writer);
      writer.close();
    });
  }
  writer.close();
}

}  // namespace

void write_json(const engine::Result& result, std::ostream& out) {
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
  if (!result.assumptions.empty()) head["assumptions"] = result.assumptions;
  if (result.value) head["value"] = *result.value;
  if (const auto& suite = result.suite) {
    head["suite"] = {{"cover", suite->criterion},
                     {"cases", suite->cases},
                     {"steps", suite->steps},
                     {"targets", suite->targets},
                     {"covered", suite->covered}};
  }
  if (!result.output.empty()) head["output"] = result.output;
  if (const auto& summary = result.summary) {
    head["summary"] = summary->text;
    for (const auto& [name, figure] : summary->figures)
      head[name] = figure == std::trunc(figure) ? Json(static_cast<std::int64_t>(figure)) : Json(figure);
  }
  JsonWriter writer(out, "");
  writer.open(head);
  writer.add_array("checks", result.checks, [&](const engine::Check& check) { write_check(check, writer); });
  for (const engine::Exhibit& exhibit : result.exhibits) {
    writer.add_array(exhibit.name, exhibit.rows, [&](const engine::Exhibit::Row& row) {
      Json object = Json::object();
      for (std::size_t i = 0; i < row.cells.size(); ++i) object[exhibit.columns.at(i)] = row.cells[i];
      add_place(object, row.place);
      writer.write(object);
    });
  }
  writer.add_array("diagnostics", result.diagnostics,
                   [&](const Diagnostic& found) { write_diagnostic(found, writer); });
  writer.close();
  out << '\n';
}

}  // namespace hanrei::report
