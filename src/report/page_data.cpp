#include "report/page_data.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "report/wording.hpp"
#include "support/text.hpp"

namespace hanrei::report {
namespace {

using Data = nlohmann::json;

// Of a longer run the end is shown, since the fault is there.
constexpr std::size_t most_page_steps = 100'000;

// A file's name or text need not be UTF-8.
std::string dumped(const Data& data) { return data.dump(-1, ' ', false, Data::error_handler_t::replace); }

Data data_of(const Place& place);
Data data_of(const Diagnostic& diagnostic);
Data data_of(const engine::NamedValue& value);
Data data_of(const engine::Message& message);
Data data_of(const engine::Move& move);
Data data_of(const engine::Trace& trace);
Data data_of(const engine::TitledTrace& titled);
Data data_of(const engine::Remark& remark);
Data data_of(const engine::Violation& violation);
Data data_of(const engine::Exhibit::Row& row);
Data data_of(const engine::Exhibit& exhibit);
Data data_of(const engine::Check& check);
Data data_of(const engine::Listing::Table::Cell& cell);
Data data_of(const engine::Listing::Table& table);
Data data_of(const engine::Listing::File& file);
Data data_of(const engine::Diagram::Arrow& arrow);
Data data_of(const engine::Diagram& diagram);

template <typename Item>
Data data_of(const std::optional<Item>& item) {
  return item ? data_of(*item) : Data();
}

Data data_of_each(const auto& items) {
  Data list = Data::array();
  for (const auto& item : items) list.push_back(data_of(item));
  return list;
}

Data data_of(const Place& place) {
  return {{"file", place.file}, {"line", place.line}, {"column", place.column}, {"cell", place.cell}};
}

Data data_of(const Diagnostic& diagnostic) {
  return {{"severity", name_of(diagnostic.severity)},
          {"place", data_of(diagnostic.place)},
          {"message", diagnostic.message},
          {"unreached", data_of_each(diagnostic.unreached)}};
}

Data data_of(const engine::NamedValue& value) { return Data::array({value.name, value.value}); }

Data data_of(const engine::Message& message) { return {{"queue", message.queue}, {"text", message.text}}; }

Data data_of(const engine::Move& move) {
  return {{"actor", move.actor}, {"diagram", move.diagram}, {"arrow", move.arrow}};
}

Data action_of(const engine::TraceStep& step) {
  const engine::StepDescription& description = step.description;
  return {{"actor", description.actor},
          {"event", description.event},
          {"place", data_of(description.place)},
          {"otherPlaces", data_of_each(description.other_places)},
          {"inputs", data_of_each(description.inputs)},
          {"notes", description.notes},
          {"moves", data_of_each(description.moves)},
          {"takes", data_of(description.takes)},
          {"sends", data_of_each(description.sends)},
          {"handedOver", description.handed_over},
          {"isStimulus", description.is_stimulus},
          {"fails", step.fails}};
}

// For each message in the order of sending, the number of the step that takes it, or 0. The oldest is taken first.
std::vector<std::size_t> takers_of_messages(const engine::Trace& trace) {
  std::vector<std::size_t> takers;
  std::map<std::pair<std::string_view, std::string_view>, std::deque<std::size_t>> waiting;
  for (std::size_t i = 0; i < trace.steps.size(); ++i) {
    const engine::StepDescription& step = trace.steps[i].description;
    if (step.takes) {
      if (auto& alike = waiting[{step.takes->queue, step.takes->text}]; !alike.empty()) {
        takers[alike.front()] = i + 1;
        alike.pop_front();
      }
    }
    for (const auto& [queue, text] : step.sends) {
      waiting[{queue, text}].push_back(takers.size());
      takers.push_back(0);
    }
  }
  return takers;
}

// A long run repeats a few actions and changes a few variables, so each is written once and then numbered.
class RunEncoder {
 public:
  explicit RunEncoder(const std::vector<engine::NamedValue>& initial) {
    for (const auto& [name, value] : initial) variables_[number_of(name)].value = value;
  }

  void skip(const engine::TraceStep& step) {
    for (const engine::Change& change : step.changes) variables_[number_of(change.name)].value = change.to;
  }

  void add(const engine::TraceStep& step) {
    Data action = action_of(step);
    const auto [known, is_new] = action_numbers_.try_emplace(dumped(action), actions_.size());
    if (is_new) actions_.push_back(std::move(action));
    Data changes = Data::array();
    for (const engine::Change& change : step.changes) changes.push_back({number_of(change.name), change.to});
    steps_.push_back({known->second, std::move(changes)});
  }

  Data finish() && {
    return {{"variables", data_of_each(variables_)}, {"actions", std::move(actions_)}, {"steps", std::move(steps_)}};
  }

 private:
  std::size_t number_of(const std::string& variable) {
    const auto [known, is_new] = variable_numbers_.try_emplace(variable, variables_.size());
    if (is_new) variables_.push_back({variable, {}});
    return known->second;
  }

