#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/java/machine/assembler.hpp"
#include "notations/java/machine/native.hpp"
#include "notations/java/machine/paused_frames.hpp"
#include "notations/java/machine/thread_fields.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

// In calls and backward jumps.
constexpr std::uint64_t first_probe = 1024;
constexpr std::uint64_t ration = 65'536;
constexpr std::uint64_t first_slice = std::uint64_t{1} << 20U;
constexpr std::uint64_t longest_step = 250'000'000;

// How a frame begins in Thread::frames. Its live numbers follow.
struct PackedFrame {
  const Code* code;
  std::uint32_t position;
  std::uint16_t slots;  // up to where the next frame begins
  std::uint16_t flags;
};
constexpr std::size_t packed_frame_words = sizeof(PackedFrame) / sizeof(std::uint32_t);

void append_frame(Thread& thread, const PackedFrame& packed, Ref monitor) {
  const auto words = std::bit_cast<std::array<std::uint32_t, packed_frame_words>>(packed);
  thread.frames.insert(thread.frames.end(), words.begin(), words.end());
  thread.refs.push_back(monitor);
}

PackedFrame frame_at(const std::uint32_t* words) {
  PackedFrame packed{};
  std::memcpy(&packed, words, sizeof packed);
  return packed;
}

template <typename Visit>
void for_each_live(const Liveness& live, const std::vector<std::uint64_t>& rows, const PackedFrame& frame,
                   const Visit& visit) {
  for (std::size_t w = 0; w < live.words; ++w) {
    for (std::uint64_t bits = rows[frame.position * live.words + w]; bits != 0; bits &= bits - 1) {
      const std::size_t slot = 64 * w + std::countr_zero(bits);
      if (slot >= frame.slots) return;
      visit(slot);
    }
  }
}

// With its live numbers.
std::size_t words_of(const PackedFrame& packed, Runtime& runtime) {
  std::size_t words = packed_frame_words;
  const Liveness& live = runtime.liveness_of(*packed.code);
  for_each_live(live, live.numbers, packed, [&](std::size_t /*slot*/) { words += 2; });
  return words;
}

// A higher one is a better place to show.
int rank_of(const Code* code) {
  if (code == nullptr || code->method->member == nullptr) return 0;
  return 1 + static_cast<int>(code->method->owner->origin);
}

void make_arguments(Call& call) {
  const std::vector<std::string>& texts = call.vm.runtime.program->arguments;
  const Ref array = call.vm.new_array(call.vm.runtime.load("[Ljava/lang/String;"), std::ssize(texts));
  for (int i = 0; i < std::ssize(texts); ++i) call.vm.set_element(array, i, call.vm.new_string(texts[i]));
  call.give(array);
}

// The outermost method of a thread.
const Code& life_of_thread(Runtime& runtime, bool is_main) {
  return runtime.code_of(runtime.remembered(&runtime, is_main ? "main" : "run", [&] {
    Assembler code(runtime, *runtime.known.object, "", "()V");
    if (is_main) {
      const Class& type = runtime.load(runtime.program->main_class);
      code.call("()V", [&type](Call& call) { call.vm.initialise(type); });
      code.call("()[Ljava/lang/String;", make_arguments).call(type.name, "main", "([Ljava/lang/String;)V");
    } else {
      code.call("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;").call("java/lang/Thread", "run", "()V");
    }
    const auto returned = code.jump(Op::jump);
    const auto dispatch = code.catch_since(0).here();
    code.call("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;").emit(Op::swap);
    const auto handled =
        code.call("java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V").jump(Op::jump);
    code.catch_since(dispatch).emit(Op::pop).land(returned).land(handled);
    return code.call("()V", [](Call& call) { call.vm.end_thread(); }).leave().finish();
  }));
}

Thread new_thread(Runtime& runtime, Ref object, bool is_main) {
  Thread thread;
  thread.object = object;
  thread.life = Life::alive;
  const Code& code = life_of_thread(runtime, is_main);
  append_frame(thread, {&code, 0, static_cast<std::uint16_t>(code.size), 0}, 0);
  return thread;
}

}  // namespace

