#pragma once

#include "notations/promela/semantics/queues.hpp"

namespace hanrei::promela {

// Who works out a value, and when.
struct Viewpoint {
  std::optional<std::uint32_t> instance;
  bool is_timeout = false;
};

// Turns terms into expressions of `guarded`, with the arithmetic of a 32-bit int.
class Values {
 public:
  using Enabled = std::function<Expr(Viewpoint)>;

  Values(const System& system, const Storage& storage, Enabled enabled)
      : system_(system), storage_(storage), enabled_(std::move(enabled)) {}

  Expr of(const Term& term, Viewpoint view);
  Pattern pattern_of(std::span<const Term> terms, Viewpoint view);
  // Nothing for "_", or for a pattern that only matches.
  Block assign(const Term& target, const Expr& value, Viewpoint view);
  // What the declaration gives an element.
  Expr initial_value(std::uint32_t variable, std::uint32_t element, Viewpoint view);

  // Those that the id may mean, of the channels that exist and are `wanted`.
  std::vector<Queue> queues_for(const Expr& id, Viewpoint view, const std::function<bool(const ChannelType&)>& wanted);
  // The answer for the queue that is meant, or else the fault.
  static Expr ask(const std::vector<Queue>& queues, FaultId fault, const std::function<Expr(const Queue&)>& answer);

  [[nodiscard]] Expr location_of(std::uint32_t instance) const { return load(storage_.processes[instance].control); }
  // For a pid, its instances that are used.
  void for_each_with_pid(const Expr& pid, const std::function<void(std::uint32_t, const Expr& is_it)>& visit) const;
  Expr looked_up(std::vector<std::int32_t> table, const Expr& index);

 private:
  Expr variable(const Term& term, const Expr& index, std::optional<std::uint32_t> instance);
  Expr arithmetic(const Term& term, Viewpoint view);
  Expr about_channel(const Term& term, Viewpoint view);
  Expr about_process(const Term& term, Viewpoint view);
  Expr of_instance(const Term& term, std::uint32_t instance, Viewpoint view);
  Expr about_labels(Term::Form form);

  const System& system_;
  const Storage& storage_;
  Enabled enabled_;
  std::map<std::vector<std::int32_t>, guarded::LookupTable> tables_;
  std::map<std::uint32_t, guarded::LookupTable> constants_;  // by variable
};

}  // namespace hanrei::promela
