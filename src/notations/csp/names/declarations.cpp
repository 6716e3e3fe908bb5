#include <fmt/format.h>

#include "notations/csp/names/resolver.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

constexpr std::size_t most_definitions = 1'000'000;
constexpr std::size_t most_instances = 10'000;

// A type that the user's own names cannot hide.
Expr built_in_type(const std::string& name, Span span) {
  Expr type = name_node(name, span);
  type.number = 1;
  return type;
}

}  // namespace

DefinitionId Resolver::define(Definition::Form form, Span span, std::vector<Expr> clauses, const Block& block) {
  budget_.check();
  if (program_.definitions.size() == most_definitions)
    program_.sources.fail(span, "the script and its instances have more than 1,000,000 definitions");
  const auto id = static_cast<DefinitionId>(program_.definitions.size());
  program_.definitions.push_back({.form = form,
                                  .span = span,
                                  .clauses = std::move(clauses),
                                  .is_local = block.scope.is_local,
                                  .is_generic = block.scope.is_generic,
                                  .depth = depth_});
  block.jobs.push_back({id, &block.scope, block.timing});
  return id;
}

DefinitionId Resolver::define_typed(Expr value, Expr type, const Block& block) {
  const Span span = value.span;
  const DefinitionId id = define(Definition::Form::value, span, moved(std::move(value)), block);
  program_.definitions[id].annotation = node(Op::type_scheme, span, moved(std::move(type)));
  return id;
}

void Resolver::enter(Scope& scope, const std::string& name, const Meaning& meaning) const {
  const auto [entry, is_new] = scope.names.try_emplace(name, meaning);
  if (is_new) return;
  const Place first = program_.sources.place(entry->second.span);
  program_.sources.fail(meaning.span,
                        fmt::format("{} is also defined at {}:{}", quoted_text(name), first.file, first.line),
                        "rename one; the clauses of a function must stand together");
}

void Resolver::give_name(DefinitionId definition, const std::string& name, bool is_exported, const Block& block) {
  Definition& defined = program_.definitions[definition];
  defined.name = block.scope.prefix + name;
  enter(block.scope, name, {Meaning::Form::definition, definition, defined.span, is_exported});
}

// Symbols come first, because a pattern binds only the names that are not theirs.
void Resolver::declare(std::span<const Declaration> declarations, const Block& block) {
  declare_symbols(declarations, block);
  declare_values(declarations, block);
  annotate(declarations, block);
}

void Resolver::declare_symbols(std::span<const Declaration> declarations, const Block& block) {
  using Form = Definition::Form;
  for (const Declaration& declared : declarations) {
    if (declared.form == Declaration::Form::timed) declare_symbols(declared.members, block);
    if (declared.form == Declaration::Form::channel)
      give_name(define(Form::channel, declared.span, declared.parts, block), declared.name, declared.is_exported,
                block);
    if (declared.form != Declaration::Form::datatype) continue;
    const DefinitionId datatype = define(Form::datatype, declared.span, {}, block);
    give_name(datatype, declared.name, declared.is_exported, block);
    for (const Expr& clause : declared.parts) {
      const DefinitionId constructor = define(Form::constructor, clause.span, clause.parts, block);
      give_name(constructor, clause.name, declared.is_exported, block);
      program_.definitions[constructor].datatype = datatype;
      program_.definitions[constructor].uses.push_back(datatype);
      program_.definitions[datatype].uses.push_back(constructor);
      program_.definitions[datatype].clauses.push_back({.op = Op::symbol, .span = clause.span, .number = constructor});
    }
  }
}

