#include "engine/large/diver.hpp"

#include "engine/large/leveller.hpp"
#include "engine/scout.hpp"

namespace hanrei::engine {
namespace {

constexpr std::uint64_t visits_to_find_fields = 2048;
constexpr std::uint64_t least_patience = 2048;

// Draws an order of the steps, with the first at the end. The salt makes half of the labels rare, and gives each
// step a weight: a step that undoes progress is then rare in some dives, and the others proceed at different rates.
void arrange_by_chance(std::vector<std::size_t>& numbers, const Successors& steps, Word noise, Word salt) {
  constexpr Word number_bits = 24;
  numbers.resize(std::min(steps.size(), std::size_t{1} << number_bits));
  for (std::size_t step = 0, first = 0; step < numbers.size(); ++step) {
    if (steps.label(step) != steps.label(first)) first = step;
    const Word of_label = scramble(salt + static_cast<Word>(steps.label(step)));
    const Word delay =
        scramble(noise + step) >> ((12 * (of_label >> 63U)) + (scramble(of_label + step - first) >> 62U));
    numbers[step] = (delay >> number_bits << number_bits) | step;
  }
  std::ranges::sort(numbers, std::greater<>());
  for (std::size_t& number : numbers) number &= (Word{1} << number_bits) - 1;
}

}  // namespace

// A tree of states. Those before `visited` have been expanded.
struct Diver::Archive {
  struct Link {
    std::uint32_t parent;
    std::uint32_t depth;
  };

  [[nodiscard]] StateView at(std::size_t number) const { return StateView(states).subspan(number * words, words); }
  void add(StateView state, std::size_t parent) {
    states.insert(states.end(), state.begin(), state.end());
    links.push_back({static_cast<std::uint32_t>(parent), links.empty() ? 0 : links[parent].depth + 1});
  }
  void keep_only(std::size_t count) {
    states.resize(count * words);
    links.resize(count);
  }
  [[nodiscard]] State path_to(std::size_t number) const {
    State found((links[number].depth + 1) * words);
    for (std::size_t end = found.size(); end > 0; end -= words, number = links[number].parent)
      std::ranges::copy(at(number), &found[end - words]);
    return found;
  }

