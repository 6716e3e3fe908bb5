#include "engine/large/router.hpp"

#include <array>
#include <bit>
#include <cassert>

#include "engine/state_hash.hpp"

namespace hanrei::engine {
namespace {

constexpr std::size_t parcel_words = 4000;  // Open MPI sends up to 32 KiB over shared memory in one piece
constexpr std::size_t recent_words = std::size_t{1} << 15U;

Word mixed(StateView state) {
  Word sum = 1;
  for (const Word word : state) sum = std::rotl(sum * 0x9E3779B97F4A7C15U, 29) + word;
  return scramble(sum);
}

}  // namespace

Router::Router(Workshop& workshop, Cluster& cluster, std::atomic<unsigned>& closed)
    : cluster_(cluster),
      closed_(closed),
      rank_(cluster.rank()),
      ranks_(cluster.size()),
      words_(workshop.space.state_words()),
      is_portable_(workshop.space.has_portable_words()),
      has_plain_keys_(is_portable_ && workshop.space.state_bits() < 64),
      courier_(courier_for(workshop.space)),
      packer_(workshop.packing, workshop.space),
      states_(ranks_),
      doubts_(ranks_),
      ends_(ranks_),
      recent_count_(std::bit_floor(std::max<std::size_t>(1024, recent_words / words_))),
      own_(words_) {
  // An initial state is in the store from the start, so it can stand for a free place.
  const std::vector<State> initial = workshop.space.initial_states();
  for (std::size_t i = 0; i < recent_count_ && !initial.empty(); ++i)
    recent_.insert(recent_.end(), initial.front().begin(), initial.front().end());
}

// By other bits than those that place a key in a rank's table or in the cache.
inline unsigned Router::rank_of(Word fingerprint) const {
  return static_cast<unsigned>((((fingerprint >> 12U) & 0xFFFFFFU) * ranks_) >> 24U);
}

unsigned Router::owner_of(StateView state) {
  if (has_plain_keys_) return rank_of(scramble(~state[0]));
  return rank_of(is_portable_ ? mixed(state) : scramble(courier_->fingerprint(state)));
}

// Without a branch: neither the owner of a key nor whether it was just met can be predicted.
Keys Router::route_keys(Keys keys) {
  Word* const recents = recent_.data();
  Word** const ends = ends_.data();
  for (const Key key : keys) {
    const Word hash = scramble(~key);
    Word& recent = recents[hash >> (64 - std::countr_zero(recent_words))];
    Word*& end = ends[rank_of(hash)];
    *end = key;
    end += recent != key ? 1 : 0;
    recent = key;
  }
  return {own_.words(), ends_[rank_]};
}

// The same for states of so many words, or with none, of any kind.
template <std::size_t Words>
void Router::route_states(const Successors& steps) {
  const std::size_t words = Words == 0 ? words_ : Words;
  assert(words > 0);
  const std::size_t recent_mask = recent_count_ - 1;
  Word* const recents = recent_.data();
  Word** const ends = ends_.data();
  const Word* state = steps.states().data();
  for (std::size_t source = 0, step = 0; source < steps.sources(); ++source) {
    for (const std::size_t last = steps.end_of(source); step < last; ++step, state += words) {
      const Word hash = mixed({state, words});
      Word* const recent = recents + (((hash >> 40U) & recent_mask) * words);
      Word difference = 0;
      for (std::size_t i = 0; i < words; ++i) difference |= std::exchange(recent[i], state[i]) ^ state[i];
      if (Words == 0 && difference == 0) continue;
      Word*& end = ends[Words == 0 && !is_portable_ ? owner_of({state, words}) : rank_of(hash)];
      for (std::size_t i = 0; i < words; ++i) end[i] = state[i];
      end += difference != 0 ? words : 0;
    }
    own_.end_source((ends[rank_] - own_.words()) / words);
  }
}

Keys Router::route(Expander& expander, StateView sources, std::size_t first_source) {
  const Successors& steps = expander.steps;
  for (const std::uint32_t source : steps.doubtful()) {
    const StateView successor = steps.state(steps.begin_of(source));
    Outbox& outbox = doubts_[owner_of(successor)];
    std::ranges::copy(successor,
                      std::ranges::copy(sources.subspan(source * words_, words_), outbox.room_for(2 * words_)).out);
    outbox.size += 2 * words_;
  }
  own_.clear();
  own_.make_room(steps.size());
  for (unsigned rank = 0; rank < ranks_; ++rank)
    ends_[rank] = rank == rank_ ? own_.words() : states_[rank].room_for(steps.states().size());
  Keys own;
  if (has_plain_keys_) {
    own = route_keys(steps.states());
  } else {
    constexpr std::array by_words{&Router::route_states<0>, &Router::route_states<1>, &Router::route_states<2>,
                                  &Router::route_states<3>, &Router::route_states<4>};
    (this->*by_words[is_portable_ && words_ < by_words.size() ? words_ : 0])(steps);
    own = expander.packer.pack(own_, first_source);
  }
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    if (rank != rank_) states_[rank].size = ends_[rank] - states_[rank].words.data();
  }
  post_from(parcel_words - std::min(parcel_words / 2, steps.states().size()));
  return own;
}

void Router::post(unsigned to, Outbox& outbox, Content content) {
  std::vector<Word> parcel;
  parcel.reserve(outbox.size + 1);
  courier_->write(StateView(outbox.words).first(std::exchange(outbox.size, 0)), parcel);
  parcel.push_back(static_cast<Word>(content));
  cluster_.post(to, std::move(parcel));
}

void Router::post_from(std::size_t least_words) {
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    if (states_[rank].size >= least_words) post(rank, states_[rank], Content::states);
    if (doubts_[rank].size >= least_words) post(rank, doubts_[rank], Content::doubts);
  }
}

void Router::flush() { post_from(1); }

void Router::close() {
  for (unsigned rank = 0; rank < ranks_; ++rank) cluster_.post(rank, {static_cast<Word>(Content::end)});
}

std::optional<Keys> Router::receive(std::vector<Doubt>& doubts) {
  auto parcel = cluster_.collect();
  if (!parcel) return std::nullopt;
  parcel_ = std::move(*parcel);
  const auto content = static_cast<Content>(parcel_.back());
  parcel_.pop_back();
  if (content == Content::end) {
    ++closed_;
    return Keys();
  }
  arrived_.clear();
  if (!is_portable_) courier_->read(parcel_, arrived_);
  const Keys keys = packer_.pack(is_portable_ ? parcel_ : arrived_);
  if (content != Content::doubts) return keys;
  for (std::size_t i = 0; i < keys.size(); i += 2) doubts.push_back({keys[i], keys[i + 1]});
  return Keys();
}

}  // namespace hanrei::engine
