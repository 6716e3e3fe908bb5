#include "notations/tables/decisions/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/decisions/conditions.hpp"
#include "notations/tables/design/machines.hpp"
#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using Line = RuleTable::Line;

struct ActionRules {
  Text label;  // with any parameters
  std::vector<RuleSelection> selections;
};

std::string name_in(const std::string& label) {
  const std::size_t open = label.find('(');
  return single_line(label.ends_with(')') && label.find(':', open) != std::string::npos ? label.substr(0, open)
                                                                                        : label);
}

bool says_never(const std::string& text) {
  return usual_mark(text) == Outcome::impossible ||
         is_one_of(lower_ascii(text),
                   {"never", "impossible", "forbidden", "infeasible", "禁止", "不可", "ありえない", "あり得ない"});
}

std::vector<Text> split_statements(const std::string& text, const Place& place) {
  std::vector<Text> statements;
  for (const std::string& action : split_actions(text)) {
    std::string_view rest = action;
    const std::string_view verb = remove_prefix(rest, {"return ", "Returns ", "Return "})    ? "returns "
                                  : remove_prefix(rest, {"throw new ", "throw ", "Throws "}) ? "throws "
                                                                                             : "";
    statements.push_back({std::string(verb) + std::string(rest), place});
  }
  return statements;
}

// What the rules of one table do.
class Consequences {
 public:
  Consequences(const RuleTable& table, std::span<const std::string> bound) : table_(table) {
    bool has_results = false;
    for (const Line& line : table.lines) {
      has_results |= line.band == Band::result;
      for (const Text& entry : line.entries)
        has_ticks_ |= line.band != Band::condition && rule_mark(entry.text) == RuleMark::tick;
    }
    bool each_has_one = true;
    bool names_bound = false;
    for (std::size_t rule = 0; rule < table.rules.size(); ++rule) {
      const std::vector<Text> actions = entries_in(Band::action, rule);
      each_has_one &= !actions.empty();
      for (const Text& action : actions) {
        names_bound |= std::ranges::count(bound, name_in(action.text)) > 0;
        has_results &= !assigned_name(action.text);
      }
    }
    // Without a band of results, the actions are what is decided; with one, they are what is asked for.
    has_events_ = names_bound || (has_results && each_has_one);
  }

  [[nodiscard]] std::vector<Text> actions_of(std::size_t rule) const {
    if (!has_events_) return {{table_.name, table_.place}};
    std::vector<Text> actions = entries_in(Band::action, rule);
    if (actions.empty()) throw InputError(table_.rules[rule].place, "the rule names no action", "mark one with X");
    return actions;
  }

  [[nodiscard]] std::vector<Text> results_of(std::size_t rule) const {
    std::vector<Text> results = has_events_ ? std::vector<Text>{} : entries_in(Band::action, rule);
    std::ranges::move(entries_in(Band::result, rule), std::back_inserter(results));
    return results;
  }

 private:
  [[nodiscard]] std::vector<Text> entries_in(Band band, std::size_t rule) const {
    std::vector<Text> texts;
    for (const Line& line : table_.lines) {
      const Text& entry = line.entries[rule];
      const RuleMark mark = line.band == band ? rule_mark(entry.text) : RuleMark::any;
      if (mark == RuleMark::any) continue;
      if (line.stubs.empty()) {
        texts.push_back(entry);
        continue;
      }
      const Text& stub = line.stubs.back();
      const bool is_answer = mark == RuleMark::yes || mark == RuleMark::no;
      if (is_one_of(key_of(stub.text), {"returns", "return", "returnvalue", "戻り値", "返り値", "返却値"})) {
        texts.push_back(
            {"returns " + (is_answer ? mark == RuleMark::yes ? "true" : "false" : entry.text), entry.place});
      } else if (is_one_of(key_of(stub.text), {"throws", "exception", "例外"}) && mark == RuleMark::none) {
        texts.push_back({"throws " + entry.text, entry.place});
      } else if (band == Band::action && mark == RuleMark::none &&
                 is_one_of(key_of(stub.text), {"action", "operation", "method", "event", "操作", "メソッド"})) {
        texts.push_back(entry);
      } else if (mark == RuleMark::none || is_answer) {
        texts.push_back({fmt::format("{}\t{}", single_line(stub.text), entry.text), entry.place});
        if (band == Band::action && is_answer && table_has_results()) keep_stub_if(mark == RuleMark::yes, stub, texts);
      } else if (mark == RuleMark::tick || !has_ticks_) {
        texts.push_back(stub);
      }
    }
    return texts;
  }

  [[nodiscard]] bool table_has_results() const {
    return std::ranges::count(table_.lines, Band::result, &Line::band) > 0;
  }
  static void keep_stub_if(bool is_marked, const Text& stub, std::vector<Text>& texts) {
    texts.pop_back();
    if (is_marked) texts.push_back(stub);
  }