  std::size_t words;
  State states;
  std::vector<Link> links;
  std::size_t visited = 0;
};

Diver::Diver(Workshop& workshop, unsigned worker, const Agenda& agenda, Census& census, const Terms& terms,
             std::uint64_t seed)
    : terms_(terms),
      census_(census),
      worker_(worker),
      kind_(seed % kinds),
      words_(workshop.space.state_words()),
      expander_(workshop.expanders[worker]),
      examiner_(workshop.space, agenda, workshop.budget),
      random_(seed),
      seen_(terms.effort),
      table_salt_(random_()) {}

void Diver::dive() {
  switch (kind_) {
    case 0:
    case 2: has_left_states = !search_depth_first(kind_ == 0); break;
    case 1: walk(terms_.effort, nullptr); break;
    case 3: seek_novelty(1); break;
    case 5: seek_novelty(2 + (random_() % 2)); break;
    default: walk_level();
  }
  census_.add(meetings_);
}

Word Diver::own_hash(Word hash) const { return scramble(hash + table_salt_); }

bool Diver::visit(StateView state, std::uint64_t depth) {
  if (visits == terms_.effort || (visits % 256 == 0 && terms_.must_surface(worker_))) return false;
  ++visits;
  if (const Word hash = hash_state(state); seen_.add(own_hash(hash)) && census_.follows(hash))
    meetings_.push_back({hash, Census::stratum_of(kind_, depth)});
  if (meetings_.size() == 1024) census_.add(std::exchange(meetings_, {}));
  expander_.explorer->expand(state, expander_.steps);
  transitions += expander_.steps.size();
  deepest = std::max(deepest, depth);
  examiner_.examine_states(*expander_.explorer, state);
  examiner_.examine_steps(state, expander_.steps);
  if (examiner_.sightings.all().empty()) return true;
  for (const Sightings sighted = std::exchange(examiner_.sightings, {}); const auto& [shown, same] : sighted.all()) {
    if (!cause && terms_.is_wanted(shown)) cause = shown;
  }
  return !cause;
}

StateView Diver::some_successor(Word salt) {
  arrange_by_chance(numbers_, expander_.steps, random_(), salt);
  return expander_.steps.state(numbers_.back());
}

// True if it ran out of states. Keeping to one order of the labels drives some counters far; changing it now and then
// tries their combinations.
bool Diver::search_depth_first(bool is_strict) {
  const std::uint64_t steadiness = std::uint64_t{4} << (random_() % 14);
  const Successors& steps = expander_.steps;
  const std::span<const State> initial = terms_.initial_states;
  State waiting;  // each state is followed by its depth
  const auto push = [&](StateView state, Word depth) {
    waiting.insert(waiting.end(), state.begin(), state.end());
    waiting.push_back(depth);
  };
  for (std::size_t i = 0, first = random_(); i < initial.size(); ++i) push(initial[(first + i) % initial.size()], 0);
  bool is_cut = false;
  for (Word salt = random_(); !waiting.empty();) {
    const Word depth = waiting.back();
    path.resize(depth * words_);
    path.insert(path.end(), waiting.end() - std::ptrdiff_t(words_) - 1, waiting.end() - 1);
    waiting.resize(waiting.size() - words_ - 1);
    if (seen_.has(own_hash(hash_state(StateView(path).last(words_))))) continue;
    if (!visit_end_of_path()) return false;
    if (visits % steadiness == 0) salt = random_();
    if (waiting.size() + path.size() > terms_.most_words) {
      is_cut = true;
      continue;
    }
    is_strict ? arrange(numbers_, steps, Order::by_label, random_, salt)
              : arrange_by_chance(numbers_, steps, random_(), salt);
    for (const std::size_t step : numbers_) push(steps.state(step), depth + 1);
  }
  return !is_cut;
}

// A depth-first search soon stays in one far corner. Walks start again and again, and cross what lies between.
bool Diver::walk(std::uint64_t most_visits, FieldFinder* finder) {
  const Successors& steps = expander_.steps;
  while (visits < most_visits) {
    const Word salt = random_();
    const std::uint64_t most_words = std::min(terms_.most_words, (words_ * 64) << (random_() % 8));
    for (path = some_initial_state(); visits < most_visits;) {
      if (!visit_end_of_path()) return false;
      if (steps.size() == 0 || path.size() >= most_words) break;
      for (std::size_t step = 0; finder != nullptr && step < steps.size(); ++step)
        finder->add_step(StateView(path).last(words_), steps.state(step));
      std::ranges::copy(some_successor(salt), std::back_inserter(path));
    }
  }
  return true;
}

// None if the dive is over.
std::vector<BitField> Diver::find_fields() {
  FieldFinder finder(words_);
  return walk(visits_to_find_fields, &finder) ? finder.fields() : std::vector<BitField>();
}

void Diver::walk_level() {
  std::vector<BitField> fields = find_fields();
  if (fields.empty()) return;
  for (Leveller leveller(std::move(fields), random_);;) {
    const std::uint64_t most_words = std::min(terms_.most_words, (words_ * 1024) << (random_() % 6));
    for (path = some_initial_state();;) {
      if (!visit_end_of_path()) return;
      if (expander_.steps.size() == 0 || path.size() >= most_words) break;
      std::ranges::copy(leveller.choose(StateView(path).last(words_), expander_.steps), std::back_inserter(path));
    }
  }
}

void Diver::seek_novelty(std::size_t width) {
  const std::vector<BitField> fields = find_fields();
  if (fields.empty()) return;
  // Single fields are soon gone through, and the rest of the effort is better spent on more.
  for (bool goes_on = true; goes_on; width = std::max<std::size_t>(width, 2 + (random_() % 4 / 3))) {
    // From the end of a walk, the fields that are not watched have other values than at first.
    if (width > 1 && random_() % 4 != 0) {
      if (!walk(visits + (std::uint64_t{64} << (random_() % 7)), nullptr)) return;
    } else {
      path = some_initial_state();
    }
    Novelty novelty(fields, width, terms_.effort, random_);
    goes_on = exhaust(novelty, width == 1 ? std::max(least_patience, terms_.effort / 16) : least_patience);
    if (width == 1) digits_of_product = novelty.digits_of_product();
  }
}

// Breadth-first from the end of the path, through the states that are new. False if the dive is over.
bool Diver::exhaust(Novelty& novelty, std::uint64_t patience) {
  Archive archive{words_};
  for (std::size_t at = 0; at < path.size(); at += words_) {
    archive.visited = archive.links.size();
    archive.add(StateView(path).subspan(at, words_), std::max<std::size_t>(archive.visited, 1) - 1);
  }
  const std::uint64_t start = visits;
  for (std::uint64_t last_success = visits;
       visits == start || archive.states.size() + archive.links.size() < terms_.most_words;) {
    if (archive.visited < archive.links.size()) {
      if (!visit_for_novelty(archive, archive.visited++, novelty)) return false;
      last_success = visits;
    } else if (visits - last_success > std::max(patience, (last_success - start) / 8)) {
      break;
    } else if (!wander(archive, novelty)) {
      return false;
    }
  }
  return true;
}

bool Diver::visit_for_novelty(Archive& archive, std::size_t number, Novelty& novelty) {
  if (!visit(archive.at(number), archive.links[number].depth)) {
    if (cause) path = archive.path_to(number);
    return false;
  }
  const Successors& steps = expander_.steps;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    if (novelty.is_new(archive.at(number), steps.state(step))) archive.add(steps.state(step), number);
  }
  return true;
}

// The next new thing may be several steps away. This walks from a late state, and keeps the way if it finds one.
bool Diver::wander(Archive& archive, Novelty& novelty) {
  const std::size_t last = archive.links.size() - 1;
  const std::size_t reach =
      last >> std::uniform_int_distribution<std::size_t>(0, std::bit_width(last | 1U) - 1)(random_);
  const std::size_t known = last + 1;
  std::size_t number = last - (random_() % (1 + reach));
  const Word salt = random_();
  for (std::size_t steps_left = std::size_t{4} << (random_() % 6); steps_left > 0; --steps_left) {
    archive.visited = archive.links.size();
    if (!visit_for_novelty(archive, number, novelty)) return false;
    if (archive.visited < archive.links.size()) return true;
    if (expander_.steps.size() == 0) break;
    archive.add(some_successor(salt), std::exchange(number, archive.links.size()));
  }
  archive.keep_only(archive.visited = known);
  return true;
}

}  // namespace hanrei::engine
