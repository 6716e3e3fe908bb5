#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "notations/vdm/java/generator.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::vdm::javagen {
namespace {

// The type to build a collection in: the wanted one, if it is of the same sort.
JavaType built_as(const Node& node, const JavaType* wanted) {
  JavaType own = java_type(*node.type);
  if (wanted != nullptr && wanted->form == own.form && wanted->parts.size() == own.parts.size()) own = *wanted;
  if (own.form == Form::text)
    own = wanted != nullptr && wanted->form == Form::sequence ? *wanted : holder(Form::sequence, {{Form::character}});
  own.nullable = false;
  return own;
}

bool binds_one_name(const Node& node) {
  return node.binds.size() == 1 && node.binds[0].patterns.size() == 1 &&
         node.binds[0].patterns[0]->kind == PatternKind::name;
}

}  // namespace

Code Generator::as(const Node& node, const JavaType& to) { return convert(expression(node, &to), to); }

Code Generator::condition(const Node& node) {
  const Code code = expression(node);
  return code.type.form == Form::boolean ? code : convert(code, {Form::boolean});
}

Code Generator::expression(const Node& node, const JavaType* wanted) {
  const Kind kind = node.kind;
  const JavaType type = wanted != nullptr && wanted->form < Form::null ? *wanted : java_type(*node.type);
  if (kind == Kind::string && node.text.empty() && type.form == Form::sequence) return made_of(type, {});
  if (kind == Kind::sequence && node.parts.empty() && type.form == Form::text) return {"\"\"", {Form::text}};
  if (kind <= Kind::nil) return constant(node);
  if (kind >= Kind::plus && kind <= Kind::inverse) return unary(node);
  if (kind >= Kind::add && kind <= Kind::iterate) return arithmetic(node);
  if (kind >= Kind::less && kind <= Kind::psubset) return relation(node);
  if (kind >= Kind::set_union && kind <= Kind::compose) return combination(node);
  switch (kind) {
    case Kind::undefined:
      return {fmt::format("Contract.<{}>fail(\"the value is undefined\")", spelled(boxed(type))), boxed(type)};
    case Kind::self: return self();
    case Kind::thread_id: return {"Thread.currentThread().getId()", {Form::integer}};
    case Kind::name:
    case Kind::field:
    case Kind::instantiate: return reference(node, std::nullopt);
    case Kind::old_name:
      return old_values_.contains(node.definition) ? old_values_.at(node.definition)
                                                   : refuse(node.position, "an old value here", type);
    case Kind::set:
    case Kind::sequence:
    case Kind::map:
    case Kind::tuple:
    case Kind::record: return enumeration(node, built_as(node, wanted));
    case Kind::range: return range(node);
    case Kind::subsequence: {
      const Code whole = collection(*node.parts[0], Form::sequence);
      return whole.then(fmt::format("sub({}, {})", number(*node.parts[1], Form::integer).text,
                                    number(*node.parts[2], Form::integer).text),
                        whole.type);
    }
    case Kind::set_comprehension:
    case Kind::sequence_comprehension:
    case Kind::map_comprehension: return comprehension(node, built_as(node, wanted));
    case Kind::token: return {"new VdmToken(" + as(*node.parts[0], {}).loose() + ")", {Form::token}};
    case Kind::mu: {
      std::vector<std::pair<std::string, std::function<Code(const Type&)>>> changes;
      changes.reserve(node.labels.size());
      for (std::size_t i = 0; i < node.labels.size(); ++i)
        changes.emplace_back(node.labels[i], [&, i](const Type& field) {
          return conformed(*node.parts[i + 1], field, java_type(field));
        });
      return modified(expression(*node.parts[0]), *node.parts[0]->type, changes);
    }
    case Kind::apply: return application(node);
    case Kind::select:
      return convert(record_field(expression(*node.parts[0]), node.number - 1), boxed(java_type(*node.type)));
    case Kind::lambda: return function_value(node);
    case Kind::forall:
    case Kind::exists:
    case Kind::exists1:
    case Kind::iota: return quantified(node, java_type(*node.type));
    case Kind::narrow: return conformed(*node.parts[0], *node.types[0], java_type(*node.type));
    case Kind::create: return creation(node);
    case Kind::is_type:
    case Kind::is_of_class:
    case Kind::is_of_base_class:
    case Kind::same_class:
    case Kind::same_base_class: return class_test(node);
    case Kind::history: return history(node);
    case Kind::not_yet_specified:
    case Kind::left_to_subclasses: return not_executable(node.position, "this is not yet specified", type);
    case Kind::when: return either(node, type.form >= Form::null ? JavaType{} : type);
    case Kind::let:
    case Kind::let_be:
    case Kind::cases: return computed(type, [&] { body(node); });
    default: return refuse(node.position, "pre_(...) of a function value", type);
  }
}

