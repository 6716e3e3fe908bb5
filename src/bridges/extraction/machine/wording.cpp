#include "bridges/extraction/machine/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::extraction {

namespace {

// The constants of a set, with their axioms. It says whether they are all its members.
bool add_members(const Name& set, const std::vector<Name>& names, eventb::Component& context) {
  std::vector<std::string> members;
  bool is_enum = false;
  for (const Name& member : names) {
    if (member.descriptor != set.descriptor || member.meaning == Name::Meaning::type) continue;
    is_enum = member.meaning == Name::Meaning::enum_constant;
    context.identifiers.push_back(element_at({}, member.name, {}, is_enum ? "" : quoted_text(member.text)));
    if (!is_enum) context.predicates.push_back({member.name + "_type", fmt::format("{} ∈ {}", member.name, set.name)});
    for (std::size_t i = 0; i < members.size() && !is_enum; ++i)
      context.predicates.push_back(
          {fmt::format("{}_differs{}", member.name, i + 1), fmt::format("{} ≠ {}", member.name, members[i])});
    members.push_back(member.name);
  }
  if (is_enum)
    context.predicates.push_back(
        {set.name + "_values", fmt::format("partition({}, {{{}}})", set.name, fmt::join(members, "}, {"))});
  return is_enum;
}

}  // namespace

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
  Scope inner = node.bound.empty() ? Scope{} : scope;
  for (Symbol& symbol : node.bound) symbol.name = std::string(declare(symbol, inner));
  for (Formula& operand : node.operands) operand = worded(operand, node.bound.empty() ? scope : inner);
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
  for (const Name& one : names) {
    if (one.meaning == Name::Meaning::unit) {
      context.identifiers.push_back(
          element_at({}, one.name, {}, "BigDecimal.ONE, in the smallest unit that a run needs"));
      context.predicates.push_back({one.name + "_type", one.name + " ∈ ℕ1"});
    }
    if (one.meaning != Name::Meaning::type) continue;
    const Class* type = schema.survey.code().of_type(one.descriptor);
    context.sets.push_back(element_at(type != nullptr && type->is_own() ? place_of(*type) : Place{}, one.name, {},
                                      java::source_name(one.descriptor)));
    const bool is_enum = add_members(one, names, context);
    if (!is_enum && has_collections)
      context.predicates.push_back({one.name + "_finite", fmt::format("finite({})", one.name)});
  }
  return context;
}

}  // namespace hanrei::extraction
