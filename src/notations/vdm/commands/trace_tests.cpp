#include <fmt/format.h>

#include "notations/vdm/commands/commands.hpp"
#include "notations/vdm/commands/session.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

// The tests of a trace are made and run one at a time, and only one is kept for each way to fail.
namespace hanrei::vdm::exec {
namespace {

class TraceTests {
 public:
  TraceTests(Session& session, const Definition& trace) : session_(session), machine_(session.machine), trace_(trace) {
    for_each_node(trace.body, [&](const Node& node) { may_repeat_ |= node.kind > Kind::trace_sequence; });
  }
  TraceTests(const TraceTests&) = delete;
  TraceTests& operator=(const TraceTests&) = delete;
  ~TraceTests() {
    machine_.choices = nullptr;
    machine_.is_new_test = nullptr;
  }

  engine::Result run() {
    machine_.run(session_.main(nullptr));
    const World start = machine_.world;
    Routine& routine = session_.program.routine({Origin::Form::trace, &trace_});
    machine_.choices = &choices_;
    machine_.is_new_test = [this](const Value& steps) { return is_new(steps); };
    do {
      steps_ = nil();
      try {
        if (!machine_.run(routine).is(Tag::nil)) ++passed_;
      } catch (const Fault& fault) {
        if (steps_.is(Tag::nil) || fault.nature == Fault::Nature::unsupported) throw;
        record(fault);
      } catch (const NoSuchRun&) {  // NOLINT(bugprone-empty-catch): these choices make no test
      }
      machine_.world.statics = start.statics;
      machine_.world.objects = start.objects;
      machine_.world.seed = start.seed;
    } while (choices_.advance());
    return result();
  }

 private:
  struct Failures {
    engine::Violation first;
    std::uint64_t count = 0;
  };

  // "bank.Pay(yen) where yen = 5; bank.Close()"
  [[nodiscard]] std::string text_of_steps(bool in_full) const {
    std::vector<std::string> calls;
    for (const Value& step : steps_.items()) {
      const auto& routine = static_cast<const Routine&>(*step.cell().shape);
      calls.push_back(single_line(routine.name));
      for (std::size_t i = 1; i < step.size(); ++i) {
        const std::string& name = session_.program.spec().definitions[routine.origin.captured[i - 1] / 2].name;
        const Values objects = machine_.world.objects;
        calls.back() += fmt::format("{} {} = {}", i == 1 ? " where" : ",", name,
                                    in_full ? show(step[i], objects) : brief(step[i], objects));
      }
    }
    return fmt::format("{}", fmt::join(calls, "; "));
  }

  bool is_new(const Value& steps) {
    steps_ = steps;
    if (!may_repeat_) return true;
    const std::string text = text_of_steps(true);
    return seen_.emplace(std::hash<std::string>()(text), std::hash<std::string>()("salt" + text)).second;
  }

  // The frames are the trace, its call, and what that calls. A test that breaks this precondition asks too much.
  void record(const Fault& fault) {
    const Thread& thread = machine_.current();
    if (fault.kind == engine::Kind::precondition && thread.frames.size() == 3 && !thread.object.is(Tag::object)) {
      ++refused_;
      return;
    }
    ++failed_;
    const auto [entry, is_first] = numbers_.try_emplace(thread.frames.back().pc, failures_.size());
    if (is_first) {
      failures_.push_back({session_.violation(fault)});
      failures_.back().first.remarks.push_back(
          {session_.program.spec().place(trace_.position),
           fmt::format("test {}: {}", with_commas(passed_ + failed_ + refused_), text_of_steps(false))});
    }
    ++failures_[entry->second].count;
  }

  engine::Result result() {
    engine::Check check{.name = qualified_name(trace_), .place = session_.program.spec().place(trace_.position)};
    check.verdict = failed_ > 0   ? engine::Verdict::violated
                    : passed_ > 0 ? engine::Verdict::holds
                                  : engine::Verdict::inconclusive;
    if (failed_ + passed_ == 0) check.reason = "the trace has no test that meets the preconditions of its calls";
    for (Failures& alike : failures_) {
      if (alike.count > 1)
        alike.first.remarks.push_back({{}, "and likewise in " + counted(alike.count - 1, "other test")});
      check.violations.push_back(std::move(alike.first));
    }
    const std::uint64_t all = passed_ + failed_ + refused_;
    std::string text =
        fmt::format("{}, {} passed, {} failed", counted(all, "test"), with_commas(passed_), with_commas(failed_));
    if (refused_ > 0)
      text += fmt::format(", {} refused by the precondition of a call in the trace", with_commas(refused_));
    return {.checks = {std::move(check)},
            .summary = engine::Summary{
                "passed", text, {{"tests", all}, {"passed", passed_}, {"failed", failed_}, {"refused", refused_}}}};
  }

  Session& session_;
  Machine& machine_;
  const Definition& trace_;
  bool may_repeat_ = false;
  Choices choices_;
  Value steps_;
  std::set<std::pair<std::size_t, std::size_t>> seen_;
  std::map<const Instruction*, std::size_t> numbers_;
  std::vector<Failures> failures_;
  std::uint64_t passed_ = 0;
  std::uint64_t failed_ = 0;
  std::uint64_t refused_ = 0;
};

}  // namespace

engine::Result run_tests(Session& session, const Definition& trace) { return TraceTests(session, trace).run(); }

}  // namespace hanrei::vdm::exec
