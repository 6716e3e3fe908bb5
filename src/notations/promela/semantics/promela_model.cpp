#include "notations/promela/semantics/promela_model.hpp"

#include <fmt/format.h>

#include "notations/promela/semantics/lowering.hpp"
#include "notations/promela/semantics/printing.hpp"
#include "notations/promela/semantics/unreached.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using engine::Kind;
using engine::StateView;

engine::FaultDescription describe_step_fault(FaultId fault) {
  if (fault == engine::overlong_step)
    return {Kind::livelock,
            "an atomic sequence that starts here goes on past the limit of a million states, and may be endless"};
  if (fault == guarded::endless_step)
    return {Kind::livelock, "this atomic sequence or d_step can never end, and no other process can move again"};
  if (fault < id_of(StepFault::blocked_in_d_step)) return {Kind::runtime_error, "division by zero"};
  switch (static_cast<StepFault>(fault)) {
    case StepFault::blocked_in_d_step:
      return {Kind::runtime_error, "a d_step cannot go on: only its first statement may block"};
    case StepFault::rendezvous_in_d_step: return {Kind::runtime_error, "a d_step cannot send on a rendezvous channel"};
    case StepFault::not_deterministic: return {Kind::runtime_error, "several options are enabled in a D_proctype"};
    case StepFault::trace_broken: return {Kind::assertion, "the trace assertion does not allow this event here"};
    default: return {Kind::assertion, "this event completes the notrace assertion"};
  }
}

// From outside its process, where a name stands for the first variable that has it.
bool is_nameable(const Spec& spec, const Variable& variable) {
  if (!variable.proctype || variable.is_hidden) return !variable.is_hidden;
  const Proctype& proctype = spec.proctypes[*variable.proctype];
  const auto first = std::ranges::find(proctype.variables, variable.path.front().name,
                                       [&](std::uint32_t number) { return spec.variables[number].path.front().name; });
  return proctype.name != "init" && variable.path.front().name != "(for)" && spec.variables[*first].at == variable.at;
}

}  // namespace

PromelaModel::PromelaModel(std::shared_ptr<const System> system, std::shared_ptr<const Storage> storage,
                           std::shared_ptr<Labels> labels, const Budget& budget)
    : GuardedModel(Lowering(*system, *storage, *labels, budget).program(), budget),
      system_(std::move(system)),
      storage_(std::move(storage)),
      labels_(std::move(labels)),
      spec_(*system_->spec) {}

std::string PromelaModel::name_of(std::uint32_t instance) const {
  const auto [pid, proctype] = storage_->shape.instances[instance];
  return fmt::format("{}[{}]", spec_.proctypes[proctype].name, pid);
}

std::string PromelaModel::name_of(const Variable& variable, std::uint32_t element,
                                  std::optional<std::uint32_t> instance) const {
  return instance ? name_of(*instance) + ":" + variable.name_of(element) : variable.name_of(element);
}

std::uint32_t PromelaModel::location_of(StateView state, std::uint32_t instance) const {
  return static_cast<std::uint32_t>(layout().read(state, storage_->processes[instance].control, 0));
}

const Transition& PromelaModel::transition_of(Act act) const {
  return system_->graphs[storage_->shape.instances[act.instance].proctype].transitions[act.transition];
}

std::string PromelaModel::show(const Scalar& type, Integer value) const {
  if (type.kind == Scalar::Kind::truth && value <= 1) return value == 0 ? "false" : "true";
  if (const auto& names = spec_.mtypes[type.mtype];
      type.kind == Scalar::Kind::mtype && value > 0 && value <= std::ssize(names))
    return std::string(names[value - 1]);
  if (type.kind != Scalar::Kind::channel || value == 0) return std::to_string(value);
  const Queues* queues = queues_with(value);
  if (queues == nullptr) return std::to_string(value);
  return name_of(*queues->declaration, static_cast<std::uint32_t>(value - queues->first_id), queues->owner);
}

