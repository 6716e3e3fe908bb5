#include "notations/eventb/checking/machine_model.hpp"

#include <numeric>

#include "notations/eventb/checking/step_cache.hpp"
#include "support/text.hpp"

namespace hanrei::eventb::concrete {

using engine::Label;
using engine::PredicateId;
using engine::StateView;
using engine::Truth;

// The reference speed does without the memo and the caches.
class MachineModel::Stepper final : public engine::Explorer {
 public:
  Stepper(const MachineModel& model, engine::Speed speed)
      : model_(model),
        words_(model.state_words()),
        frame_(model.instance_.universe->budget(), speed == engine::Speed::fastest ? 1U << 13U : 0),
        marks_(model.transitions_.size() + 2) {
    if (speed == engine::Speed::reference) return;
    caches_.reserve(model.transitions_.size());
    for (const Transition& transition : model.transitions_) caches_.emplace_back(transition);
  }

  // `step` is given the event and must write the target; `fail` is given the event and the fault.
  template <typename Step, typename Fail>
  void for_each(const engine::Word* state, const Step& step, const Fail& fail) {
    model_.unpack(state, frame_);
    bool can_move = false;
    std::uint32_t windowed = 0;
    for (std::uint32_t event = 1; event < model_.transitions_.size(); ++event) {
      frame_.start();
      const auto found = [&] {
        can_move = true;
        marks_[event] = 1;
        step(event);
        return true;
      };
      if (const Transition& transition = model_.transitions_[event]; transition.has_parameters() && !caches_.empty()) {
        caches_[event].fire(frame_, found);
      } else {
        transition.fire(frame_, found);
      }
      if (frame_.is_troubled() || frame_.gap == Gap::doubted) [[unlikely]] {
        can_move = true;
        fail(event, model_.fault_of(frame_));
      } else if (frame_.gap == Gap::bounded) {
        windowed = event;
      }
    }
    if (windowed == 0) return;
    if (!can_move) fail(windowed, engine::excluded_step);
    if (std::exchange(marks_[model_.windowed_mark()], 1) != 0 && can_move) return;
    if (!can_move) marks_[model_.doubtful_mark()] = 1;
    const std::scoped_lock lock(model_.mutex_);
    model_.doubts_.is_windowed = true;
    model_.doubts_.may_be_deadlocked |= !can_move;
  }

  void write_target(std::uint32_t event, const engine::Word* source, engine::Word* target) const {
    const Transition& transition = model_.transitions_[event];
    std::copy_n(source, words_, target);
    for (std::size_t i = 0; i < transition.targets().size(); ++i)
      model_.positions_[transition.targets()[i]].write(target, transition.new_value(frame_, i));
    if (model_.last_event_.mask != 0) model_.last_event_.write(target, event);
  }

  void expand(StateView states, engine::Successors& out) override {
    out.clear();
    for (std::size_t at = 0; at < states.size() && !out.full(); at += words_) {
      std::size_t size = out.size();
      const auto step = [&](std::uint32_t event) {
        out.make_room(1, size);
        write_target(event, &states[at], out.words() + size * words_);
        out.labels()[size++] = Label{event};
      };
      for_each(&states[at], step, [&](std::uint32_t event, engine::FaultId fault) {
        out.add_failure(Label{event}, fault, fault != engine::excluded_step);
      });
      out.end_source(size);
    }
  }

