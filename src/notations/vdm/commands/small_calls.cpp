#include <fmt/format.h>

#include "notations/vdm/commands/commands.hpp"
#include "notations/vdm/commands/samples.hpp"
#include "support/text.hpp"

// `check` with no expression: each function and operation on small values. This can find a fault, and proves nothing.
namespace hanrei::vdm::exec {
namespace {

constexpr std::uint32_t tries_for_a_size = 200;
constexpr std::uint32_t tries = 5 * tries_for_a_size;
constexpr std::uint64_t slices_for_a_call = 50;
constexpr std::uint64_t slices_for_a_definition = 500;

class SmallCalls {
 public:
  SmallCalls(Session& session, const World& start, const Definition& subject, const Budget& budget)
      : session_(session),
        machine_(session.machine),
        start_(start),
        subject_(subject),
        budget_(budget),
        samples_(session, subject) {}

  [[nodiscard]] std::size_t calls() const { return made_.size(); }

  engine::Check run() {
    std::uint64_t spent = 0;
    std::uint32_t idle = 0;
    std::size_t known = 0;
    for (std::uint32_t seed = 0; seed < tries && spent < slices_for_a_definition; ++seed) {
      budget_.check();
      if (const auto found = try_with(seed)) keep(*found, seed);
      spent += slices_for_a_call - machine_.slices_left;
      // Once nothing new comes at one size, go on to the next.
      idle = made_.size() == known ? idle + 1 : 0;
      known = made_.size();
      if (idle == tries_for_a_size / 4) {
        seed += tries_for_a_size - 1 - (seed % tries_for_a_size);
        idle = 0;
      }
      if (has_no_inputs()) break;
    }
    engine::Check check{.name = qualified_name(subject_), .place = session_.program.spec().place(subject_.position)};
    for (const auto& [key, found] : found_) {
      const auto again = try_with(found.seed);
      if (!again || again->message != found.violation.message) throw std::logic_error("a failing call did not replay");
      check.violations.push_back(found.violation);
    }
    if (!check.violations.empty()) {
      check.verdict = engine::Verdict::violated;
    } else if (made_.empty()) {
      check.reason = "not tried: " + (hindrance_.empty() ? "no small values meet its precondition" : hindrance_);
    } else {
      check.reason = "no fault in " + counted(made_.size(), "call") +
                     (hindrance_.empty() || !was_cut_ ? "" : "; in others, " + hindrance_);
    }
    return check;
  }

 private:
  struct Found {
    engine::Violation violation;
    std::uint32_t seed;
    std::size_t length;
  };

  [[nodiscard]] bool has_no_inputs() const {
    return subject_.kind == DefinitionKind::function && subject_.type->parts.size() == 1;
  }

  [[nodiscard]] std::string script_text() const { return fmt::format("{}", fmt::join(samples_.script, "; ")); }

  // An exit is a way to end, the threads that would open a gate may not have been started, and what is private may
  // count on its callers to have set its variables.
  [[nodiscard]] bool is_excused(const Fault& fault) const {
    const std::vector<Frame>& frames = machine_.current().frames;
    const bool is_run = subject_.kind == DefinitionKind::operation && !subject_.is_constructor;
    const bool is_own = frames.size() == (is_run ? 1 : 2) && frames.back().routine->origin.definition == &subject_;
    return (fault.kind == engine::Kind::precondition && is_own) || fault.kind == engine::Kind::exception ||
           fault.kind == engine::Kind::deadlock ||
           (fault.nature == Fault::Nature::undefined_value && subject_.access != Access::is_public &&
            !subject_.owner->is_module);
  }

