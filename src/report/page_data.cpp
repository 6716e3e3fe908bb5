#include "report/page_data.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <sstream>
#include <unordered_map>

#include "report/json_writer.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace hanrei::report {
namespace {

using Data = Json;

// Of a longer run the end is shown, since the fault is there.
constexpr std::size_t most_page_steps = 100'000;

Data data_of(const Place& place);
Data data_of(const Diagnostic& diagnostic);
Data data_of(const engine::NamedValue& value);
Data data_of(const engine::Message& message);
Data data_of(const engine::Move& move);
Data data_of(const engine::Remark& remark);
Data data_of(const engine::Exhibit::Row& row);
Data data_of(const engine::Exhibit& exhibit);
Data data_of(const engine::Listing::Table::Cell& cell);
Data data_of(const engine::Listing::File& file);
Data data_of(const engine::Diagram::Arrow& arrow);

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

  Data encoded(const engine::TraceStep& step) {
    const auto [known, is_new] = action_numbers_.try_emplace(JsonWriter::text_of(action_of(step)), actions_.size());
    if (is_new) actions_.push_back(known->first);
    Data changes = Data::array();
    for (const engine::Change& change : step.changes) changes.push_back({number_of(change.name), change.to});
    return {known->second, std::move(changes)};
  }

  [[nodiscard]] const std::vector<engine::NamedValue>& variables() const { return variables_; }
  [[nodiscard]] const std::vector<std::string_view>& actions() const { return actions_; }

 private:
  std::size_t number_of(const std::string& variable) {
    const auto [known, is_new] = variable_numbers_.try_emplace(variable, variables_.size());
    if (is_new) variables_.push_back({variable, {}});
    return known->second;
  }

  std::vector<engine::NamedValue> variables_;
  std::unordered_map<std::string, std::size_t> variable_numbers_;
  std::unordered_map<std::string, std::size_t> action_numbers_;
  std::vector<std::string_view> actions_;  // as JSON
};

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

Data data_of(const engine::Listing::Table::Cell& cell) {
  return {cell.row, cell.column, cell.rows, cell.columns, cell.text, cell.address};
}

Data data_of(const engine::Listing::File& file) { return {{"name", file.name}, {"text", file.text}}; }

Data data_of(const engine::Diagram::Arrow& arrow) {
  return {
      {"sources", arrow.sources}, {"target", arrow.target}, {"label", arrow.label}, {"place", data_of(arrow.place)}};
}

Data data_of(const engine::Statistics& statistics) {
  return {{"states", statistics.states},
          {"transitions", statistics.transitions},
          {"depth", statistics.depth},
          {"time", show_time(statistics.time)},
          {"memory", show_bytes(statistics.memory)}};
}

// What can be long is written a piece at a time, since a tree of it would take ten times the memory of its text.
class PageWriter {
 public:
  std::string write(const engine::Result& result, const engine::Listing& listing,
                    std::span<const engine::Diagram> diagrams) && {
    json_.open({{"verdict", name_of(result.verdict())},
                {"assumptions", result.assumptions},
                {"statistics", result.statistics ? data_of(*result.statistics) : Data()},
                {"limit", result.limit ? describe(*result.limit) : ""},
                {"summary",
                 result.summary ? Data{{"success", result.summary->success}, {"text", result.summary->text}} : Data()},
                {"value", result.value.value_or("")}});
    add("checks", result.checks);
    add("diagnostics", result.diagnostics);
    add("exhibits", result.exhibits);
    add("tables", listing.tables);
    add("files", listing.files);
    add("diagrams", diagrams);
    json_.close();
    return std::move(out_).str();
  }

 private:
  void add(std::string_view key, const auto& items) {
    json_.add_array(key, items, [this](const auto& item) { this->write(item); });
  }

  void write(const auto& item) { json_.write(data_of(item)); }

  void write(const std::optional<engine::Trace>& trace) {
    if (trace) {
      write(*trace);
    } else {
      json_.write(nullptr);
    }
  }

  void write(const engine::Trace& trace) {
    const std::span steps(trace.steps);
    const std::size_t skipped = steps.size() - std::min(steps.size(), most_page_steps);
    RunEncoder encoder(trace.initial);
    std::size_t skipped_messages = 0;
    for (const engine::TraceStep& step : steps.first(skipped)) {
      encoder.skip(step);
      skipped_messages += step.description.sends.size();
    }
    const std::vector<std::size_t> takers = takers_of_messages(trace);
    json_.open({{"skipped", skipped},
                {"takers", std::span(takers).subspan(skipped_messages)},
                {"loopStart", trace.loop_start ? Data(*trace.loop_start) : Data()},
                {"isShortest", trace.is_shortest}});
    json_.add_array("steps", steps.subspan(skipped),
                    [&](const engine::TraceStep& step) { json_.write(encoder.encoded(step)); });
    json_.add_array("actions", encoder.actions(), [&](std::string_view text) { out_ << text; });
    add("variables", encoder.variables());
    json_.close();
  }

  void write(const engine::TitledTrace& titled) {
    json_.open({{"title", titled.title}});
    json_.add_key("trace");
    write(titled.trace);
    json_.close();
  }

  void write(const engine::Violation& violation) {
    json_.open({{"kind", name_of(violation.kind)},
                {"message", violation.message},
                {"place", data_of(violation.place)},
                {"avoid", violation.exclusion.empty() ? "" : "--avoid " + shell_word(violation.exclusion)}});
    json_.add_key("trace");
    write(violation.trace);
    add("remarks", violation.remarks);
    add("contrast", violation.contrast);
    json_.close();
  }

  void write(const engine::Check& check) {
    json_.open({{"name", check.name},
                {"statement", check.statement},
                {"verdict", name_of(check.verdict)},
                {"reason", check.reason},
                {"isVacuous", check.is_vacuous}});
    add("violations", check.violations);
    json_.add_key("witness");
    write(check.witness);
    json_.close();
  }

  void write(const engine::Listing::Table& table) {
    json_.open({{"name", table.name},
                {"rowNames", table.row_names},
                {"columnNames", table.column_names},
                {"isMachine", table.is_machine}});
    add("cells", table.cells);
    json_.close();
  }

  void write(const engine::Diagram& diagram) {
    json_.open({{"name", diagram.name},
                {"states", diagram.states},
                {"initial", diagram.initial},
                {"isEnvironment", diagram.is_environment}});
    add("arrows", diagram.arrows);
    json_.close();
  }

  std::ostringstream out_;
  JsonWriter json_{out_, ""};
};

}  // namespace

std::string page_data(const engine::Result& result, const engine::Listing& listing,
                      std::span<const engine::Diagram> diagrams) {
  return PageWriter().write(result, listing, diagrams);
}

}  // namespace hanrei::report