const Queues* PromelaModel::queues_with(Integer id) const {
  const auto queues = std::ranges::find_if(storage_->queues, [&](const Queues& known) { return id < known.end_id(); });
  return id <= 0 || queues == storage_->queues.end() ? nullptr : &*queues;
}

std::vector<std::string> PromelaModel::messages_in(StateView state, const Queues& queues, Integer number) const {
  std::vector<std::string> messages;
  for (Integer position = 0; position < layout().read(state, queues.length, number); ++position) {
    std::vector<std::string> fields;
    fields.reserve(queues.fields.size());
    for (std::size_t i = 0; i < queues.fields.size(); ++i)
      fields.push_back(
          show(queues.type->fields[i], layout().read(state, queues.fields[i], (number * queues.slots) + position)));
    messages.push_back(fields.size() == 1 ? fields.front() : fmt::format("({})", fmt::join(fields, ",")));
  }
  return messages;
}

std::vector<PromelaModel::Declared> PromelaModel::declared_variables() const {
  std::vector<Declared> all;
  const auto add = [&](std::uint32_t number, std::optional<std::uint32_t> instance) {
    const auto& channel = spec_.variables[number].channel;
    all.push_back({number, instance, storage_->variable_for(number, instance), channel && channel->capacity > 0});
  };
  for (std::uint32_t number = 0; number < spec_.variables.size(); ++number) {
    if (!spec_.variables[number].proctype) add(number, std::nullopt);
  }
  for (std::uint32_t instance = 0; instance < storage_->processes.size(); ++instance) {
    for (const std::uint32_t number : spec_.proctypes[storage_->shape.instances[instance].proctype].variables)
      add(number, instance);
  }
  return all;
}

void PromelaModel::describe_variable(StateView state, StateView other, const Declared& declared,
                                     std::vector<engine::NamedValue>& values) const {
  const auto& [number, instance, stored, has_queue] = declared;
  if (stored == nullptr && !has_queue) return;
  const Variable& variable = spec_.variables[number];
  const auto exists_in = [&](StateView one) {
    return !declared.instance || location_of(one, *declared.instance) != Graph::absent;
  };
  const bool exists = exists_in(state);
  const bool may_skip = !other.empty() && !has_queue && exists == exists_in(other);
  for (std::uint32_t element = 0; element < variable.length; ++element) {
    if (may_skip && layout().agree(state, other, *stored, element)) continue;
    const std::string name = name_of(variable, element, instance);
    if (stored != nullptr)
      values.push_back({name, exists ? show(variable.type, layout().read(state, *stored, element)) : ""});
    if (!has_queue) continue;
    const auto messages = messages_in(state, storage_->queues_of(number, instance), element);
    values.push_back(
        {stored != nullptr ? name + ".queue" : name, exists ? fmt::format("[{}]", fmt::join(messages, ", ")) : ""});
  }
}

std::vector<engine::NamedValue> PromelaModel::values_in(StateView state, StateView other) const {
  std::vector<engine::NamedValue> values;
  for (const Declared& declared : declared_) describe_variable(state, other, declared, values);
  for (std::uint32_t instance = 0; spec_.has_priorities && instance < storage_->processes.size(); ++instance) {
    const Integer priority = layout().read(state, storage_->processes[instance].priority, 0);
    values.push_back({name_of(instance) + ":_priority",
                      location_of(state, instance) == Graph::absent ? "" : std::to_string(priority)});
  }
  return values;
}

