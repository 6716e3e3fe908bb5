#include "notations/tables/export/promela_process.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::tables {
namespace {

using Values = std::map<std::uint32_t, Expr>;  // by input

constexpr std::size_t most_branches = 200'000;

std::function<Expr(const Expr&)> substitution(const Values& values) {
  return [&values](const Expr& leaf) {
    const auto value = leaf->form == guarded::Form::local ? values.find(leaf->id) : values.end();
    return value == values.end() ? leaf : value->second;
  };
}

class ProcessWriter {
 public:
  ProcessWriter(const System& system, const Process& process, const PromelaTerms& terms, std::size_t& branches,
                const Budget& budget)
      : system_(system),
        design_(*system.design),
        process_(process),
        machine_(system.machine_of(process)),
        terms_(terms),
        branches_(branches),
        budget_(budget) {}

  std::string write() && {
    const std::size_t leaves = process_.options.size();
    const std::size_t initial = (*machine_.states)[machine_.initial].first_leaf;
    for (std::size_t i = 0; i < leaves; ++i) write_state((initial + i) % leaves);
    return std::move(out_);
  }

 private:
  // SPIN accepts a stop at a label that starts with "end".
  [[nodiscard]] std::string label_of(std::size_t leaf) const {
    const bool may_rest = machine_.is_final(machine_.states->leaves()[leaf]) ||
                          (machine_.is_environment && machine_.final_states.empty());
    return (may_rest ? "end" : "at") +
           terms_.value(machine_.control, static_cast<Integer>(leaf)).substr(terms_.variable(machine_.control).size());
  }

  void write_state(std::size_t leaf) {
    out_ += label_of(leaf) + ":\n  if\n";
    const std::size_t empty = out_.size();
    for (const Option& option : process_.options[leaf]) {
      if (system_.is_queued(process_, option)) {
        write_queued(option);
      } else {
        write_for_each_value(option, {}, "", {});
      }
    }
    if (out_.size() == empty) out_ += "  :: false\n";
    out_ += "  fi;\n";
  }

  [[nodiscard]] Values arguments(std::size_t number, Integer message) const {
    const Event& event = machine_.events[number];
    Values values;
    for (const Expr& argument : design_.arguments_of(event, message))
      values.emplace(event.parameters[values.size()], argument);
    return values;
  }

  [[nodiscard]] Expr item(const Machine::Queue& queue, Integer position) const {
    return design_.read(queue.items, (Integer{process_.instance} * machine_.capacity) + position);
  }

  [[nodiscard]] Expr is_deferred(const Machine::Queue& queue, std::size_t leaf, Integer position) const {
    std::vector<Expr> cases;
    for (const Option& option : process_.options[leaf]) {
      const Interval messages = machine_.events[option.event].messages;
      for (Integer message = messages.min; option.outcome == Outcome::defer && message <= messages.max; ++message) {
        const Expr guard = rewrite(option.guard, substitution(arguments(option.event, message)));
        cases.push_back(guarded::all_of({equal(item(queue, position), message), guard}));
      }
    }
    return any_of(cases);
  }

  void write_queued(const Option& option) {
    const Machine::Queue queue = machine_.queue.value_or(Machine::Queue{});
    const Interval messages = machine_.events[option.event].messages;
    const Expr length = design_.read(queue.length, process_.instance);
    for (Integer message = messages.min; message <= messages.max; ++message) {
      const Values values = arguments(option.event, message);
      if (terms_.uses_channel(process_.machine)) {
        const std::string channel = terms_.channel(process_.machine, process_.instance);
        write_for_each_value(option, values, fmt::format("{}?[{}]", channel, terms_.message(process_.machine, message)),
                             {channel + "?_"});
        continue;
      }
      std::vector<Expr> earlier;
      for (Integer position = 0; position < machine_.capacity && !all_of(earlier).is(0); ++position) {
        Option here = option;
        here.guard = guarded::all_of(
            {less(position, length), all_of(earlier), equal(item(queue, position), message), option.guard});
        std::vector<std::string> removal;
        for (Integer later = position; later < machine_.capacity; ++later) {
          const auto slot = [&](Integer at) {
            return terms_.element(queue.items, (Integer{process_.instance} * machine_.capacity) + at);
          };
          removal.push_back(fmt::format("{} = {}", slot(later), later + 1 < machine_.capacity ? slot(later + 1) : "0"));
        }
        removal.push_back(terms_.expression(length) + "--");
        write_for_each_value(here, values, "", removal);
        earlier.push_back(is_deferred(queue, option.leaf, position));
      }
    }
  }

