// Patterns and binds.
#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"

namespace hanrei::vdm::javagen {
namespace {

Code comparison(const std::string& text) { return {text, {Form::boolean}, Binding::equality}; }

bool has_repeats(const Pattern* pattern) {
  return pattern->repeats || std::ranges::any_of(pattern->parts, has_repeats);
}

// How many elements a pattern for a collection takes, if that is fixed.
std::optional<std::size_t> fixed_size(const Pattern& pattern) {
  if (pattern.kind == PatternKind::sequence || pattern.kind == PatternKind::set) return pattern.parts.size();
  if (pattern.kind == PatternKind::map) return pattern.parts.size() / 2;
  if (pattern.kind == PatternKind::value && pattern.value->kind == Kind::string)
    return std::ranges::count_if(pattern.value->text,
                                 [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; });
  return std::nullopt;
}

}  // namespace

// The value as a collection, tuple, record or object, after a test that it is one.
Code Generator::shaped(const Code& value, const JavaType& shape, Match& match) {
  auto& tests = match.steps.back().tests;
  JavaType type = value.type.form == Form::text ? holder(Form::sequence, {{Form::character}}) : value.type;
  type.nullable = false;
  if (has_same_erasure(type, shape)) {
    if (value.type.nullable) tests.push_back(comparison(value.text + " != null"));
    return convert(value, type);
  }
  Code object = convert(value, {});
  if (shape.form == Form::tuple) {
    tests.push_back({fmt::format("Vdm.isTuple({}, {})", object.loose(), shape.parts.size()), {Form::boolean}});
    return object;
  }
  const std::string name = spelled(shape);
  tests.push_back(
      shape.form == Form::sequence
          ? Code{fmt::format("Vdm.isSeq({}, 0, {})", object.loose(), predicate({}).loose()), {Form::boolean}}
          : Code{object.text + " instanceof " + name.substr(0, name.find('<')), {Form::boolean}, Binding::relation});
  return convert(object, shape);
}

Code Generator::add_loop(Match& match, const Code& ways, const JavaType& way) {
  Code each{fresh("each"), way};
  match.steps.back().loop = fmt::format("for (final {} {} : {})", spelled(way), each.text, ways.text);
  match.steps.emplace_back();
  return each;
}

void Generator::plan_match(const Pattern& pattern, const Code& value, const Type* known, Match& match) {
  const auto require_equal = [&](const Code& other) {
    const bool is_plain = is_same(value.type, other.type) &&
                          (value.type.form == Form::quote || (other.type.is_primitive() && !value.type.nullable));
    match.steps.back().tests.push_back(
        is_plain ? comparison(value.at(Binding::sum) + " == " + other.at(Binding::sum))
                 : Code{fmt::format("Vdm.equal({}, {})", convert(value, {}).loose(), convert(other, {}).loose()),
                        {Form::boolean}});
  };
  if (known != nullptr) match.steps.back().tests.push_back(test(convert(value, {}), *known));
  switch (pattern.kind) {
    case PatternKind::ignore: return;
    case PatternKind::value: require_equal(expression(*pattern.value)); return;
    case PatternKind::name:
      if (pattern.repeats) {
        const auto earlier =
            std::ranges::find(match.names, pattern.variable, [](const auto& entry) { return entry.first; });
        require_equal(earlier == match.names.end() ? local(*pattern.variable) : earlier->second);
      } else {
        match.names.emplace_back(pattern.variable, value);
      }
      return;
    case PatternKind::tuple:
    case PatternKind::record:
    case PatternKind::object: {
      const Code whole =
          shaped(value,
                 pattern.kind == PatternKind::tuple ? holder(Form::tuple, std::vector<JavaType>(pattern.parts.size()))
                                                    : java_type(*pattern.type),
                 match);
      for (std::size_t i = 0; i < pattern.parts.size(); ++i)
        plan_match(*pattern.parts[i],
                   pattern.kind == PatternKind::object ? variable(*pattern.members[i]->definition, whole)
                                                       : record_field(whole, i),
                   nullptr, match);
      return;
    }
    case PatternKind::set:
    case PatternKind::sequence:
    case PatternKind::map: plan_collection(pattern, value, match); return;
    default: plan_split(pattern, value, match);
  }
}

void Generator::plan_collection(const Pattern& pattern, const Code& value, Match& match) {
  const bool is_map = pattern.kind == PatternKind::map;
  const Code whole = shaped(value,
                            is_map ? holder(Form::map, {{}, {}})
                                   : holder(pattern.kind == PatternKind::set ? Form::set : Form::sequence, {{}}),
                            match);
  const std::size_t size = fixed_size(pattern).value_or(0);
  match.steps.back().tests.push_back(size == 0 ? whole.then("isEmpty()", {Form::boolean})
                                               : comparison(whole.then(fmt::format("size() == {}", size), {}).text));
  const JavaType& element = whole.type.parts[0];
  Code ordered = is_map ? whole.then("dom()", {}) : whole;
  const bool has_orders = pattern.kind != PatternKind::sequence && size > 1;
  if (has_orders) ordered = add_loop(match, ordered.then("orders()", {}), holder(Form::sequence, {element}));
  for (std::size_t i = 0; i < size; ++i) {
    const Code item = ordered.then(
        pattern.kind == PatternKind::sequence || has_orders ? fmt::format("get({})", i + 1) : "only()", element);
    plan_match(*pattern.parts[is_map ? 2 * i : i], item, nullptr, match);
    if (is_map) plan_match(*pattern.parts[(2 * i) + 1], applied(whole, {item}), nullptr, match);
  }
}

void Generator::plan_split(const Pattern& pattern, const Code& value, Match& match) {
  const bool is_map = pattern.kind == PatternKind::map_union;
  const Code whole = shaped(value,
                            is_map ? holder(Form::map, {{}, {}})
                                   : holder(pattern.kind == PatternKind::set_union ? Form::set : Form::sequence, {{}}),
                            match);
  const std::array sizes{fixed_size(*pattern.parts[0]), fixed_size(*pattern.parts[1])};
  std::array<Code, 2> parts;
  if (pattern.kind == PatternKind::concatenation && (sizes[0] || sizes[1])) {
    const std::string size = whole.then("size()", {}).text;
    const std::size_t taken = sizes[0].value_or(sizes[1].value_or(0));
    match.steps.back().tests.push_back(comparison(fmt::format("{} >= {}", size, taken)));
    const std::string cut = sizes[0] ? std::to_string(taken) : fmt::format("{} - {}", size, taken);
    parts = {
        whole.then(fmt::format("sub(1, {})", cut), whole.type),
        whole.then(fmt::format("sub({}, {})", sizes[0] ? std::to_string(taken + 1) : cut + " + 1", size), whole.type)};
  } else {
    const Code items = is_map ? whole.then("dom()", holder(Form::set, {whole.type.parts[0]})) : whole;
    const bool picks = sizes[0] == 1U || sizes[1] == 1U;
    const Code way =
        add_loop(match, items.then(picks ? "picks()" : fmt::format("splits({})", !sizes[0] && !sizes[1]), {}),
                 holder(Form::sequence, {items.type}));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = way.then(fmt::format("get({})", picks && sizes[0] != 1U ? 2 - i : i + 1), items.type);
      if (is_map) parts[i] = whole.then("domainTo(" + parts[i].text + ")", whole.type);
    }
  }
  for (std::size_t i = 0; i < parts.size(); ++i) plan_match(*pattern.parts[i], parts[i], nullptr, match);
}

