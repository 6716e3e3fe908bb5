#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"

namespace hanrei::vdm::javagen {
namespace {

Code infix(const Code& left, std::string_view sign, const Code& right, Binding binding, Form result) {
  const auto tighter = static_cast<Binding>(static_cast<int>(binding) - 1);
  return {fmt::format("{} {} {}", left.at(binding == Binding::equality ? Binding::sum : binding), sign,
                      right.at(binding == Binding::equality ? Binding::sum : tighter)),
          {result},
          binding};
}

// How to hold a value that must be a collection of this form.
JavaType as_collection(JavaType type, Form form) {
  if (type.form == Form::text && form == Form::sequence) return holder(form, {{Form::character}});
  type.nullable = false;
  return type.form == form ? type : holder(form, std::vector<JavaType>(form == Form::map ? 2 : 1));
}

bool is_empty_literal(const Node& node) {
  return ((node.kind == Kind::set || node.kind == Kind::sequence || node.kind == Kind::map) && node.parts.empty()) ||
         (node.kind == Kind::string && node.text.empty());
}

bool may_be_nil(const Node& node) {
  return std::ranges::count(alternatives(*node.type), TypeKind::nil, &Type::kind) > 0;
}

}  // namespace

Code Generator::collection(const Node& node, Form form) {
  const Code code = expression(node);
  return convert(code, as_collection(code.type, form));
}

// It may be boxed.
Code Generator::number(const Node& node, Form form) {
  const Code code = expression(node);
  return code.type.form == form ? code : convert(code, {form});
}

Code Generator::unary(const Node& node) {
  const Node& operand = *node.parts[0];
  const Form form = java_type(*operand.type).form == Form::integer ? Form::integer : Form::real;
  switch (node.kind) {
    case Kind::plus: return number(operand, form);
    case Kind::minus:
      if (form == Form::real || operand.kind == Kind::integer)
        return {"-" + number(operand, form).at(Binding::primary), {form}, Binding::unary};
      return {"Math.negateExact(" + number(operand, form).text + ")", {form}};
    case Kind::abs:
      return {(form == Form::real ? "Math.abs(" : "Math.absExact(") + number(operand, form).text + ")", {form}};
    case Kind::floor:
      return form == Form::integer ? number(operand, form)
                                   : Code{"Vdm.toInt(Math.floor(" + number(operand, form).text + "))", {Form::integer}};
    case Kind::logical_not: return negated(condition(operand));
    case Kind::dunion:
    case Kind::dinter:
    case Kind::conc:
    case Kind::merge: {
      const Form outer = node.kind == Kind::conc ? Form::sequence : Form::set;
      const JavaType inner = as_collection(java_type(*node.type), node.kind == Kind::merge ? Form::map : outer);
      const std::string_view method =
          node.kind == Kind::conc
              ? "Seq.conc"
              : (node.kind == Kind::merge ? "VdmMap.merge"
                                          : (node.kind == Kind::dunion ? "VdmSet.dunion" : "VdmSet.dinter"));
      return {fmt::format("{}({})", method, as(operand, holder(outer, {inner})).text), inner};
    }
    default: return of_collection(node);
  }
}

Code Generator::of_collection(const Node& node) {
  const Code plain = expression(*node.parts[0]);
  if (plain.type.form == Form::text) {
    if (node.kind == Kind::len) return {"(long) " + plain.then("length()", {}).text, {Form::integer}, Binding::unary};
    if (node.kind == Kind::hd) return plain.then("charAt(0)", {Form::character});
    if (node.kind == Kind::tl) return plain.then("substring(1)", {Form::text});
  }
  const Code whole =
      convert(plain, as_collection(plain.type, node.kind <= Kind::power
                                                   ? Form::set
                                                   : (node.kind <= Kind::reverse ? Form::sequence : Form::map)));
  const std::vector<JavaType>& parts = whole.type.parts;
  switch (node.kind) {
    case Kind::power: return whole.then("power()", holder(Form::set, {whole.type}));
    case Kind::hd: return whole.then("head()", parts[0]);
    case Kind::tl: return whole.then("tail()", whole.type);
    case Kind::elems: return whole.then("elems()", holder(Form::set, parts));
    case Kind::inds: return whole.then("inds()", holder(Form::set, {{Form::integer}}));
    case Kind::reverse: return whole.then("reverse()", whole.type);
    case Kind::dom: return whole.then("dom()", holder(Form::set, {parts[0]}));
    case Kind::rng: return whole.then("rng()", holder(Form::set, {parts[1]}));
    case Kind::inverse: return whole.then("inverse()", holder(Form::map, {parts[1], parts[0]}));
    default: return whole.then("size()", {Form::integer});
  }
}

Code Generator::arithmetic(const Node& node) {
  if (node.kind == Kind::iterate && !is_number(unnamed(*node.type).kind)) return composition(node);
  const Form form = java_type(*node.type).form;
  const Code left = number(*node.parts[0], form);
  const Code right = number(*node.parts[1], form);
  const auto call = [&](std::string_view method) {
    return Code{fmt::format("{}({}, {})", method, left.text, right.text), {form}};
  };
  const bool is_whole = form == Form::integer;
  switch (node.kind) {
    case Kind::add: return is_whole ? call("Math.addExact") : infix(left, "+", right, Binding::sum, form);
    case Kind::subtract: return is_whole ? call("Math.subtractExact") : infix(left, "-", right, Binding::sum, form);
    case Kind::multiply: return is_whole ? call("Math.multiplyExact") : infix(left, "*", right, Binding::product, form);
    case Kind::divide: return call("Vdm.divide");
    case Kind::div: return infix(left, "/", right, Binding::product, form);
    case Kind::rem: return infix(left, "%", right, Binding::product, form);
    case Kind::mod: return call("Math.floorMod");
    default: return is_whole ? call("Vdm.power") : Code{"Vdm.finite(" + call("Math.pow").text + ")", {form}};
  }
}

Code Generator::equality(const Node& node) {
  const bool is_equal = node.kind == Kind::equal;
  const Code left = expression(*node.parts[0]);
  const Form form = left.type.form;
  const auto signed_as_asked = [&](const Code& same) { return is_equal ? same : negated(same); };
  const Form literal = java_type(*node.parts[1]->type).form;
  if (is_empty_literal(*node.parts[1]) && !may_be_nil(*node.parts[0]) &&
      (form == literal || (form == Form::text && literal == Form::sequence)))
    return signed_as_asked(left.then("isEmpty()", {Form::boolean}));
  const Code right = expression(*node.parts[1]);
  const Form other = right.type.form;
  const auto is_numeric = [](Form one) { return one == Form::integer || one == Form::real; };
  const bool are_primitive = form <= Form::character && (form == other || (is_numeric(form) && is_numeric(other))) &&
                             (left.type.is_primitive() || right.type.is_primitive()) && !may_be_nil(*node.parts[0]) &&
                             !may_be_nil(*node.parts[1]);
  const bool are_unique = form == other && (form == Form::quote || (form == Form::object && !plan_.takes_snapshots() &&
                                                                    left.type.object_class == right.type.object_class));
  const bool tests_nil = other == Form::null && !left.type.is_primitive() && form != Form::nothing;
  if (are_primitive || are_unique || tests_nil)
    return infix(left, is_equal ? "==" : "!=", right, Binding::equality, Form::boolean);
  return signed_as_asked(
      {fmt::format("Vdm.equal({}, {})", convert(left, {}).loose(), convert(right, {}).loose()), {Form::boolean}});
}

Code Generator::relation(const Node& node) {
  const Node& left = *node.parts[0];
  const Node& right = *node.parts[1];
  const JavaType boolean{Form::boolean};
  switch (node.kind) {
    case Kind::equal:
    case Kind::not_equal: return equality(node);
    case Kind::logical_and: return joined({condition(left), condition(right)}, Binding::conjunction);
    case Kind::logical_or: return joined({condition(left), condition(right)}, Binding::disjunction);
    case Kind::implies: return joined({negated(condition(left)), condition(right)}, Binding::disjunction);
    case Kind::equivalent: return infix(as(left, boolean), "==", condition(right), Binding::equality, Form::boolean);
    case Kind::in_set:
    case Kind::not_in_set: {
      const Code member =
          calls_operation(&left) && calls_operation(&right)
              ? computed(boolean,
                         [&] {
                           const Code element = declare("element", expression(left));
                           line("return " +
                                collection(right, Form::set).then("contains(" + element.text + ")", boolean).text +
                                ";");
                         })
              : collection(right, Form::set).then("contains(" + as(left, {}).loose() + ")", boolean);
      return node.kind == Kind::in_set ? member : negated(member);
    }
    case Kind::subset:
    case Kind::psubset:
      return collection(left, Form::set)
          .then((node.kind == Kind::subset ? "subset(" : "psubset(") + collection(right, Form::set).text + ")",
                boolean);
    default: break;
  }
  const bool is_strict = node.kind == Kind::less || node.kind == Kind::greater;
  const bool is_less = node.kind <= Kind::less_equal;
  if (node.definition == nullptr) {
    const auto operand = [&](const Node& side) {
      return number(side, java_type(*side.type).form == Form::integer ? Form::integer : Form::real);
    };
    return infix(operand(left), std::string(is_less ? "<" : ">") + (is_strict ? "" : "="), operand(right),
                 Binding::relation, Form::boolean);
  }
  const Definition& order = *node.definition->order;
  return computed(boolean, [&] {
    std::vector<Code> sides{declare("left", as(left, plan_[order].parameters[0])),
                            declare("right", as(right, plan_[order].parameters[1]))};
    if (!is_less) std::swap(sides[0], sides[1]);
    const std::string before = member(order, node, std::nullopt, {}, sides).text;
    line(fmt::format("return {}{};", before, is_strict ? "" : " || Vdm.equal(" + listed_code(sides) + ")"));
  });
}

Code Generator::combination(const Node& node) {
  const Node& left = *node.parts[0];
  const Node& right = *node.parts[1];
  const JavaType result = java_type(*node.type);
  const auto both = [&](Form form, std::string_view method) {
    const JavaType type = as_collection(result, form);
    return as(left, type).then(fmt::format("{}({})", method, as(right, type).loose()), type);
  };
  const auto restricted = [&](const Node& whole, Form form, std::string_view method, const Node& set) {
    const Code code = collection(whole, form);
    return code.then(fmt::format("{}({})", method, collection(set, Form::set).text), code.type);
  };
  switch (node.kind) {
    case Kind::set_union: return both(Form::set, "union");
    case Kind::inter: return restricted(left, Form::set, "inter", right);
    case Kind::difference: return restricted(left, Form::set, "minus", right);
    case Kind::concatenate:
      if (result.form != Form::text) return both(Form::sequence, "concat");
      return infix(as(left, result), "+", as(right, result), Binding::sum, Form::text);
    case Kind::override: {
      if (result.form == Form::map) return both(Form::map, "override");
      if (result.form == Form::any)
        return {
            fmt::format("Vdm.override({}, {})", as(left, {}).loose(), as(right, holder(Form::map, {{}, {}})).loose())};
      const JavaType type = as_collection(result, Form::sequence);
      return as(left, type)
          .then("override(" + as(right, holder(Form::map, {{Form::integer}, type.parts[0]})).loose() + ")", type);
    }
    case Kind::munion: return both(Form::map, "munion");
    case Kind::domain_to: return restricted(right, Form::map, "domainTo", left);
    case Kind::domain_by: return restricted(right, Form::map, "domainBy", left);
    case Kind::range_to: return restricted(left, Form::map, "rangeTo", right);
    case Kind::range_by: return restricted(left, Form::map, "rangeBy", right);
    default: return composition(node);
  }
}

// `comp` and `**` of maps and functions.
Code Generator::composition(const Node& node) {
  const JavaType result = java_type(*node.type);
  if (result.form == Form::map) {
    const Code outer = collection(*node.parts[0], Form::map);
    if (node.kind == Kind::iterate)
      return outer.then("iterate(" + number(*node.parts[1], Form::integer).text + ")",
                        holder(Form::map, {outer.type.parts[0], {}}));
    const Code inner = collection(*node.parts[1], Form::map);
    return outer.then("compose(" + inner.text + ")", holder(Form::map, {inner.type.parts[0], outer.type.parts[1]}));
  }
  if (result.form != Form::function || result.parts.size() != 2)
    return refuse(node.position, "'comp' or '**' on a value of unknown type", result);
  return computed(result, [&] {
    const Code outer = declare("outer", expression(*node.parts[0]));
    const Code inner =
        declare(node.kind == Kind::iterate ? "times" : "inner",
                node.kind == Kind::iterate ? as(*node.parts[1], {Form::integer}) : expression(*node.parts[1]));
    const Code function = block_lambda(result, {"argument"}, [&](const std::vector<Code>& argument) {
      Code value = applied(outer, {applied(inner, argument)});
      if (node.kind == Kind::iterate) {
        value = {fresh("value"), result.parts[0]};
        line(fmt::format("{} {} = {};", spelled(value.type), value.text, argument[0].text));
        open(fmt::format("for (long {0} = 0; {0} < {1}; {0}++)", fresh("i"), inner.text));
        line(fmt::format("{} = {};", value.text, convert(applied(outer, {value}), value.type).loose()));
        close();
      }
      line("return " + convert(value, result.parts[1]).loose() + ";");
    });
    line("return " + function.loose() + ";");
  });
}

}  // namespace hanrei::vdm::javagen