void Resolver::declare_values(std::span<const Declaration> declarations, const Block& block) {
  using Form = Definition::Form;
  for (const Declaration& declared : declarations) {
    const auto define_named = [&](Form form, std::vector<Expr> clauses) {
      give_name(define(form, declared.span, std::move(clauses), block), declared.name, declared.is_exported, block);
    };
    switch (declared.form) {
      case Declaration::Form::value:
        if (declared.parts[0].op == Op::name && !contains(declared.name, "::")) {
          define_named(Form::value, moved(declared.parts[1]));
        } else {
          declare_pattern(declared.parts[0], define(Form::value, declared.span, moved(declared.parts[1]), block),
                          declared.is_exported, block);
        }
        break;
      case Declaration::Form::function: define_named(Form::function, declared.parts); break;
      case Declaration::Form::subtype: define_named(Form::subtype, declared.parts); break;
      case Declaration::Form::nametype: define_named(Form::nametype, declared.parts); break;
      case Declaration::Form::transparent:
      case Declaration::Form::external: declare_function_of_fdr(declared, block); break;
      case Declaration::Form::assertion: declare_claim(declared, block); break;
      case Declaration::Form::module:
      case Declaration::Form::instance: declare_module(declared, block); break;
      case Declaration::Form::timed: {
        const Span span = declared.span;
        Timing timing{define_typed(name_node("tock", span), built_in_type("Event", span), block)};
        if (declared.parts[0].op != Op::nothing) {
          timing.durations = define_typed(
              declared.parts[0],
              node(Op::function_type, span, moved(built_in_type("Event", span), built_in_type("Int", span))), block);
        }
        declare_values(declared.members, {block.scope, block.jobs, timing});
        break;
      }
      default: break;
    }
  }
}

void Resolver::variables_of(const Expr& pattern, Scope& scope, std::vector<const Expr*>& found) {
  for (const Expr& part : pattern.parts) variables_of(part, scope, found);
  if (pattern.op != Op::name || contains(pattern.name, "::")) return;
  const Meaning* meaning = find(pattern.name, scope);
  if (meaning == nullptr || meaning->form != Meaning::Form::definition ||
      !program_.definitions[meaning->number].is_symbol())
    found.push_back(&pattern);
}

// Each variable x becomes (\ pattern @ x)(whole).
void Resolver::declare_pattern(const Expr& pattern, DefinitionId whole, bool is_exported, const Block& block) {
  const auto define_part = [&](Expr part) {
    const Span span = part.span;
    Expr pick = node(Op::lambda, span, moved(node(Op::list, span, moved(pattern)), std::move(part)));
    const Expr source{.op = Op::definition, .span = program_.definitions[whole].span, .number = whole};
    return define(Definition::Form::value, span, moved(node(Op::apply, span, moved(std::move(pick), source))), block);
  };
  std::vector<const Expr*> variables;
  variables_of(pattern, block.scope, variables);
  for (const Expr* variable : variables) give_name(define_part(*variable), variable->name, is_exported, block);
  if (variables.empty()) define_part(node(Op::boolean, pattern.span));
}

void Resolver::declare_function_of_fdr(const Declaration& declared, const Block& block) {
  const auto& functions = scopes_.front().names.at("Functions").members->names;
  const auto found = functions.find(declared.name);
  if (found == functions.end()) {
    std::vector<std::string> names;
    names.reserve(functions.size());
    for (const auto& entry : functions) names.push_back(entry.first);
    program_.sources.fail(declared.span, "there is no built-in function " + quoted_text(declared.name),
                          did_you_mean(declared.name, names));
  }
  const auto old = block.scope.names.find(declared.name);
  if (old != block.scope.names.end() && old->second.number == found->second.number) return;
  enter(block.scope, declared.name,
        {Meaning::Form::definition, found->second.number, declared.span, declared.is_exported});
}

void Resolver::declare_claim(const Declaration& declared, const Block& block) {
  const Span span = declared.span;
  const auto events = [&](Op collection) { return node(collection, span, moved(built_in_type("Event", span))); };
  Claim claim{declared.assertion, define_typed(declared.parts[0], built_in_type("Proc", span), block)};
  if (declared.parts[1].op != Op::nothing) {
    const bool is_trace = declared.assertion.form == Assertion::Form::has_trace;
    claim.subject =
        define_typed(declared.parts[1], is_trace ? events(Op::sequence) : built_in_type("Proc", span), block);
  }
  if (declared.parts[2].op != Op::nothing) claim.below_tau = define_typed(declared.parts[2], events(Op::set), block);
  program_.claims.push_back(std::move(claim));
}

