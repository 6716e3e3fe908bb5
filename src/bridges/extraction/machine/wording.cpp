#include "bridges/extraction/machine/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::extraction {

eventb::Element element_at(const Place& place, std::string name, std::string text, const std::string& remark) {
  std::string comment = std::filesystem::path(place.file).filename();
  if (place.line > 0) comment += fmt::format(":{}", place.line);
  if (!remark.empty()) comment = comment.empty() ? remark : remark + ", " + comment;
  return {.name = std::move(name), .text = std::move(text), .comment = printable(comment), .place = place};
}

const std::string& Wording::declare(const Symbol& unknown, Scope& scope) const {
  const Unknown* about = executor_.unknowns.find(unknown.name);
  const std::string hint = about != nullptr ? about->source.hint : unknown.name;
  const bool is_argument = about != nullptr && about->source.role == Source::Role::argument;
  return scope.names[unknown.name] = about == nullptr ? hint : scope.namer.take(hint, is_argument ? "given" : "a");
}

void Wording::use(const Type& type) {
  if (type.is(Type::Kind::carrier)) used_.insert(type.name());
  if (type.is(Type::Kind::set)) use(type.element());
  if (!type.is(Type::Kind::pair)) return;
  use(type.left());
  use(type.right());
}

Formula Wording::worded(const Formula& formula, const Scope& scope) {
  eventb::Node node = *formula;
  use(node.type);
  counts_ |= node.op == Op::cardinality;
  if (is_constant(formula)) used_.insert(node.name.erase(0, 1));
  if (is_unknown(formula)) node.name = scope.names.at(node.name);
  std::optional<Scope> inner;
  if (!node.bound.empty()) inner = scope;
  for (Symbol& symbol : node.bound) symbol.name = std::string(declare(symbol, *inner));
  for (Formula& operand : node.operands) operand = worded(operand, inner ? *inner : scope);
  return std::make_shared<const eventb::Node>(std::move(node));
}

std::vector<Name> Wording::used_names() const {
  std::vector<Name> names;
  std::set<std::string> types;
  for (const Name& name : executor_.schema.names) {
    if (!used_.contains(name.name) &&
        (name.meaning != Name::Meaning::enum_constant || !types.contains(name.descriptor)))
      continue;
    names.push_back(name);
    if (name.meaning == Name::Meaning::type) types.insert(name.descriptor);
  }
  return names;
}

eventb::Component Wording::context(const std::string& name) const {
  const Schema& schema = executor_.schema;
  eventb::Component context{.is_machine = false, .head = element_at(place_of(*schema.root.type), name)};
  const std::vector<Name> names = used_names();
  const bool has_collections = counts_ || std::ranges::any_of(schema.variables, [](const Variable& one) {
                                 return one.holding > Variable::Holding::optional;
                               });
  Namer labels;
  const auto add_axiom = [&](const std::string& label, const std::string& text) {
    context.predicates.push_back({labels.take(label), text});
  };
  for (const Name& one : names) {
    if (one.meaning == Name::Meaning::unit) {
      context.identifiers.push_back(
          element_at({}, one.name, {}, "BigDecimal.ONE, in the smallest unit that a run needs"));
      add_axiom(one.name + "_type", one.name + " ∈ ℕ1");
    }
    if (one.meaning != Name::Meaning::type) continue;
    const Class* type = schema.survey.code().of_type(one.descriptor);
    context.sets.push_back(element_at(type != nullptr && type->is_own() ? place_of(*type) : Place{}, one.name, {},
                                      java::source_name(one.descriptor)));
    std::vector<std::string> members;
    bool is_enum = false;
    for (const Name& member : names) {
      if (member.descriptor != one.descriptor || member.meaning == Name::Meaning::type) continue;
      is_enum = member.meaning == Name::Meaning::enum_constant;
      context.identifiers.push_back(element_at({}, member.name, {}, is_enum ? "" : quoted_text(member.text)));
      if (!is_enum) add_axiom(member.name + "_type", fmt::format("{} ∈ {}", member.name, one.name));
      for (const std::string& other : is_enum ? std::vector<std::string>{} : members)
        add_axiom(member.name + "_differs", fmt::format("{} ≠ {}", member.name, other));
      members.push_back(member.name);
    }
    if (is_enum)
      add_axiom(one.name + "_values", fmt::format("partition({}, {{{}}})", one.name, fmt::join(members, "}, {")));
    if (!is_enum && has_collections) add_axiom(one.name + "_finite", fmt::format("finite({})", one.name));
  }
  return context;
}

}  // namespace hanrei::extraction
