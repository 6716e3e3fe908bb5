#include "bridges/conformance/joined/joined_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/java/model/java_model.hpp"
#include "notations/tables/design/lexer.hpp"
#include "support/text.hpp"

namespace hanrei::conformance {

using engine::PredicateId;
using engine::StateView;
using engine::Step;
using engine::Truth;

class JoinedModel::Evaluator final : public engine::Explorer {
 public:
  Evaluator(const JoinedModel& model, engine::Speed speed) : model_(model), code_(model.code_->explorer(speed)) {}

  void expand(StateView states, engine::Successors& out) override { code_->expand(states, out); }
  void expand_ample(StateView states, engine::Successors& out) override { code_->expand_ample(states, out); }
  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return code_->marks(); }

  void evaluate(PredicateId predicate, StateView states, std::span<Truth> out) override {
    if (predicate == model_.at_rest()) {
      code_->evaluate(model_.code_->at_rest(), states, out);
      return;
    }
    const std::size_t words = model_.state_words();
    for (std::size_t i = 0; i < states.size() / words; ++i)
      out[i] = model_.truth_of(predicate, states.subspan(i * words, words));
  }

 private:
  const JoinedModel& model_;
  std::unique_ptr<engine::Explorer> code_;
};

JoinedModel::JoinedModel(std::shared_ptr<const engine::Model> code, Comparison& comparison)
    : code_(std::move(code)), java_(dynamic_cast<const java::JavaModel&>(*code_)), comparison_(comparison) {
  if (&code_->plain() != code_.get())
    plain_ = std::make_unique<JoinedModel>(std::shared_ptr<const engine::Model>(code_, &code_->plain()), comparison);
}

std::unique_ptr<engine::Explorer> JoinedModel::explorer(engine::Speed speed) const {
  return std::make_unique<Evaluator>(*this, speed);
}

const Situation& JoinedModel::situation_in(StateView state) const {
  return comparison_.monitor.situation(java_.host_word(state));
}

std::uint32_t JoinedModel::specification_in(StateView state) const {
  return std::ranges::min_element(situation_in(state).explanations, {},
                                  [](const Explanation& one) { return one.settled.size(); })
      ->state;
}

Truth JoinedModel::truth_of(PredicateId predicate, StateView state) const {
  const Situation& situation = situation_in(state);
  const auto truth_in = [&](std::uint32_t own) {
    if (predicate == is_sought)
      return situation.explanations.size() == 1 && comparison_.sought.contains(own) ? Truth::yes : Truth::no;
    const auto value =
        comparison_.monitor.specification().value_of(comparison_.binding.design().properties.condition(predicate), own);
    return !value ? Truth::undefined : *value != 0 ? Truth::yes : Truth::no;
  };
  const Truth truth = truth_in(specification_in(state));
  if (situation.calls.empty() && situation.explanations.size() > 1 &&
      std::ranges::any_of(situation.explanations, [&](const Explanation& one) { return truth_in(one.state) != truth; }))
    comparison_.is_ambiguous = true;
  return truth;
}

std::vector<engine::NamedValue> JoinedModel::describe_state(StateView state) const {
  return comparison_.monitor.specification().describe(specification_in(state));
}

std::vector<engine::Fact> JoinedModel::facts_that_differ(StateView state, StateView other) const {
  const std::vector<engine::NamedValue> own = describe_state(state);
  const std::vector<engine::NamedValue> others = describe_state(other);
  std::vector<engine::Fact> facts;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const bool is_plain = parse_integer(own[i].value) || tables::Lexer().tokens(own[i].value).size() == 2;
    if (own[i] != others[i])
      facts.push_back({fmt::format("{0} == {2}{1}{2}", own[i].name, own[i].value, is_plain ? "" : "\"")});
  }
  return facts;
}

void JoinedModel::for_each_step(StateView state, const std::function<void(const Step&)>& visit) const {
  code_->for_each_step(state, [&](const Step& step) {
    if (!step.choices.empty()) {
      const std::scoped_lock lock(mutex_);
      sources_.try_emplace(step.choices.front().value, state.begin(), state.end());
    }
    visit(step);
  });
}

Events JoinedModel::events_of(const Step& step, StateView source) const {
  return Monitor::events_of([&] { java_.retake(source, step); });
}

void JoinedModel::tell(const Event& event, engine::StepDescription& description) const {
  const Binding& binding = comparison_.binding;
  if (event.form == Event::Form::input || event.form == Event::Form::unread) {
    const Source& source = binding.sources[event.subject];
    const Domain& domain = *binding.design().inputs[source.input].domain;
    const engine::NamedValue input{source.name, domain.show(domain.stored.min + static_cast<Integer>(event.position))};
    if (std::ranges::count(description.inputs, input) == 0) description.inputs.push_back(input);
    if (event.form == Event::Form::input && description.event.empty())
      description.event = source.method->title() + "()";
  } else if (event.form == Event::Form::stub) {
    const Stub& stub = comparison_.weave.stubs[event.subject];
    if (stub.domain.empty()) return;
    description.inputs.push_back({stub.method->title() + "()", show(stub.domain[event.position], {})});
    if (std::ranges::count(description.notes, "depends on code that is not run") == 0)
      description.notes.emplace_back("depends on code that is not run");
    if (description.event.empty()) description.event = stub.method->title() + "()";
  } else if (event.form != Event::Form::site) {
    tell_of_action(event, description);
  }
}

