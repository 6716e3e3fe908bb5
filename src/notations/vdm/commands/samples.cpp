#include "notations/vdm/commands/samples.hpp"

#include <fmt/format.h>

#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::exec {
namespace {

constexpr int deepest_sample = 8;
constexpr int draws_for_an_invariant = 30;

bool is_abstract(const Class& object_class) {
  return std::ranges::any_of(object_class.lineage, [&](const Class* ancestor) {
    return std::ranges::any_of(ancestor->definitions, [&](const Definition* member) {
      const auto is_left = [](const Definition& one) {
        return one.body != nullptr && one.body->kind == Kind::left_to_subclasses;
      };
      return is_left(*member) && is_left(dispatch(object_class, *member));
    });
  });
}

}  // namespace

Samples::Samples(Session& session, const Definition& subject)
    : session_(session), machine_(session.machine), subject_(subject), is_owner_abstract_(is_abstract(*subject.owner)) {
  std::set<const Definition*> seen;
  const std::function<void(const Node&)> note = [&](const Node& node) {
    if (node.kind == Kind::integer && node.text.size() < 12) numbers_.push_back(parse_integer(node.text).value_or(0));
    const Definition* used = node.definition;
    if (used != nullptr && used->kind == DefinitionKind::constant && seen.insert(used).second)
      for_each_node(used->origin->body, note);
  };
  for (const Node* part : {subject.body, subject.pre, subject.post}) for_each_node(part, note);
  for (const Definition* member : subject.owner->definitions) {
    if (member->kind == DefinitionKind::invariant) for_each_node(member->body, note);
    if (member->invariant != nullptr) for_each_node(member->invariant->body, note);
  }
}

void Samples::begin(std::uint32_t seed, int size) {
  random_.seed((std::uint64_t{seed} + 1) * 2654435761U);
  size_ = size;
  draws_left_ = 10 * draws_for_an_invariant;
  script.clear();
  machine_.begin(session_.main(nullptr));
}

bool Samples::attempt(const std::function<void()>& work) {
  const World before{machine_.world.statics, machine_.world.objects};
  const std::size_t lines = script.size();  // NOLINT(clang-analyzer-deadcode.DeadStores): it is read after a catch
  try {
    work();
    return true;
  } catch (const Fault&) {
    if (machine_.slices_left == 0) throw;
  } catch (const Lack&) {  // NOLINT(bugprone-empty-catch): it is undone below
  }
  machine_.world.statics = before.statics;
  machine_.world.objects = before.objects;
  machine_.begin(session_.main(nullptr));
  script.resize(lines);
  return false;
}

std::string Samples::list_of(Values values) const {
  std::vector<std::string> texts;
  for (const Value& value : values) texts.push_back(brief(value, machine_.world.objects, 400));
  return fmt::format("({})", fmt::join(texts, ", "));
}

Value Samples::number(const RunType& type) {
  const std::int64_t least = type.kind == TypeKind::nat1 ? 1 : type.kind == TypeKind::nat ? 0 : -size_;
  if (size_ > 2 && !numbers_.empty() && below(4) == 0)
    return small(std::max(least, numbers_[below(numbers_.size())] + static_cast<std::int64_t>(below(3)) - 1));
  const std::int64_t whole = least + static_cast<std::int64_t>(below(size_ - least + (least < 0 ? 1 : 2)));
  return type.kind > TypeKind::integer && size_ > 2 && below(4) == 0 ? real(static_cast<double>(whole) + 0.5)
                                                                     : small(whole);
}

Value Samples::draw_unchecked(const RunType& type, int depth) {
  static constexpr std::string_view letters = "ab1 A0";
  const auto length = [&]() -> std::size_t {
    // An invariant may ask for one length.
    const std::int64_t named =
        depth < 3 && !numbers_.empty() && below(8) == 0 && size_ > 2 ? numbers_[below(numbers_.size())] : 0;
    if (named > 0 && named <= 16) return named;
    return (type.non_empty ? 1 : 0) + (depth > 4 ? 0 : below(std::max(2, size_ + 2 - depth)));
  };
  const auto list = [&](std::size_t count) {
    Value items = make_cell(type.record != nullptr           ? Tag::record
                            : type.kind == TypeKind::product ? Tag::tuple
                                                             : Tag::sequence,
                            count, type.record);
    for (std::size_t i = 0; i < count; ++i) add_item(items.cell(), draw(*type.parts[i % type.parts.size()], depth + 1));
    return items;
  };
  switch (type.kind) {
    case TypeKind::nil: return nil();
    case TypeKind::boolean: return boolean(below(2) == 0);
    case TypeKind::any: return small(static_cast<std::int64_t>(below(size_ + 1)));
    case TypeKind::character:
      return {Tag::character, std::int64_t{letters[below(std::min<std::size_t>(size_ + 1, letters.size()))]}};
    case TypeKind::token: return make_list(Tag::token, std::array{small(static_cast<std::int64_t>(below(size_ + 1)))});
    case TypeKind::quote: return type.quote;
    case TypeKind::sequence: return list(length());
    case TypeKind::set: return to_set(list(length()));
    case TypeKind::product:
    case TypeKind::record: return list(type.parts.size());
    case TypeKind::map: {
      const Value pairs = list(2 * length());
      Value map = make_cell(Tag::map, 0);
      for (std::size_t i = 0; i < pairs.size(); i += 2) put_element(map, pairs[i], pairs[i + 1]);
      return map;
    }
    case TypeKind::optional:
      if (depth > 3 || below(3) == 0) return nil();
      [[fallthrough]];
    case TypeKind::named:
    case TypeKind::choice:
      return draw(*type.parts[below(type.parts.size())], depth + (type.kind == TypeKind::named ? 0 : 1));
    case TypeKind::object: return construct(concrete(*type.object_class, nullptr), depth + 2);
    default:
      if (type.kind < TypeKind::nat1 || type.kind > TypeKind::real) throw Lack{&type};
      return number(type);
  }
}

