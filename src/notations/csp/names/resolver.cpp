#include "notations/csp/names/resolver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {

void Resolver::resolve(std::span<const Declaration> prelude, std::span<const Declaration> script,
                       std::span<const Expr> queries) {
  Scope& built_in = scopes_.emplace_back();
  declare(prelude, {built_in, jobs_});
  program_.after_time = hidden("After");
  const Block top{scopes_.emplace_back(Scope{&built_in}), jobs_};
  declare(script, top);
  for (const Expr& query : queries)
    program_.queries.push_back(define(Definition::Form::value, query.span, moved(query), top));
  // Both lists grow meanwhile.
  for (std::size_t i = 0; i < instances_.size(); ++i) members_of(*instances_[i]);  // NOLINT(modernize-loop-convert)
  ErrorCollector errors;
  for (const Job& job : jobs_) {
    pop_to(0, 0);
    outermost_ = job.definition;
    errors.attempt([&] { run(job); });
  }
  errors.throw_if_any();
  find_captures(program_);
}

DefinitionId Resolver::hidden(std::string_view name) const {
  return scopes_.front().names.at("Hidden").members->names.find(name)->second.number;
}

Resolver::Meaning* Resolver::find(std::string_view name, Scope& scope) {
  if (const auto local = locals_.find(std::string(name)); local != locals_.end() && !local->second.empty())
    return &local->second.back();
  for (Scope* outer = &scope; outer != nullptr; outer = outer->parent) {
    if (const auto found = outer->names.find(name); found != outer->names.end()) return &found->second;
  }
  return nullptr;
}

Resolver::Meaning& Resolver::look_up(const Expr& name, Scope& scope) {
  const std::string path = replace_all(name.name, "::", ":");
  const std::vector<std::string_view> steps = split(path, ':');
  Meaning* meaning = find(steps[0], scope);
  if (meaning == nullptr) {
    std::vector<std::string> known = local_names_;
    for (const Scope* outer = &scope; outer != nullptr; outer = outer->parent) {
      for (const auto& entry : outer->names) known.push_back(entry.first);
    }
    const auto near = near_miss(steps[0], known);
    const bool is_of_fdr = scopes_.front().names.at("Functions").members->names.contains(steps[0]);
    program_.sources.fail(name.span, quoted_text(steps[0]) + " is not defined",
                          is_of_fdr            ? fmt::format("add the line 'transparent {}'", steps[0])
                          : steps[0] == "tock" ? "add the line 'channel tock'"
                          : near               ? "did you mean " + quoted_text(*near) + "?"
                                               : "");
  }
  for (std::size_t i = 1; i < steps.size(); ++i) {
    const auto fail = [&](const std::string& fault) {
      program_.sources.fail(name.span, quoted_text(steps[i - 1]) + fault);
    };
    if (meaning->source == nullptr) fail(" is not a module");
    Scope& members = members_of(*meaning);
    if (meaning->form == Meaning::Form::module && !meaning->source->parts.empty())
      fail(" has parameters, so only an instance of it can be used");
    bool is_inside = false;
    for (const Scope* outer = &scope; outer != nullptr; outer = outer->parent)
      is_inside |= outer->module == members.module;
    if (is_inside && meaning->form == Meaning::Form::instance) fail(" is an instance of the module that uses it");
    const auto found = members.names.find(steps[i]);
    if (found == members.names.end() || !(found->second.is_exported || is_inside))
      fail(" does not export " + quoted_text(steps[i]));
    meaning = &found->second;
  }
  return *meaning;
}

void Resolver::push(const std::string& name, const Meaning& meaning) {
  locals_[name].push_back(meaning);
  local_names_.push_back(name);
}

void Resolver::pop_to(std::size_t names, std::uint32_t depth) {
  for (; local_names_.size() > names; local_names_.pop_back()) locals_[local_names_.back()].pop_back();
  depth_ = depth;
}

void Resolver::run(const Job& job) {
  budget_.check();
  const Job outer = std::exchange(at_, job);
  Definition& defined = program_.definitions[job.definition];
  defined.frame_size = depth_;
  resolve_type(defined.annotation);
  for (Expr& clause : defined.clauses) {
    if (defined.form == Definition::Form::function) {
      resolve_clause(clause);
      const auto count = [](const Expr& part) { return part.op == Op::list ? part.parts.size() + 1 : 0; };
      if (!std::ranges::equal(clause.parts, defined.clauses[0].parts, {}, count, count))
        program_.sources.fail(clause.span, "this clause takes another number of arguments than the first");
    } else if (defined.form == Definition::Form::subtype) {
      Expr fields = std::move(clause.parts[0]);
      resolve_name(clause);
      if (clause.op != Op::symbol || program_.definitions[clause.number].form != Definition::Form::constructor)
        program_.sources.fail(clause.span, "a subtype is made of a datatype's constructors, and this is none");
      resolve_expression(fields);
      clause.parts = moved(std::move(fields));
    } else {
      resolve_expression(clause);
    }
  }
  at_ = outer;
}