void Resolver::declare_module(const Declaration& declared, const Block& block) {
  const bool is_instance = declared.form == Declaration::Form::instance;
  enter(block.scope, declared.name,
        {is_instance ? Meaning::Form::instance : Meaning::Form::module, 0, declared.span, declared.is_exported,
         &declared, &block.scope});
  Meaning& meaning = block.scope.names.at(declared.name);
  if (is_instance) {
    if (instances_.size() == most_instances)
      program_.sources.fail(declared.span, "there are more than 10,000 instances, counting those inside others");
    instances_.push_back(&meaning);
    return;
  }
  const bool is_generic = block.scope.is_generic || !declared.parts.empty();
  meaning.members = &scopes_.emplace_back(
      Scope{&block.scope, block.scope.prefix + declared.name + "::", &declared, &block.scope, is_generic});
  const Block inner{*meaning.members, jobs_, block.timing};
  for (const Expr& parameter : declared.parts)
    declare_pattern(parameter, define(Definition::Form::parameter, parameter.span, {}, inner), false, inner);
  declare(declared.members, inner);
}

Resolver::Scope& Resolver::members_of(Meaning& meaning) {
  if (meaning.members != nullptr) return *meaning.members;
  const Declaration& instance = *meaning.source;
  const auto fail = [&](const std::string& fault) { program_.sources.fail(instance.span, fault); };
  if (std::exchange(meaning.is_expanding, true)) fail("this instance is defined by itself");
  // An instance stands outside every expression, even if one is the first to need it.
  const auto locals = std::exchange(locals_, {});
  const std::uint32_t depth = std::exchange(depth_, 0);
  const Meaning& module = look_up(instance.parts[0], *meaning.home);
  if (module.form != Meaning::Form::module) fail(quoted_text(instance.parts[0].name) + " is not a module");
  for (const Scope* outer = meaning.home; outer != nullptr; outer = outer->instantiator) {
    if (outer->module == module.source) fail("a module cannot hold an instance of itself");
  }
  const std::vector<Expr>& parameters = module.source->parts;
  if (parameters.size() + 1 != instance.parts.size()) {
    fail(fmt::format("the module takes {}, but is given {}", counted(parameters.size(), "argument"),
                     instance.parts.size() - 1));
  }
  meaning.members = &scopes_.emplace_back(Scope{module.home, meaning.home->prefix + instance.name + "::", module.source,
                                                meaning.home, meaning.home->is_generic});
  const Block inner{*meaning.members, jobs_};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Expr& argument = instance.parts[i + 1];
    declare_pattern(parameters[i],
                    define(Definition::Form::value, argument.span, moved(argument), {*meaning.home, jobs_}), false,
                    inner);
  }
  declare(module.source->members, inner);
  locals_ = locals;
  depth_ = depth;
  return *meaning.members;
}

void Resolver::annotate(std::span<const Declaration> declarations, const Block& block) {
  for (const Declaration& declared : declarations) {
    if (declared.form == Declaration::Form::timed) annotate(declared.members, block);
    if (declared.form != Declaration::Form::annotation) continue;
    if (is_in_prelude(declared.span) && !block.scope.names.contains(declared.name))
      give_name(define(Definition::Form::native, declared.span, {}, block), declared.name, true, block);
    const auto found = block.scope.names.find(declared.name);
    if (found == block.scope.names.end() || found->second.form != Meaning::Form::definition)
      program_.sources.fail(declared.span,
                            quoted_text(declared.name) + " has a type here, but no definition beside it");
    Definition& defined = program_.definitions[found->second.number];
    if (is_in_prelude(defined.span) && !is_in_prelude(declared.span)) continue;
    if (defined.annotation.op != Op::nothing)
      program_.sources.fail(declared.span, quoted_text(declared.name) + " is given a type twice");
    defined.annotation = declared.parts[0];
  }
}

}  // namespace hanrei::csp
