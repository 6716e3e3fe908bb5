#include "notations/csp/syntax/declaration_parser.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

std::optional<Semantics> semantics_named(std::string_view name) {
  if (name == "T") return Semantics::traces;
  if (name == "F") return Semantics::failures;
  if (name == "FD") return Semantics::failures_divergences;
  return is_one_of(name, {"V", "VD", "R", "RD"}) ? std::optional(Semantics::richer) : std::nullopt;
}

}  // namespace

DeclarationParser::DeclarationParser(const Sources& sources, std::uint32_t source, ScriptReader& reader,
                                     const Budget& budget)
    : tokens_(sources, source),
      expressions_(tokens_,
                   [this] {
                     Declarations local = block();
                     refuse_misplaced(local, true);
                     return local;
                   }),
      reader_(reader),
      budget_(budget) {}

std::vector<Declaration> DeclarationParser::whole_text() {
  Declarations all = block();
  if (tokens_.peek().form != Token::Form::end) tokens_.fail_expecting("a declaration");
  return all;
}

Expr DeclarationParser::whole_expression() {
  Expr whole = expressions_.expression();
  if (tokens_.peek().form != Token::Form::end) tokens_.fail_expecting("the end of the expression");
  return whole;
}

std::vector<Declaration> DeclarationParser::block() {
  expressions_.deepen();
  Declarations all;
  for (bool is_first = true; tokens_.peek().form != Token::Form::end; is_first = false) {
    if (tokens_.at("within") || tokens_.at("exports") || tokens_.at("endmodule") || tokens_.at("}")) break;
    if (!is_first && !tokens_.peek().starts_line) tokens_.fail_expecting("an operator or the end of the line");
    budget_.check();
    declaration(all);
  }
  expressions_.rise();
  return all;
}

void DeclarationParser::refuse_misplaced(const Declarations& declarations, bool is_local) const {
  using enum Declaration::Form;
  for (const Declaration& declared : declarations) {
    const Declaration::Form form = declared.form;
    if (form == timed) refuse_misplaced(declared.members, is_local);
    const bool fits_let = form == value || form == function || form == annotation || form == transparent ||
                          form == external || form == timed;
    if (form == assertion || (is_local && !fits_let)) {
      tokens_.sources.fail(declared.span, is_local ? "this cannot be declared in a let" : "a module cannot assert",
                           "move it to the top level");
    }
  }
}

void DeclarationParser::declaration(Declarations& all) {
  using Form = Declaration::Form;
  const Token first = tokens_.peek();
  if (tokens_.accept("include")) {
    if (tokens_.peek().form != Token::Form::string) tokens_.fail_expecting("a file's name in double quotes");
    const std::string_view quoted = tokens_.take().text;
    std::ranges::move(reader_.included(first.span, std::string(quoted.substr(1, quoted.size() - 2))),
                      std::back_inserter(all));
  } else if (first.text == "print" &&
             tokens_.sources.text({first.span.source, first.span.end, first.span.end + 1}) == " ") {
    all.push_back({Form::print, first.span});
    tokens_.skip_line();
  } else if (tokens_.accept("channel")) {
    names(Form::channel, all);
  } else if (tokens_.accept("transparent") || tokens_.accept("external")) {
    names(first.text == "external" ? Form::external : Form::transparent, all);
  } else if (tokens_.accept("datatype") || tokens_.accept("subtype")) {
    all.push_back(datatype(first.text == "datatype" ? Form::datatype : Form::subtype));
  } else if (tokens_.accept("nametype")) {
    Declaration& made = all.emplace_back(named(Form::nametype));
    tokens_.expect("=");
    made.parts.push_back(expressions_.expression());
  } else if (tokens_.accept("assert")) {
    all.push_back(assertion());
  } else if (tokens_.accept("module")) {
    all.push_back(module());
  } else if (tokens_.accept("instance")) {
    all.push_back(instance());
  } else if (tokens_.at("Timed")) {
    all.push_back(timed_section());
  } else if (first.form == Token::Form::name && is_one_of(tokens_.peek_second().text, {"::", ","})) {
    names(Form::annotation, all);
  } else {
    definition(all);
  }
}

Declaration DeclarationParser::named(Declaration::Form form) {
  const Token name = tokens_.expect_name();
  if (contains(name.text, "::")) tokens_.sources.fail(name.span, "a name that is being declared cannot have '::'");
  return {form, name.span, std::string(name.text)};
}

void DeclarationParser::names(Declaration::Form form, Declarations& all) {
  const std::size_t first = all.size();
  do {
    all.push_back(named(form));
  } while (tokens_.accept(","));
  Expr shared;
  if (form == Declaration::Form::annotation) {
    tokens_.expect("::");
    shared = expressions_.type_scheme();
  } else if (form == Declaration::Form::channel && tokens_.accept(":")) {
    shared = expressions_.expression();
  }
  for (Declaration& made : std::span(all).subspan(first)) made.parts.push_back(shared);
}

void DeclarationParser::definition(Declarations& all) {
  Expr left = expressions_.expression();
  const Span span = left.span;
  tokens_.expect("=");
  Expr body = expressions_.expression();
  if (left.op != Op::apply) {
    std::string name = left.name;
    all.push_back({Declaration::Form::value, span, std::move(name), moved(std::move(left), std::move(body))});
    return;
  }
  Expr clause = node(Op::lambda, span, moved(std::move(body)));
  while (left.op == Op::apply) {
    Expr function = std::move(left.parts.front());
    left.parts.erase(left.parts.begin());
    clause.parts.insert(clause.parts.begin(), node(Op::list, span, std::move(left.parts)));
    left = std::move(function);
  }
  if (left.op != Op::name || contains(left.name, "::")) tokens_.sources.fail(span, "a function needs a plain name");
  const bool continues = !all.empty() && all.back().form == Declaration::Form::function &&
                         all.back().name == left.name && all.back().span.source == span.source;
  if (!continues) all.push_back({Declaration::Form::function, left.span, left.name});
  all.back().parts.push_back(std::move(clause));
}

