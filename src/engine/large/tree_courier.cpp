#include "engine/large/tree_courier.hpp"

#include <bit>
#include <utility>

#include "engine/state_hash.hpp"

// A parcel has children before their parents. A node is its sizes, its content, and the positions of its children, two
// to a word.
namespace hanrei::engine {
namespace {

constexpr unsigned cached_hash_bits = 17;
constexpr std::size_t fewest_positions = 64;
constexpr std::size_t most_in_a_lesson = 4096;
constexpr Word is_root = Word{1} << 63U;

}  // namespace

// Gives finish(node, content, the values of its children) for the root. A tree may be too deep for recursion.
template <typename Recall, typename Finish>
Word TreeCourier::fold(Node root, const Recall& recall, const Finish& finish) {
  const auto enter = [&](Node node) {
    visits_.push_back({node, content_.size(), children_.size(), children_.size()});
    open(node, content_, children_);
  };
  visits_.clear();
  content_.clear();
  children_.clear();
  for (enter(root);;) {
    if (Visit& visit = visits_.back(); visit.next < children_.size()) {
      const Node child = children_[visit.next];
      if (const Entry& known = recall(child); known.node == child) {
        children_[visit.next++] = known.value;
      } else {
        enter(child);
      }
      continue;
    }
    const Visit done = visits_.back();
    visits_.pop_back();
    const Word value =
        finish(done.node, StateView(content_).subspan(done.content), StateView(children_).subspan(done.children));
    if (visits_.empty()) return value;
    content_.resize(done.content);
    children_.resize(done.children);
    children_[visits_.back().next++] = value;
  }
}

Word TreeCourier::fingerprint(StateView state) {
  hashes_.resize(std::size_t{1} << cached_hash_bits);
  const auto cached = [&](Node node) -> Entry& { return hashes_[scramble(node) >> (64 - cached_hash_bits)]; };
  return fold(state[0], cached, [&](Node node, StateView content, StateView children) {
    const Word hash = scramble(hash_state(content)) + hash_state(children);
    if (!visits_.empty()) cached(node) = {node, hash};
    return hash;
  });
}

TreeCourier::Entry& TreeCourier::position_of(Node node) {
  for (std::size_t at = scramble(node) >> 32U;; ++at) {
    Entry& entry = positions_[at & (positions_.size() - 1)];
    if (entry.node == node || entry.node == Entry{}.node) return entry;
  }
}

void TreeCourier::note_position(Node node, Word position) {
  if (2 * position >= positions_.size()) {
    for (const Entry& entry : std::exchange(positions_, std::vector<Entry>(std::bit_ceil(8 * position)))) {
      if (entry.node != Entry{}.node) position_of(entry.node) = entry;
    }
  }
  position_of(node) = {node, position};
}

void TreeCourier::write(StateView states, std::vector<Word>& parcel) {
  positions_.assign(std::bit_ceil(fewest_positions + (2 * states.size())), {});
  Word count = 0;  // of the nodes that are no roots
  const auto append = [&](Node node, StateView content, StateView children) {
    parcel.push_back(content.size() | (children.size() << 32U) | (visits_.empty() ? is_root : 0));
    parcel.insert(parcel.end(), content.begin(), content.end());
    for (std::size_t i = 0; i < children.size(); i += 2)
      parcel.push_back(children[i] | (i + 1 < children.size() ? children[i + 1] << 32U : 0));
    if (visits_.empty()) return count;
    note_position(node, count);
    return count++;
  };
  for (const Node root : states) fold(root, [&](Node node) -> Entry& { return position_of(node); }, append);
}

void TreeCourier::read(StateView parcel, State& states) {
  made_.clear();
  while (!parcel.empty()) {
    const Word sizes = parcel.front();
    const StateView content = parcel.subspan(1, static_cast<std::uint32_t>(sizes));
    parcel = parcel.subspan(1 + content.size());
    children_.resize((sizes & ~is_root) >> 32U);
    for (std::size_t i = 0; i < children_.size(); ++i)
      children_[i] = made_[static_cast<std::uint32_t>(parcel[i / 2] >> (32 * (i % 2)))];
    parcel = parcel.subspan((children_.size() + 1) / 2);
    ((sizes & is_root) != 0 ? states : made_).push_back(make(content, children_));
  }
}

void TreePupil::hold_back(Word need, Word state) {
  const std::scoped_lock lock(mutex_);
  if (held_.size() < most_in_a_lesson) held_.try_emplace(need, state);
}

std::vector<Word> TreePupil::take_lesson() {
  State states;
  for (const auto& [need, state] : std::exchange(held_, {})) states.push_back(state);
  std::vector<Word> lesson;
  if (!states.empty()) courier_->write(states, lesson);
  return lesson;
}

void TreePupil::learn(StateView lesson) {
  State states;
  courier_->read(lesson, states);
  for (const Word state : states) study(state);
}

}  // namespace hanrei::engine
