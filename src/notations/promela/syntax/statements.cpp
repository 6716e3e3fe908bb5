#include "notations/promela/syntax/statements.hpp"

#include <fmt/format.h>

#include <utility>

#include "notations/promela/syntax/actions.hpp"
#include "notations/promela/syntax/counting.hpp"
#include "notations/promela/syntax/declarations.hpp"
#include "notations/promela/syntax/expressions.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

bool is_skip(const Statement& statement) {
  const std::string bare = replace_all(replace_all(statement.text, "(", ""), ")", "");
  return statement.form == Statement::Form::condition && is_one_of(trim(bare), {"skip", "true", "1"});
}

// SPIN drops a "skip" that follows another, or a print, within an option. That shows in the number of states.
void drop_repeated_skips(Sequence& option) {
  Sequence kept;
  bool follows_skip = false;
  for (Statement& statement : option) {
    const bool is_idle = statement.labels.empty() && (is_skip(statement) || statement.form == Statement::Form::print);
    if (!std::exchange(follows_skip, is_idle) || !is_idle || !is_skip(statement) || &statement == &option.back())
      kept.push_back(std::move(statement));
  }
  option = std::move(kept);
}

class Statements {
 public:
  explicit Statements(Reading& reading) : reading_(reading), tokens_(reading.tokens) {}

  Sequence read_top() {
    tokens_.expect("{");
    return sequence();
  }

 private:
  [[nodiscard]] bool at_end_of_sequence() const {
    return tokens_.peek().kind == Token::Kind::end || is_one_of(tokens_.peek().text, {"}", "::", "fi", "od"});
  }
  [[nodiscard]] bool at_separator() const { return tokens_.peek().is(";") || tokens_.peek().is("->"); }

  Sequence sequence() {
    Sequence statements;
    do {
      step(statements);
      const bool needs_none = tokens_.peek().starts_line || is_one_of(tokens_.previous().text, {"}", "else"});
      if (!at_separator() && !at_end_of_sequence() && !needs_none) tokens_.unexpected("';' or '->'");
      while (at_separator()) tokens_.take();
    } while (!at_end_of_sequence());
    return statements;
  }

  Sequence inner_sequence() {
    is_late_ = true;
    const Token start = tokens_.peek();
    Sequence statements = tokens_.nested([&] { return sequence(); });
    if (statements.empty()) tokens_.fail(start, "a statement is needed here", "add 'skip'");
    return statements;
  }

  Sequence braced() {
    tokens_.expect("{");
    reading_.open_scope();
    Sequence statements = inner_sequence();
    reading_.close_scope();
    tokens_.expect("}");
    return statements;
  }

  void step(Sequence& statements) {
    if (at_declaration(reading_)) {
      read_declaration(reading_, is_late_ ? &statements : nullptr);
    } else if (tokens_.accept("xr") || tokens_.accept("xs")) {
      // Who uses a channel is worked out, so the promise is not needed.
      do {
        const Token start = tokens_.peek();
        use_channel(reading_, start, read_value(reading_));
      } while (tokens_.accept(","));
    } else {
      Statement first = labelled(statements);
      is_late_ = true;
      statements.push_back(tokens_.peek().is("unless") ? with_escape(std::move(first), statements) : std::move(first));
    }
  }

  Statement with_escape(Statement main, Sequence& statements) {
    // A label goes on a block around both.
    Statement outer{.form = Statement::Form::block,
                    .start = main.start,
                    .labels = std::exchange(main.labels, {}),
                    .scope = main.scope};
    Statement result{.form = Statement::Form::unless, .start = tokens_.take()};
    std::array parts{std::move(main), tokens_.nested([&] { return labelled(statements); })};
    for (Statement& part : parts) {
      const bool is_bare_block = part.form == Statement::Form::block && part.labels.empty();
      result.branches.emplace_back();
      if (is_bare_block) result.branches.back() = std::move(part.branches[0]);
      if (!is_bare_block) result.branches.back().push_back(std::move(part));
    }
    if (outer.labels.empty()) return result;
    outer.branches.emplace_back().push_back(std::move(result));
    return outer;
  }

  Statement labelled(Sequence& statements) {
    Tokens labels;
    while (tokens_.peek(1).is(":") && tokens_.peek().kind == Token::Kind::name && !is_keyword(tokens_.peek().text) &&
           reading_.find<ProctypeName>(tokens_.peek().text) == nullptr) {
      const Token label = labels.emplace_back(tokens_.take());
      if (reading_.lookup(label.text) != nullptr)
        tokens_.fail(label, "the label " + quoted_text(label.text) + " has the name of something else", "rename it");
      reading_.body->labels.insert(label.text);
      tokens_.take();
    }
    if (!labels.empty() && at_declaration(reading_))
      tokens_.fail(labels.back(), "a label cannot stand before a declaration", "put the declaration first");
    Statement statement = !labels.empty() && (at_end_of_sequence() || at_separator())
                              ? Statement{.start = labels.back(), .text = "skip", .terms = {constant_term(1)}}
                              : unlabelled(statements);
    statement.labels = std::move(labels);
    statement.scope = reading_.scope_path();
    return statement;
  }

