#include "notations/csp/types/dot_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hanrei::csp {
namespace {

using Shape = Types::Form;

void equate(Type needed, Type found, std::string_view what, Types& types) {
  try {
    types.unify(needed, found);
  } catch (TypeClash& clash) {
    if (clash.reason.empty())
      clash.reason = fmt::format("{} has type {}, where {} is needed", what, types.show(found), types.show(needed));
    throw;
  }
}

class Joining {
 public:
  Joining(const DotConstraint& constraint, Patience patience, Types& types)
      : result_(constraint.result), patience_(patience), types_(types) {
    for (const auto& [type, is_pattern] : constraint.items) {
      for (const Type field : types.fields(type)) items_.push_back({field, is_pattern});
    }
  }

  bool run() {
    for (next_ = 0; next_ < items_.size(); ++next_) {
      if (!(lacking_.empty() ? start_value() : fill_field())) return false;
      if (!yields_ || !lacking_.empty()) continue;
      whole_.push_back(*yields_);
      yields_.reset();
    }
    if (yields_) whole_.push_back(types_.make(Shape::dotable, {lacking(), *yields_}));
    equate(result_, types_.dotted(whole_), "this", types_);
    return true;
  }

 private:
  [[nodiscard]] bool is_last() const { return next_ + 1 == items_.size(); }
  Type lacking() { return types_.dotted({lacking_.rbegin(), lacking_.rend()}); }
  bool must_be_whole() { return types_.form(result_) == Shape::event || types_.form(result_) == Shape::datatype; }

  void lack(Type dotable) {
    const std::vector<Type> fields = types_.fields(types_.part(dotable, 0));
    lacking_.insert(lacking_.end(), fields.rbegin(), fields.rend());
  }

  bool start_value() {
    const auto [type, is_pattern] = items_[next_];
    if (types_.form(type) == Shape::dotable) {
      lack(type);
      yields_ = types_.part(type, 1);
      return true;
    }
    whole_.push_back(type);
    return types_.form(type) != Shape::variable || is_last() || is_pattern || patience_ == Patience::guess;
  }

  bool may_settle() {
    if (patience_ != Patience::settle) return patience_ == Patience::guess;
    const auto rest = std::span(items_).subspan(next_);
    return must_be_whole() && rest.size() <= lacking_.size() &&
           (rest.size() == lacking_.size() || types_.form(rest.back().type) == Shape::variable) &&
           std::ranges::none_of(rest, [&](const auto& item) { return types_.form(item.type) == Shape::dotable; });
  }

  bool fill_field() {
    const auto [type, is_pattern] = items_[next_];
    const Shape shape = types_.form(type);
    if (shape != Shape::dotable && is_last() && (is_pattern || must_be_whole() || patience_ == Patience::guess)) {
      const bool is_open = shape == Shape::variable || (lacking_.size() == 1 && types_.form(lacking_[0]) == shape);
      if (is_open) {
        equate(lacking(), type, "a field", types_);
        lacking_.clear();
        return true;
      }
    }
    // A variable may yet turn out to be several fields.
    if (types_.form(lacking_.back()) == Shape::variable && patience_ != Patience::guess) return false;
    if (shape == Shape::variable && !is_pattern && !may_settle()) return false;
    const Type field = lacking_.back();
    lacking_.pop_back();
    equate(field, shape == Shape::dotable ? types_.part(type, 1) : type, "a field", types_);
    if (shape == Shape::dotable) lack(type);
    return true;
  }

  Type result_;
  Patience patience_;
  Types& types_;
  std::vector<DotConstraint::Item> items_;
  std::size_t next_ = 0;
  std::vector<Type> whole_;
  std::vector<Type> lacking_;  // the next one last
  std::optional<Type> yields_;
};

std::optional<Type> members_of(Type sets, Patience patience, Types& types) {
  const Shape shape = types.form(sets);
  if (shape == Shape::variable && patience == Patience::wait) return std::nullopt;
  if (shape != Shape::tuple && shape != Shape::dot) {
    const Type member = types.variable();
    equate(types.make(Shape::set, {member}), sets, "this", types);
    return member;
  }
  std::vector<Type> parts;
  for (const Type part : types.parts(sets)) {
    const auto member = members_of(part, patience, types);
    if (!member) return std::nullopt;
    parts.push_back(*member);
  }
  return types.make(shape, std::move(parts));
}

}  // namespace

bool solve(const DotConstraint& constraint, Patience patience, Types& types) {
  if (constraint.form == DotConstraint::Form::join) return Joining(constraint, patience, types).run();
  Type subject = constraint.items[0].type;
  if (constraint.form == DotConstraint::Form::members) {
    const auto members = members_of(subject, patience, types);
    if (members) equate(constraint.result, *members, "a member", types);
    return members.has_value();
  }
  if (types.form(subject) == Shape::variable) return false;
  if (types.form(subject) == Shape::dotable) subject = types.part(subject, 1);
  if (types.form(subject) > Shape::rigid && types.form(subject) != Shape::event &&
      types.form(subject) != Shape::datatype)
    throw TypeClash{fmt::format("this has type {}, where a channel or a constructor is needed", types.show(subject))};
  equate(constraint.result, subject, "what this is the start of", types);
  return true;
}

}  // namespace hanrei::csp