  std::vector<engine::NamedValue> variables_;
  std::unordered_map<std::string, std::size_t> variable_numbers_;
  std::unordered_map<std::string, std::size_t> action_numbers_;
  Data actions_ = Data::array();
  Data steps_ = Data::array();
};

Data data_of(const engine::Trace& trace) {
  const std::span steps(trace.steps);
  const std::size_t skipped = steps.size() - std::min(steps.size(), most_page_steps);
  RunEncoder encoder(trace.initial);
  std::size_t skipped_messages = 0;
  for (const engine::TraceStep& step : steps.first(skipped)) {
    encoder.skip(step);
    skipped_messages += step.description.sends.size();
  }
  for (const engine::TraceStep& step : steps.subspan(skipped)) encoder.add(step);
  const std::vector<std::size_t> takers = takers_of_messages(trace);
  Data data = std::move(encoder).finish();
  data["skipped"] = skipped;
  data["takers"] = std::span(takers).subspan(skipped_messages);
  data["loopStart"] = trace.loop_start ? Data(*trace.loop_start) : Data();
  data["isShortest"] = trace.is_shortest;
  return data;
}

Data data_of(const engine::TitledTrace& titled) { return {{"title", titled.title}, {"trace", data_of(titled.trace)}}; }

Data data_of(const engine::Remark& remark) { return {{"place", data_of(remark.place)}, {"text", remark.text}}; }

Data data_of(const engine::Exhibit::Row& row) {
  static constexpr std::array tones{"plain", "good", "doubtful", "bad"};
  return {{"cells", row.cells}, {"place", data_of(row.place)}, {"tone", tones.at(static_cast<std::size_t>(row.tone))}};
}

Data data_of(const engine::Exhibit& exhibit) {
  return {{"title", exhibit.title},
          {"columns", exhibit.columns},
          {"rows", data_of_each(exhibit.rows)},
          {"isDetail", exhibit.is_detail}};
}

Data data_of(const engine::Violation& violation) {
  return {{"kind", name_of(violation.kind)},
          {"message", violation.message},
          {"place", data_of(violation.place)},
          {"trace", data_of(violation.trace)},
          {"avoid", violation.exclusion.empty() ? "" : "--avoid " + shell_word(violation.exclusion)},
          {"remarks", data_of_each(violation.remarks)},
          {"contrast", data_of_each(violation.contrast)}};
}

Data data_of(const engine::Check& check) {
  return {{"name", check.name},
          {"statement", check.statement},
          {"verdict", name_of(check.verdict)},
          {"reason", check.reason},
          {"violations", data_of_each(check.violations)},
          {"witness", data_of(check.witness)},
          {"isVacuous", check.is_vacuous}};
}

Data data_of(const engine::Listing::Table::Cell& cell) {
  return {cell.row, cell.column, cell.rows, cell.columns, cell.text, cell.address};
}

Data data_of(const engine::Listing::Table& table) {
  return {{"name", table.name},
          {"rowNames", table.row_names},
          {"columnNames", table.column_names},
          {"cells", data_of_each(table.cells)},
          {"isMachine", table.is_machine}};
}

Data data_of(const engine::Listing::File& file) { return {{"name", file.name}, {"text", file.text}}; }

Data data_of(const engine::Diagram::Arrow& arrow) {
  return {
      {"sources", arrow.sources}, {"target", arrow.target}, {"label", arrow.label}, {"place", data_of(arrow.place)}};
}

Data data_of(const engine::Diagram& diagram) {
  return {{"name", diagram.name},
          {"states", diagram.states},
          {"initial", diagram.initial},
          {"arrows", data_of_each(diagram.arrows)},
          {"isEnvironment", diagram.is_environment}};
}

Data data_of(const engine::Statistics& statistics) {
  return {{"states", statistics.states},
          {"transitions", statistics.transitions},
          {"depth", statistics.depth},
          {"time", show_time(statistics.time)},
          {"memory", show_bytes(statistics.memory)}};
}

}  // namespace

std::string page_data(const engine::Result& result, const engine::Listing& listing,
                      std::span<const engine::Diagram> diagrams) {
  return dumped({{"verdict", name_of(result.verdict())},
                 {"checks", data_of_each(result.checks)},
                 {"assumptions", result.assumptions},
                 {"statistics", result.statistics ? data_of(*result.statistics) : Data()},
                 {"limit", result.limit ? describe(*result.limit) : ""},
                 {"diagnostics", data_of_each(result.diagnostics)},
                 {"summary",
                  result.summary ? Data{{"success", result.summary->success}, {"text", result.summary->text}} : Data()},
                 {"value", result.value.value_or("")},
                 {"exhibits", data_of_each(result.exhibits)},
                 {"tables", data_of_each(listing.tables)},
                 {"files", data_of_each(listing.files)},
                 {"diagrams", data_of_each(diagrams)}});
}

}  // namespace hanrei::report