Expr Resolver::reference(DefinitionId definition, const Expr& at) {
  const Definition& defined = program_.definitions[definition];
  if (!defined.is_local) program_.definitions[outermost_].uses.push_back(definition);
  return {.op = defined.is_symbol() ? Op::symbol : Op::definition,
          .span = at.span,
          .number = definition,
          .depth = at.depth};
}

void Resolver::resolve_name(Expr& expr) {
  if (at_.timing && is_one_of(expr.name, {"STOP", "SKIP", "WAIT", "timed_priority"})) {
    const Meaning* meaning = find(expr.name, *at_.scope);
    if (meaning == nullptr || is_in_prelude(meaning->span)) {
      const char* timed = expr.name == "STOP"   ? "Stop"
                          : expr.name == "SKIP" ? "Skip"
                          : expr.name == "WAIT" ? "Wait"
                                                : "Urgent";
      expr.parts = moved(reference(hidden(timed), expr), reference(at_.timing->tock, expr));
      expr.op = Op::apply;
      return;
    }
  }
  const Meaning& meaning = look_up(expr, *at_.scope);
  if (meaning.source != nullptr) program_.sources.fail(expr.span, quoted_text(expr.name) + " is a module, not a value");
  if (meaning.form == Meaning::Form::definition) {
    expr = reference(meaning.number, expr);
  } else {
    expr.op = Op::local;
    expr.number = meaning.number;
  }
}

void Resolver::resolve_clause(Expr& clause) {
  const std::size_t names = local_names_.size();
  const std::uint32_t depth = clause.depth = depth_;
  for (Expr& group : std::span(clause.parts).first(clause.parts.size() - 1)) {
    for (Expr& pattern : group.parts) resolve_pattern(pattern, depth);
  }
  resolve_expression(clause.parts.back());
  pop_to(names, depth);
}

// A lambda becomes a let with one nameless function.
void Resolver::resolve_let(Expr& expr) {
  Scope scope{.parent = at_.scope, .is_generic = at_.scope->is_generic, .is_local = true};
  std::vector<Job> jobs;
  const Block block{scope, jobs, at_.timing};
  const Span span = expr.span;
  if (expr.op == Op::lambda) {
    const DefinitionId function = define(Definition::Form::function, span, moved(std::move(expr)), block);
    expr = node(Op::let, span, moved(Expr{.op = Op::definition, .span = span, .number = function}));
    expr.depth = depth_;
  } else {
    declare(*std::exchange(expr.declarations, nullptr), block);
  }
  for (const auto& [name, meaning] : scope.names) push(name, meaning);
  Expr list = node(Op::list, span);
  for (const Job& job : jobs) {
    run({job.definition, at_.scope, job.timing});
    list.parts.push_back({.op = Op::integer, .span = span, .number = job.definition});
  }
  resolve_expression(expr.parts[0]);
  expr.parts.push_back(std::move(list));
}

void Resolver::resolve_expression(Expr& expr) {
  const std::size_t names = local_names_.size();
  const std::uint32_t depth = expr.depth = depth_;
  switch (expr.op) {
    case Op::name: resolve_name(expr); return;
    case Op::definition: expr = reference(expr.number, expr); return;
    case Op::wildcard:
    case Op::both: program_.sources.fail(expr.span, "this can only be a pattern");
    case Op::lambda:
    case Op::let: resolve_let(expr); break;
    case Op::list:
      // What its parts bind stays in scope for the rest of the expression that it is a part of.
      for (Expr& part : expr.parts) {
        if (part.op != Op::generator && part.op != Op::input && part.op != Op::choose) {
          resolve_expression(part);
          continue;
        }
        part.depth = depth_;
        resolve_expression(part.parts[0]);
        resolve_pattern(part.parts[1], depth);
      }
      return;
    default:
      for (Expr& part : expr.parts) resolve_expression(part);
  }
  pop_to(names, depth);
  if (at_.timing) make_timed(expr, *at_.timing);
}

