#include "notations/tables/design/temporal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using engine::Formula;
using Form = engine::Goal::Form;
using Span = std::span<const Token>;

constexpr std::size_t most_tokens = 2000;

// A property is cut at its keywords, from the loosest inwards; what has none left is a condition.
class StatementReader {
 public:
  StatementReader(const Scope& scope, const Text& statement, engine::Goal& goal, std::vector<Expr>& conditions)
      : scope_(scope),
        statement_(statement),
        goal_(goal),
        conditions_(conditions),
        tokens_(scope.symbols.lexer().tokens(statement.text)) {}

  void read() {
    const Span all = Span(tokens_).first(tokens_.size() - 1);
    const bool is_always = is_keyword(all, 0, {"always"});
    if (is_always && is_keyword(all, 1, {"reachable"})) {
      read_invariant(Form::always_reachable, all.subspan(2), false);
    } else if ((is_always && !is_temporal(all.subspan(1))) || is_keyword(all, 0, {"never", "reachable"})) {
      read_invariant(is_keyword(all, 0, {"reachable"}) ? Form::reachable : Form::always, all.subspan(1),
                     is_keyword(all, 0, {"never"}));
    } else {
      if (all.size() > most_tokens)
        throw TooComplex(statement_.place, fmt::format("the property is past the limit of {} words", most_tokens));
      goal_.form = Form::temporal;
      goal_.kind = engine::Kind::ltl;
      goal_.formula = is_keyword(all, 0, {"ltl"}) ? formula(all.subspan(1), true)
                      : is_always                 ? formula(all, true)
                                                  : pattern(all);
    }
  }

 private:
  // A word that the design has declared is no keyword, unless it comes first.
  [[nodiscard]] bool is_keyword(Span tokens, std::size_t at, Words words) const {
    if (at >= tokens.size() || tokens[at].kind != Token::Kind::word) return false;
    const std::string& word = tokens[at].text;
    const bool is_declared = scope_.symbols.find(word) != nullptr || scope_.symbols.is_value_name(word);
    return is_one_of(word.size() == 1 ? word : lower_ascii(word), words) &&
           (!is_declared || &tokens[at] == tokens_.data());
  }

