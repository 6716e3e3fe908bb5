#include "notations/csp/syntax/tree.hpp"

namespace hanrei::csp {

Expr node(Op op, Span span, std::vector<Expr> parts) {
  for (const Expr& part : parts) {
    if (part.span.source != span.source || part.op == Op::nothing) continue;
    span = {span.source, std::min(span.begin, part.span.begin), std::max(span.end, part.span.end)};
  }
  return {op, span, std::move(parts)};
}

Expr name_node(std::string name, Span span) { return {.op = Op::name, .span = span, .name = std::move(name)}; }

}  // namespace hanrei::csp
