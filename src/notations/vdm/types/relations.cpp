#include "notations/vdm/types/relations.hpp"

#include <algorithm>

namespace hanrei::vdm {
namespace {

bool is_unknown(const Type& type) { return type.kind == TypeKind::any || type.kind == TypeKind::variable; }

const Type& nil_alone() {
  static const Type nil{.kind = TypeKind::nil};
  return nil;
}

// Types may be recursive, so a pair that is met again below itself is taken to be related. A comparison that grows too
// large gives up with the cautious answer.
class Comparison {
 public:
  explicit Comparison(bool nil_counts = true) : nil_counts_(nil_counts) {}

  bool overlap(const Type& first, const Type& second) {
    if (&first == &second || is_unknown(first) || is_unknown(second) || exhausted() || is_open(first, second))
      return true;
    open_.emplace_back(&first, &second);
    const auto others = alternatives(second);
    const bool found = std::ranges::any_of(alternatives(first), [&](const Type* one) {
      return std::ranges::any_of(others, [&](const Type* other) { return plain_overlap(*one, *other); });
    });
    open_.pop_back();
    return found;
  }

  bool within(const Type& part, const Type& whole) {
    if (&part == &whole || part.vacant || (whole.kind == TypeKind::any && !whole.vacant)) return true;
    if (part.definition != nullptr && part.definition == whole.definition) return true;
    if (is_open(part, whole)) return true;
    if (exhausted()) return false;
    open_.emplace_back(&part, &whole);
    const bool found = opened_within(part, whole);
    open_.pop_back();
    return found;
  }

 private:
  bool exhausted() {
    constexpr int most_steps = 20000;
    constexpr std::size_t most_depth = 100;
    return ++steps_ > most_steps || open_.size() > most_depth;
  }

  [[nodiscard]] bool is_open(const Type& first, const Type& second) const {
    return std::ranges::find(open_, std::pair(&first, &second)) != open_.end();
  }

  bool plain_overlap(const Type& first, const Type& second) {
    if (is_unknown(first) || is_unknown(second) || (is_number(first.kind) && is_number(second.kind))) return true;
    if (first.kind != second.kind) return false;
    switch (first.kind) {
      case TypeKind::nil: return nil_counts_;
      case TypeKind::quote: return first.name == second.name;
      case TypeKind::record: return first.definition == second.definition;
      case TypeKind::object:
        return descends_from(*first.object_class, *second.object_class) ||
               descends_from(*second.object_class, *first.object_class);
      default:
        return std::ranges::equal(first.parts, second.parts,
                                  [&](const Type* a, const Type* b) { return overlap(*a, *b); });
    }
  }

  bool opened_within(const Type& part, const Type& whole) {
    const auto all_within = [&] {
      return std::ranges::all_of(part.parts, [&](const Type* one) { return within(*one, whole); });
    };
    if (part.kind == TypeKind::choice) return all_within();
    if (part.kind == TypeKind::optional) return within(nil_alone(), whole) && all_within();
    if (whole.kind == TypeKind::optional && part.kind == TypeKind::nil) return true;
    if ((whole.kind == TypeKind::choice || whole.kind == TypeKind::optional) &&
        std::ranges::any_of(whole.parts, [&](const Type* one) { return within(part, *one); }))
      return true;
    if (whole.kind == TypeKind::named && whole.definition->invariant == nullptr)
      return within(part, *whole.definition->type);
    if (part.kind == TypeKind::named) return within(*part.definition->type, whole);
    return plain_within(part, whole);
  }