  Statement unlabelled(Sequence& statements) {
    const Token start = tokens_.peek();
    if (start.is("if") || start.is("do")) return options();
    if (start.is("select")) return read_select(reading_, statements);
    if (start.is("for")) {
      return read_for(reading_, statements, [&] {
        tokens_.accept(";");
        return braced();
      });
    }
    if (start.is("{") || tokens_.accept("atomic") || tokens_.accept("d_step")) {
      Statement statement{start.is("{")        ? Statement::Form::block
                          : start.is("atomic") ? Statement::Form::atomic
                                               : Statement::Form::d_step,
                          start};
      statement.branches.push_back(braced());
      return statement;
    }
    if (tokens_.accept("break")) return {Statement::Form::jump, start, "break"};
    if (tokens_.accept("goto")) {
      const std::string_view label = tokens_.expect_name("a label").text;
      return {.form = Statement::Form::jump, .start = start, .text = fmt::format("goto {}", label), .name = label};
    }
    if (reading_.find<Inline>(start.text) != nullptr) return call(nullptr);
    if (at_end_of_sequence()) tokens_.unexpected("a statement");
    Statement action = read_action(reading_, target_);
    // An assignment without its value awaits the call of an inline.
    return action.form == Statement::Form::assignment && action.terms.size() == 1 ? call(action.terms.data()) : action;
  }

  Statement options() {
    const Token start = tokens_.take();
    Statement statement{start.is("if") ? Statement::Form::selection : Statement::Form::repetition, start};
    if (!tokens_.peek().is("::")) tokens_.unexpected("'::'");
    bool has_else = false;
    while (tokens_.accept("::")) {
      Sequence& option = statement.branches.emplace_back(inner_sequence());
      if (reading_.proctype) drop_repeated_skips(option);
      if (option[0].form == Statement::Form::otherwise && std::exchange(has_else, true))
        tokens_.fail(option[0].start, "only one option can be 'else'");
    }
    const std::string_view closer = start.is("if") ? "fi" : "od";
    if (!tokens_.accept(closer))
      tokens_.unexpected(fmt::format("'::', or '{}' for the '{}' of line {}", closer, start.text, start.at.line));
    return statement;
  }

  std::vector<Tokens> call_arguments() {
    const Tokens all = tokens_.take_bracketed("(", ")");
    std::vector<Tokens> arguments(all.size() > 2 ? 1 : 0);
    int depth = 0;
    for (Token token : std::span(all).subspan(1, all.size() - 2)) {
      depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
      token.starts_line = false;
      if (depth == 0 && token.is(",")) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(token);
      }
    }
    return arguments;
  }

  // The arguments go into the body as text.
  Statement call(const Term* target) {
    const Token name = tokens_.take();
    const Inline& callee = *reading_.find<Inline>(name.text);
    if (std::ranges::count(tokens_.calls, name.text, &Token::text) > 0)
      tokens_.fail(name, "the inline " + quoted_text(name.text) + " calls itself", "use a loop, or a proctype");
    const std::vector<Tokens> arguments = call_arguments();
    if (arguments.size() != callee.parameters.size() || std::ranges::any_of(arguments, &Tokens::empty)) {
      tokens_.fail(name, fmt::format("the inline {} takes {}", quoted_text(name.text),
                                     counted(callee.parameters.size(), "argument")));
    }
    Tokens body;
    for (const Token& token : callee.body) {
      const auto parameter = std::ranges::find(callee.parameters, token.text);
      const auto pieces = parameter == callee.parameters.end()
                              ? std::span(&token, 1)
                              : std::span(arguments[parameter - callee.parameters.begin()]);
      if (body.size() + pieces.size() > most_inline_tokens)
        tokens_.fail(name, "the arguments make the inline too long");
      for (const Token& piece : pieces) body.emplace_back(piece).at = token.at;
      body[body.size() - pieces.size()].starts_line = token.starts_line;
      body[body.size() - pieces.size()].is_spaced = token.is_spaced;
    }
    tokens_.put_back(body);
    tokens_.calls.push_back(name);
    const Term* outer_target = std::exchange(target_, target);
    Statement statement{Statement::Form::block, name};
    statement.branches.push_back(braced());
    target_ = outer_target;
    tokens_.calls.pop_back();
    return statement;
  }

  static constexpr std::size_t most_inline_tokens = 1U << 20U;

  Reading& reading_;
  TokenStream& tokens_;
  const Term* target_ = nullptr;
  bool is_late_ = false;
};

}  // namespace

void read_body(Reading& reading) {
  reading.tokens.in_body = true;
  reading.body->body = Statements(reading).read_top();
  reading.body->closing_brace = reading.tokens.expect("}");
  reading.tokens.in_body = false;
}

}  // namespace hanrei::promela