  // The first or last position outside all brackets.
  static std::optional<std::size_t> find(Span tokens, bool last, const std::function<bool(std::size_t)>& matches) {
    std::optional<std::size_t> found;
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size() && (last || !found); ++at) {
      if (depth == 0 && matches(at)) found = at;
      depth += tokens[at].is("(") || tokens[at].is("[") ? 1 : tokens[at].is(")") || tokens[at].is("]") ? -1 : 0;
    }
    return found;
  }
  [[nodiscard]] std::optional<std::size_t> find_keyword(Span tokens, Words words) const {
    return find(tokens, false, [&](std::size_t at) { return is_keyword(tokens, at, words); });
  }
  static std::optional<std::size_t> find_symbol(Span tokens, std::string_view symbol) {
    return find(tokens, false, [&](std::size_t at) { return tokens[at].is(symbol); });
  }

  [[nodiscard]] std::string text_of(Span tokens) const {
    if (tokens.empty()) throw InputError(statement_.place, "a condition is missing in " + quoted_text(statement_.text));
    const std::size_t begin = tokens.front().offset;
    return std::string(trim(std::string_view(statement_.text).substr(begin, (&tokens.back() + 1)->offset - begin)));
  }

  engine::PredicateId predicate(Span tokens, bool negated = false) {
    const std::string text = text_of(tokens);
    const auto [entry, is_new] =
        known_.try_emplace({text, negated}, engine::PredicateId{static_cast<std::uint32_t>(conditions_.size() + 1)});
    if (!is_new) return entry->second;
    const Expr condition = Parser(scope_, {text, statement_.place}).state_condition();
    conditions_.push_back(negated ? negation(condition) : condition);
    return entry->second;
  }

  Formula atom(Span tokens) { return Formula(predicate(tokens)); }

  Formula premise(Span tokens) {
    return goal_.premises
        .emplace_back(engine::Premise{is_temporal(tokens) ? formula(tokens, false) : atom(tokens), text_of(tokens)})
        .formula;
  }

  void read_invariant(Form form, Span tokens, bool negated) {
    goal_.form = form;
    goal_.predicate = predicate(tokens, negated);
    while (is_parenthesized(tokens)) tokens = tokens.subspan(1, tokens.size() - 2);
    const auto arrow = find_symbol(tokens, "implies");
    if (arrow && form == Form::always && !negated && !find_symbol(tokens, "?")) premise(tokens.first(*arrow));
  }

  // The patterns and scopes of Dwyer, Avrunin and Corbett (1999). `end` closes the scope.
  Formula within_scope(Span tokens, const std::optional<Formula>& end) {
    const Formula open = end ? !*end : Formula();
    if (is_keyword(tokens, 0, {"eventually"})) {
      const Formula goal = atom(tokens.subspan(1));
      return end ? until(open, goal & open) : eventually(goal);
    }
    if (const auto at = find_keyword(tokens, {"precedes"})) {
      const Formula first = atom(tokens.first(*at));
      return weak_until(!premise(tokens.subspan(*at + 1)), end ? first | *end : first);
    }
    const auto at = find_keyword(tokens, {"leads"});
    if (!at || !is_keyword(tokens, *at + 1, {"to"})) refuse();
    const Formula response = implies(premise(tokens.first(*at)), until(open, atom(tokens.subspan(*at + 2)) & open));
    return end ? until(response, *end) : always(response);
  }

  Formula pattern(Span tokens) {
    const auto at = find_keyword(tokens, {"after", "before", "between"});
    if (!at) return within_scope(tokens, std::nullopt);
    Span body = tokens.first(*at);
    Span scope = tokens.subspan(*at + 1);
    if (const auto comma = find(scope, false, [&](std::size_t i) { return scope[i].is(",") || scope[i].is(":"); });
        comma && *at == 0) {
      body = scope.subspan(*comma + 1);
      scope = scope.first(*comma);
    }
    if (!body.empty() && body.back().is(",")) body = body.first(body.size() - 1);
    if (is_keyword(tokens, *at, {"after"})) {
      const Formula start = premise(scope);
      return weak_until(!start, start & within_scope(body, std::nullopt));
    }
    if (is_keyword(tokens, *at, {"before"})) {
      const Formula end = premise(scope);
      return implies(eventually(end), within_scope(body, end));
    }
    const auto middle = find_symbol(scope, "and");
    if (!middle || find_symbol(scope.subspan(*middle + 1), "and"))
      throw InputError(statement_.place, "'between' needs just one 'and'", "write 'between (P) and (Q)'");
    const Formula start = premise(scope.first(*middle));
    const Formula end = premise(scope.subspan(*middle + 1));
    return always(implies(start & !end & eventually(end), within_scope(body, end)));
  }

  [[noreturn]] void refuse() const {
    const std::vector<std::string> forms{"always", "never", "reachable", "eventually"};
    const std::string first = lower_ascii(tokens_.front().text);
    throw InputError(statement_.place, quoted_text(statement_.text) + " is not a property",
                     near_miss(first, forms) && std::ranges::count(forms, first) == 0
                         ? did_you_mean(first, forms)
                         : "write 'always P', 'never P', 'reachable P', 'eventually P', 'P leads to Q', 'P precedes Q' "
                           "or 'ltl ...'");
  }

  static bool is_parenthesized(Span tokens) {
    return tokens.size() > 1 && tokens.front().is("(") && tokens.back().is(")") &&
           !find(tokens, false, [](std::size_t at) { return at > 0; });
  }

  // The letters of the temporal operators that stand here, and how many tokens they take.
  [[nodiscard]] std::pair<std::string, std::size_t> prefix_at(Span tokens, std::size_t at) const {
    if (tokens[at].is("[") && at + 1 < tokens.size() && tokens[at + 1].is("]")) return {"G", 2};
    const bool follows_operand =
        at > 0 && (tokens[at - 1].kind != Token::Kind::symbol || tokens[at - 1].is(")") || tokens[at - 1].is("]"));
    if (tokens[at].is("□") || is_keyword(tokens, at, {"always"})) return {"G", 1};
    if (tokens[at].is("◇") || is_keyword(tokens, at, {"eventually"}) ||
        (text_of(tokens.subspan(at, 1)) == "<>" && !follows_operand))
      return {"F", 1};
    if (is_keyword(tokens, at, {"next"})) return {"X", 1};
    const std::string& word = tokens[at].text;
    if (word.find_first_not_of("GFX") == std::string::npos &&
        is_keyword(tokens, at, {word.size() == 1 ? word : lower_ascii(word)}))
      return {word, 1};
    return {};
  }

  [[nodiscard]] bool is_infix(Span tokens, std::size_t at) const {
    return is_keyword(tokens, at, {"U", "W", "V", "R", "until", "stronguntil", "weakuntil", "release"});
  }
  [[nodiscard]] bool is_equivalence(Span tokens, std::size_t at) const {
    return tokens[at].is("↔") || is_keyword(tokens, at, {"equivalent"}) ||
           (tokens[at].is("<") && at + 1 < tokens.size() && tokens[at + 1].is("implies"));
  }

  [[nodiscard]] bool is_temporal(Span tokens) const {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (prefix_at(tokens, at).second > 0 || is_infix(tokens, at) || is_equivalence(tokens, at)) return true;
    }
    return false;
  }

  // Only the premises of what is asserted, rather than assumed, can make a property vacuous.
  Formula formula(Span tokens, bool is_asserted) {
    if (const auto at =
            find(tokens, false, [&](std::size_t i) { return is_equivalence(tokens, i) || tokens[i].is("implies"); })) {
      const Span right = tokens.subspan(*at + (tokens[*at].is("<") ? 2 : 1));
      const bool is_implication = tokens[*at].is("implies");
      const Formula left =
          is_implication && is_asserted ? premise(tokens.first(*at)) : formula(tokens.first(*at), false);
      return is_implication ? implies(left, formula(right, is_asserted)) : equivalent(left, formula(right, false));
    }
    if (is_parenthesized(tokens)) return formula(tokens.subspan(1, tokens.size() - 2), is_asserted);
    if (!is_temporal(tokens)) return atom(tokens);
    auto at = find_symbol(tokens, "or");
    if (!at) at = find_symbol(tokens, "and");
    if (!at) at = find(tokens, true, [&](std::size_t i) { return is_infix(tokens, i); });
    if (!at) return prefixed(tokens, is_asserted);
    const Formula left = formula(tokens.first(*at), is_asserted);
    const Formula right = formula(tokens.subspan(*at + 1), is_asserted);
    if (!is_infix(tokens, *at)) return tokens[*at].is("or") ? left | right : left & right;
    if (is_keyword(tokens, *at, {"W", "weakuntil"})) return weak_until(left, right);
    return is_keyword(tokens, *at, {"V", "R", "release"}) ? release(left, right) : until(left, right);
  }

  Formula prefixed(Span tokens, bool is_asserted) {
    if (tokens[0].is("!") || tokens[0].is("not")) return !formula(tokens.subspan(1), false);
    auto [letters, length] = prefix_at(tokens, 0);
    if (length == 0) {
      throw InputError(statement_.place,
                       "a temporal operator stands within the condition " + quoted_text(text_of(tokens)),
                       "combine formulas with not, and, or, -> and <->");
    }
    Formula result = formula(tokens.subspan(length), is_asserted);
    for (; !letters.empty(); letters.pop_back())
      result = letters.back() == 'G' ? always(result) : letters.back() == 'F' ? eventually(result) : next(result);
    return result;
  }

  const Scope& scope_;
  const Text& statement_;
  engine::Goal& goal_;
  std::vector<Expr>& conditions_;
  std::vector<Token> tokens_;
  std::map<std::pair<std::string, bool>, engine::PredicateId> known_;
};

}  // namespace

void read_statement(const Scope& scope, const Text& statement, engine::Goal& goal, std::vector<Expr>& conditions) {
  StatementReader(scope, statement, goal, conditions).read();
}

}  // namespace hanrei::tables