  bool plain_within(const Type& part, const Type& whole) {
    if (is_number(part.kind) && is_number(whole.kind))
      return part.kind <= whole.kind || whole.kind == TypeKind::rational;
    if (part.kind != whole.kind || (whole.non_empty && !part.non_empty) || (whole.injective && !part.injective))
      return false;
    switch (part.kind) {
      case TypeKind::any:
      case TypeKind::record: return false;
      case TypeKind::quote:
      case TypeKind::variable: return part.name == whole.name;
      case TypeKind::object: return descends_from(*part.object_class, *whole.object_class);
      case TypeKind::function:
      case TypeKind::operation:
        return std::ranges::equal(part.parts, whole.parts,
                                  [&](const Type* a, const Type* b) { return within(*a, *b) && within(*b, *a); });
      default:
        return std::ranges::equal(part.parts, whole.parts,
                                  [&](const Type* a, const Type* b) { return within(*a, *b); });
    }
  }

  bool nil_counts_;
  int steps_ = 0;
  std::vector<std::pair<const Type*, const Type*>> open_;
};

void add_alternatives(const Type& type, std::vector<const Definition*>& seen, std::vector<const Type*>& found) {
  if (type.kind == TypeKind::named) {
    if (std::ranges::find(seen, type.definition) != seen.end()) return;
    seen.push_back(type.definition);
    add_alternatives(*type.definition->type, seen, found);
  } else if (type.kind == TypeKind::choice || type.kind == TypeKind::optional) {
    for (const Type* part : type.parts) add_alternatives(*part, seen, found);
    if (type.kind == TypeKind::optional) found.push_back(&nil_alone());
  } else {
    found.push_back(&type);
  }
}

bool has_same_shape(const Type& first, const Type& second) {
  return first.kind == second.kind && first.parts.size() == second.parts.size() && first.kind >= TypeKind::set &&
         first.kind <= TypeKind::product;
}

}  // namespace

bool may_be(const Type& first, const Type& second) { return Comparison().overlap(first, second); }
bool may_be_confused(const Type& first, const Type& second) { return Comparison(false).overlap(first, second); }
bool is_within(const Type& part, const Type& whole) { return Comparison().within(part, whole); }

std::vector<const Type*> alternatives(const Type& type) {
  std::vector<const Definition*> seen;
  std::vector<const Type*> found;
  add_alternatives(type, seen, found);
  return found;
}

Type* unite(Spec& spec, Type* first, Type* second) {
  if (is_within(*second, *first)) return first;
  if (is_within(*first, *second)) return second;
  if (first->kind == TypeKind::nil) return spec.make_type(TypeKind::optional, {second});
  if (second->kind == TypeKind::nil) return spec.make_type(TypeKind::optional, {first});
  if (has_same_shape(unnamed(*first), unnamed(*second))) {
    const Type& one = unnamed(*first);
    const Type& other = unnamed(*second);
    // A recursive type would be opened for ever.
    if (first->kind != TypeKind::named || second->kind != TypeKind::named) {
      Type* both = spec.make_type(one.kind);
      both->non_empty = one.non_empty && other.non_empty;
      for (std::size_t i = 0; i < one.parts.size(); ++i)
        both->parts.push_back(unite(spec, one.parts[i], other.parts[i]));
      return both;
    }
  }
  constexpr std::size_t most_alternatives = 200;
  Type* choice = spec.make_type(TypeKind::choice, first->kind == TypeKind::choice ? first->parts : std::vector{first});
  choice->parts.push_back(second);
  return choice->parts.size() > most_alternatives ? spec.make_type(TypeKind::any) : choice;
}

Type* substitute(Spec& spec, Type* type, const std::vector<std::string>& parameters,
                 const std::vector<Type*>& arguments) {
  if (type->kind == TypeKind::variable) {
    const auto index = static_cast<std::size_t>(std::ranges::find(parameters, type->name) - parameters.begin());
    return index < std::min(parameters.size(), arguments.size()) ? arguments[index] : type;
  }
  if (type->parts.empty() || type->kind == TypeKind::record) return type;
  Type* copy = &spec.types.emplace_back(*type);
  for (Type*& part : copy->parts) part = substitute(spec, part, parameters, arguments);
  return copy;
}

}  // namespace hanrei::vdm