void Machine::start_program() {
  heap.start_from({});
  threads.clear();
  threads.push_back(new_thread(runtime, runtime.known.main_thread, true));
  clock = host_word = 0;
  has_exited = false;
}

void Machine::act_as(Ref thread_object) {
  threads.resize(1);
  threads[0] = {};
  threads[0].object = thread_object;
  begin_step(0);
}

void Machine::start_thread(Ref thread_object) {
  auto free = std::ranges::find(threads, Life::gone, &Thread::life);
  if (free == threads.end() && threads.size() == most_threads)
    throw Unsupported{fmt::format("the program has more than {} threads at once", most_threads)};
  if (free == threads.end()) free = threads.emplace(free);
  *free = new_thread(runtime, thread_object, false);
  free->is_daemon = get(fields_of_thread(*this, thread_object), "daemon") != 0;
  set(thread_object, "eetop", 1);
  set(fields_of_thread(*this, thread_object), "threadStatus", runnable_status);
  heap.share(thread_object);
  runtime.learn_thread_count(threads.size());
  count_threads();
}

// To end only lets others go on, so it needs no turn of its own unless some thread asks whether another is alive.
void Machine::end_thread() {
  Thread& self = thread();
  const Ref object = self.object;
  const bool was_daemon = self.is_daemon;
  const bool is_seen = runtime.has(Habit::observes_threads);
  if (is_seen && !take_turn(Wait::monitor, object)) return;
  if (heap.at(object).owner != 0) {
    block(Wait::monitor, object);
    return;
  }
  for (const char* field : {"eetop", "threadLocals", "inheritableThreadLocals"}) set(object, field, 0);
  const Ref fields = fields_of_thread(*this, object);
  set(fields, "group", 0);
  set(fields, fields == object ? "target" : "task", 0);
  set(fields, "threadStatus", terminated_status);
  for (Thread& other : threads) other.is_notified |= other.wait == Wait::notification && other.subject == object;
  released(object, Access::of_thread);
  static_cast<ThreadStatus&>(self) = {};
  if (!is_seen && is_concurrent_) {
    self.life = Life::ended;
    self.object = object;
  } else {
    self.trail.clear();
  }
  // That the daemons go on is as if this thread had lingered, but they need not get the chance.
  const auto is_alive = [](const Thread& other) { return other.life == Life::alive; };
  if (!was_daemon && !has_user_thread() && std::ranges::any_of(threads, is_alive)) has_exited = choose(2) == 1;
  frame_ = frames_.data();
  stop_ = Outcome::moved;
}

bool Machine::has_user_thread() const {
  return std::ranges::any_of(threads, [](const Thread& one) { return one.life == Life::alive && !one.is_daemon; });
}

void Machine::count_threads() {
  is_concurrent_ = !runtime.options.is_single_run && std::ranges::any_of(threads, [&](const Thread& other) {
    return &other != &thread() && other.life != Life::gone;
  });
  read_mask_ = is_concurrent_ ? Object::shared : 0;
  write_mask_ = Object::owned | (is_concurrent_ || has_watched_fields ? Object::shared : 0) |
                (is_detailed_ ? Object::present : 0);
}

void Machine::pack() {
  Thread& self = thread();
  self.frames.clear();
  self.refs.clear();
  for (const Frame& frame : frames()) {
    const PackedFrame packed{
        frame.code, static_cast<std::uint32_t>(frame.at - frame.code->operations.data()),
        static_cast<std::uint16_t>(&frame == frame_ ? frame.code->size : (&frame)[1].slots - frame.slots), frame.flags};
    append_frame(self, packed, frame.monitor);
    const Liveness& live = runtime.liveness_of(*frame.code);
    for_each_live(live, live.refs, packed, [&](std::size_t slot) { self.refs.push_back(frame.slots[slot]); });
    for_each_live(live, live.numbers, packed, [&](std::size_t slot) {
      self.frames.push_back(frame.slots[slot]);
      self.frames.push_back(frame.slots[slot] >> 32U);
    });
  }
}