std::vector<engine::Fact> PromelaModel::facts_that_differ(StateView state, StateView other) const {
  std::vector<engine::Fact> facts;
  for (auto [number, instance, stored, has_queue] : declared_) {
    const Variable& variable = spec_.variables[number];
    if (!is_nameable(spec_, variable) || (instance && location_of(state, *instance) == Graph::absent)) continue;
    const bool is_queue = variable.type.kind == Scalar::Kind::channel;
    if (is_queue) {
      const bool is_own = stored == nullptr && has_queue && !instance;
      stored = is_own ? &storage_->queues_of(number, instance).length : nullptr;
    }
    for (std::uint32_t element = 0; stored != nullptr && element < variable.length; ++element) {
      const Integer value = layout().read(state, *stored, element);
      if (value == layout().read(other, *stored, element)) continue;
      const std::string name = name_of(variable, element, instance);
      facts.push_back({is_queue ? fmt::format("len({}) == {}", name, value)
                                : fmt::format("{} == {}", name, show(variable.type, value))});
    }
  }
  for (std::uint32_t instance = 0; instance < storage_->processes.size(); ++instance) {
    const std::uint32_t location = location_of(state, instance);
    if (location == Graph::absent || location == location_of(other, instance)) continue;
    const auto [pid, proctype] = storage_->shape.instances[instance];
    const Graph& graph = system_->graphs[proctype];
    const auto label = spec_.proctypes[proctype].name == "init" ? std::nullopt : graph.label_of(location);
    facts.push_back({label ? fmt::format("{}@{}", name_of(instance), *label)
                           : fmt::format("pc_value({}) == {}", pid, graph.locations[location].number),
                     !label});
  }
  return facts;
}

Scalar PromelaModel::type_of(const Term& term) const {
  if (term.form == Term::Form::variable) return spec_.variables[term.subject].type;
  return term.text.empty() || term.form != Term::Form::constant ? Scalar{}
                                                                : Scalar{Scalar::Kind::mtype, {}, term.subject};
}

std::optional<Integer> PromelaModel::evaluated(const Term& term, Viewpoint view, StateView state) const {
  const Budget unlimited;
  return evaluate(Lowering(*system_, *storage_, *labels_, unlimited).value_of(term, view),
                  [&](const guarded::Node& leaf, Integer element) {
                    return layout().read(state, storage_->variables[leaf.id], element);
                  });
}

std::string PromelaModel::value_of(const Term& term, StateView state) const {
  const auto value = evaluated(term, {}, state);
  if (!value) throw InputError({}, "it has no value in this state: an index is out of range, or arithmetic fails");
  return show(type_of(term.form == Term::Form::remote_variable ? term.operands[0] : term), *value);
}

std::vector<Integer> PromelaModel::values_of(std::span<const Term> terms, std::uint32_t instance,
                                             StateView state) const {
  std::vector<Integer> values;
  for (const Term& term : terms) values.push_back(evaluated(term, {instance}, state).value_or(0));
  return values;
}

void PromelaModel::add_message(Act act, StateView source, StateView target,
                               engine::StepDescription& description) const {
  const Transition& transition = transition_of(act);
  if (!transition.is(Statement::Form::send) && !transition.is(Statement::Form::receive)) return;
  const Integer id = evaluated(transition.statement->terms[0], {act.instance}, source).value_or(0);
  const Queues* queues = queues_with(id);
  if (queues == nullptr || queues->is_rendezvous()) return;
  const auto before = messages_in(source, *queues, id - queues->first_id);
  const auto after = messages_in(target, *queues, id - queues->first_id);
  const auto [gone, added] = std::ranges::mismatch(before, after);
  const std::string name = show({Scalar::Kind::channel}, id);
  if (after.size() > before.size()) description.sends = {{name, *added}};
  if (after.size() < before.size()) description.takes = {name, *gone};
}

