#include "notations/vdm/commands/freezer.hpp"

#include <bit>

#include "notations/vdm/runtime/numbers.hpp"

// A state is the statics, the seed, the objects in chunks, and then each thread.
namespace hanrei::vdm::exec {
namespace {

constexpr std::size_t first_thread = 3;
constexpr std::size_t objects_in_a_chunk = 8;
constexpr std::size_t spare_registers = 16;
constexpr unsigned tag_bits = 5;
constexpr auto first_own_kind = static_cast<unsigned>(values::Kind::first_own);
constexpr auto frozen_quote = static_cast<values::Kind>(first_own_kind + static_cast<unsigned>(Tag::quote));

Freezer::Frozen frozen_cell(std::uint64_t number) { return {values::Kind::tuple, static_cast<std::int64_t>(number)}; }

}  // namespace

values::Values Freezer::parts_of(std::uint64_t state) const { return store_.items(frozen_cell(state)); }

Freezer::Frozen Freezer::make(std::size_t first, std::uint32_t tag) {
  const Frozen made =
      store_.make(values::Kind::tuple, values::Values(pending_).subspan(first), tag, values::Finality::final);
  if (made.number() >= INT32_MAX - 1) throw LimitReached(Limit::states);
  pending_.resize(first);
  pending_.push_back(made);
  return made;
}

void Freezer::push(const Value& value, int depth) {
  if (!value.is_cell()) {
    pending_.emplace_back(static_cast<values::Kind>(first_own_kind + static_cast<unsigned>(value.tag())),
                          value.payload());
    return;
  }
  Cell& cell = value.cell();
  if (cell.frozen != 0) {
    pending_.push_back(frozen_cell(cell.frozen - 1));
    return;
  }
  check_depth(++depth);
  const std::size_t first = pending_.size();
  if (value.is_number()) {
    for (const char digit : number_key(value)) push_number(digit);
  }
  for (std::size_t i = 0; i < cell.size; ++i) {
    push(value[i], depth);
    if (value.is(Tag::map)) push(value.map_values()[i], depth);
  }
  const std::uint32_t shape = cell.shape != nullptr ? cell.shape->number : 0;
  const std::int64_t number = make(first, (shape << tag_bits) | static_cast<std::uint32_t>(value.tag())).number();
  cell.frozen = number + 1;
  recent_[number % recent_.size()] = value;
}

Value Freezer::thawed(Frozen frozen) {
  if (!frozen.is(values::Kind::tuple))
    return {static_cast<Tag>(static_cast<unsigned>(frozen.kind()) - first_own_kind), frozen.number()};
  Value& recent = recent_[frozen.number() % recent_.size()];
  if (recent.is_cell() && recent.cell().frozen == frozen.number() + 1) return recent;
  const values::Values items = store_.items(frozen);
  const auto tag = static_cast<Tag>(store_.tag(frozen) & ((1U << tag_bits) - 1));
  const std::uint32_t shape = store_.tag(frozen) >> tag_bits;
  Value value;
  if (tag == Tag::big || tag == Tag::real) {
    std::string key;
    for (const Frozen digit : items) key += static_cast<char>(digit.number());
    value = number_from_key(tag, key);
  } else if (tag == Tag::map) {
    value = make_cell(tag, items.size() / 2);
    for (std::size_t i = 0; i < items.size(); i += 2) add_entry(value.cell(), thawed(items[i]), thawed(items[i + 1]));
  } else {
    value = make_cell(tag, items.size(), shape != 0 ? &program_.shape(shape) : nullptr);
    for (const Frozen item : items) add_item(value.cell(), thawed(item));
  }
  value.cell().frozen = frozen.number() + 1;
  return recent = value;
}

// The numbers of frames and of handlers, each of those, the object, and the registers.
void Freezer::push_thread(const Thread& thread, bool is_main) {
  const std::size_t first = pending_.size();
  push_number(thread.frames.size());
  push_number(thread.handlers.size());
  for (const Frame& frame : thread.frames) {
    push_number((std::size_t{frame.routine->number} << 28U) |
                static_cast<std::size_t>(frame.pc - frame.routine->code.data()));
    push_number(frame.base);
  }
  for (const Handler& handler : thread.handlers) {
    push_number(handler.frames);
    push_number(handler.instruction);
    push_number(handler.thrown);
  }
  const bool is_gone = thread.frames.empty() && !is_main;
  push(is_gone ? nil() : thread.object);
  for (const Value& value : is_gone ? Values() : live_registers(thread)) push(value);
  make(first);
}

void Freezer::thaw_thread(Frozen frozen, Thread& thread) {
  const values::Values items = store_.items(frozen);
  std::size_t at = 0;
  const auto next = [&] { return static_cast<std::size_t>(items[at++].number()); };
  thread.frames.resize(next());
  thread.handlers.resize(next());
  std::size_t room = 1;
  for (Frame& frame : thread.frames) {
    const std::size_t place = next();
    auto& routine = const_cast<Routine&>(static_cast<const Routine&>(program_.shape(place >> 28U)));
    frame = {&routine, &routine.code[place & ((1U << 28U) - 1)], next()};
    room = std::max(room, frame.base + routine.frame_size);
  }
  for (Handler& handler : thread.handlers)
    handler = {next(), static_cast<std::ptrdiff_t>(next()), static_cast<int>(next()), 0};
  thread.object = thawed(items[at++]);
  thread.atomic = 0;
  // A register counts as live before it is first written, so what another state left in it must go.
  thread.stack.resize(room + spare_registers);
  for (Value& held : thread.stack) held = at < items.size() ? thawed(items[at++]) : Value();
}

std::uint64_t Freezer::freeze(const World& world, std::optional<std::uint64_t> source, std::size_t changed) {
  pending_.clear();
  push(world.statics);
  push(world.seed);
  const std::size_t chunks = pending_.size();
  for (std::size_t first = 0; first < world.objects.size(); first += objects_in_a_chunk) {
    const std::size_t chunk = pending_.size();
    for (std::size_t i = first; i < std::min(first + objects_in_a_chunk, world.objects.size()); ++i)
      push(world.objects[i]);
    make(chunk);
  }
  make(chunks);
  std::size_t count = world.threads.size();
  while (count > 1 && world.threads[count - 1].frames.empty()) --count;
  for (std::size_t i = 0; i < count; ++i) {
    if (source && i != changed) {
      pending_.push_back(parts_of(*source)[first_thread + i]);
    } else {
      push_thread(world.threads[i], i == 0);
    }
  }
  return make(0).number();
}

void Freezer::thaw(std::uint64_t state, World& world, std::optional<std::size_t> changed) {
  const values::Values parts = parts_of(state);
  world.statics = thawed(parts[0]);
  world.seed = thawed(parts[1]);
  world.objects.clear();
  for (const Frozen chunk : store_.items(parts[2])) {
    for (const Frozen object : store_.items(chunk)) world.objects.push_back(thawed(object));
  }
  world.threads.resize(parts.size() - first_thread);
  for (std::size_t i = 0; i < world.threads.size(); ++i) {
    if (changed && i != *changed) continue;
    thaw_thread(parts[first_thread + i], world.threads[i]);
    world.threads[i].id = static_cast<std::int64_t>(i) + 1;
  }
}

values::Values Freezer::common_parts(std::uint64_t state) const { return parts_of(state).first(first_thread); }
values::Values Freezer::threads_of(std::uint64_t state) const { return parts_of(state).subspan(first_thread); }

std::uint64_t Freezer::with_other_threads(std::uint64_t donor, std::size_t kept, std::uint64_t state) {
  pending_.assign(parts_of(donor).begin(), parts_of(donor).end());
  for (std::size_t i = first_thread; i < pending_.size(); ++i) {
    if (i != first_thread + kept) pending_[i] = parts_of(state)[i];
  }
  return make(0).number();
}

// The content is the tag and the size, and then for each 64 items a word that says which are children, and the others.
void Freezer::open(std::uint64_t node, std::vector<std::uint64_t>& content,
                   std::vector<std::uint64_t>& children) const {
  const values::Values items = parts_of(node);
  content.push_back((std::uint64_t{store_.tag(frozen_cell(node))} << 32U) | items.size());
  for (std::size_t i = 0, mask = 0; i < items.size(); ++i) {
    if (i % 64 == 0) {
      mask = content.size();
      content.push_back(0);
    }
    if (items[i].is(values::Kind::tuple)) {
      content[mask] |= std::uint64_t{1} << (i % 64);
      children.push_back(items[i].number());
    } else if (items[i].is(frozen_quote)) {
      const std::string& name = quote_name({Tag::quote, items[i].number()});
      content.push_back(std::bit_cast<std::uint64_t>(Frozen(frozen_quote, std::ssize(name))));
      const std::size_t first = content.size();
      content.resize(first + (name.size() / 8) + 1);
      std::ranges::copy(name, reinterpret_cast<char*>(&content[first]));
    } else {
      content.push_back(std::bit_cast<std::uint64_t>(items[i]));
    }
  }
}

std::uint64_t Freezer::assemble(std::span<const std::uint64_t> content, std::span<const std::uint64_t> children) {
  pending_.clear();
  const std::uint64_t* next = content.data() + 1;
  auto child = children.begin();
  for (std::uint64_t i = 0, mask = 0; i < static_cast<std::uint32_t>(content[0]); ++i, mask >>= 1U) {
    if (i % 64 == 0) mask = *next++;
    const Frozen item = (mask & 1U) != 0 ? frozen_cell(*child++) : std::bit_cast<Frozen>(*next++);
    if (item.is(frozen_quote)) {
      push(program_.quote_named(std::string(reinterpret_cast<const char*>(next), item.number())));
      next += (item.number() / 8) + 1;
    } else {
      pending_.push_back(item);
    }
  }
  return make(0, content[0] >> 32U).number();
}

}  // namespace hanrei::vdm::exec
