// Collections, maps, and fields that may be null.
#include <fmt/format.h>

#include "bridges/extraction/contracts/java_printer.hpp"
#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

// Of the objects that these are the leaves of.
std::string descriptor_of(const std::vector<Leaf>& leaves) {
  if (leaves.empty()) throw Unsayable{};
  return leaves[0].path.empty() ? leaves[0].descriptor : leaves[0].path[0]->owner->descriptor();
}

}  // namespace

std::optional<JavaPrinter::Held> JavaPrinter::held_in(const Formula& set) {
  using eventb::Op;
  using Holding = Variable::Holding;
  if (set->op == Op::domain || set->op == Op::range) {
    auto map = held_in((*set)[0]);
    if (!map || map->variable->holding != Holding::map || map->part != Held::Part::whole) return std::nullopt;
    map->part = set->op == Op::domain ? Held::Part::keys : Held::Part::values;
    return map;
  }
  const bool is_of_entity = set->op == Op::apply || set->op == Op::image;
  const Variable* variable = variable_of(is_of_entity ? (*set)[0] : set);
  if (variable == nullptr || variable->instances.empty() == is_of_entity || variable->holding == Holding::instances ||
      variable->holding == Holding::value || variable->holding == Holding::size ||
      (is_of_entity && (set->op == Op::apply) != (variable->holding == Holding::map)))
    return std::nullopt;
  if (set->op != Op::image) return field_of(*variable, is_of_entity ? (*set)[1] : nullptr);
  const eventb::Node& instances = *(*set)[1];
  if (instances.op != Op::extension || instances.operands.size() != 1) return std::nullopt;
  return field_of(*variable, instances[0]);
}

// If its members are in a Collection, and equals() tells them apart as the model does.
std::optional<Phrase> JavaPrinter::collection_of(const Formula& set) {
  const auto held = held_in(set);
  if (!held || held->variable->holding == Variable::Holding::optional) return std::nullopt;
  if (std::ranges::count(held->leaves(), Leaf::Kind::decimal, &Leaf::kind) > 0) return std::nullopt;
  if (held->variable->holding != Variable::Holding::map) return held->phrase;
  if (held->part == Held::Part::whole) return std::nullopt;
  return held->phrase.dot(held->part == Held::Part::keys ? "keySet()" : "values()");
}

Claim JavaPrinter::is_absent(const Held& held) {
  if (held.variable->holding == Variable::Holding::value || held.variable->holding == Variable::Holding::size)
    throw Unsayable{};
  if (held.variable->holding != Variable::Holding::optional) return claim_of(held.phrase.dot("isEmpty()"));
  if (held.descriptor.starts_with("Ljava/util/Optional")) return claim_of(held.phrase.dot("isPresent()")).denied();
  return related(held.phrase, eventb::Op::equal, {"null"});
}

Claim JavaPrinter::emptiness(const Formula& set) {
  if (const auto held = held_in(set)) return is_absent(*held);
  if (set->op != eventb::Op::set_intersection) throw Unsayable{};
  const Formula& left = (*set)[0];
  const Formula& right = (*set)[1];
  const auto one = collection_of(left);
  const auto other = collection_of(right);
  const auto left_held = held_in(left);
  const auto right_held = held_in(right);
  if (one && other && left_held && right_held &&
      descriptor_of(left_held->leaves()) == descriptor_of(right_held->leaves()))
    return claim_of(
        Phrase{names_.of("Ljava/util/Collections;")}.dot(fmt::format("disjoint({}, {})", one->text, other->text)));
  // Going through a field that may be null is the shorter way.
  const bool turns = one && !other;
  return each(turns ? right : left, [&](const Tuple& member) { return has(turns ? left : right, member).denied(); });
}

Claim JavaPrinter::inclusion(const Formula& part, const Formula& whole) {
  const auto some = collection_of(part);
  const auto all = collection_of(whole);
  const auto part_held = held_in(part);
  const auto whole_held = held_in(whole);
  if (some && all && part_held && whole_held &&
      descriptor_of(part_held->leaves()) == descriptor_of(whole_held->leaves()))
    return claim_of(all->dot("containsAll(" + some->text + ")"));
  return each(part, [&](const Tuple& member) { return has(whole, member); });
}

Claim JavaPrinter::has(const Formula& set, const Tuple& member) {
  using eventb::Op;
  if (const auto held = held_in(set)) return has(*held, member);
  std::vector<Claim> parts;
  if (set->op == Op::extension || set->op == Op::set_union) {
    for (const Formula& operand : set->operands)
      parts.push_back(set->op == Op::extension ? same_tuples(member, tuple(operand)) : has(operand, member));
    return either(parts);
  }
  if (set->op != Op::naturals && set->op != Op::naturals1) throw Unsayable{};
  return compared(member.at(0), set->op == Op::naturals ? Op::greater_equal : Op::greater, {{"0"}}, names_);
}

