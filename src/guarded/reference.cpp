#include "guarded/reference.hpp"

#include <ranges>
#include <utility>

#include "guarded/held_states.hpp"

namespace hanrei::guarded {
namespace {

using engine::StateView;
using Piece = Interpreter::Piece;

// An endless step goes by the label with which it starts.
engine::Step whole_step(std::vector<engine::Step> parts) {
  engine::Step step = joined(std::move(parts));
  if (step.fault == endless_step) step.label = parts_of(step).front().label;
  return step;
}

const Piece* piece_like(const engine::Step& wanted, std::span<const Piece> pieces) {
  const Piece* same_fault = nullptr;
  for (const Piece& piece : pieces) {
    if (piece.step.fault != wanted.fault) continue;
    if (piece.step.label == wanted.label && piece.step.choices == wanted.choices) return &piece;
    // Which of several conditions meets a fault first may depend on what was known of the values.
    if (wanted.fault && same_fault == nullptr) same_fault = &piece;
  }
  return same_fault;
}

}  // namespace

std::vector<Piece> Reference::pieces(StateView state, std::optional<std::uint32_t> holder) {
  std::vector<Piece> found = interpreter_->pieces(holder ? bytecode_.resume[*holder] : bytecode_.steps, state);
  if (found.empty() && !holder && bytecode_.last_resort) found = interpreter_->pieces(*bytecode_.last_resort, state);
  return found;
}

void Reference::for_each_step(StateView state, const std::function<void(const engine::Step&)>& visit) {
  struct Arrival {
    engine::Step step;
    std::optional<std::size_t> from;
  };
  HeldStates held;
  std::vector<Arrival> arrivals;  // at each held state
  const auto whole = [&](const Arrival& last) {
    std::vector<const engine::Step*> steps{&last.step};
    for (auto at = last.from; at; at = arrivals[*at].from) steps.push_back(&arrivals[*at].step);
    std::vector<engine::Step> parts;
    for (const engine::Step* step : steps | std::views::reverse)
      std::ranges::copy(parts_of(*step), std::back_inserter(parts));
    parts.back().target = last.step.target;
    return whole_step(std::move(parts));
  };
  const auto take = [&](std::vector<Piece> found, std::optional<std::size_t> from) {
    bool ends = false;
    for (auto& [step, holder, is_fatal] : found) {
      if (!holder) {
        ends |= !step.fault || is_fatal;
        visit(whole({std::move(step), from}));
      } else if (held.add(*holder, step.target)) {
        arrivals.push_back({std::move(step), from});
      }
    }
    return ends;
  };
  take(pieces(state, std::nullopt), std::nullopt);
  const auto obstacle = held.follow([&](std::size_t number, std::uint32_t holder, StateView source) {
    std::vector<Piece> found = pieces(source, holder);
    if (!found.empty()) return take(std::move(found), number);
    visit(whole(arrivals[number]));
    return true;
  });
  if (!obstacle) return;
  const Label label = parts_of(arrivals[obstacle->state].step).back().label;
  visit(whole({{.label = label, .fault = obstacle->fault}, obstacle->state}));
}

Reference::Pieces Reference::remembered_pieces(StateView state, std::optional<std::uint32_t> holder) {
  constexpr std::size_t worth_remembering = 64;
  constexpr std::size_t most_remembered = 200'000;
  std::pair key(engine::State(state.begin(), state.end()), holder);
  if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  Pieces found = std::make_shared<const std::vector<Piece>>(pieces(state, holder));
  if (found->size() >= worth_remembering && pieces_remembered_ < most_remembered) {
    pieces_remembered_ += found->size();
    remembered_.emplace(std::move(key), found);
  }
  return found;
}

std::optional<std::vector<engine::Step>> Reference::follow(StateView start, std::span<const engine::Step> parts) {
  std::vector<engine::Step> steps;
  std::vector<engine::Step> done;
  Pieces possible;  // while a step goes on
  for (const engine::Step& wanted : parts) {
    if (wanted.fault == endless_step && !done.empty()) {
      done.push_back({.label = wanted.label, .fault = endless_step});
      possible = nullptr;
    } else {
      if (!steps.empty() && steps.back().fault) return std::nullopt;
      if (done.empty()) possible = remembered_pieces(steps.empty() ? start : steps.back().target, std::nullopt);
      const Piece* piece = piece_like(wanted, *possible);
      if (piece == nullptr) return std::nullopt;
      done.push_back(piece->step);
      possible = piece->holder ? remembered_pieces(done.back().target, piece->holder) : nullptr;
    }
    if (!possible || possible->empty()) steps.push_back(whole_step(std::exchange(done, {})));
  }
  return done.empty() ? std::optional(std::move(steps)) : std::nullopt;
}

}  // namespace hanrei::guarded