  std::optional<engine::Violation> try_with(std::uint32_t seed) {
    machine_.world.statics = start_.statics;
    machine_.world.objects = start_.objects;
    machine_.world.seed = start_.seed;
    machine_.slices_left = slices_for_a_call;
    samples_.begin(seed, 1 + static_cast<int>(seed / tries_for_a_size));
    bool is_called = false;
    try {
      const std::vector<Value> values = samples_.arguments(subject_, samples_.receiver());
      is_called = true;
      samples_.call(subject_, values);
      made_.insert(script_text());
    } catch (const Samples::Lack& lack) {
      if (!was_cut_) hindrance_ = "no small value of " + lack.type->text + " was found";
    } catch (const Fault& fault) {
      if (is_called && fault.nature == Fault::Nature::unsupported) {
        hindrance_ = fault.message;
        was_cut_ = true;
      } else if (is_called && !is_excused(fault)) {
        made_.insert(script_text());
        return session_.violation(fault);
      } else if (is_called && fault.kind == engine::Kind::exception) {
        made_.insert(script_text());
      } else if (is_called && fault.kind == engine::Kind::deadlock) {
        hindrance_ = "it waits for permission";
      } else if (!is_called && hindrance_.empty()) {
        hindrance_ = "no objects could be made for it";
      }
    }
    return std::nullopt;
  }

  // For each place that fails, the shortest script.
  void keep(engine::Violation violation, std::uint32_t seed) {
    const std::string script = script_text();
    const auto key = std::tuple(violation.kind != engine::Kind::postcondition, violation.place.file,
                                violation.place.line, violation.place.column);
    if (const auto known = found_.find(key); known != found_.end() && known->second.length <= script.size()) return;
    if (samples_.script.size() > 1 || violation.remarks.empty()) violation.remarks.push_back({{}, "by " + script});
    found_.insert_or_assign(key, Found{std::move(violation), seed, script.size()});
  }

  Session& session_;
  Machine& machine_;
  const World& start_;
  const Definition& subject_;
  const Budget& budget_;
  Samples samples_;
  std::unordered_set<std::string> made_;
  std::string hindrance_;
  bool was_cut_ = false;
  std::map<std::tuple<bool, std::string, int, int>, Found> found_;
};

std::vector<const Definition*> subjects_of(const Spec& spec, std::span<const std::string> names) {
  std::vector<const Definition*> all;
  std::vector<engine::Goal> goals;
  for (const Class& owner : spec.classes) {
    for (const Definition* member : owner.definitions) {
      const Node* body = member->body;
      if (owner.is_library || !is_callable(member) ||
          (body != nullptr && (body->kind == Kind::not_yet_specified || body->kind == Kind::left_to_subclasses)))
        continue;
      all.push_back(member);
      goals.push_back({.name = qualified_name(*member)});
    }
  }
  std::vector<const Definition*> chosen;
  for (const std::size_t number : select_goals(goals, names)) chosen.push_back(all[number]);
  return chosen;
}

void try_all(Session& session, std::span<const Definition* const> subjects, const Budget& budget,
             engine::Result& result) {
  std::size_t calls = 0;
  result.statistics.reset();
  try {
    session.machine.run(session.main(nullptr));
    const World start = session.machine.world;
    for (const Definition* subject : subjects) {
      SmallCalls trials(session, start, *subject, budget);
      result.checks.push_back(trials.run());
      calls += trials.calls();
    }
  } catch (const Fault& fault) {
    result.checks.push_back(session.failed_check("initial values", fault));
  } catch (const LimitReached& reached) {
    result.limit = reached.limit();
  }
  if (result.checks.empty())
    result.checks.push_back({.name = "small values", .reason = "no function or operation was tried"});
  const auto faulty = std::ranges::count(result.checks, engine::Verdict::violated, &engine::Check::verdict);
  result.summary = {"",
                    fmt::format("faults in {} of {}, by {} on small values, which prove nothing of the rest", faulty,
                                counted(subjects.size(), "definition"), counted(calls, "call")),
                    {{"calls", calls}}};
}

class NoModels final : public engine::ModelSource {
 public:
  std::shared_ptr<const engine::Model> model_for(const engine::Demands& /*demands*/) override {
    throw InputError({}, "a VDM specification has runs only once there is an expression", "give one with -e");
  }
};

}  // namespace

engine::Problem small_calls_of(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) {
  const auto session = std::make_shared<Session>(request, Mode{}, budget, diagnostics);
  engine::Problem problem{.models = std::make_unique<NoModels>(), .original = text_of(session->program.spec())};
  problem.conclude = [session, subjects = subjects_of(session->program.spec(), request.properties),
                      &budget](engine::Result& result) { try_all(*session, subjects, budget, result); };
  return problem;
}

}  // namespace hanrei::vdm::exec