  void evaluate(PredicateId predicate, StateView states, std::span<Truth> out) override {
    const Question& question = model_.questions_[static_cast<std::size_t>(predicate)];
    if (question.proposition.form == Proposition::Form::predicate && question.code.is_constant()) {
      std::ranges::fill(out, question.code.immediate != 0 ? Truth::yes : Truth::no);
      return;
    }
    for (std::size_t i = 0; i < states.size() / words_; ++i) {
      frame_.start();
      out[i] = answer(question, &states[i * words_]) ? Truth::yes : Truth::no;
      if (frame_.is_troubled()) [[unlikely]]
        out[i] = doubt(predicate);
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return marks_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }

 private:
  bool answer(const Question& question, const engine::Word* state) {
    const auto& [form, predicate, event] = question.proposition;
    if (form == Proposition::Form::predicate) {
      for (const Slot slot : question.reads)
        frame_.slots[slot] = model_.positions_[slot - model_.instance_.first_slot].read(state);
      return question.code.holds(frame_);
    }
    if (form == Proposition::Form::follows) return model_.last_event_.read(state) == static_cast<Word>(event);
    model_.unpack(state, frame_);
    const auto all = std::span(model_.transitions_);
    const bool is_enabled = std::ranges::any_of(
        form == Proposition::Form::enabled ? all.subspan(event, 1) : all.subspan(all.empty() ? 0 : 1),
        [&](const Transition& transition) { return transition.is_enabled(frame_); });
    if (!is_enabled && frame_.gap != Gap::none) frame_.fail(Trouble::truncated, nullptr);
    return is_enabled == (form == Proposition::Form::enabled);
  }

  // The engine has no answer for "cannot tell", so the search goes on and the verdict is taken back afterwards.
  Truth doubt(PredicateId predicate) {
    const bool is_undefined = frame_.trouble == Trouble::undefined;
    if (!is_undefined) marks_[model_.doubtful_mark()] = 1;
    const std::scoped_lock lock(model_.mutex_);
    auto& reasons = is_undefined ? model_.doubts_.undefined : model_.doubts_.unsure;
    if (!reasons.contains(predicate)) reasons[predicate] = frame_.complaint();
    return is_undefined ? Truth::undefined : Truth::yes;
  }

  const MachineModel& model_;
  std::size_t words_;
  Frame frame_;
  std::vector<std::uint8_t> marks_;
  std::vector<StepCache> caches_;
};

MachineModel::MachineModel(std::shared_ptr<const Machine> machine, const Bounds& bounds, const Budget& budget)
    : machine_(std::move(machine)), instance_(*machine_, bounds, budget), processes_(machine_->events.size()) {
  std::iota(processes_.begin(), processes_.end(), 0);
  for (const Event& event : machine_->events) transitions_.emplace_back(*instance_.compiler, instance_, event);
  // The widest first, so that few bits are lost at the ends of words.
  std::vector<std::size_t> order(instance_.fields.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t field) { return std::pair(64 - instance_.fields[field].sort->width(), field); });
  positions_.resize(order.size());
  for (const std::size_t field : order) positions_[field] = place_field(instance_.fields[field].sort->width());
  doubts_.is_windowed = instance_.is_windowed;
  add({.predicate = make(Op::falsity)});
  find_starts();
}

MachineModel::Position MachineModel::place_field(unsigned width) {
  if (width == 0) return {};
  if (bits_ % 64 + width > 64) bits_ += 64 - bits_ % 64;
  const Position position{static_cast<std::uint32_t>(bits_ / 64), static_cast<std::uint32_t>(bits_ % 64),
                          ~engine::Word{0} >> (64 - width)};
  bits_ += width;
  return position;
}

void MachineModel::find_starts() {
  constexpr std::size_t most_starts = 1'000'000;
  if (transitions_.empty()) {
    starts_ = instance_.setups;
    return;
  }
  const Place& place = machine_->events.front().place;
  Frame frame(instance_.universe->budget(), 256);
  for (std::vector<Word> start : instance_.setups) {
    start.resize(instance_.fields.size());
    instance_.load(frame, start);
    frame.start();
    transitions_.front().fire(frame, [&] {
      transitions_.front().apply(frame, starts_.emplace_back(start));
      return starts_.size() <= most_starts;
    });
    if (starts_.size() > most_starts)
      throw InputError(place, "there are more than " + with_commas(most_starts) + " initial states",
                       "make the sets smaller with --set-size, or give constants with -D");
    if (frame.is_troubled() || frame.gap == Gap::doubted)
      throw InputError(place, "in INITIALISATION, " + frame.complaint());
    doubts_.is_windowed |= frame.gap == Gap::bounded;
  }
  if (starts_.empty()) throw InputError(place, "no initial state was found", "widen --ints");
}

PredicateId MachineModel::add(const Proposition& proposition) {
  Question& question = questions_.emplace_back(Question{proposition});
  if (proposition.form == Proposition::Form::predicate) {
    question.code = instance_.compiler->compile(proposition.predicate);
    question.reads = instance_.compiler->reads();
  } else if (proposition.form == Proposition::Form::follows && last_event_.mask == 0) {
    last_event_ = place_field(std::bit_width(transitions_.size()));
  }
  return PredicateId{static_cast<std::uint32_t>(questions_.size() - 1)};
}

MachineModel::Doubts MachineModel::doubts() const {
  const std::scoped_lock lock(mutex_);
  return doubts_;
}

std::vector<engine::State> MachineModel::initial_states() const {
  std::vector<engine::State> states;
  std::set<engine::State> seen;
  for (const std::vector<Word>& start : starts_) {
    engine::State state(state_words());
    for (std::size_t field = 0; field < start.size(); ++field) positions_[field].write(state.data(), start[field]);
    if (seen.insert(state).second) states.push_back(std::move(state));
  }
  return states;
}

void MachineModel::unpack(const engine::Word* state, Frame& frame) const {
  Word* slot = frame.slots.data() + instance_.first_slot;
  for (const Position& position : positions_) *slot++ = position.read(state);
}

engine::FaultId MachineModel::fault_of(const Frame& frame) const {
  const std::string complaint = frame.complaint();
  const std::scoped_lock lock(mutex_);
  const auto number = static_cast<std::uint32_t>(std::ranges::find(complaints_, complaint) - complaints_.begin());
  if (number == complaints_.size()) complaints_.push_back(complaint);
  return frame.trouble == Trouble::undefined ? engine::FaultId{number} : engine::unsupported_step(number);
}

std::unique_ptr<engine::Explorer> MachineModel::explorer(engine::Speed speed) const {
  return std::make_unique<Stepper>(*this, speed);
}

void MachineModel::for_each_step(StateView state, const std::function<void(const engine::Step&)>& visit) const {
  Stepper stepper(*this, engine::Speed::reference);
  const auto chosen = [&](std::uint32_t event) {
    engine::Step step{.label = Label{event}};
    for (std::uint32_t i = 0; i < machine_->events[event].parameters.size(); ++i)
      step.choices.push_back({i, transitions_[event].parameter(stepper.frame(), i)});
    return step;
  };
  stepper.for_each(
      state.data(),
      [&](std::uint32_t event) {
        engine::Step step = chosen(event);
        step.target.resize(state_words());
        stepper.write_target(event, state.data(), step.target.data());
        visit(step);
      },
      [&](std::uint32_t event, engine::FaultId fault) { visit({.label = Label{event}, .fault = fault}); });
}

}  // namespace hanrei::eventb::concrete