Code Generator::constant(const Node& node) {
  const JavaType type = java_type(*node.type);
  switch (node.kind) {
    case Kind::integer:
      return parse_integer(node.text) ? Code{node.text + "L", type}
                                      : refuse(node.position, "an integer of more than 64 bits", type);
    case Kind::real: {
      const double value = std::strtod(node.text.c_str(), nullptr);
      if (!std::isfinite(value)) return refuse(node.position, "a number so large", type);
      return {value == 0 ? "0.0" : node.text, type};
    }
    case Kind::character:
    case Kind::string:
      if (std::ranges::any_of(code_points(node.text), [](char32_t c) { return c > 0xFFFF; }))
        return refuse(node.position, "a character beyond U+FFFF", type);
      return node.kind == Kind::string ? Code{java_literal(node.text), {Form::text}}
                                       : Code{java_literal(node.text, '\''), type};
    case Kind::quote: return {"Quote." + java_name(node.text), type};
    case Kind::nil: return {"null", type};
    default: return {node.text, type};
  }
}

Code Generator::range(const Node& node) {
  const auto bound = [&](const Node& limit, std::string_view rounding) {
    const bool is_whole = java_type(*limit.type).form == Form::integer;
    return is_whole ? number(limit, Form::integer).text
                    : fmt::format("Vdm.toInt(Math.{}({}))", rounding, number(limit, Form::real).text);
  };
  return {fmt::format("VdmSet.range({}, {})", bound(*node.parts[0], "ceil"), bound(*node.parts[1], "floor")),
          holder(Form::set, {{Form::integer}})};
}

Code Generator::either(const Node& node, const JavaType& type) {
  const std::string test = condition(*node.parts[0]).at(Binding::disjunction);
  const std::string first = as(*node.parts[1], type).at(Binding::disjunction);
  const Node& other = *node.parts[2];
  const Code second = as(other, type);
  const std::string last = other.kind == Kind::nil && !type.is_primitive()
                               ? "null"
                               : second.at(other.kind == Kind::when ? Binding::conditional : Binding::disjunction);
  return {fmt::format("{} ? {} : {}", test, first, last), type, Binding::conditional};
}

Code Generator::enumeration(const Node& node, const JavaType& type) {
  std::vector<Code> parts;
  for (std::size_t i = 0; i < node.parts.size(); ++i) {
    if (node.kind == Kind::record) {
      const Type& field = *node.types[0]->parts[i];
      parts.push_back(conformed(*node.parts[i], field, java_type(field)));
    } else {
      parts.push_back(as(*node.parts[i], type.parts[i % type.parts.size()]));
    }
  }
  return made_of(node.kind == Kind::record ? java_type(*node.type) : type, parts);
}

// A record, tuple or collection with these parts, which are of the right types.
Code Generator::made_of(const JavaType& type, const std::vector<Code>& parts) {
  const std::string name = spelled(type);
  if (type.form == Form::record) return {fmt::format("new {}({})", name, listed_code(parts)), type};
  const std::string stem = name.substr(0, name.find('<'));
  const bool is_inferred = !parts.empty() && std::ranges::all_of(parts, [](const Code& part) {
    return part.plainer.empty() || (part.type.form <= Form::character && part.plainer != "null");
  });
  const std::string witness = is_inferred ? "" : name.substr(stem.size());
  if (type.form == Form::tuple)
    return {fmt::format("new {}{}({})", stem, is_inferred ? "<>" : witness, listed_code(parts)), type};
  const std::size_t first = type.form == Form::map ? std::min<std::size_t>(2, parts.size()) : parts.size();
  const bool is_lone_null = parts.size() == 1 && parts[0].plainer == "null";
  std::string text =
      fmt::format("{}.{}of({})", stem, witness,
                  listed_code({parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(first)}, is_lone_null));
  for (std::size_t i = first; i < parts.size(); i += 2)
    text += fmt::format(".and({}, {})", parts[i].loose(), parts[i + 1].loose());
  return {text, type, Binding::primary, parts.empty() ? stem + ".of()" : ""};
}

// A lambda over the one name of a bind.
Code Generator::over(const Bind& bind, const JavaType& element, const JavaType& result,
                     const std::function<Code()>& body) {
  const Definition& variable = *bind.patterns[0]->variable;
  return lambda(holder(Form::function, {element, result}), {variable.name}, [&](const std::vector<Code>& each) {
    locals_[&variable] = {each[0]};
    return body();
  });
}