  const RuleTable& table_;
  bool has_ticks_ = false;
  bool has_events_ = false;
};

class RuleBuilder {
 public:
  RuleBuilder(const Document& document, const Signatures* signatures, Design& design, Symbols& symbols,
              PhraseReader& phrases, const Budget& budget, Diagnostics& diagnostics)
      : document_(document),
        signatures_(signatures),
        design_(design),
        symbols_(symbols),
        phrases_(phrases),
        budget_(budget),
        diagnostics_(diagnostics) {}

  void build() && {
    for (const Record& record : document_[Reserved::actions]) bound_.push_back(name_in(record["action"].text));
    for (const RuleTable& table : document_.rules) gather(table);
    const RuleTable& first = document_.rules.front();
    StateTree states;
    states.add({{"ready", first.place}});
    states.number_leaves();
    machine_ = {document_.rules.size() == 1 ? first.name : "Rules", first.place, std::make_shared<StateTree>(states)};
    machine_.is_rules = true;
    machine_.final_states = {0};
    ErrorCollector errors;
    for (const ActionRules& action : actions_) errors.attempt([&] { read_action(action); });
    errors.throw_if_any();
    describe_prose();
    // Beside state tables, steps that do nothing would only hide deadlocks.
    if (!design_.machines.empty() && !changes_state_ && signatures_ == nullptr) return;
    machine_.control = design_.add_variable(
        {machine_.name, Variable::Role::internal, names_domain({"ready"}), {}, {}, {0}}, first.place);
    machine_.self = design_.add_input("self", Input::Role::self, range_domain({0, 0}));
    design_.machines.push_back(std::move(machine_));
  }

 private:
  void gather(const RuleTable& table) {
    const Consequences& consequences = consequences_.try_emplace(&table, table, bound_).first->second;
    std::set<std::string> names;
    for (std::size_t rule = 0; rule < table.rules.size(); ++rule) {
      for (Text& label : consequences.actions_of(rule)) {
        // The one table of a design with one action is about that.
        if (label.text == table.name && bound_.size() == 1 && document_.rules.size() == 1) label.text = bound_.front();
        label.text = single_line(replace_all(label.text, "\t", ": "));
        const std::string name = *names.insert(name_in(label.text)).first;
        auto action =
            std::ranges::find(actions_, name, [](const ActionRules& known) { return name_in(known.label.text); });
        if (action == actions_.end()) action = actions_.insert(action, {label});
        if (action->selections.empty() || action->selections.back().table != &table)
          action->selections.push_back({&table});
        action->selections.back().rules.push_back(rule);
      }
    }
    const auto conditions = static_cast<std::size_t>(std::ranges::count(table.lines, Band::condition, &Line::band));
    const std::vector<std::string> actions(names.begin(), names.end());
    note(table.place, fmt::format("{}: a decision table, {}, {}, {}{}{}", table.name, table.layout,
                                  counted(conditions, "condition"), counted(table.rules.size(), "rule"),
                                  names.contains(table.name) ? "" : "; for the actions " + listed(actions),
                                  table.takes_first_hit ? "; the first rule that matches applies" : ""));
  }

  // A value under the name of a variable is assigned to it; "stub<TAB>entry" is how Consequences gives those.
  [[nodiscard]] std::vector<Text> statements_in(const Text& result) const {
    std::string text = result.text;
    if (const std::size_t tab = text.find('\t'); tab != std::string::npos) {
      std::string_view stub = std::string_view(result.text).substr(0, tab);
      const std::string value = result.text.substr(tab + 1);
      const RuleMark mark = rule_mark(value);
      remove_suffix(stub, {"'", " ="});
      const auto* variable =
          std::get_if<Symbols::StateVariable>(symbols_.find(std::string(stub.substr(0, stub.find('[')))));
      if (variable == nullptr || contains(stub, "=")) {
        if (mark == RuleMark::no) return {};
        text = mark == RuleMark::yes ? std::string(stub) : fmt::format("{}: {}", stub, value);
        if (mark != RuleMark::yes) refuse_near_variable({std::string(stub), result.place});
      } else if (mark != RuleMark::none && design_.variables[variable->id].domain->kind == Domain::Kind::boolean) {
        text = fmt::format("{} = {}", stub, mark == RuleMark::yes);
      } else {
        const bool has_sign = value.starts_with("+=") || value.starts_with("-=") || value.starts_with("=");
        text = value.starts_with('+') && !has_sign ? fmt::format("{} += {}", stub, value.substr(1))
                                                   : fmt::format("{} {}{}", stub, has_sign ? "" : "= ", value);
      }
    }
    if (says_never(text)) return {{"×", result.place}};
    return split_statements(text, result.place);
  }

