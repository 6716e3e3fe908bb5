#pragma once

#include "guarded/program.hpp"
#include "notations/promela/semantics/storage.hpp"

namespace hanrei::promela {

using guarded::Block;
using guarded::Expr;

// For each field, the value that it must have, if any.
using Pattern = std::vector<std::optional<Expr>>;
Expr matches(const Pattern& pattern, const std::function<Expr(std::size_t)>& field);

// A value as a store of that range keeps it.
Expr cut_to(Interval range, const Expr& value);

// Temporaries need differ only from those around them.
inline guarded::Local temporary(std::size_t number, Interval range) {
  return {static_cast<std::uint32_t>(guarded::first_temporary + 2000 + number), range};
}

// Works out the values before `use` changes anything.
Block with_values(const std::vector<Expr>& values, const std::function<Block(const std::vector<Expr>&)>& use);

// One of some Queues. Free slots are blank, so that equal contents are equal bits.
struct Queue {
  const Queues* queues;
  Expr is_meant;  // by the id at hand
  Expr number;    // among them

  [[nodiscard]] Expr length() const { return load(queues->length, number); }
  // A rendezvous is never full.
  [[nodiscard]] Expr has_room() const { return less(length(), std::max(queues->type->capacity, 1U)); }
  [[nodiscard]] Expr item(std::size_t field, const Expr& position) const;
  // Whether the head matches, or any message.
  [[nodiscard]] Expr offers(const Pattern& pattern, bool anywhere) const;

  [[nodiscard]] Block put(const std::vector<Expr>& values, bool in_order) const;
  // `use` is given the position of the message that matches.
  [[nodiscard]] Block take(const Pattern& pattern, bool anywhere, bool removes,
                           const std::function<Block(const Queue&, const Expr&)>& use) const;
  // Tells reductions that the body puts or takes.
  [[nodiscard]] Block waiting(guarded::Waiting::Role role, Block body) const;

 private:
  [[nodiscard]] Block store(const Expr& position, const std::vector<Expr>& values) const;
  [[nodiscard]] Block copy(const Expr& from, const Expr& to) const;
  [[nodiscard]] Block insert_in_order(const Expr& last, const std::vector<Expr>& values) const;
  [[nodiscard]] Block remove(const Expr& position) const;
};

}  // namespace hanrei::promela