Claim JavaPrinter::has(const Held& held, const Tuple& member) {
  const std::vector<Leaf>& leaves = held.leaves();
  const Variable::Holding holding = held.variable->holding;
  if (holding == Variable::Holding::size) throw Unsayable{};
  if (holding == Variable::Holding::value) return same_tuples(leaves_of(held.phrase, leaves), member);
  const bool is_plain = leaves.size() == 1 && member.size() == 1 && leaves[0].path.empty() &&
                        leaves[0].descriptor == member[0].descriptor && leaves[0].kind != Leaf::Kind::decimal &&
                        (holding != Variable::Holding::map || held.part != Held::Part::whole);
  if (is_plain && holding != Variable::Holding::optional) {
    const std::string_view sort = held.part == Held::Part::keys     ? "Key"
                                  : held.part == Held::Part::values ? "Value"
                                                                    : "";
    return claim_of(held.phrase.dot(fmt::format("contains{}({})", sort, member[0].phrase.text)));
  }
  const bool may_meet_null = is_plain && held.descriptor == leaves[0].descriptor;
  if (may_meet_null && leaves[0].kind == Leaf::Kind::token) return same_tuples(member, leaves_of(held.phrase, leaves));
  if (may_meet_null && leaves[0].kind > Leaf::Kind::boolean) return same_tuples(leaves_of(held.phrase, leaves), member);
  return each(held, [&](const Tuple& other) { return same_tuples(other, member).denied(); }).denied();
}

Claim JavaPrinter::each(const Formula& set, const Body& body) {
  if (const auto held = held_in(set)) return each(*held, body);
  if (set->op != eventb::Op::set_union) throw Unsayable{};
  return both(std::array{each((*set)[0], body), each((*set)[1], body)});
}

Claim JavaPrinter::each(const Held& held, const Body& body) {
  const Variable& variable = *held.variable;
  if (variable.holding == Variable::Holding::value) return body(leaves_of(held.phrase, variable.values));
  if (variable.holding == Variable::Holding::optional) {
    const Claim absent = is_absent(held);
    const Claim rest = body(
        leaves_of(held.descriptor == "Ljava/util/Optional;" ? held.phrase.dot("get()") : held.phrase, variable.values));
    return {either(std::array{absent, rest}).yes, both(std::array{absent.denied(), rest.denied()}).yes};
  }
  const bool is_map = variable.holding == Variable::Holding::map;
  const bool by_keys = is_map && held.part != Held::Part::values;
  const std::string descriptor = descriptor_of(by_keys ? variable.keys : variable.values);
  const std::string name = lambda_names_.emplace_back(fresh_name(descriptor));
  Tuple member = leaves_of({name}, by_keys ? variable.keys : variable.values);
  if (is_map && held.part == Held::Part::whole)
    std::ranges::move(leaves_of(held.phrase.dot("get(" + name + ")"), variable.values), std::back_inserter(member));
  const Claim inner = body(member);
  lambda_names_.pop_back();
  const Phrase collection = is_map ? held.phrase.dot(by_keys ? "keySet()" : "values()") : held.phrase;
  if (dialect_ == Dialect::jml) {
    const std::string range = fmt::format("{} {}; {}.contains({})", names_.of(descriptor), name, collection.text, name);
    return {{fmt::format("(\\forall {}; {})", range, inner.yes.text)},
            {fmt::format("(\\exists {}; {})", range, inner.no.text)}};
  }
  const auto match = [&](std::string_view how, const Phrase& test) {
    return collection.dot(fmt::format("stream().{}Match({} -> {})", how, name, test.text));
  };
  const bool is_denial = inner.yes.binding == Binding::unary;
  return {is_denial ? match("none", inner.no) : match("all", inner.yes), match("any", inner.no)};
}

// It hides no field.
std::string JavaPrinter::fresh_name(std::string_view descriptor) const {
  const std::string type = java::source_name(descriptor);
  const char first = type[type.rfind('.') + 1];
  const std::string initial = is_ascii_letter(first) ? lower_ascii(std::string(1, first)) : "x";
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::count(lambda_names_, name) > 0 ||
           std::ranges::any_of(machine_.variables, [&](const Variable& variable) {
             return variable.field != nullptr && variable.field->member.name == name;
           });
  };
  std::string name = initial;
  for (int number = 2; is_taken(name); ++number) name = initial + std::to_string(number);
  return name;
}

}  // namespace hanrei::contracts
