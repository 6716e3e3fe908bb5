#pragma once

#include <random>

#include "notations/vdm/commands/session.hpp"

namespace hanrei::vdm::exec {

// Makes up small values and objects, and calls with them. One seed always gives the same.
class Samples {
 public:
  // No value could be made up for the type.
  struct Lack {
    const RunType* type;
  };

  // Some numbers are taken from the text of `subject`, since that is where its behaviour changes.
  Samples(Session& session, const Definition& subject);

  std::vector<std::string> script;  // what has been done since begin(), in VDM

  void begin(std::uint32_t seed, int size);
  // The object that the subject is called on, if it needs one, after a few other operations.
  Value receiver();
  // `self` and arguments for it.
  std::vector<Value> arguments(const Definition& callable, const Value& self, int depth = 0);
  void call(const Definition& callable, const std::vector<Value>& values);

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  Value number(const RunType& type);
  Value draw(const RunType& type, int depth);
  Value draw_unchecked(const RunType& type, int depth);
  Value construct(const Class& object_class, int depth);
  const Class& concrete(const Class& base, const Definition* keeping);
  void warm_up(const Class& owner, const Value& self);
  // If the work fails, it is as if it had not been done.
  bool attempt(const std::function<void()>& work);
  [[nodiscard]] std::string list_of(Values values) const;

  Session& session_;
  Machine& machine_;
  const Definition& subject_;
  bool is_owner_abstract_;
  std::vector<std::int64_t> numbers_;
  std::minstd_rand random_;
  std::map<const Class*, std::vector<const Definition*>> operations_;
  int size_ = 1;
  int draws_left_ = 0;  // for invariants, which may be nested
  std::map<std::pair<const Class*, const Definition*>, std::vector<const Class*>> concrete_;
};

}  // namespace hanrei::vdm::exec
