#include "notations/vdm/syntax/parser.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/unicode.hpp"

namespace hanrei::vdm {
namespace {

constexpr int most_nesting = 1000;

}  // namespace

Parser::Parser(Spec& spec, int file, Diagnostics& faults)
    : spec_(spec),
      faults_(faults),
      code_(without_latex(spec.files[file].text)),
      tokens_(tokenize(code_, file, spec, faults)) {}

Nesting Parser::deeper() {
  return {depth_, most_nesting, [&] { fail_nesting(); }};
}

Node* Parser::read_expression() {
  Node* node = expression();
  if (peek().kind != TokenKind::end) throw unexpected("the end of the expression");
  return node;
}

const Token& Parser::peek(std::size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& Parser::take() {
  const Token& token = peek();
  if (token.kind != TokenKind::end) ++next_;
  return token;
}

bool Parser::accept(std::string_view text) {
  if (!at(text)) return false;
  ++next_;
  return true;
}

bool Parser::accept(std::string_view first, std::string_view second) {
  if (!at(first) || !at(second, 1)) return false;
  next_ += 2;
  return true;
}

void Parser::expect(std::string_view text, std::string_view purpose) {
  if (!accept(text)) throw unexpected(fmt::format("'{}'{}{}", text, purpose.empty() ? "" : " ", purpose));
}

std::string Parser::name(std::string_view what) {
  if (peek().kind != TokenKind::name || contains(peek().text, "`")) throw unexpected(what);
  return std::string(take().text);
}

int Parser::small_number() {
  constexpr std::int64_t most = 1'000'000;
  const std::int64_t number = peek().kind == TokenKind::integer ? parse_integer(peek().text).value_or(-1) : -1;
  if (number < 0 || number > most) throw unexpected("a whole number up to a million");
  take();
  return static_cast<int>(number);
}

InputError Parser::unexpected(std::string_view wanted) const {
  const Token& token = peek();
  const bool reserved = token.kind == TokenKind::symbol && is_ascii_letter(token.text.front());
  const std::string found = token.kind == TokenKind::end
                                ? "the end of the text"
                                : (reserved ? "the reserved word " : "") + quoted_text(token.text);
  return {spec_.place(token.position), fmt::format("expected {}, but found {}", wanted, found)};
}

void Parser::fail_nesting() const {
  throw InputError(spec_.place(peek().position), nested_past(most_nesting), "give names to its parts");
}

void Parser::report(const InputError& error) {
  const Diagnostic& fault = error.faults().front();
  const bool known = peek().kind == TokenKind::fault || (!faults_.empty() && faults_.back().place == fault.place);
  if (!known) faults_.push_back(fault);
}

std::string_view Parser::gap_before(std::size_t token) const {
  const std::size_t begin = token == 0 ? 0 : tokens_[token - 1].begin + tokens_[token - 1].text.size();
  return std::string_view(code_).substr(begin, tokens_[token].begin - begin);
}

// A comment on the line of the token before belongs to that.
std::string Parser::comment_before() const {
  const std::string_view gap = gap_before(next_);
  return comment_text(next_ == 0 ? gap : gap.substr(std::min(gap.find('\n'), gap.size())));
}

void Parser::add_comment_after(std::string& comment) const {
  const std::string_view gap = gap_before(next_);
  const std::string text = comment_text(gap.substr(0, gap.find('\n')));
  if (!text.empty()) comment += (comment.empty() ? "" : "\n") + text;
}

Node* Parser::open(Kind kind) {
  Node* node = spec_.make_node(kind, peek().position);
  node->begin = peek().begin;
  return node;
}

Node* Parser::open_after(Kind kind, Node* left) {
  Node* node = open(kind);
  node->begin = left->begin;
  node->parts = {left};
  return node;
}

Node* Parser::close(Node* node) {
  const Token& last = tokens_[next_ - 1];
  node->end = std::max(node->begin, last.begin + static_cast<int>(last.text.size()));
  for (const Node* child : children(*node)) node->height = std::max(node->height, child->height + 1);
  if (node->height > most_nesting) fail_nesting();
  return node;
}

}  // namespace hanrei::vdm
