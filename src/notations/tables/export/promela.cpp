#include "notations/tables/export/promela.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/export/promela_process.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

class PromelaWriter {
 public:
  PromelaWriter(const TableModel& model, const Budget& budget, Diagnostics& diagnostics)
      : model_(model),
        system_(model.system()),
        design_(*system_.design),
        budget_(budget),
        diagnostics_(diagnostics),
        terms_(system_),
        initial_(model.initial_states()) {
    is_channel_.resize(system_.variables.size());
    for (std::size_t i = 0; i < design_.machines.size(); ++i) {
      const auto& queue = design_.machines[i].queue;
      if (queue && terms_.uses_channel(i)) is_channel_[queue->length] = is_channel_[queue->items] = true;
    }
    needs_init_ = initial_.size() > 1 || !queued_at_start(initial_.front()).empty();
  }

  std::string write(std::span<const engine::Goal> goals) && {
    out_ =
        "/* Written by hanrei. To check it: spin -o2 -run -m1000000 FILE\n"
        "   A step that reads the environment has a branch for each value, so the environment is no part of the "
        "state.\n"
        "   Faults are failed assertions, and a deadlock is an invalid end state. */\n\n" +
        terms_.definitions() + "\n";
    write_variables();
    write_processes();
    write_monitor(goals);
    if (needs_init_) write_init();
    return std::move(out_);
  }

 private:
  void write_variables() {
    for (const Variable& variable : system_.variables) {
      const guarded::Variable& storage = variable.storage;
      if (is_channel_[storage.id] || (storage.range.size() == 1 && variable.role != Variable::Role::internal)) continue;
      std::vector<std::string> values;
      values.reserve(storage.length);
      for (std::size_t i = 0; i < storage.length; ++i)
        values.push_back(std::to_string(model_.read(initial_.front(), storage.id, i)));
      const bool is_uniform = std::ranges::count(values, values.front()) == std::ssize(values);
      const std::string initial = is_uniform ? terms_.value(storage.id, model_.read(initial_.front(), storage.id, 0))
                                             : fmt::format("{{ {} }}", fmt::join(values, ", "));
      out_ += fmt::format(
          "{} {}{} = {}; {}\n", promela_type(storage.range), terms_.variable(storage.id),
          storage.length == 1 ? "" : fmt::format("[{}]", storage.length), initial,
          promela_comment(variable.role == Variable::Role::internal ? "queue of " + variable.name
                                                                    : variable.name + ": " + variable.domain->show()));
    }
    for (std::size_t i = 0; i < design_.machines.size(); ++i) {
      const Machine& machine = design_.machines[i];
      if (!machine.queue || !terms_.uses_channel(i)) continue;
      const Interval codes{0, std::max<Integer>(2, system_.variables[machine.queue->items].storage.range.max)};
      out_ += fmt::format("chan {}{} = [{}] of {{ {} }};\n", terms_.variable(machine.queue->items),
                          machine.count == 1 ? "" : fmt::format("[{}]", machine.count), machine.capacity,
                          promela_type(codes));
    }
  }

  void add_proctype(std::string_view name, std::string_view title, const std::string& body) {
    proctypes_.push_back(terms_.identifier("p", name));
    out_ += fmt::format("\n{}\n{}proctype {}() {{\n{}}}\n", promela_comment(title), needs_init_ ? "" : "active ",
                        proctypes_.back(), body);
  }

  void write_processes() {
    constexpr std::size_t most_processes = 250;
    if (system_.processes.size() > most_processes)
      throw InputError({}, fmt::format("SPIN cannot run more than {} machines", most_processes));
    std::size_t branches = 0;
    for (const Process& process : system_.processes) {
      const Machine& machine = system_.machine_of(process);
      add_proctype(
          terms_.machine(process.machine) + (machine.has_instances ? fmt::format("_{}", process.instance) : ""),
          machine.instance_name(process.instance), promela_process_body(system_, process, terms_, branches, budget_));
      if (!machine.is_environment || process.instance > 0) continue;
      warn(machine.place,
           machine.name + " is exported as a process, so SPIN misses a deadlock during which it can move");
    }
  }