Value Samples::draw(const RunType& type, int depth) {
  const bool is_picky = type.invariant != nullptr || type.injective;
  if (depth > deepest_sample) throw Lack{&type};
  if (!is_picky) return draw_unchecked(type, depth);
  for (int i = 0; i < draws_for_an_invariant && draws_left_ > 0; ++i, --draws_left_) {
    Value value = draw_unchecked(type, depth);
    bool fits = false;
    attempt([&] {
      fits = type.record != nullptr ? machine_.meets_invariant(value, type) : machine_.has_type(value, type);
    });
    if (fits) return value;
  }
  throw Lack{&type};
}

// One of the classes at or below `base` that can have objects, and that do not override `keeping`.
const Class& Samples::concrete(const Class& base, const Definition* keeping) {
  const auto [entry, is_new] = concrete_.try_emplace({&base, keeping});
  for (const Class& candidate : session_.program.spec().classes) {
    if (!is_new) break;
    if (descends_from(candidate, base) && !is_abstract(candidate) &&
        (keeping == nullptr || &dispatch(candidate, *keeping) == keeping))
      entry->second.push_back(&candidate);
  }
  if (entry->second.empty())
    throw Lack{session_.program.type({.kind = TypeKind::object, .object_class = const_cast<Class*>(&base)})};
  return std::ranges::count(entry->second, &base) > 0 && keeping != nullptr
             ? base
             : *entry->second[below(entry->second.size())];
}

Value Samples::construct(const Class& object_class, int depth) {
  std::vector<const Definition*> constructors;
  std::ranges::copy_if(object_class.definitions, std::back_inserter(constructors),
                       [](const Definition* member) { return member->is_constructor; });
  const Definition* constructor = constructors.empty() ? nullptr : constructors[below(constructors.size())];
  std::vector<Value> values = constructor != nullptr ? arguments(*constructor, nil(), depth) : std::vector{nil()};
  const std::string text = list_of(Values(values).subspan(1));
  const Value object = machine_.construct(object_class, constructor, std::move(values));
  script.push_back(fmt::format("{} = new {}{}", brief(object, machine_.world.objects), object_class.name, text));
  return object;
}

std::vector<Value> Samples::arguments(const Definition& callable, const Value& self, int depth) {
  std::vector<Value> values{self};
  const Type* signature = callable.type;
  for (std::size_t level = 0; level < std::max<std::size_t>(1, callable.parameters.size()); ++level) {
    for (const Type* type : std::span(signature->parts).first(signature->parts.size() - 1))
      values.push_back(draw(*session_.program.type(*type), depth));
    signature = &unnamed(*signature->parts.back());
  }
  return values;
}

void Samples::call(const Definition& callable, const std::vector<Value>& values) {
  const Values given = Values(values).subspan(1);
  if (callable.is_constructor) {
    script.push_back("new " + callable.owner->name + list_of(given));
    machine_.construct(*callable.owner, &callable, values);
    return;
  }
  Routine& routine = session_.program.routine(callable);
  const bool has_object = values[0].is(Tag::object) && callable.kind == DefinitionKind::operation;
  script.push_back(has_object ? brief(values[0], machine_.world.objects) + "." + callable.name
                              : qualified_name(callable));
  if (callable.kind == DefinitionKind::operation && routine.arity == given.size()) {
    script.back() += list_of(given);
    machine_.run(routine, values);
    machine_.begin(session_.main(nullptr));
    return;
  }
  Value function = make_list(Tag::function, Values(values).first(1), &routine);
  std::size_t used = 0;
  for (const auto& patterns : callable.parameters) {
    const Values list = given.subspan(used, std::min(patterns.size(), given.size() - used));
    script.back() += list_of(list);
    function = machine_.apply(function, list);
    used += list.size();
  }
}

void Samples::warm_up(const Class& owner, const Value& self) {
  const auto [entry, is_new] = operations_.try_emplace(&owner);
  std::vector<const Definition*>& operations = entry->second;
  for (const Class* ancestor : owner.lineage) {
    if (!is_new) break;
    std::ranges::copy_if(ancestor->definitions, std::back_inserter(operations), [&](const Definition* member) {
      return member->kind == DefinitionKind::operation && !member->is_constructor && !member->is_pure &&
             (owner.is_module || member->access == Access::is_public) && (member->is_static || self.is(Tag::object)) &&
             &dispatch(owner, *member) == member;
    });
  }
  for (std::size_t left = operations.empty() ? 0 : below(size_ + 1); left > 0; --left) {
    const Definition& operation = *operations[below(operations.size())];
    attempt([&] { call(operation, arguments(operation, self)); });
  }
}

Value Samples::receiver() {
  const Class& owner = *subject_.owner;
  if (subject_.is_constructor) {
    if (is_owner_abstract_)
      throw Lack{session_.program.type({.kind = TypeKind::object, .object_class = subject_.owner})};
    return nil();
  }
  // A function needs an object only to tell which of its helpers are overridden.
  if (subject_.kind == DefinitionKind::function && (subject_.is_static || !is_owner_abstract_)) return nil();
  const Class& actual = subject_.is_static ? owner : concrete(owner, &subject_);
  Value self = subject_.is_static ? nil() : construct(actual, 0);
  if (subject_.kind == DefinitionKind::operation) warm_up(actual, self);
  return self;
}

}  // namespace hanrei::vdm::exec
