#include "notations/promela/syntax/parser.hpp"

#include <fmt/format.h>

#include <utility>

#include "notations/promela/syntax/declarations.hpp"
#include "notations/promela/syntax/expressions.hpp"
#include "notations/promela/syntax/operands.hpp"
#include "notations/promela/syntax/statements.hpp"
#include "notations/promela/text/preprocessor.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

class Parser {
 public:
  Parser(const Tokens& tokens, Spec& spec, const Budget& budget, Diagnostics& diagnostics)
      : reading_(tokens, spec, budget, diagnostics), tokens_(reading_.tokens), spec_(spec) {
    // A proctype may be run, or referred to, before it is declared.
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      const bool is_named = tokens[i].is("proctype") || tokens[i].is("D_proctype");
      if (!is_named && !tokens[i].is("init")) continue;
      const Token& name = tokens[is_named ? i + 1 : i];
      if (is_named && name.kind == Token::Kind::name)
        reading_.declare(name, ProctypeName{static_cast<std::uint32_t>(spec.proctypes.size())});
      spec.proctypes.push_back({std::string(name.text), name});
    }
    reading_.locals.resize(spec.proctypes.size());
  }

  void read() {
    while (tokens_.peek().kind != Token::Kind::end) unit();
    // They may name what is declared after them.
    for (std::size_t i = 0; i < deferred_.size(); ++i) read_property(spec_.properties[i], deferred_[i]);
    run_late_checks();
    if (reading_.process_count_use && !spec_.properties.empty()) {
      reading_.diagnostics.push_back(
          {Severity::warning, spec_.sources.place_of(*reading_.process_count_use),
           "_nr_pr counts only processes; SPIN's verifier counts a claim too, and may give another verdict",
           "process-count"});
    }
    if (spec_.active.empty())
      tokens_.fail(tokens_.peek(), "the model starts no process", "make a proctype 'active', or add 'init'");
  }

  void read_condition(const Tokens& condition) {
    tokens_.put_back(condition);
    const Token start = tokens_.peek();
    const Term& term = spec_.conditions.emplace_back(read_value(reading_, {.probes = true}));
    if (tokens_.peek().kind != Token::Kind::end) tokens_.unexpected("an operator");
    if (term.has(Term::Form::timeout)) tokens_.fail(start, "'timeout' has no value in a state");
    run_late_checks();
  }

 private:
  void run_late_checks() {
    for (const auto& check : std::exchange(reading_.late_checks, {})) check();
  }

  void unit() {
    const Token start = tokens_.peek();
    if (tokens_.accept(";") || tokens_.accept("->")) return;
    if (tokens_.accept("typedef")) {
      read_typedef(reading_);
    } else if (tokens_.accept("inline")) {
      read_inline();
    } else if (tokens_.accept("ltl") || tokens_.accept("never")) {
      defer_property(start);
    } else if (tokens_.accept("trace") || tokens_.accept("notrace")) {
      if (spec_.trace) tokens_.fail(start, "a model can have only one trace or notrace assertion");
      read_monitor(spec_.trace.emplace(Proctype{std::string(start.text), start}));
    } else if (at_declaration(reading_)) {
      read_declaration(reading_, nullptr);
    } else if (start.is("active") || start.is("proctype") || start.is("D_proctype") || start.is("init")) {
      read_proctype();
    } else {
      tokens_.unexpected("a declaration, a proctype or a property");
    }
  }

  void read_inline() {
    const Token name = tokens_.expect_name("the name of the inline");
    Inline definition;
    tokens_.expect("(");
    while (!tokens_.accept(")")) {
      if (!definition.parameters.empty()) tokens_.expect(",");
      definition.parameters.push_back(tokens_.expect_name("the name of a parameter").text);
    }
    definition.body = tokens_.take_bracketed("{", "}");
    reading_.declare(name, std::move(definition));
  }

  void read_proctype() {
    const Token start = tokens_.peek();
    Integer copies = tokens_.accept("active") || start.is("init") ? 1 : 0;
    if (start.is("active") && tokens_.accept("[")) {
      copies = read_constant(reading_, "the number of processes", {0, most_processes});
      tokens_.expect("]");
    }
    const bool is_deterministic = tokens_.peek().is("D_proctype");
    tokens_.expect(start.is("init") ? "init" : is_deterministic ? "D_proctype" : "proctype");
    const Token name = start.is("init") ? start : tokens_.expect_name("the name of the proctype");
    while (next_proctype_ + 1 < spec_.proctypes.size() && spec_.proctypes[next_proctype_].name != name.text)
      ++next_proctype_;
    const std::uint32_t number = next_proctype_++;
    Proctype& proctype = spec_.proctypes[number];
    proctype.must_be_deterministic = is_deterministic;
    reading_.proctype = number;
    reading_.body = &proctype;
    reading_.open_scope();
    if (!start.is("init")) read_parameters(proctype);
    spec_.active.insert(spec_.active.end(), copies, {number, read_priority(reading_)});
    if (spec_.active.size() > most_processes) tokens_.fail(start, "a model can start at most 255 processes");
    if (tokens_.accept("provided")) {
      tokens_.expect("(");
      proctype.provided = read_value(reading_, {.probes = true});
      tokens_.expect(")");
    }
    read_body(reading_);
    reading_.close_scope();
    reading_.proctype.reset();
    reading_.body = nullptr;
  }

  void read_parameters(Proctype& proctype) {
    const Token start = tokens_.expect("(");
    while (!tokens_.accept(")")) {
      read_declaration(reading_, nullptr);
      if (!tokens_.peek().is(")")) tokens_.expect(";");
    }
    std::function<void(const Declared&, std::uint32_t)> add = [&](const Declared& declared, std::uint32_t outer) {
      const std::uint32_t length = std::max(declared.length, 1U);
      for (std::uint32_t element = outer * length; element < (outer + 1) * length; ++element) {
        if (declared.fields.empty()) proctype.parameters.emplace_back(declared.variable, element);
        for (const Declared& field : declared.fields) add(field, element);
      }
    };
    for (const Declared& declared : reading_.locals[next_proctype_ - 1]) {
      const Variable& variable = spec_.variables[declared.variable];
      if (declared.length > 0 || (declared.fields.empty() && (variable.channel || !variable.initial.empty())))
        tokens_.fail(start,
                     "the parameter " + quoted_text(declared.name) + " cannot be an array, or have a first value");
      add(declared, 0);
    }
  }

  void read_monitor(Proctype& monitor) {
    reading_.body = &monitor;
    reading_.open_scope();
    read_body(reading_);
    reading_.close_scope();
    reading_.body = nullptr;
  }

  void defer_property(const Token& keyword) {
    const bool is_formula = keyword.is("ltl");
    const bool is_named = !tokens_.peek().is("{");
    // SPIN numbers the unnamed formulas, but all claims.
    const std::string name = is_named ? std::string(tokens_.expect_name("a name or '{'").text)
                                      : fmt::format("{}_{}", keyword.text, is_formula ? formulas_++ : claims_);
    claims_ += is_formula ? 0 : 1;
    if (name == "safety" || !property_names_.insert(name).second)
      tokens_.fail(keyword, "there is already a check called " + quoted_text(name), "rename this one");
    spec_.properties.push_back({.name = name, .at = keyword.at, .claim = {name, keyword}});
    deferred_.push_back(tokens_.take_bracketed("{", "}"));
  }

  void read_property(Property& property, const Tokens& body) {
    tokens_.put_back(body);
    if (property.claim.start.is("never")) {
      property.text = "the never claim " + quoted_text(property.name);
      read_monitor(property.claim);
      return;
    }
    tokens_.take();
    tokens_.start_recording();
    reading_.in_formula = true;
    property.formula = read_value(reading_);
    reading_.in_formula = false;
    property.text = tokens_.recorded();
    while (tokens_.accept(";")) continue;
    tokens_.expect("}");
  }

  Reading reading_;
  TokenStream& tokens_;
  Spec& spec_;
  std::uint32_t next_proctype_ = 0;
  std::vector<Tokens> deferred_;
  std::set<std::string> property_names_;
  int formulas_ = 0;
  int claims_ = 0;
};

}  // namespace

std::unique_ptr<Spec> read_spec(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) {
  if (request.paths.size() > 1)
    throw InputError({request.paths[1]}, "a Promela model is one file", "use #include to bring in the others");
  auto spec = std::make_unique<Spec>();
  const auto [model, conditions] = preprocess(request, spec->sources, budget, diagnostics);
  Parser parser(model, *spec, budget, diagnostics);
  parser.read();
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    try {
      parser.read_condition(conditions[i]);
    } catch (const InputError& error) {
      engine::fail_in_expression(request.conditions[i], error);
    }
  }
  return spec;
}

}  // namespace hanrei::promela
