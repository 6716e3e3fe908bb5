#include "notations/eventb/strengthening/evidence.hpp"

namespace hanrei::eventb::strengthening {
namespace {

using concrete::Sort;
using concrete::Transition;

constexpr concrete::Manner sampling{.is_lenient = true, .is_sampled = true};
constexpr Word steps_for_sample = 20'000;

// Some value near `old`, which need not have been seen.
Word varied(const Sort& sort, Word old, concrete::Frame& frame) {
  if (sort.kind == Type::Kind::integer)
    return old < concrete::first_large / 2 ? old + static_cast<Word>(frame.random(5)) - 2 : 0;
  if (sort.kind == Type::Kind::pair) {
    const auto [first, second] = sort.parts(old);
    return frame.random(3) == 0 ? sort.pair(varied(*sort.left, first, frame), second)
                                : sort.pair(first, varied(*sort.right, second, frame));
  }
  if (sort.kind != Type::Kind::set) return static_cast<Word>(frame.random(sort.size));
  const std::vector<Word> members = sort.list(old);
  const Word member = members.empty() ? 0 : members[frame.random(members.size())];
  const std::uint64_t change = members.empty() ? 0 : frame.random(3);
  const Word fewer = change == 0 ? old : sort.subtract(old, sort.singleton(member));
  return change == 1
             ? fewer
             : sort.unite(fewer, sort.singleton(varied(*sort.element, varied(*sort.element, member, frame), frame)));
}

}  // namespace

World::World(const Machine& machine, const concrete::Bounds& bounds, const Budget& budget)
    : instance(machine, bounds, budget),
      exploration(instance, 50'000, 15'000),
      frame(budget, 1U << 14U),
      side_frame(budget, 1U << 14U) {
  transitions.reserve(machine.events.size());
  for (const Event& event : machine.events) transitions.emplace_back(*instance.compiler, instance, event, sampling);
}

Evidence::Evidence(const Machine& machine, const concrete::Bounds& bounds, const Budget& budget) {
  concrete::Bounds large = bounds;
  large.samples = 6;
  const World& first = *worlds.emplace_back(std::make_unique<World>(machine, large, budget));
  // Smaller sets are searched deeper. With unequal sets and wider numbers, fewer coincidences pass for laws.
  const std::vector<std::string> open = first.instance.carriers.open;
  concrete::Bounds other = large;
  other.set_size = bounds.set_size > 2 ? bounds.set_size - 1 : bounds.set_size + 1;
  other.window.most += 2;
  if (!open.empty() || !first.instance.setups.front().empty() || first.exploration.is_windowed())
    add_world(machine, other, budget);
  for (std::size_t i = 0; open.size() > 1 && i < std::min<std::size_t>(open.size(), 3); ++i) {
    if (worlds.back()->exploration.size() > 5000) break;
    concrete::Bounds unequal = other;
    unequal.sizes.emplace(open[i], first.instance.carriers.elements.at(open[i]).size());
    add_world(machine, unequal, budget);
  }
  for (std::size_t world = 0; world < worlds.size(); ++world) {
    for (std::size_t i = 0; i < worlds[world]->exploration.size(); ++i) {
      reached.push_back({world, worlds[world]->exploration.state(i)});
      std::swap(reached.back(), reached[random(reached.size())]);
    }
  }
  if (reached.empty()) throw InputError(machine.place, "no initial state was found", "'hanrei check' tells why");
}

void Evidence::add_world(const Machine& machine, const concrete::Bounds& bounds, const Budget& budget) {
  try {
    worlds.push_back(std::make_unique<World>(machine, bounds, budget));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the first will do
  }
}

Codes Evidence::compile(const Formula& formula) {
  Codes codes;
  codes.reserve(worlds.size());
  for (const auto& world : worlds) codes.push_back(world->instance.compiler->compile(formula));
  return codes;
}

std::optional<Word> Evidence::value(const Codes& codes, Sample sample) {
  World& world = *worlds[sample.world];
  world.instance.load(world.side_frame, sample.state);
  world.side_frame.start(steps_for_sample);
  const Word result = codes[sample.world](world.side_frame);
  return world.side_frame.is_troubled() ? std::nullopt : std::optional(result);
}

bool Evidence::holds_where_reached(const Codes& codes, std::size_t most) {
  for (std::size_t i = 0; i < std::min(most, reached.size()); ++i) {
    if (value(codes, reached[i]) == 1) continue;
    std::swap(reached[i], reached[random(std::min<std::size_t>(i + 1, 128))]);
    return false;
  }
  return true;
}

void Evidence::favour_early_states() {
  for (std::size_t count = std::min<std::size_t>(reached.size(), 30'000); count > 0; --count) {
    const std::size_t world = random(worlds.size());
    const concrete::Exploration& exploration = worlds[world]->exploration;
    if (exploration.size() == 0) continue;
    const std::size_t among = std::size_t{2} << random(std::bit_width(exploration.size()));
    reached.push_back({world, exploration.state(random(std::min(among, exploration.size())))});
    std::swap(reached.back(), reached[random(reached.size())]);
  }
}

void Evidence::assume(std::span<const Labelled> invariants) {
  for (const Labelled& invariant : invariants) {
    if (Codes codes = compile(invariant.formula); !codes.front().is_constant()) invariants_.push_back(std::move(codes));
  }
}

bool Evidence::meets_invariants(Sample sample) {
  World& world = *worlds[sample.world];
  world.instance.load(world.side_frame, sample.state);
  return std::ranges::all_of(invariants_, [&](const Codes& codes) {
    world.side_frame.start(steps_for_sample);
    const bool holds = codes[sample.world].holds(world.side_frame);
    return world.side_frame.is_troubled() ? world.side_frame.trouble != concrete::Trouble::undefined : holds;
  });
}

std::optional<std::size_t> Evidence::add_stray(Sample sample) {
  World& world = *worlds[sample.world];
  const auto kept = world.exploration.if_unreached(sample.state);
  if (!kept) return std::nullopt;
  const auto [entry, is_new] = numbers_.try_emplace(kept->data());
  if (!is_new || !meets_invariants(sample)) return entry->second;
  entry->second = strays.size();
  Stray& stray = strays.emplace_back(Stray{{sample.world, *kept}});
  concrete::Frame& frame = world.side_frame;
  for (std::size_t event = 1; event < world.transitions.size(); ++event) {
    int count = 0;
    frame.start(steps_for_sample / 20);
    world.transitions[event].fire(frame, [&] {
      std::vector<Word> target(kept->begin(), kept->end());
      world.transitions[event].apply(frame, target);
      if (!std::ranges::equal(target, *kept)) stray.leads.push_back({event, std::move(target)});
      return ++count < 3;
    });
  }
  return entry->second;
}

Evidence::Escapes Evidence::escapes_of(const Mutant& mutant) {
  constexpr std::size_t enough_strays = 8;
  constexpr Word most_work = 150'000;
  std::vector<std::unique_ptr<concrete::Compiler>> compilers;
  std::vector<Transition> transitions;
  transitions.reserve(worlds.size());
  for (const auto& world : worlds) {
    compilers.push_back(concrete::Compiler::within(*world->instance.compiler));
    transitions.emplace_back(*compilers.back(), world->instance, mutant.event, sampling);
  }
  Escapes escapes;
  std::vector<Word> target;
  Word work = 0;
  // A small machine is gone through several times, since each step takes only a few of its choices.
  const std::size_t count = mutant.event.is_initialisation() ? 16 : std::max<std::size_t>(reached.size(), 200);
  const std::size_t first = random(reached.size());
  for (std::size_t i = 0; i < count && work < most_work && !escapes.is_caught && escapes.strays.count() < enough_strays;
       ++i) {
    const Sample source = reached[(first + i) % reached.size()];
    World& world = *worlds[source.world];
    world.instance.load(world.frame, source.state);
    world.frame.start(steps_for_sample / 20);
    int steps = 0;
    transitions[source.world].fire(world.frame, [&] {
      target.assign(source.state.begin(), source.state.end());
      transitions[source.world].apply(world.frame, target);
      work += 10;
      if (!world.exploration.if_unreached(target)) return ++steps < 8;
      const auto stray = add_stray({source.world, target});
      if (stray) escapes.strays.add(*stray);
      escapes.is_caught |= !stray;
      return false;
    });
    work += 1 + steps_for_sample / 20 - world.frame.fuel;
  }
  return escapes;
}

void Evidence::disturb(std::size_t world, std::vector<Word>& state) {
  const concrete::Instance& instance = worlds[world]->instance;
  const concrete::Exploration& exploration = worlds[world]->exploration;
  const std::size_t constants = instance.setups.front().size();
  const std::size_t field = constants + random(state.size() - constants);
  state[field] = random(3) == 0 ? exploration.state(random(exploration.size()))[field]
                                : varied(*instance.fields[field].sort, state[field], worlds[world]->frame);
}

void Evidence::add_neighbours(std::size_t wanted) {
  if (worlds.front()->instance.machine.variables.empty()) return;
  const std::size_t goal = strays.size() + wanted;
  for (std::size_t attempt = 0; attempt < 30 * wanted && strays.size() < goal; ++attempt) {
    const Sample source =
        attempt % 4 == 3 && !strays.empty() ? strays[random(strays.size())].sample : reached[random(reached.size())];
    std::vector<Word> state(source.state.begin(), source.state.end());
    for (std::size_t changes = 1 + random(2) * random(3); changes > 0; --changes) disturb(source.world, state);
    add_stray({source.world, state});
  }
}

}  // namespace hanrei::eventb::strengthening
