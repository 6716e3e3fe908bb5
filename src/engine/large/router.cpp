#include "engine/large/router.hpp"

#include <bit>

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
  states_[rank_].clear();
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    const std::size_t size = states_[rank].size();
    states_[rank].resize(size + keys.size());
    ends_[rank] = states_[rank].data() + size;
  }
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
  for (unsigned rank = 0; rank < ranks_; ++rank) states_[rank].resize(ends_[rank] - states_[rank].data());
  return states_[rank_];
}

inline bool Router::was_just_met(StateView state) {
  Word* const recent = &recent_[((mixed(state) >> 40U) & (recent_count_ - 1)) * words_];
  Word difference = 0;
  for (std::size_t i = 0; i < words_; ++i) difference |= std::exchange(recent[i], state[i]) ^ state[i];
  return difference == 0;
}

Keys Router::route_states(Expander& expander, std::size_t first_source) {
  const Successors& steps = expander.steps;
  own_.clear();
  own_.make_room(steps.size());
  std::size_t size = 0;
  for (std::size_t source = 0, step = 0; source < steps.sources(); ++source) {
    for (; step < steps.end_of(source); ++step) {
      const StateView state = steps.state(step);
      if (was_just_met(state)) continue;
      if (const unsigned owner = owner_of(state); owner == rank_) {
        std::ranges::copy(state, own_.words() + (size++ * words_));
      } else {
        states_[owner].insert(states_[owner].end(), state.begin(), state.end());
      }
    }
    own_.end_source(size);
  }
  return expander.packer.pack(own_, first_source);
}

Keys Router::route(Expander& expander, StateView sources, std::size_t first_source) {
  const Successors& steps = expander.steps;
  for (const std::uint32_t source : steps.doubtful()) {
    const StateView successor = steps.state(steps.begin_of(source));
    std::vector<Word>& parcel = doubts_[owner_of(successor)];
    for (const StateView state : {sources.subspan(source * words_, words_), successor})
      parcel.insert(parcel.end(), state.begin(), state.end());
  }
  const Keys own = has_plain_keys_ ? route_keys(steps.states()) : route_states(expander, first_source);
  post_from(parcel_words - std::min(parcel_words / 2, steps.states().size()));
  return own;
}

void Router::post(unsigned to, std::vector<Word>& words, Content content) {
  std::vector<Word> parcel;
  parcel.reserve(words.size() + 1);
  courier_->write(words, parcel);
  parcel.push_back(static_cast<Word>(content));
  cluster_.post(to, std::move(parcel));
  words.clear();
}

void Router::post_from(std::size_t least_words) {
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    if (rank != rank_ && states_[rank].size() >= least_words) post(rank, states_[rank], Content::states);
    if (doubts_[rank].size() >= least_words) post(rank, doubts_[rank], Content::doubts);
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