  // It never moves while all is well, so it adds no states.
  void write_monitor(std::span<const engine::Goal> goals) {
    std::string branches;
    const auto add = [&](const std::string& test, const std::string& remark) {
      branches += fmt::format("  :: d_step {{ {} -> assert(false) }} {}\n", test, promela_comment(remark));
    };
    for (const engine::Goal& goal : goals) {
      const bool is_about_states =
          goal.form == engine::Goal::Form::always || goal.form == engine::Goal::Form::reachable;
      const Expr condition = is_about_states ? design_.properties.condition(goal.predicate) : Expr();
      const Expr defined = is_defined(condition);
      if (goal.form == engine::Goal::Form::always) {
        add(terms_.expression(negation(guarded::all_of({defined, condition}))), goal.name + ": " + goal.statement);
      } else if (goal.form == engine::Goal::Form::reachable) {
        const std::string macro = terms_.identifier("REACH", goal.name);
        branches += fmt::format("#ifdef {}\n", macro);
        add(terms_.expression(guarded::all_of({defined, condition})),
            fmt::format("with spin -D{}, an error here shows: {}", macro, goal.statement));
        branches += "#endif\n";
      } else if (goal.form != engine::Goal::Form::safety) {
        warn(goal.place, quoted_text(goal.name) + " is not exported: only always, never and reachable are");
      }
    }
    const Expr rest = at_rest(design_);
    if (!rest.constant() &&
        std::ranges::any_of(design_.machines, [](const Machine& machine) { return machine.queue.has_value(); })) {
      add("timeout && " + terms_.expression(negation(rest), 2), "a deadlock, perhaps only by an event left in a queue");
    }
    if (!branches.empty() || system_.processes.empty())
      add_proctype("properties", "The properties", "end:\n  do\n  :: false\n" + branches + "  od\n");
  }

  [[nodiscard]] std::vector<std::string> queued_at_start(const engine::State& state) const {
    std::vector<std::string> sends;
    for (const Process& process : system_.processes) {
      const Machine& machine = system_.machine_of(process);
      if (!machine.queue || !terms_.uses_channel(process.machine)) continue;
      for (Integer i = 0; i < model_.read(state, machine.queue->length, process.instance); ++i) {
        const Integer message =
            model_.read(state, machine.queue->items, (std::size_t{process.instance} * machine.capacity) + i);
        sends.push_back(terms_.channel(process.machine, process.instance) + "!" +
                        terms_.message(process.machine, message));
      }
    }
    return sends;
  }

  void write_init() {
    out_ +=
        "\n/* The entry actions of the initial states. SPIN counts one state more, before them. */\ninit {\n  atomic "
        "{\n    if\n";
    for (const engine::State& state : initial_) {
      std::vector<std::string> statements = queued_at_start(state);
      for (const Variable& variable : system_.variables) {
        const std::uint32_t id = variable.storage.id;
        for (std::uint32_t i = 0; i < variable.storage.length && !is_channel_[id]; ++i) {
          const Integer value = model_.read(state, id, i);
          if (value != model_.read(initial_.front(), id, i))
            statements.push_back(terms_.element(id, i) + " = " + terms_.value(id, value));
        }
      }
      if (statements.empty()) statements = {"skip"};
      out_ += fmt::format("    :: {}\n", fmt::join(statements, "; "));
    }
    out_ += "    fi;\n";
    for (const std::string& name : proctypes_) out_ += fmt::format("    run {}();\n", name);
    out_ += "  }\n}\n";
  }

  void warn(const Place& place, std::string message) {
    diagnostics_.push_back({Severity::warning, place, std::move(message), "export"});
  }

  const TableModel& model_;
  const System& system_;
  const Design& design_;
  const Budget& budget_;
  Diagnostics& diagnostics_;
  PromelaTerms terms_;
  std::vector<engine::State> initial_;
  std::vector<bool> is_channel_;  // by variable
  bool needs_init_ = false;
  std::vector<std::string> proctypes_;
  std::string out_;
};

}  // namespace

std::string to_promela(const TableModel& model, std::span<const engine::Goal> goals, const Budget& budget,
                       Diagnostics& diagnostics) {
  return PromelaWriter(model, budget, diagnostics).write(goals);
}

}  // namespace hanrei::tables