void Machine::unpack() {
  const Thread& self = thread();
  const Ref* ref = self.refs.data();
  Slot* slots = slots_.data();
  for (const std::uint32_t* word = self.frames.data(); word != self.frames.data() + self.frames.size();) {
    const PackedFrame packed = frame_at(word);
    word += packed_frame_words;
    *++frame_ = {packed.code, &packed.code->operations[packed.position], slots, *ref++,
                 static_cast<std::uint8_t>(packed.flags)};
    const Liveness& live = runtime.liveness_of(*packed.code);
    for_each_live(live, live.refs, packed, [&](std::size_t slot) { slots[slot] = *ref++; });
    for_each_live(live, live.numbers, packed, [&](std::size_t slot) {
      slots[slot] = word[0] | Slot{word[1]} << 32U;
      word += 2;
    });
    slots += packed.slots;
  }
}

void Machine::resume_action() {
  Frame* outermost = frame_ + 1;
  for (Frame* frame = frame_; frame->code->inherits != 0; --frame) {
    if ((frame->flags & Frame::acts) != 0) outermost = frame;
    if ((frame->flags & Frame::stands_apart) != 0) break;
  }
  for (; outermost <= frame_; ++outermost) outermost->flags |= Frame::quiet;
}

std::vector<const Code*> codes_of(const Thread& thread, Runtime& runtime) {
  std::vector<const Code*> codes;
  for (std::size_t word = 0; word < thread.frames.size();) {
    const PackedFrame packed = frame_at(&thread.frames[word]);
    word += words_of(packed, runtime);
    codes.push_back(packed.code);
  }
  return codes;
}

void replace_code_by_ids(std::span<std::uint32_t> frames, Runtime& runtime) {
  while (!frames.empty()) {
    const PackedFrame packed = frame_at(frames.data());
    frames[0] = packed.code->id;
    frames[1] = 0;
    frames = frames.subspan(words_of(packed, runtime));
  }
}

void replace_ids_by_code(std::span<std::uint32_t> frames, Runtime& runtime) {
  while (!frames.empty()) {
    const Code* const code = runtime.code_with_id(frames[0]);
    std::memcpy(frames.data(), static_cast<const void*>(&code), sizeof(void*));
    frames = frames.subspan(words_of(frame_at(frames.data()), runtime));
  }
}

Site Machine::site_of(const Thread& thread) {
  Site best;
  for (std::size_t word = 0; word < thread.frames.size();) {
    const PackedFrame packed = frame_at(&thread.frames[word]);
    word += words_of(packed, runtime);
    if (rank_of(packed.code) >= std::max(1, rank_of(best.code)))
      best = {packed.code, packed.code->operations[packed.position].line};
  }
  return best;
}

Site Machine::site() const {
  Site best;
  int best_rank = 0;
  for (const Frame& frame : frames() | std::views::reverse) {
    const int rank = rank_of(frame.code);
    if (rank <= best_rank) continue;
    best = {frame.code, frame.at->line};
    best_rank = rank;
    if (frame.code->method->owner->origin == Origin::user) break;
  }
  return best;
}

Place Machine::place() const {
  const Site found = site();
  return runtime.place_of(found.code, found.line);
}

std::string Machine::name_of(const Thread& thread) { return text_of(get(thread.object, "name")); }

void Machine::begin_step(unsigned number) {
  current_ = number;
  frame_ = frames_.data();
  stop_.reset();
  turn_at_ = nullptr;
  next_decision_ = 0;
  spent_ = next_probe_ = fuel_ = first_probe;
  probe_.frame = nullptr;
  boot_version_ = runtime.boot_version();
  is_detailed_ = observer != nullptr && observer->is_detailed();
  count_threads();
}

Outcome Machine::step(unsigned number) {
  begin_step(number);
  unpack();
  Thread& self = thread();
  const std::uint16_t slices = self.slices;
  if (self.wait != Wait::start && self.wait != Wait::spin) {
    turn_frame_ = frame_;
    turn_at_ = frame_->at;
    turn_fuel_ = fuel_;
  }
  earlier_trail_.clear();
  if (self.wait >= Wait::turn) {
    std::swap(self.trail, earlier_trail_);
    resume_action();
  }
  fresh_accesses_ = self.trail.size();
  compact_at_ = 2 * self.trail.size() + 4096;
  try {
    interpret();
  } catch (Failure& failed) {
    failure = std::move(failed);
    return Outcome::failed;
  } catch (Unsupported& unsupported) {
    failure = {.message = std::move(unsupported.what), .place = place()};
    return Outcome::unsupported;
  } catch (const DamagedClass& damage) {
    throw InputError(place(), std::string("a class file is damaged: ") + damage.what(), "compile it again");
  } catch (const Excluded&) {
    return Outcome::excluded;
  } catch (const Outdated&) {
    return Outcome::outdated;
  }
  if (stop_ == Outcome::disabled) {
    std::swap(self.trail, earlier_trail_);
    return Outcome::disabled;
  }
  if (self.slices == slices) self.slices = 0;
  pack();
  return Outcome::moved;
}

