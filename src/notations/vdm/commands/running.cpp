#include <fmt/format.h>

#include "notations/vdm/commands/commands.hpp"
#include "notations/vdm/commands/session.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::exec {
namespace {

constexpr std::string_view prompt_help =
    "EXPRESSION              evaluate it; the state stays for the next one\n"
    "TRACE                   run the tests of the trace with this name\n"
    "create NAME := EXPR     keep a value under a name\n"
    "init                    go back to the initial state\n"
    "coverage                show how much has been run\n"
    "quit\n";

// A run that fails changes nothing.
engine::Result evaluate(Session& session, const Definition& entry, const std::function<void(const Value&)>& keep = {}) {
  Machine& machine = session.machine;
  engine::Result result;
  const World before = machine.world;
  try {
    if (entry.kind == DefinitionKind::trace) return run_tests(session, entry);
    const Value value = machine.run(session.main(&entry));
    if (keep) keep(value);
    result.value = show(value, machine.world.objects);
    const auto left =
        std::ranges::count_if(machine.world.threads, [](const Thread& one) { return !one.frames.empty(); });
    if (left > 0) {
      result.diagnostics.push_back(
          {Severity::warning,
           {},
           fmt::format("the expression ended before {} did; 'check -e' follows every thread to its end",
                       counted(left, "other thread")),
           "threads-left"});
    }
  } catch (const Fault& fault) {
    result.checks.push_back(session.failed_check("run", fault));
    machine.world = before;
  }
  return result;
}

engine::Result create_variable(Session& session, std::string_view line) {
  const std::size_t sign = line.find(":=");
  const std::string name(trim(line.substr(0, sign)));
  if (sign == std::string_view::npos || name.empty() || contains(name, " "))
    throw InputError({}, "'create' needs a name and a value", "write 'create NAME := EXPRESSION'");
  const Definition& entry = session.specification->add_expression(std::string(line.substr(sign + 2)));
  return evaluate(session, entry, [&](const Value& value) {
    const Definition& variable = session.specification->add_variable(name, entry.body->type);
    session.machine.static_variable(session.program.variable(variable)) = value;
  });
}

engine::Result answer(Session& session, std::string_view line, engine::Terminal& terminal) {
  engine::Result result;
  if (is_one_of(line, {"help", "?"})) {
    terminal.print(prompt_help);
  } else if (line == "init") {
    session.machine.world = {};
  } else if (line == "coverage") {
    result.exhibits = coverage_of(session);
    for (engine::Exhibit& exhibit : result.exhibits) exhibit.is_detail = false;
  } else if (line.starts_with("create ")) {
    result = create_variable(session, line.substr(line.find(' ')));
  } else if (!line.empty()) {
    if (line.starts_with("print ")) line.remove_prefix(line.find(' '));
    result = evaluate(session, session.entry(std::string(line)));
  }
  for (const engine::Check& check : result.checks) {
    if (!check.reason.empty()) terminal.print("inconclusive: " + check.reason + "\n");
  }
  return result;
}

void converse(Session& session, engine::Terminal& terminal) {
  while (const auto line = terminal.ask("vdm> ")) {
    if (is_one_of(trim(*line), {"quit", "q"})) return;
    try {
      const engine::Result result = answer(session, trim(*line), terminal);
      terminal.show(result);
      if (result.summary) terminal.print(result.summary->text + "\n");
    } catch (const InputError& error) {
      terminal.show({.diagnostics = error.faults()});
    }
  }
}

}  // namespace

std::vector<engine::Exhibit> coverage_of(const Session& session) {
  const Program& program = session.program;
  std::map<const Definition*, std::set<const Node*>> parts;
  for (const auto& [origin, routine] : program.routines()) {
    for (const Routine::Probe& probe : routine.probes) parts[origin.definition].insert(probe.node);
  }
  engine::Exhibit coverage{"coverage", "Statements and branches that were run", {"definition", "run"}, {}, true};
  engine::Exhibit unreached{"unreached", "Not run", {"definition", "line", "text"}, {}, true};
  for (const Definition& definition : program.spec().definitions) {
    const bool is_code = is_callable(&definition) || definition.kind == DefinitionKind::thread;
    if (!is_code || definition.owner == nullptr || definition.owner->is_library || definition.is_local ||
        definition.role != Role::written || definition.body == nullptr ||
        definition.body->kind == Kind::not_yet_specified || definition.body->kind == Kind::left_to_subclasses)
      continue;
    const std::string name = definition.kind == DefinitionKind::thread ? "the thread of " + definition.owner->name
                                                                       : qualified_name(definition);
    const std::set<const Node*>& all = parts[&definition];
    const auto is_run = [&](const Node* part) { return program.reached.contains(part); };
    const auto run = std::ranges::count_if(all, is_run);
    const auto tone = run == 0                ? engine::Tone::bad
                      : run < std::ssize(all) ? engine::Tone::doubtful
                                              : engine::Tone::good;
    coverage.rows.push_back({{name, run == 0 ? "none" : fmt::format("{} of {}", run, all.size())},
                             program.spec().place(definition.position),
                             tone});
    const std::function<void(const Node&)> list_outermost = [&](const Node& node) {
      if (!all.contains(&node) || is_run(&node)) {
        for (const Node* child : children(node)) list_outermost(*child);
        return;
      }
      const std::string_view text = program.spec().text(node);
      unreached.rows.push_back(
          {{name, std::to_string(node.position.line), single_line(text.substr(0, text.find('\n')))},
           program.spec().place(node.position),
           engine::Tone::bad});
    };
    if (tone == engine::Tone::doubtful) list_outermost(*definition.body);
  }
  return {std::move(coverage), std::move(unreached)};
}

engine::Result run_request(const engine::Request& request, const Budget& budget, engine::Terminal& terminal,
                           std::shared_ptr<const engine::Original>& original, Diagnostics& diagnostics) {
  Session session(request, {}, budget, diagnostics);
  original = text_of(session.program.spec());
  session.machine.surroundings.print = [&](std::string_view text) { terminal.print(text); };
  engine::Result result;
  if (request.expression) {
    result = evaluate(session, session.entry(*request.expression));
  } else {
    converse(session, terminal);
  }
  std::ranges::move(coverage_of(session), std::back_inserter(result.exhibits));
  return result;
}

}  // namespace hanrei::vdm::exec