Code Generator::quantified(const Node& node, const JavaType& type) {
  const Node& test = *node.parts[0];
  const bool counts = node.kind == Kind::exists1 || node.kind == Kind::iota;
  if (!binds_one_name(node)) {
    if (counts) return gathered(node, type);
    return computed(type, [&] {
      const int blocks = for_each(node.binds, nullptr);
      open("if (" + (node.kind == Kind::forall ? negated(condition(test)) : condition(test)).text + ")");
      line(node.kind == Kind::forall ? "return false;" : "return true;");
      close(blocks + 1);
      line(node.kind == Kind::forall ? "return true;" : "return false;");
    });
  }
  const Code items = source(node.binds[0]);
  const JavaType& element = items.type.parts[0];
  const std::string holds = over(node.binds[0], element, {Form::boolean}, [&] { return condition(test); }).loose();
  if (!counts) return items.then((node.kind == Kind::forall ? "all(" : "any(") + holds + ")", type);
  if (node.kind == Kind::exists1 && items.type.form == Form::sequence)
    return {
        fmt::format("{0}.toSeq({1}, {2} -> {2}).size() == 1", items.at(Binding::primary), holds, fresh("each", true)),
        type, Binding::equality};
  const Code chosen =
      (items.type.form == Form::set ? items : items.then("elems()", {})).then("filter(" + holds + ")", {});
  return node.kind == Kind::iota ? chosen.then("only()", element)
                                 : Code{chosen.text + ".size() == 1", type, Binding::equality};
}

// `iota` or `exists1` with patterns.
Code Generator::gathered(const Node& node, const JavaType& type) {
  return computed(type, [&] {
    const std::string list = fresh("found");
    line("final List<Object> " + list + " = new ArrayList<>();");
    int blocks = 0;
    if (node.kind == Kind::iota ||
        (node.binds.size() == 1 && node.binds[0].patterns.size() == 1 && node.binds[0].kind != BindKind::sequence)) {
      Match match;
      const Code items = source(node.binds[0]);
      const Code each = add_loop(match, items, items.type.parts[0]);
      plan_match(*node.binds[0].patterns[0], each, nullptr, match);
      blocks = enter(match) + 1;
      open("if (" + condition(*node.parts[0]).text + ")");
      line(fmt::format("{}.add({});", list, each.text));
    } else {
      blocks = for_each(node.binds, node.parts[0]);
      line(fmt::format("{0}.add((long) {0}.size());", list));
    }
    close(blocks);
    const Code all{"Seq.copyOf(" + list + ").elems()"};
    line(
        "return " +
        (node.kind == Kind::iota ? convert(all.then("only()", {}), frame_.result).loose() : all.text + ".size() == 1") +
        ";");
  });
}

Code Generator::comprehension(const Node& node, const JavaType& type) {
  const Node* filter = node.parts.back();
  if (binds_one_name(node) && type.form != Form::map) {
    const Bind& bind = node.binds[0];
    const Code items = source(bind);
    const JavaType& element = items.type.parts[0];
    const std::string holds =
        filter == nullptr ? "" : over(bind, element, {Form::boolean}, [&] { return condition(*filter); }).loose();
    if (filter != nullptr && is_same(items.type, type) && type.form == Form::set && node.parts[0]->kind == Kind::name &&
        node.parts[0]->definition == bind.patterns[0]->variable)
      return items.then("filter(" + holds + ")", type);
    const std::string call =
        fmt::format("{}({}{}{})", type.form == Form::set ? "toSet" : "toSeq", holds, filter == nullptr ? "" : ", ",
                    over(bind, element, type.parts[0], [&] { return as(*node.parts[0], type.parts[0]); }).loose());
    return items.then("<" + spelled(type.parts[0]) + ">" + call, type);
  }
  return computed(type, [&] {
    const std::string result = fresh("result");
    const bool is_map = type.form == Form::map;
    line(is_map ? fmt::format("{} {} = VdmMap.of();", spelled(type), result)
                : fmt::format("final List<{}> {} = new ArrayList<>();", spelled(type.parts[0]), result));
    const int blocks = for_each(node.binds, filter);
    const std::string first = as(*node.parts[0], type.parts[0]).loose();
    line(is_map ? fmt::format("{0} = {0}.and({1}, {2});", result, first, as(*node.parts[1], type.parts[1]).loose())
                : fmt::format("{}.add({});", result, first));
    close(blocks);
    line("return " +
         (is_map ? result : fmt::format("Seq.copyOf({}){}", result, type.form == Form::set ? ".elems()" : "")) + ";");
  });
}