void PromelaModel::add_notes(const Labels::Meaning& meaning, StateView source,
                             engine::StepDescription& description) const {
  std::vector<std::string>& notes = description.notes;
  const Statement* statement = transition_of(meaning.act).statement;
  if (statement == nullptr) return;
  const auto shown = [&](std::span<const Term> terms) {
    const std::vector<Integer> values = values_of(terms, meaning.act.instance, source);
    std::vector<std::string> texts;
    texts.reserve(terms.size());
    for (std::size_t i = 0; i < terms.size(); ++i) texts.push_back(show(type_of(terms[i]), values[i]));
    return fmt::format("{}", fmt::join(texts, ","));
  };
  if (meaning.receiver) {
    const Transition& receive = transition_of(*meaning.receiver);
    description.handed_over = shown(std::span(statement->terms).subspan(1));
    notes.push_back(fmt::format("{} takes {} by {}, {}", name_of(meaning.receiver->instance), description.handed_over,
                                receive.text, spec_.sources.line_of(receive.start.at)));
  } else if (meaning.child) {
    notes.push_back(fmt::format("starts {}({})", name_of(*meaning.child),
                                shown(statement->terms.back().find(Term::Form::run)->operands)));
  } else if (statement->form == Statement::Form::print) {
    const std::vector<Integer> values = values_of(statement->terms, meaning.act.instance, source);
    const std::string text = printed(statement->name, values, [&](std::size_t i) {
      return show({Scalar::Kind::mtype, {}, type_of(statement->terms[i]).mtype}, values[i]);
    });
    if (!text.empty()) notes.push_back("prints " + description.outputs.emplace_back(text));
  }
}

engine::StepDescription PromelaModel::describe_step(const engine::Step& step, StateView source) const {
  const Labels::Meaning meaning = (*labels_)[step.label];
  const Transition& transition = transition_of(meaning.act);
  engine::StepDescription description{name_of(meaning.act.instance), std::string(transition.text),
                                      spec_.sources.place_of(transition.start.at)};
  if (step.fault) return description;
  for (const auto& act : {std::optional(meaning.act), meaning.receiver}) {
    if (act)
      description.moves.push_back(
          {name_of(act->instance), storage_->shape.instances[act->instance].proctype, act->transition});
  }
  if (source.empty()) return description;
  add_notes(meaning, source, description);
  add_message(meaning.act, source, step.target, description);
  return description;
}

engine::FaultDescription PromelaModel::describe_fault(const engine::Step& step) const {
  const FaultId id = step.fault.value_or(guarded::division_by_zero);
  if (id < id_of(StepFault::end) || engine::is_beyond_model(id)) return describe_step_fault(id);
  const auto& [form, at, subject] =
      spec_.faults[static_cast<std::size_t>(id) - static_cast<std::size_t>(StepFault::end)];
  const Place place = spec_.sources.place_of(at);
  switch (form) {
    case Fault::Form::assertion: return {Kind::assertion, "this fails: " + subject, place};
    case Fault::Form::index:
      return {Kind::runtime_error, fmt::format("{} has no index {}", quoted_text(subject), step.faulty_value), place};
    case Fault::Form::division: return {Kind::runtime_error, "division by zero", place};
    case Fault::Form::channel: return {Kind::runtime_error, subject, place};
    case Fault::Form::too_many_processes: break;
  }
  return {Kind::runtime_error, "this would start more than 255 processes: 'run' needs a bound", place};
}

std::string PromelaModel::describe_deadlock(StateView state) const {
  std::vector<std::string> stuck;
  for (std::uint32_t instance = 0; instance < storage_->processes.size(); ++instance) {
    const Location& location =
        system_->graphs[storage_->shape.instances[instance].proctype].locations[location_of(state, instance)];
    if (!location.labels.is_end)
      stuck.push_back(fmt::format("{} at {}", name_of(instance), spec_.sources.line_of(location.at)));
  }
  return fmt::format(
      "invalid end state, where no process can move: {} (if one may stop there, give the place an 'end' label)",
      listed(stuck));
}

Diagnostics PromelaModel::describe_marks(std::span<const std::uint8_t> marks, bool complete) const {
  return complete ? describe_unreached(*system_, marks) : Diagnostics{};
}

}  // namespace hanrei::promela
