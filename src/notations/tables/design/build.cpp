#include "notations/tables/design/build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/decisions/rules.hpp"
#include "notations/tables/design/declarations.hpp"
#include "notations/tables/design/machines.hpp"
#include "notations/tables/design/phrases.hpp"
#include "notations/tables/design/properties.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

std::string caption_of(const AlternativeText& alternative) {
  std::vector<std::string> guards = alternative.guard.holds;
  if (alternative.guard.otherwise || !alternative.guard.fails.empty()) guards.emplace_back("else");
  std::string text;
  if (!guards.empty()) text += fmt::format(" [{}]", fmt::join(guards, " and "));
  if (!alternative.actions.empty()) text += fmt::format(" / {}", fmt::join(alternative.actions, "; "));
  return text;
}

class Builder {
 public:
  Builder(const Budget& budget, Diagnostics& diagnostics)
      : budget_(budget), diagnostics_(diagnostics), phrases_(design_, symbols_) {}

  Design build(const Document& document, std::span<const std::string> definitions, const Signatures* signatures) && {
    declare_constants(document[Reserved::constants], definitions, {design_, symbols_});
    declare_variables(document[Reserved::variables], design_, symbols_);
    declare_environment(document[Reserved::environment], design_, symbols_);
    declare_machines(document, design_, symbols_);
    for (const Record& record : document[Reserved::glossary]) {
      if (!record["meaning"].text.empty()) symbols_.define_phrase(record.required("phrase"), record["meaning"]);
    }
    if (signatures != nullptr) add_signatures(document, *signatures);
    for (std::size_t i = 0; i < document.machines.size(); ++i) read_cells(document.machines[i], design_.machines[i]);
    errors_.attempt([&] { add_rules(document, signatures, design_, symbols_, phrases_, budget_, diagnostics_); });
    errors_.attempt([&] { design_.properties = read_properties(document, {design_, symbols_}); });
    errors_.throw_if_any();
    for (Machine& machine : design_.machines) {
      if (!machine.is_rules) find_entry_and_exit(machine);
    }
    add_queues(design_);
    for (const Symbols::Phrase& phrase : symbols_.phrases()) {
      if (phrase.used) continue;
      diagnostics_.push_back({Severity::warning, phrase.phrase.place,
                              "no cell has the phrase " + quoted_text(phrase.phrase.text), "unused-phrase"});
    }
    design_.symbols = std::make_shared<Symbols>(std::move(symbols_));
    return std::move(design_);
  }

 private:
  void add_signatures(const Document& document, const Signatures& signatures) {
    for (Machine& machine : design_.machines) {
      for (Event& event : machine.events) {
        if (const auto own = signatures.find(event.name); own != signatures.end() && event.parameters.empty())
          add_parameters(own->second, document, event, design_, symbols_);
      }
    }
  }

  void read_cells(const MachineTable& table, Machine& machine) {
    for (const auto& entry : table.cells) {
      budget_.check();
      const auto key = entry.first;
      errors_.attempt([&] {
        machine.cells[key] = read_cell(entry.second, {design_, symbols_, &machine, &machine.events[key.second]});
      });
    }
    if (table.start) errors_.attempt([&] { machine.start = read_effect(*table.start, {design_, symbols_, &machine}); });
    describe_reading(table, machine);
  }

  Expr read_conjunction(const std::vector<std::string>& texts, const Place& place, const Scope& scope) {
    std::vector<Expr> parts;
    parts.reserve(texts.size());
    for (const std::string& text : texts) parts.push_back(phrases_.guard({text, place}, scope));
    return all_of(parts);
  }

  Effect read_effect(const AlternativeText& text, const Scope& scope) {
    Effect effect;
    for (const std::string& action : text.actions) phrases_.add_action({action, text.place}, scope, effect);
    return effect;
  }