  void refuse_near_variable(const Text& stub) const {
    if (stub.text.size() > 2 && near_miss(stub.text, symbols_.names()))
      throw InputError(stub.place, quoted_text(stub.text) + " is not in Variables",
                       did_you_mean(stub.text, symbols_.names()));
  }

  [[nodiscard]] std::vector<Text> statements_of(const RuleTable& table, std::size_t rule) const {
    std::vector<Text> statements;
    for (const Text& result : consequences_.at(&table).results_of(rule))
      std::ranges::move(statements_in(result), std::back_inserter(statements));
    return statements;
  }

  // Returns those that are known only by their position.
  std::vector<Parameter> declare_parameters(Event& event) {
    if (signatures_ != nullptr) {
      if (const auto own = signatures_->find(event.name); own != signatures_->end())
        add_parameters(own->second, document_, event, design_, symbols_);
      return {};
    }
    const auto row = static_cast<std::size_t>(std::ranges::find(bound_, event.name) - bound_.begin());
    if (row == bound_.size()) return {};
    std::vector<Parameter> arguments =
        read_arguments(document_[Reserved::actions][row]["arguments"], {design_, symbols_});
    add_parameters(arguments, document_, event, design_, symbols_);
    std::erase_if(arguments, [](const Parameter& argument) { return !argument.name.empty(); });
    return arguments;
  }

  void read_action(const ActionRules& action) {
    Event event = read_event(action.label, design_, symbols_);
    const std::vector<Parameter> positional = declare_parameters(event);
    const Scope scope{design_, symbols_, nullptr, &event};
    const std::vector<std::string> declared = scope.visible_names();
    Subjects subjects(scope);
    ConditionReader conditions(scope, phrases_, subjects);
    for (const RuleSelection& selection : action.selections) conditions.survey(selection);
    for (const auto& [table, rules] : action.selections) {
      for (const std::size_t rule : rules) {
        for (const Text& statement : statements_of(*table, rule)) {
          const Text* meaning = symbols_.use_phrase(statement.text);
          const bool is_reply = statement.text.starts_with("returns ");
          if (meaning != nullptr || is_reply ||
              (assigned_name(statement.text) &&
               subjects.is_known(std::string(assigned_name(statement.text).value_or("")))))
            subjects.note_words(
                meaning != nullptr ? *meaning : Text{statement.text.substr(is_reply ? 8 : 0), statement.place},
                std::ranges::count(bound_, event.name) > 0);
        }
      }
    }
    subjects.declare(positional, event, design_);
    describe_subjects(subjects, conditions, event.name, declared);

    RuleSet set{action.selections.front().table->name == event.name ? "" : event.name, action.label.place};
    Cell cell{.exhaustive = true, .place = action.label.place};
    ErrorCollector errors;
    for (const RuleSelection& selection : action.selections) {
      for (const std::size_t rule : selection.rules) {
        budget_.check();
        errors.attempt(
            [&] { read_rule(*selection.table, rule, conditions.tests_of(*selection.table, rule), scope, set, cell); });
      }
    }
    errors.throw_if_any();
    give_way(set, cell);
    machine_.cells[{0, machine_.events.size()}] = std::move(cell);
    machine_.events.push_back(std::move(event));
    design_.rule_sets.push_back(std::move(set));
  }

  void read_rule(const RuleTable& table, std::size_t number, std::vector<Expr> tests, const Scope& scope, RuleSet& set,
                 Cell& cell) {
    const Text& label = table.rules[number];
    const bool says_rule = lower_ascii(label.text).starts_with("rule") || label.text.starts_with("ルール") ||
                           label.text.starts_with("規則");
    const std::string name =
        (says_rule ? "" : "rule ") + label.text + (document_.rules.size() > 1 ? " of " + table.name : "");
    Alternative alternative{.number = design_.alternatives++,
                            .guard = all_of(tests),
                            .place = label.place,
                            .is_otherwise = is_otherwise(label.text),
                            .rule = name};
    std::vector<std::string> results;
    for (const Text& statement : statements_of(table, number)) {
      results.push_back(statement.text);
      if (statement.text == "×") {
        alternative.outcome = Outcome::impossible;
      } else if (assigned_name(statement.text) && document_[Reserved::variables].empty()) {
        alternative.effect.prose.push_back(statement.text);  // a table that declares nothing has no state
      } else {
        phrases_.add_action(statement, scope, alternative.effect);
      }
    }
    if (alternative.outcome == Outcome::impossible && results.size() > 1)
      throw InputError(label.place, name + " says × (it must never happen), and also gives a result",
                       "keep one of them");
    changes_state_ |= !alternative.effect.actions.empty();
    const std::string outcome = fmt::format("{}", fmt::join(results, "; "));
    alternative.caption = fmt::format(" [{}]{}{}", name, results.empty() ? "" : " / ", outcome);
    set.rules.push_back(
        {name, label.place, std::move(tests), outcome, alternative.is_otherwise, table.takes_first_hit});
    cell.alternatives.push_back(std::move(alternative));
  }