bool Machine::pause(Wait why, Ref subject) {
  if (nested_ > 0) throw Unsupported{"a thread has to wait in a method that the machine itself has called"};
  thread().wait = why;
  thread().subject = subject;
  stop_ = Outcome::moved;
  return false;
}

bool Machine::block(Wait why, Ref subject) {
  if (!has_turn()) return pause(why, subject);
  stop_ = Outcome::disabled;
  return false;
}

bool Machine::take_turn(Wait why, Ref subject) {
  if (!is_concurrent_ || has_turn() || is_quiet() || thread().hushed > 0) return true;
  if (thread().atomic == 0) return pause(why, subject);
  thread().trail.clear();
  fresh_accesses_ = 0;
  return true;
}

bool Machine::prepare_choice() {
  return has_turn() || is_quiet() || thread().atomic > 0 || runtime.options.is_single_run || pause(Wait::choice);
}

std::uint64_t Machine::choose(std::uint64_t count) {
  if (count <= 1 || is_booting_ || runtime.options.is_single_run) return 0;
  if (next_decision_ == decisions.size()) decisions.push_back({0, count});
  return decisions[next_decision_++].taken % count;
}

// False if the thread stops.
bool Machine::refuel() {
  const bool is_single_run = runtime.options.is_single_run;
  if (probe_.frame == nullptr || nested_ > 0) runtime.budget.check();
  if (!is_booting_ && boot_version_ != runtime.boot_version()) throw Outdated{};
  if (spent_ >= longest_step && (!is_single_run || nested_ > 0)) {
    throw Unsupported{fmt::format("a thread makes {} million calls and rounds of loops without synchronising or ending",
                                  longest_step / 1'000'000)};
  }
  if (nested_ == 0) {
    turn_at_ = nullptr;
    const bool has_company = std::ranges::count(threads, Life::alive, &Thread::life) > 1;
    const bool may_yield = has_company && !is_quiet() && thread().atomic == 0 && thread().hushed == 0;
    if (is_single_run && may_yield && spent_ > ration) return pause(Wait::spin);
    if (!is_single_run && spent_ >= next_probe_ && is_going_round()) {
      if (!has_company)
        runtime.remark({Severity::warning, place(), "on some run, this loop never ends", "endless-loop"});
      return pause(Wait::spin);
    }
    // The others get their turn in the end, but ever more seldom.
    if (may_yield && probe_.frame == nullptr && spent_ >= first_slice << (2U * thread().slices)) {
      ++thread().slices;
      return pause(Wait::spin);
    }
  }
  fuel_ = probe_.frame != nullptr && nested_ == 0 ? 1 : std::min(ration, spent_);
  spent_ += fuel_;
  return true;
}

// Now and then a long step is watched for a while, to see whether the whole state comes back.
bool Machine::is_going_round() {
  if (probe_.frame == nullptr) {
    pack();
    probe_ = {frame_, frame_->at, thread().frames};
    return false;
  }
  probe_.work += 8;
  bool may_go_on = false;
  if (frame_ == probe_.frame && frame_->at == probe_.at) {
    pack();
    probe_.work += thread().frames.size();
    if (thread().frames == probe_.frames) {
      const auto [state, size] = identify_state();
      if (probe_.state == state) return true;
      may_go_on = !probe_.state;
      probe_.state = probe_.state.value_or(state);
      probe_.work += may_go_on ? 0 : size;
    }
  }
  if (!may_go_on && probe_.work > std::min(next_probe_, first_slice)) {
    probe_.frame = nullptr;
    next_probe_ *= 8;
  }
  return false;
}

}  // namespace hanrei::java
