// Where the program asks for a value that may be anything: Verify, Random, and a Host's monitor.
#include <fmt/format.h>

#include <array>

#include "notations/java/natives/natives.hpp"

namespace hanrei::java {
namespace {

constexpr std::uint64_t most_alternatives = std::uint64_t{1} << 24U;
constexpr std::string_view random_class = "java/util/Random";
constexpr std::string_view local_random = "java/util/concurrent/ThreadLocalRandom";

bool is_searching(const Machine& vm) { return !vm.runtime.options.is_single_run && !vm.is_quiet(); }

void note_sample(Machine& vm, const std::string& what) {
  if (is_searching(vm)) vm.runtime.remark({Severity::warning, vm.place(), what, "sampled"});
}

void give_each(Call& call, std::int64_t least, std::int64_t most) {
  Machine& vm = call.vm;
  if (!vm.prepare_choice()) return;
  const Slot span = static_cast<Slot>(most) - static_cast<Slot>(least);
  Slot distance = 0;
  if (span < most_alternatives) {
    distance = vm.choose(span + 1);
  } else {
    note_sample(vm, fmt::format("of the values from {} to {}, only five are tried", least, most));
    distance = std::array<Slot, 5>{0, 1, span / 2, span - 1, span}.at(vm.choose(5));
  }
  const auto value = static_cast<std::int64_t>(least + distance);
  if (vm.observer != nullptr && vm.observer->is_detailed() && !vm.is_quiet()) {
    vm.observer->on_choice(std::string(call.method.name),
                           call.method.result == 'Z' ? fmt::format("{}", value != 0) : std::to_string(value));
  }
  call.result = call.method.result == 'J' ? value : slot_of(static_cast<std::int32_t>(value));
}

// The others may still see what this thread has done so far.
void exclude_run(Machine& vm) {
  if (vm.take_turn()) throw Excluded{};
}

bool is_unseeded(Machine& vm, Ref random) {
  return vm.get(random, "$unseeded") != 0 || vm.class_of(random).name == "java/security/SecureRandom";
}

bool is_enumerated(Call& call) {
  Machine& vm = call.vm;
  const Class& type = vm.class_of(call.ref(0));
  if (!is_searching(vm) || !type.extends(vm.runtime.load(random_class))) return false;
  if (call.caller().name.starts_with("java/util/concurrent/")) return false;
  return type.find_method("next", "(I)I")->owner->is_jdk() &&
         (is_unseeded(vm, call.ref(0)) || vm.runtime.program->settings.enumerate_seeded_random);
}

void next_in_range(Call& call) {
  const bool is_wide = call.method.result == 'J';
  const auto argument = [&](std::size_t number) {
    return is_wide ? call.int64(1 + 2 * number) : call.int32(1 + number);
  };
  const std::size_t count = (call.method.argument_slots - 1) / (is_wide ? 2 : 1);
  const std::int64_t least = count == 2 ? argument(0) : 0;
  const std::int64_t bound = count > 0 ? argument(count - 1) : call.method.result == 'Z' ? 2 : 0;
  if (least < bound && is_enumerated(call)) {
    give_each(call, least, bound - 1);
  } else {
    call.decline();
  }
}

void sample_random(Call& call) {
  if (call.method.name == "<init>" || is_unseeded(call.vm, call.ref(0)))
    note_sample(call.vm, "this random value has too many alternatives, and only one is tried");
  call.decline();
}

void add_random(Natives& natives) {
  natives.add(random_class, "<init>()V", [](Call& call) {
    call.vm.set(call.ref(0), "$unseeded", 1);
    call.continue_as(*call.method.owner->own_method("<init>", "(J)V"), std::array<Slot, 3>{call.ref(0), 42, 0});
  });
  natives.add(random_class, "setSeed", [](Call& call) {
    if (!call.caller().is_jdk()) call.vm.set(call.ref(0), "$unseeded", 0);
    call.decline();
  });
  for (const std::string_view type : {random_class, local_random, std::string_view("java/util/random/RandomGenerator")})
    natives.add(type, {"nextInt", "nextLong", "nextBoolean"}, next_in_range);
  natives.add(random_class, "next", sample_random);
  natives.add(local_random, "nextSeed", sample_random);
  natives.add("java/security/SecureRandom", "nextBytes", sample_random);
  natives.add("java/util/SplittableRandom", "<init>()V", sample_random);
}

void add_verify(Natives& natives) {
  constexpr std::string_view verify = "gov/nasa/jpf/vm/Verify";
  natives.add(verify, "getInt(II)I", [](Call& call) {
    if (call.int32(0) <= call.int32(1)) {
      give_each(call, call.int32(0), call.int32(1));
    } else {
      exclude_run(call.vm);
    }
  });
  natives.add(verify, "getBoolean()Z", [](Call& call) { give_each(call, 0, 1); });
  natives.add(verify, "ignoreIf", [](Call& call) {
    if (call.int32(0) != 0 && !call.vm.runtime.options.is_single_run) exclude_run(call.vm);
  });
  // Atomic sections exclude each other as if by one lock.
  natives.add(verify, "beginAtomic", [](Call& call) {
    if (call.vm.thread().atomic == 0 && !call.vm.take_turn()) return;
    ++call.vm.thread().atomic;
    call.vm.acquired(0, Access::of_atomic);
  });
  natives.add(verify, "endAtomic", [](Call& call) {
    std::uint32_t& depth = call.vm.thread().atomic;
    if (depth == 1) call.vm.released(0, Access::of_atomic);
    if (depth > 0) --depth;
  });
  natives.add(verify, "isRunningInJPF", [](Call& call) { call.give(!call.vm.runtime.options.is_single_run); });
}

void ask_host(Call& call) {
  Machine& vm = call.vm;
  const Host* host = vm.runtime.options.host;
  if (host == nullptr) return;
  const bool has_text = call.ref(3) != 0 && &vm.class_of(call.ref(3)) == vm.runtime.known.string;
  const std::string text = has_text ? call.text(3) : "";
  const auto [kind, value] =
      host->call(call.int32(0), call.int64(1), has_text ? &text : nullptr, vm.current(), vm.host_word);
  call.give(value);
  switch (kind) {
    case HostReply::Kind::value: break;
    case HostReply::Kind::choose:
      if (vm.prepare_choice()) call.give(vm.choose(value));
      break;
    case HostReply::Kind::pause: call.sequel = Call::Sequel::returns_and_pauses; break;
    case HostReply::Kind::fail:
      throw Failure{engine::Kind::conformance, "the monitor fails", vm.place(), std::to_string(value >> 32), {}, value};
    case HostReply::Kind::cut: throw Excluded{};
  }
}

}  // namespace

void add_choices(Natives& natives) {
  add_random(natives);
  add_verify(natives);
  natives.add("hanrei/Monitor", "call", ask_host);
  natives.add("hanrei/Monitor", "quiet", [](Call& call) { ++call.vm.thread().hushed; });
  natives.add("hanrei/Monitor", "loud", [](Call& call) { --call.vm.thread().hushed; });
}

}  // namespace hanrei::java