  // Values that lead to the same branch share it.
  void write_for_each_value(const Option& option, Values values, const std::string& poll,
                            const std::vector<std::string>& removal) {
    InputSet inputs = inputs_of(option);
    std::erase_if(inputs, [&](std::uint32_t input) { return values.contains(input); });
    for (const std::uint32_t input : inputs) values.emplace(input, system_.inputs[input].local.range.min);
    std::set<std::string> written;
    for (bool more = true; more;) {
      budget_.check();
      if (++branches_ > most_branches) {
        throw InputError(
            *option.place,
            fmt::format("the Promela would have more than the limit of {} branches", with_commas(most_branches)),
            "give the Environment variables and the parameters fewer values");
      }
      for (const std::string& branch : branches_of(rewritten(option, substitution(values)), poll, removal)) {
        if (written.insert(branch).second)
          out_ += fmt::format("  :: {} {}\n", branch, promela_comment(remark(option, values)));
      }
      more = std::ranges::any_of(inputs, [&](std::uint32_t input) {
        const Interval range = system_.inputs[input].local.range;
        const bool wraps = values[input].is(range.max);
        values[input] = wraps ? range.min : values[input]->range.min + 1;
        return !wraps;
      });
    }
  }

  [[nodiscard]] std::string remark(const Option& option, const Values& values) const {
    std::string text = fmt::format("{} {}", option.place->cell, machine_.events[option.event].name);
    for (const auto& [input, value] : values) {
      text +=
          fmt::format(", {} = {}", system_.inputs[input].name, system_.inputs[input].domain->show(value->range.min));
    }
    for (const std::string& prose : option.effect.prose) text += "; " + prose;
    if (option.outcome == Outcome::impossible || option.outcome == Outcome::undecided) {
      text += option.outcome == Outcome::impossible ? ": cannot happen" : ": not handled";
    }
    return text;
  }

  [[nodiscard]] std::vector<std::string> branches_of(const Option& option, const std::string& poll,
                                                     std::vector<std::string> statements) const {
    std::vector<std::string> branches;
    const auto add = [&](const Expr& condition, const std::vector<std::string>& body, std::size_t next_leaf) {
      if (condition->range.max == 0) return;
      const std::string test = condition.is(1) ? poll
                               : poll.empty()  ? terms_.expression(condition)
                                               : poll + " && " + terms_.expression(condition, 2);
      branches.push_back(fmt::format("d_step {{ {} -> {} }}; goto {}", test.empty() ? "true" : test,
                                     fmt::join(body, "; "), label_of(next_leaf)));
    };
    const Expr condition = guarded::all_of({option.guard, option.room});
    const Expr defined = is_defined(condition);
    add(negation(defined), {"assert(false)"}, option.leaf);
    if (option.outcome == Outcome::defer || (option.outcome == Outcome::ignore && statements.empty())) return branches;
    if (option.outcome == Outcome::impossible || option.outcome == Outcome::undecided) statements = {"assert(false)"};
    for (const Action& action : option.effect.actions) add_statements(action, statements);
    if (statements.empty()) statements = {"skip"};
    add(guarded::all_of({defined, condition}), statements, option.next_leaf);
    return branches;
  }

  void add_statements(const Action& action, std::vector<std::string>& statements) const {
    std::vector<Expr> checks;
    for_each_expression(action, [&](const Expr& part) { checks.push_back(is_defined(part)); });
    const Expr defined = all_of(checks);
    if (!defined.is(1)) statements.push_back(fmt::format("assert({})", terms_.expression(defined)));
    if (defined.is(0)) return;
    if (const auto* assignment = std::get_if<Assignment>(&action)) {
      statements.push_back(fmt::format("{} = {}", terms_.element(assignment->variable, assignment->index),
                                       terms_.value(assignment->variable, assignment->value)));
      return;
    }
    const auto& send = std::get<Send>(action);
    const Machine& receiver = design_.machines[send.machine];
    const Machine::Queue queue = receiver.queue.value_or(Machine::Queue{});
    const Expr length = design_.read(queue.length, send.instance);
    const std::string message = terms_.message(send.machine, design_.message_of(send));
    const std::string push =
        terms_.uses_channel(send.machine)
            ? fmt::format("{}!{}", terms_.channel(send.machine, send.instance), message)
            : fmt::format("{} = {}; {}++", terms_.element(queue.items, (send.instance * receiver.capacity) + length),
                          message, terms_.expression(length));
    statements.push_back(receiver.when_full == Machine::WhenFull::wait
                             ? push
                             : fmt::format("if :: {} -> {} :: else -> {} fi",
                                           terms_.expression(less(length, receiver.capacity)), push,
                                           receiver.when_full == Machine::WhenFull::drop ? "skip" : "assert(false)"));
  }

  const System& system_;
  const Design& design_;
  const Process& process_;
  const Machine& machine_;
  const PromelaTerms& terms_;
  std::size_t& branches_;
  const Budget& budget_;
  std::string out_;
};

}  // namespace

std::string promela_process_body(const System& system, const Process& process, const PromelaTerms& terms,
                                 std::size_t& branches, const Budget& budget) {
  return ProcessWriter(system, process, terms, branches, budget).write();
}

}  // namespace hanrei::tables