// Opens the blocks in which the pattern has matched, and says how many.
int Generator::enter(const Match& match) {
  int blocks = 0;
  for (const Match::Step& step : match.steps) {
    const Code all = joined(step.tests, Binding::conjunction);
    if (all.text != "true") open("if (" + all.text + ")");
    if (!step.loop.empty()) open(step.loop);
    blocks += static_cast<int>(all.text != "true") + static_cast<int>(!step.loop.empty());
  }
  for (const auto& [variable, value] : match.names) bind(*variable, value);
  return blocks;
}

// Goes on with a pattern that must match.
bool Generator::matched(const Pattern& pattern, const Code& value, const Rest& rest) {
  Match match;
  const bool is_used_once = pattern.kind == PatternKind::name && !pattern.repeats;
  plan_match(pattern, is_used_once ? value : simple("matched", value), nullptr, match);
  if (match.steps.size() == 1) {
    if (const auto tests = std::exchange(match.steps[0].tests, {}); !tests.empty())
      line("Contract.matches(" + joined(tests, Binding::conjunction).text + ");");
    enter(match);
    return rest();
  }
  Search search = begin_search();
  const int blocks = enter(match);
  found(search, rest());
  close(blocks);
  return end_search(search, fail("the value does not match the pattern"));
}

// A set or sequence of what a bind ranges over.
Code Generator::source(const Bind& bind) {
  if (bind.source != nullptr) return collection(*bind.source, bind.kind == BindKind::set ? Form::set : Form::sequence);
  const JavaType type = holder(Form::set, {java_type(*bind.type)});
  const Position position = bind.patterns[0]->position;
  std::vector<Code> values;
  for (const Type* one : alternatives(*bind.type)) {
    if (one->kind == TypeKind::boolean) {
      values.insert(values.end(), {{"false", {Form::boolean}}, {"true", {Form::boolean}}});
    } else if (one->kind == TypeKind::quote || one->kind == TypeKind::nil) {
      values.push_back({one->kind == TypeKind::nil ? "null" : "Quote." + java_name(one->name), java_type(*one)});
    } else {
      const std::function<bool(const Type&, int)> is_finite = [&](const Type& part, int depth) {
        constexpr int most_depth = 6;
        return depth < most_depth &&
               std::ranges::all_of(
                   alternatives(part),
                   [&](const Type* leaf) {
                     const bool is_built = leaf->kind == TypeKind::set || leaf->kind == TypeKind::map ||
                                           leaf->kind == TypeKind::product || leaf->kind == TypeKind::record;
                     return is_built ? std::ranges::all_of(
                                           leaf->parts, [&](const Type* inner) { return is_finite(*inner, depth + 1); })
                                     : leaf->kind == TypeKind::boolean || leaf->kind == TypeKind::quote ||
                                           leaf->kind == TypeKind::nil;
                   });
      };
      if (is_finite(*bind.type, 0))
        return refuse(position, "a bind over the compound type " + type_text(*bind.type), type);
      Code failure = not_executable(position, "the values of " + type_text(*bind.type) + " cannot be listed", type);
      failure.plainer.clear();
      return failure;
    }
  }
  for (Code& value : values) value = convert(value, type.parts[0]);
  const Code all = made_of(type, values);
  return has_invariant(*bind.type) ? all.then("filter(" + predicate(*bind.type).loose() + ")", type) : all;
}

