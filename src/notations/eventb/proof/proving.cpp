#include "notations/eventb/proof/proving.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "notations/eventb/proof/obligations.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

using engine::Kind;
using Machines = std::vector<std::shared_ptr<const Machine>>;

struct ObligationKind {
  std::string_view suffix;
  Kind kind;
  std::string_view fault;
};

constexpr auto obligation_kinds = std::to_array<ObligationKind>({
    {"INV", Kind::invariant, "the event can break the invariant"},
    {"THM", Kind::assertion, "the theorem does not follow"},
    {"WD", Kind::runtime_error, "the formula can be undefined"},
    {"VWD", Kind::runtime_error, "the variant can be undefined"},
    {"WWD", Kind::runtime_error, "the witness can be undefined"},
    {"FIS", Kind::runtime_error, "the action can have nothing to choose"},
    {"WFIS", Kind::refinement, "the witness can have no value"},
    {"GRD", Kind::refinement, "the event can happen when the abstract one cannot"},
    {"MRG", Kind::refinement, "the event can happen when none of the abstract ones can"},
    {"SIM", Kind::refinement, "the event can do what the abstract action cannot"},
    {"EQL", Kind::refinement, "the event can change a variable that the abstract one leaves alone"},
    {"VAR", Kind::livelock, "the event need not lower the variant"},
    {"NAT", Kind::livelock, "the variant can be negative"},
    {"FIN", Kind::livelock, "the variant can be infinite"},
});

engine::Violation violation_of(const Obligation& obligation, const CounterState& state) {
  std::string_view suffix = std::string_view(obligation.name).substr(obligation.name.rfind('/') + 1);
  suffix = suffix.substr(0, suffix.find('#'));
  const ObligationKind& kind = *std::ranges::find(obligation_kinds, suffix, &ObligationKind::suffix);
  std::vector<std::string> in_goal;
  std::vector<std::string> others;
  for (const auto& [name, value] : state.values)
    (mentions(obligation.sequent.goal, name) ? in_goal : others).push_back(fmt::format("{} = {}", name, value));
  engine::Violation violation{kind.kind, fmt::format("{}: {} is false", kind.fault, to_text(obligation.sequent.goal)),
                              obligation.place};
  if (!in_goal.empty()) violation.remarks.push_back({{}, fmt::format("when  {}", fmt::join(in_goal, ", "))});
  if (!others.empty()) violation.remarks.push_back({{}, (in_goal.empty() ? "when  " : "and   ") + listed(others, 30)});
  return violation;
}

// The component whose obligations go by Rodin's names alone: the only one, or the only machine that no other refines.
std::string main_component(const Machines& machines) {
  std::vector<std::string> leaves;
  for (const auto& machine : machines) {
    const auto refines_it = [&](const auto& other) { return other->abstract == machine; };
    if (machines.size() == 1 || (!machine->is_context && std::ranges::none_of(machines, refines_it)))
      leaves.push_back(machine->name);
  }
  return leaves.size() == 1 ? leaves.front() : "";
}

// The components that are relied on, though their own obligations are not looked at.
std::vector<std::string> taken_on_trust(const Project& project, const Machines& machines) {
  std::set<std::string> names;
  for (const auto& machine : machines) {
    for (const Machine* level = machine->abstract.get(); level != nullptr; level = level->abstract.get())
      names.insert(level->name);
    for (const Labelled& axiom : machine->axioms) {
      if (axiom.is_theorem || well_definedness(axiom.formula)->op != Op::truth) names.insert(axiom.component);
    }
  }
  for (const std::string& name : project.named) names.erase(name);
  return {names.begin(), names.end()};
}

void select_obligations(std::vector<Obligation>& obligations, std::span<const std::string> wanted) {
  const auto matches = [](const Obligation& obligation, const std::string& part) {
    return contains("/" + obligation.name + "/", "/" + part + "/");
  };
  for (const std::string& part : wanted) {
    if (std::ranges::any_of(obligations, [&](const Obligation& each) { return matches(each, part); })) continue;
    std::vector<std::string> names(obligations.size());
    std::ranges::transform(obligations, names.begin(), &Obligation::name);
    throw InputError({}, "no obligation is named " + quoted_text(part), did_you_mean(part, names));
  }
  std::erase_if(obligations, [&](const Obligation& each) {
    return !wanted.empty() &&
           std::ranges::none_of(wanted, [&](const std::string& part) { return matches(each, part); });
  });
}