Code Generator::function_value(const Node& node) {
  std::vector<std::string> names;
  names.reserve(node.binds.size());
  for (const Bind& bind : node.binds)
    names.push_back(bind.patterns[0]->kind == PatternKind::name ? bind.patterns[0]->name : "argument");
  return block_lambda(java_type(*node.type), names, [&](const std::vector<Code>& parameters) {
    const std::function<bool(std::size_t)> from = [&](std::size_t i) {
      if (i == parameters.size()) return body(*node.parts[0]);
      const Bind& bind = node.binds[i];
      if (const Code tested = checked(parameters[i], *bind.type);
          !is_implied_by_java(*bind.type) && tested.text.starts_with("Contract"))
        line(tested.text + ";");
      if (bind.patterns[0]->kind != PatternKind::name || bind.patterns[0]->repeats)
        return matched(*bind.patterns[0], parameters[i], [&] { return from(i + 1); });
      locals_[bind.patterns[0]->variable] = {parameters[i]};
      return from(i + 1);
    };
    from(0);
  });
}

// A copy of a record with other values in some fields.
Code Generator::modified(const Code& record, const Type& type,
                         const std::vector<std::pair<std::string, std::function<Code(const Type&)>>>& changes) {
  const auto copy = [&](const Code& old, const Type& shape) {
    std::vector<Code> fields;
    for (std::size_t i = 0; i < shape.fields.size(); ++i) {
      const auto change =
          std::ranges::find(changes, shape.fields[i].name, [](const auto& entry) { return entry.first; });
      fields.push_back(change == changes.end() ? record_field(old, i) : change->second(*shape.parts[i]));
    }
    return made_of(java_type(shape), fields);
  };
  if (record.type.form == Form::record && !contains(record.text, "(")) return copy(record, *record.type.record->type);
  std::vector<const Type*> shapes = alternatives(type);
  if (std::ranges::count(shapes, TypeKind::any, &Type::kind) > 0)
    return refuse(position_, "changing a field of a value of unknown type", {});
  return computed(record.type, [&] {
    const Code old = declare("old", record);
    for (const Type* shape : shapes) {
      const auto has_it = [&](const auto& change) {
        return std::ranges::count(shape->fields, change.first, &Field::name) > 0;
      };
      if (shape->kind != TypeKind::record || !std::ranges::all_of(changes, has_it)) continue;
      if (old.type.form != Form::record) open("if (" + test(old, *shape).text + ")");
      line("return " + convert(copy(convert(old, java_type(*shape)), *shape), frame_.result).loose() + ";");
      if (old.type.form == Form::record) return;
      close();
    }
    fail("the value has no such field");
  });
}

Code Generator::class_test(const Node& node) {
  const JavaType boolean{Form::boolean};
  const Code first = as(*node.parts[0], {});
  if (node.kind == Kind::same_class)
    return {fmt::format("Vdm.sameClass({}, {})", first.loose(), as(*node.parts[1], {}).loose()), boolean};
  if (node.kind == Kind::same_base_class) {
    return computed(boolean, [&] {
      const Code one = declare("first", as(*node.parts[0], {}));
      const Code other = declare("second", as(*node.parts[1], {}));
      std::vector<Code> roots;
      for (const Class& root : spec_.classes) {
        if (root.parents.size() > 1) refuse(node.position, "samebaseclass, where there is multiple inheritance,", {});
        if (root.parents.empty())
          roots.push_back(
              {fmt::format("{1} instanceof {0} && {2} instanceof {0}", plan_[root].name, one.text, other.text), boolean,
               Binding::conjunction});
      }
      line("return " + joined(roots, Binding::disjunction).text + ";");
    });
  }
  const Type& type = *node.types[0];
  const std::function<bool(const Type*)> is_open = [&](const Type* part) {
    return part->kind == TypeKind::variable ||
           (part->kind != TypeKind::record && std::ranges::any_of(part->parts, is_open));
  };
  if (is_open(&type)) return refuse(node.position, "a test for a type parameter", boolean);
  if (node.kind == Kind::is_of_base_class && !type.object_class->parents.empty()) return {"false", boolean};
  const bool is_used_once =
      type.kind != TypeKind::product && type.kind != TypeKind::choice && type.kind != TypeKind::optional;
  if (is_used_once || node.parts[0]->kind == Kind::name) return test(first, type);
  return {fmt::format("Vdm.is({}, {})", first.loose(), predicate(type).loose()), boolean};
}

Code Generator::history(const Node& node) {
  std::string text;
  for (const Definition* operation : node.candidates)
    text += fmt::format("{}{}.{}()", text.empty() ? "" : " + ", history_name(*operation), node.text);
  return {text, {Form::integer}, node.candidates.size() > 1 ? Binding::sum : Binding::primary};
}

}  // namespace hanrei::vdm::javagen