void JoinedModel::tell_of_action(const Event& event, engine::StepDescription& description) const {
  const Binding& binding = comparison_.binding;
  if (!event.move.place.cell.empty()) description.other_places.push_back(event.move.place);
  if (event.is_inner) {
    if (event.form == Event::Form::enters) return;
    description.notes.push_back(fmt::format("inside it, {}{}", binding.actions[event.subject].name,
                                            event.move.rule != nullptr ? " by " + event.move.name() : ""));
  } else if (event.form == Event::Form::enters) {
    std::vector<std::string> arguments;
    arguments.reserve(event.arguments.size());
    for (const JavaValue& value : event.arguments) arguments.push_back(value.show());
    description.event = fmt::format("{}({})", binding.actions[event.subject].name, fmt::join(arguments, ", "));
    description.is_stimulus = true;
  } else {
    if (!description.is_stimulus) description.event = "end of " + binding.actions[event.subject].name;
    if (event.move.rule != nullptr) description.notes.push_back(event.move.name());
    if (event.completion.throws) {
      description.notes.push_back("throws " + event.completion.result.text);
    } else if (binding.actions[event.subject].method->result() != "V" &&
               event.completion.result.form != JavaValue::Form::other) {
      description.notes.push_back("returns " + event.completion.result.show());
    }
  }
}

engine::StepDescription JoinedModel::describe_step(const Step& step, StateView source) const {
  engine::StepDescription in_code = code_->describe_step(step, source);
  if (source.empty() && !step.choices.empty()) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = sources_.find(step.choices.front().value); known != sources_.end()) source = known->second;
  }
  if (source.empty()) return in_code;
  engine::StepDescription description{.actor = in_code.actor, .place = in_code.place};
  Events events = events_of(step, source);
  // A step is placed at its action: at the call if the code makes it, and otherwise at the method.
  bool is_placed = false;
  bool has_entered = false;
  for (const Event& event : events) {
    tell(event, description);
    if (event.form == Event::Form::enters && !event.is_inner) {
      has_entered = true;
      is_placed = comparison_.weave.callers == 0 && &event != events.data();
    }
    if (event.form != Event::Form::site || is_placed ||
        (comparison_.weave.has_threads && !has_entered && in_code.place.line > 0))
      continue;
    const Site& site = comparison_.weave.sites[event.subject];
    description.place = site.method->place(site.instruction);
    is_placed = has_entered;
  }
  description.inputs.insert(description.inputs.end(), in_code.inputs.begin(), in_code.inputs.end());
  if (description.event.empty())
    description.event = comparison_.weave.has_threads || step.fault ? in_code.event : "(no action)";
  if (!step.fault) {
    const std::scoped_lock lock(mutex_);
    told_.insert_or_assign(step.target, Told{{source.begin(), source.end()}, std::move(events)});
    last_ = step.target;
  }
  return description;
}

engine::FaultDescription JoinedModel::describe_fault(const Step& step) const {
  engine::FaultDescription fault = code_->describe_fault(step);
  if (fault.kind != engine::Kind::conformance) return fault;
  const Disagreement& found = comparison_.monitor.disagreement(step.faulty_value);
  return {fault.kind, found.message, found.move.place};
}

engine::State JoinedModel::last_described() const {
  const std::scoped_lock lock(mutex_);
  return last_.empty() ? initial_states().front() : last_;
}

Story JoinedModel::story_up_to(StateView state) const {
  const std::scoped_lock lock(mutex_);
  const std::vector<engine::State> starts = initial_states();
  std::vector<const Told*> steps;
  for (auto at = told_.find({state.begin(), state.end()});
       at != told_.end() && steps.size() < told_.size() && std::ranges::count(starts, at->first) == 0;
       at = told_.find(at->second.source))
    steps.push_back(&at->second);
  Story story;
  for (const Told* step : steps | std::views::reverse) {
    story.events.insert(story.events.end(), step->events.begin(), step->events.end());
    story.ends.push_back(story.events.size());
  }
  return story;
}

std::vector<engine::Remark> JoinedModel::remarks_on_fault(const Step& step, StateView source) const {
  if (code_->describe_fault(step).kind != engine::Kind::conformance) return code_->remarks_on_fault(step, source);
  Story story = story_up_to(source);
  std::ranges::move(events_of(step, source), std::back_inserter(story.events));
  comparison_.stories[describe_fault(step).message] = std::move(story);
  return {};
}

}  // namespace hanrei::conformance