// From axioms that contradict each other, everything follows.
void doubt_axioms(const Machines& machines, Prover& prover, engine::Result& result) {
  std::set<std::string> asked;
  for (const auto& machine : machines) {
    Sequent sequent{{}, make(Op::falsity)};
    std::string labels;
    for (const Labelled& axiom : machine->axioms) {
      sequent.hypotheses.push_back(axiom.formula);
      labels += axiom.component + "/" + axiom.label + " ";
    }
    if (labels.empty() || !asked.insert(labels).second || !prover.is_quickly_proved(sequent)) continue;
    result.diagnostics.push_back(
        {Severity::warning, machine->axioms.back().place,
         fmt::format("the axioms of {} contradict each other, so that anything follows from them", machine->name),
         "contradiction"});
  }
}

void add_outcome(const Obligation& obligation, const Outcome& outcome, engine::Result& result) {
  engine::Check check{obligation.name, to_text(obligation.sequent.goal), obligation.place};
  if (outcome.status == Status::proved) check.verdict = engine::Verdict::holds;
  if (outcome.status == Status::open) check.reason = outcome.by;
  if (outcome.counter_state) {
    check.verdict = engine::Verdict::violated;
    check.violations.push_back(violation_of(obligation, *outcome.counter_state));
    for (const auto& [name, value] : outcome.counter_state->values)
      result.exhibits.front().rows.push_back({{obligation.name, name, value}});
  }
  result.checks.push_back(std::move(check));
}

engine::Summary summary_of(std::span<const Outcome> outcomes) {
  const auto count = [&](Status status) { return std::ranges::count(outcomes, status, &Outcome::status); };
  std::string text = counted(outcomes.size(), "obligation");
  if (count(Status::proved) < std::ssize(outcomes))
    text += fmt::format(": {} proved, {} refuted, {} open", with_commas(count(Status::proved)), count(Status::refuted),
                        count(Status::open));
  return {"proved",
          text,
          {{"proved", count(Status::proved)}, {"refuted", count(Status::refuted)}, {"open", count(Status::open)}}};
}

}  // namespace

Effort effort_asked(const engine::Request& request, Seconds usual) {
  const std::optional<std::string> text = request.setting("--solver-time");
  if (!text) return {usual};
  double seconds = 0;
  const std::string_view unit = std::from_chars(text->data(), text->data() + text->size(), seconds).ptr;
  if (is_one_of(unit, {"", "s"}) && seconds > 0 && seconds <= 1e6) return {Seconds(seconds)};
  throw InputError({}, "--solver-time cannot be " + quoted_text(*text), "write a number of seconds above zero");
}

void add_hindrances(const Prover& prover, engine::Result& result) {
  result.limit = prover.limit();
  for (const std::string& solver : prover.missing_solvers()) {
    result.diagnostics.push_back(
        {Severity::warning,
         {},
         fmt::format("{0} is not on the PATH, so less can be decided; install it, as with 'apt install {0}'", solver),
         "solver"});
  }
}

engine::Result prove_project(Project project, const engine::Request& request, Prover& prover) {
  const Effort effort = effort_asked(request, Seconds(2));
  if (const auto machine = request.setting("--machine")) project.named = {*machine};
  engine::Result result;
  const Machines machines = flatten_named(project, result.diagnostics);
  const std::string main = main_component(machines);
  std::vector<Obligation> obligations;
  for (const auto& machine : machines) {
    for (Obligation& obligation : obligations_of(*machine)) {
      if (machine->name != main) obligation.name.insert(0, machine->name + "/");
      obligations.push_back(std::move(obligation));
    }
  }
  select_obligations(obligations, request.properties);
  doubt_axioms(machines, prover, result);

  // What is hard waits until all that is easy is done, in case the time runs out.
  std::vector<Outcome> outcomes(obligations.size());
  for (const bool is_retry : {false, true}) {
    const Effort round{.time = is_retry ? effort.time : std::min(effort.time, brief_time),
                       .is_retry = is_retry,
                       .assumes_defined = true};
    prover.in_parallel(obligations.size(), [&](std::size_t i) {
      if (outcomes[i].status != Status::open || (round.is_retry && (effort.time <= brief_time || prover.limit())))
        return;
      outcomes[i] = prover.decide(obligations[i].sequent, round);
    });
  }
  result.exhibits.push_back({"counter_states", "Counter-states", {"obligation", "name", "value"}, {}, true});
  for (std::size_t i = 0; i < obligations.size(); ++i) add_outcome(obligations[i], outcomes[i], result);
  if (const auto trusted = taken_on_trust(project, machines); !trusted.empty())
    result.assumptions = {"the obligations of " + listed(trusted)};
  result.summary = summary_of(outcomes);
  add_hindrances(prover, result);
  return result;
}

}  // namespace hanrei::eventb