Declaration DeclarationParser::datatype(Declaration::Form form) {
  Declaration made = named(form);
  tokens_.expect("=");
  do {
    const Token name = tokens_.expect_name();
    made.parts.emplace_back(name_node(std::string(name.text), name.span))
        .parts.push_back(tokens_.accept(".") ? expressions_.expression() : Expr{});
  } while (tokens_.accept("|"));
  return made;
}

Declaration DeclarationParser::module() {
  Declaration made = named(Declaration::Form::module);
  if (!tokens_.peek().starts_line && tokens_.accept("(")) {
    if (tokens_.at(")")) tokens_.fail_expecting("a parameter");
    made.parts = expressions_.expressions_until(")");
  }
  made.members = block();
  for (Declaration& member : made.members) member.is_exported = false;
  tokens_.expect("exports");
  std::ranges::move(block(), std::back_inserter(made.members));
  tokens_.expect("endmodule");
  refuse_misplaced(made.members, false);
  return made;
}

Declaration DeclarationParser::instance() {
  Declaration made = named(Declaration::Form::instance);
  tokens_.expect("=");
  const Token name = tokens_.expect_name();
  if (!tokens_.peek().starts_line && tokens_.accept("(")) made.parts = expressions_.expressions_until(")");
  made.parts.insert(made.parts.begin(), name_node(std::string(name.text), name.span));
  return made;
}

Declaration DeclarationParser::timed_section() {
  Declaration made{Declaration::Form::timed, tokens_.take().span};
  made.parts.emplace_back();
  if (tokens_.accept("(")) {
    made.parts[0] = expressions_.expression();
    tokens_.expect(")");
  }
  tokens_.expect("{");
  made.members = block();
  tokens_.expect("}");
  return made;
}

Declaration DeclarationParser::assertion() {
  const Span first = tokens_.peek().span;
  Declaration made{Declaration::Form::assertion, first, {}, std::vector<Expr>(3)};
  made.assertion.is_negated = tokens_.accept("not");
  made.parts[0] = expressions_.expression();
  const std::string_view mark = tokens_.peek().text;
  if (mark.starts_with('[') && mark.ends_with('=')) {
    made.assertion.semantics = semantics_named(mark.substr(1, mark.size() - 2)).value_or(Semantics::richer);
    tokens_.take();
    made.parts[1] = std::exchange(made.parts[0], expressions_.expression());
  } else if (tokens_.accept(":[")) {
    property(made);
  } else {
    tokens_.fail_expecting("a refinement such as '[T=', or a property such as ':[deadlock free]'");
  }
  made.assertion.span = tokens_.since(first);
  made.assertion.text = tokens_.text_since(first);
  options(made);
  if (made.parts[2].op != Op::nothing) made.assertion.text = tokens_.text_since(first);  // it asks something else
  return made;
}

std::string DeclarationParser::property_words() {
  std::string words;
  while (tokens_.peek().form == Token::Form::name) {
    words += (words.empty() ? "" : " ") + std::string(tokens_.take().text);
    tokens_.accept("-");
  }
  return words;
}

void DeclarationParser::property(Declaration& made) {
  using enum Assertion::Form;
  Assertion& asserted = made.assertion;
  const Span first = tokens_.peek().span;
  const std::string words = property_words();
  if (!is_one_of(words, {"deadlock free", "divergence free", "livelock free", "deterministic", "has trace"})) {
    tokens_.sources.fail(first, "there is no property " + quoted_text(words),
                         "there are deadlock free, divergence free, deterministic and has trace");
  }
  asserted.form = words == "deadlock free"   ? deadlock_free
                  : words == "deterministic" ? deterministic
                  : words == "has trace"     ? has_trace
                                             : divergence_free;
  if (tokens_.accept("[")) {
    const auto semantics = semantics_named(tokens_.peek().text);
    if (!semantics) tokens_.fail_expecting("T, F or FD");
    const bool is_blind = asserted.form == divergence_free
                              ? *semantics <= Semantics::failures
                              : *semantics == Semantics::traces && asserted.form != has_trace;
    if (is_blind) {
      tokens_.sources.fail(tokens_.peek().span, "this model cannot tell whether a process is " + words,
                           "use [FD], or name no model");
    }
    asserted.semantics = *semantics;
    tokens_.take();
    tokens_.expect("]");
  }
  tokens_.expect("]");
  if (asserted.form != has_trace) return;
  tokens_.accept(":");
  made.parts[1] = expressions_.expression();
}

void DeclarationParser::options(Declaration& made) {
  while (tokens_.accept(":[")) {
    const Span first = tokens_.peek().span;
    const std::string words = property_words();
    if (words == "partial order reduce") {
      if (tokens_.accept("[")) {
        tokens_.expect_name();
        tokens_.expect("]");
      }
      tokens_.expect("]");
    } else if (is_one_of(words, {"tau priority", "tau priority over"})) {
      if (made.parts[2].op != Op::nothing) tokens_.sources.fail(first, "tau priority is given twice");
      tokens_.expect("]");
      tokens_.accept(":");
      made.parts[2] = expressions_.expression();
    } else {
      tokens_.sources.fail(first, "there is no option " + quoted_text(words),
                           "there are partial order reduce and tau priority over");
    }
  }
}

}  // namespace hanrei::csp