  // An "else" rule gives way to all others, and under the policy FIRST each rule to those before it.
  void give_way(const RuleSet& set, Cell& cell) const {
    std::vector<Expr> unmatched;
    for (std::size_t i = 0; i < set.rules.size(); ++i) {
      budget_.check();
      if (set.rules[i].is_otherwise) continue;
      Expr& guard = cell.alternatives[i].guard;
      const Expr fails = negation(guard);
      if (set.rules[i].gives_way) guard = guarded::all_of({guard, all_of(unmatched)});
      unmatched.push_back(fails);
    }
    for (Alternative& alternative : cell.alternatives) {
      if (alternative.is_otherwise) alternative.guard = guarded::all_of({alternative.guard, all_of(unmatched)});
    }
  }

  void describe_subjects(const Subjects& subjects, const ConditionReader& conditions, const std::string& action,
                         std::span<const std::string> declared) {
    const bool has_data = !document_[Reserved::variables].empty();
    for (const auto& [text, place] : subjects.described()) {
      if (signatures_ != nullptr && signatures_->contains(action)) {
        throw InputError(place,
                         fmt::format("{} is neither declared nor a parameter of the method of {}",
                                     text.substr(0, text.rfind("' (") + 1), quoted_text(action)),
                         "the names are " + listed(declared, 30));
      }
      if (!has_data) {
        note(place, "a condition is about " + text);
      } else {
        diagnostics_.push_back(
            {Severity::warning, place,
             fmt::format("{} is not declared: it is taken as an argument of {}, with only these values", text,
                         quoted_text(action)),
             "undeclared"});
      }
    }
    for (const auto& [text, place] : conditions.enumerations())
      note(place, fmt::format(
                      "exactly one of these is taken to hold: {}; if they are independent, declare them in Environment",
                      text));
  }

  void describe_prose() {
    const std::vector<Text> guards = phrases_.take_prose_guards();
    const std::vector<Text> actions = phrases_.take_prose_actions();
    if (document_[Reserved::variables].empty() && signatures_ == nullptr) {
      std::vector<std::string> texts;
      texts.reserve(guards.size());
      for (const Text& guard : guards) texts.push_back(quoted_text(guard.text));
      if (!texts.empty())
        note(machine_.place, "these conditions are prose, and taken as independent: " + listed(texts));
      return;
    }
    for (const Text& guard : guards)
      diagnostics_.push_back({Severity::warning, guard.place,
                              "the condition " + quoted_text(guard.text) + " is prose, and may be true or false",
                              "prose-guard"});
    for (const Text& action : actions)
      diagnostics_.push_back({Severity::warning, action.place,
                              "the result " + quoted_text(action.text) + " is prose, and changes nothing",
                              "prose-action"});
  }

  void note(const Place& place, std::string message) {
    diagnostics_.push_back({Severity::note, place, std::move(message), "reading"});
  }

  const Document& document_;
  const Signatures* signatures_;
  Design& design_;
  Symbols& symbols_;
  PhraseReader& phrases_;
  const Budget& budget_;
  Diagnostics& diagnostics_;
  std::vector<std::string> bound_;  // the names in Actions
  std::map<const RuleTable*, Consequences> consequences_;
  std::vector<ActionRules> actions_;
  Machine machine_;
  bool changes_state_ = false;
};

}  // namespace

std::vector<Text> action_names(const Document& document) {
  std::vector<Text> names;
  const auto add = [&](const Text& label) {
    if (std::ranges::count(names, name_in(label.text), &Text::text) == 0)
      names.push_back({name_in(label.text), label.place});
  };
  for (const MachineTable& table : document.machines) {
    for (const Text& event : table.events) {
      if (!is_entry_label(event.text) && !is_exit_label(event.text)) add(event);
    }
  }
  for (const RuleTable& table : document.rules) {
    const Consequences consequences(table, {});
    for (std::size_t rule = 0; rule < table.rules.size(); ++rule)
      std::ranges::for_each(consequences.actions_of(rule), add);
  }
  return names;
}

void add_rules(const Document& document, const Signatures* signatures, Design& design, Symbols& symbols,
               PhraseReader& phrases, const Budget& budget, Diagnostics& diagnostics) {
  if (!document.rules.empty()) RuleBuilder(document, signatures, design, symbols, phrases, budget, diagnostics).build();
}

}  // namespace hanrei::tables