  Cell read_cell(const CellText& text, const Scope& scope) {
    Cell cell{.place = text.place};
    std::vector<Expr> others;
    for (const AlternativeText& written : text.alternatives) {
      if (written.outcome == Outcome::undecided && written.actions.empty() && !written.target && written.guard.empty())
        continue;
      std::vector<Expr> guards{read_conjunction(written.guard.holds, written.place, scope)};
      for (const auto& sibling : written.guard.fails)
        guards.push_back(negation(read_conjunction(sibling, written.place, scope)));
      if (!written.guard.otherwise) others.push_back(all_of(guards));
      cell.exhaustive |= written.guard.holds.empty() && written.guard.fails.empty();
      cell.alternatives.push_back({design_.alternatives++, within_limits(all_of(guards), written.place),
                                   written.outcome, read_effect(written, scope), written.target, written.place,
                                   written.guard.otherwise, caption_of(written)});
      if (written.outcome == Outcome::undecided && (written.target || !written.actions.empty()))
        cell.alternatives.back().outcome = Outcome::step;
    }
    for (Alternative& alternative : cell.alternatives) {
      if (!alternative.is_otherwise) continue;
      alternative.guard =
          within_limits(guarded::all_of({negation(any_of(others)), alternative.guard}), alternative.place);
    }
    return cell;
  }

  // A row called "exit" is an event like any other if it is sent, has a target, or cannot happen somewhere.
  void find_entry_and_exit(Machine& machine) {
    for (std::size_t number = 0; number < machine.events.size(); ++number) {
      Event& event = machine.events[number];
      const bool is_entry = is_entry_label(event.name);
      if ((!is_entry && !is_exit_label(event.name)) || event.role != Event::Role::external || !event.parameters.empty())
        continue;
      const bool is_event = std::ranges::any_of(machine.cells, [&](const auto& entry) {
        return entry.first.second == number &&
               std::ranges::any_of(entry.second.alternatives, [](const Alternative& alternative) {
                 return alternative.target || alternative.outcome == Outcome::impossible ||
                        alternative.outcome == Outcome::defer;
               });
      });
      if (!is_event) event.role = is_entry ? Event::Role::entry : Event::Role::exit;
      diagnostics_.push_back({Severity::note, event.place,
                              fmt::format("{}: {} is read as {}", machine.name, quoted_text(event.name),
                                          is_event   ? "an event, since it has a target or a mark"
                                          : is_entry ? "entry actions"
                                                     : "exit actions"),
                              "reading"});
    }
  }

  void describe_reading(const MachineTable& table, const Machine& machine) {
    const std::string marks = table.marks.summary();
    const std::string blank =
        machine.blank ? fmt::format("; blank = {} (by the legend)", describe(*machine.blank)) : "";
    diagnostics_.push_back(
        {Severity::note, table.place,
         fmt::format("{}: {}, {}, {}{}{}", machine.name, table.layout,
                     counted(machine.states->leaves().size(), "state"), counted(machine.events.size(), "event"),
                     marks.empty() ? "" : "; " + marks, blank),
         "reading"});
    for (const Text& guard : phrases_.take_prose_guards()) {
      diagnostics_.push_back({Severity::warning, guard.place,
                              "the guard " + quoted_text(guard.text) + " is prose, and may be true or false",
                              "prose-guard"});
    }
    for (const Text& action : phrases_.take_prose_actions()) {
      diagnostics_.push_back({Severity::warning, action.place,
                              "the action " + quoted_text(action.text) + " is prose, and changes nothing",
                              "prose-action"});
    }
  }

  const Budget& budget_;
  Diagnostics& diagnostics_;
  Design design_;
  Symbols symbols_;
  PhraseReader phrases_;
  ErrorCollector errors_;
};

}  // namespace

Design build_design(const Document& document, std::span<const std::string> definitions, const Budget& budget,
                    Diagnostics& diagnostics, const Signatures* signatures) {
  return Builder(budget, diagnostics).build(document, definitions, signatures);
}

}  // namespace hanrei::tables