// The translation of timed CSP into tock-CSP: time passes in both operands of an operator at once.
void Resolver::make_timed(Expr& expr, Timing timing) {
  const auto timed_name = [&](const char* name) {
    Expr process = name_node(name, expr.span);
    resolve_expression(process);
    return process;
  };
  const auto add_tock = [&](Expr& events) {
    const Span span = expr.span;
    Expr tock =
        node(Op::set, span, moved(node(Op::list, span), node(Op::list, span, moved(reference(timing.tock, expr)))));
    const std::uint32_t depth = tock.depth = tock.parts[1].depth = std::max(events.depth, expr.depth);
    if (events.op != Op::nothing)
      tock = node(Op::apply, span,
                  moved(reference(scopes_.front().names.at("union").number, expr), std::move(events), std::move(tock)));
    (events = std::move(tock)).depth = depth;
  };
  if (expr.op == Op::stop) expr = timed_name("STOP");
  if (expr.op == Op::prefix) {
    expr.parts.push_back(reference(timing.tock, expr));
    expr.parts.push_back(timing.durations ? reference(*timing.durations, expr) : Expr{});
  }
  if (expr.op == Op::external || expr.op == Op::parallel || expr.op == Op::interrupt) add_tock(expr.parts[0]);
  if (expr.op == Op::alphabetised) std::ranges::for_each(expr.parts[3].parts, add_tock);
  // What it is if it has no operands.
  if (expr.op == Op::external) expr.parts.push_back(timed_name("STOP"));
  if (expr.op == Op::parallel || expr.op == Op::alphabetised || expr.op == Op::sequential)
    expr.parts.push_back(timed_name("SKIP"));
}

std::optional<std::size_t> fixed_length(const Expr& pattern) {
  if (pattern.op == Op::sequence) return pattern[1].parts.size();
  if (pattern.op != Op::concatenate && pattern.op != Op::both) return std::nullopt;
  const auto left = fixed_length(pattern[0]);
  const auto right = fixed_length(pattern[1]);
  if (pattern.op == Op::both) return left ? left : right;
  return left && right ? std::optional(*left + *right) : std::nullopt;
}

void Resolver::resolve_pattern(Expr& pattern, std::uint32_t first_slot) {
  const auto refuse_unless = [&](bool is_right, const std::string& fault) {
    if (!is_right) program_.sources.fail(pattern.span, fault);
  };
  switch (pattern.op) {
    case Op::name: break;
    case Op::minus:
      refuse_unless(pattern[0].op == Op::integer, "only a number can be negated in a pattern");
      pattern = {.op = Op::integer, .span = pattern.span, .number = -pattern[0].number};
      return;
    case Op::set: refuse_unless(pattern[1].parts.size() < 2, "a set pattern has at most one member"); [[fallthrough]];
    case Op::sequence:
      refuse_unless(pattern[0].parts.empty(), "a comprehension cannot be a pattern");
      for (Expr& item : pattern.parts[1].parts) resolve_pattern(item, first_slot);
      return;
    case Op::concatenate:
      refuse_unless(fixed_length(pattern[0]) || fixed_length(pattern[1]), "one side of ^ must have a fixed length");
      [[fallthrough]];
    case Op::integer:
    case Op::boolean:
    case Op::character:
    case Op::wildcard:
    case Op::both:
    case Op::tuple:
    case Op::dot:
      for (Expr& part : pattern.parts) resolve_pattern(part, first_slot);
      return;
    default: refuse_unless(false, "this cannot be a pattern");
  }
  const Meaning* old = contains(pattern.name, "::") ? &look_up(pattern, *at_.scope) : find(pattern.name, *at_.scope);
  if (old != nullptr && old->form == Meaning::Form::definition && program_.definitions[old->number].is_symbol()) {
    pattern = reference(old->number, pattern);
  } else if (old != nullptr && is_in_prelude(old->span) && is_one_of(pattern.name, {"True", "False"})) {
    pattern = {.op = Op::boolean, .span = pattern.span, .number = pattern.name == "True" ? 1 : 0};
  } else {
    refuse_unless(!contains(pattern.name, "::"), "a qualified name in a pattern must be a channel or a constructor");
    refuse_unless(old == nullptr || old->form != Meaning::Form::variable || old->number < first_slot,
                  quoted_text(pattern.name) + " is bound twice here");
    pattern.op = Op::binder;
    pattern.number = depth_;
    push(pattern.name, {Meaning::Form::variable, depth_++, pattern.span});
    std::uint32_t& frame_size = program_.definitions[at_.definition].frame_size;
    frame_size = std::max(frame_size, depth_);
  }
}

// The names that stay are those of built-in types, and of variables.
void Resolver::resolve_type(Expr& type) {
  for (Expr& part : std::span(type.parts).first(type.op == Op::type_scheme ? 1 : type.parts.size())) resolve_type(part);
  if (type.op != Op::name || type.number != 0) return;
  const Meaning* meaning = contains(type.name, "::") ? &look_up(type, *at_.scope) : find(type.name, *at_.scope);
  if (meaning != nullptr && meaning->form == Meaning::Form::definition &&
      program_.definitions[meaning->number].form >= Definition::Form::datatype) {
    type = reference(meaning->number, type);
  } else if (contains(type.name, "::")) {
    program_.sources.fail(type.span, quoted_text(type.name) + " is not a type");
  }
}

}  // namespace hanrei::csp