// Opens loops over the binds, and says how many blocks that took.
int Generator::for_each(std::span<const Bind> binds, const Node* filter, bool order_matters) {
  std::vector<Code> sources;
  for (const Bind& bind : binds) {
    const bool is_used_once = binds.size() == 1 && bind.patterns.size() == 1;
    sources.push_back(is_used_once ? source(bind) : simple("source", source(bind)));
  }
  std::vector<std::pair<const Pattern*, const Code*>> loops;
  for (std::size_t i = 0; i < binds.size(); ++i) {
    for (const Pattern* pattern : binds[i].patterns) loops.emplace_back(pattern, &sources[i]);
  }
  // As in the interpreter, the first name changes fastest.
  if (order_matters && std::ranges::none_of(loops, [](const auto& loop) { return has_repeats(loop.first); }))
    std::ranges::reverse(loops);
  int blocks = 0;
  for (const auto& [pattern, items] : loops) {
    JavaType element = items->type.parts[0];
    if (pattern->kind == PatternKind::name && !pattern->repeats) {
      element.boxed = element.nullable;
      scopes_.emplace_back();
      const Code each{fresh(pattern->name), element};
      line(fmt::format("for (final {} {} : {}) {{", spelled(element), each.text, items->text));
      locals_[pattern->variable] = {each};
      ++blocks;
    } else {
      Match match;
      plan_match(*pattern, add_loop(match, *items, element), nullptr, match);
      blocks += enter(match);
    }
  }
  if (filter == nullptr) return blocks;
  open("if (" + condition(*filter).text + ")");
  return blocks + 1;
}

}  // namespace hanrei::vdm::javagen
