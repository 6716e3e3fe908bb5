#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "notations/java/machine/native.hpp"

namespace hanrei::java {
namespace {

using Unsigned = std::uint32_t;

std::int32_t as_int(Slot slot) { return static_cast<std::int32_t>(slot); }
std::int64_t as_long(Slot slot) { return static_cast<std::int64_t>(slot); }
float as_float(Slot slot) { return std::bit_cast<float>(static_cast<Unsigned>(slot)); }
double as_double(Slot slot) { return std::bit_cast<double>(slot); }

template <typename Integer>
Slot saturated(double value) {
  using Range = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  if (value >= static_cast<double>(Range::max())) return slot_of(Range::max());
  return slot_of(value <= static_cast<double>(Range::min()) ? Range::min() : static_cast<Integer>(value));
}

template <typename Number>
Slot compared(Number a, Number b, std::int32_t if_unordered) {
  return slot_of(a < b ? -1 : a > b ? 1 : a == b ? 0 : if_unordered);
}

template <typename Integer>
Slot divided(Machine& vm, Integer a, Integer b, bool wants_remainder) {
  if (b == 0) vm.throw_new("java/lang/ArithmeticException", "/ by zero");
  if (b == -1) return wants_remainder ? 0 : slot_of(-static_cast<std::make_unsigned_t<Integer>>(a));
  return slot_of(wants_remainder ? a % b : a / b);
}

std::int32_t distance_for(const Code::Switch& table, std::int32_t key) {
  const auto found = std::ranges::lower_bound(table.cases, key, {}, &std::pair<std::int32_t, std::int32_t>::first);
  return found != table.cases.end() && found->first == key ? found->second : table.otherwise;
}

}  // namespace

inline const Method& Machine::select(const Class& type, const Method& called) {
  Selection& cached = selections_[(std::size_t{type.id} * 61 + reinterpret_cast<std::uintptr_t>(&called) / 16) % 1024];
  if (cached.type != &type || cached.called != &called) cached = {&type, &called, &select_slowly(type, called)};
  return *cached.target;
}

// Completes an operation that is not worth a place in the loop. False if it is not done.
bool Machine::run_rare(const Operation& operation) {
  Slot* const slots = frame_->slots;
  const auto subject = static_cast<Ref>(slots[operation.b]);
  switch (operation.op) {
    case Op::monitorenter: return lock(subject);
    case Op::monitorexit: unlock(subject); return true;
    case Op::checkcast:
      throw_new("java/lang/ClassCastException",
                fmt::format("class {} cannot be cast to class {}", dotted(class_of(subject).name),
                            dotted(static_cast<const Class*>(link(operation))->name)));
    default: break;
  }
  collect_if_due();
  const auto& type = *static_cast<const Class*>(link(operation));
  slots[operation.a] = operation.op == Op::multianewarray ? new_arrays(type, {slots + operation.c, operation.b})
                                                          : new_array(type, as_int(subject));
  return true;
}

// Runs until the thread stops, or a call from C++ returns. It is one function so that its state stays in registers.
// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size)
void Machine::run_frames() {
  const Object* const* const table = heap.table();
  const auto found = [&](Slot ref) __attribute__((always_inline)) -> const Object& {
    const Object* known = table[static_cast<Ref>(ref)];
    return known != nullptr ? *known : object(ref);
  };
  // These two give false if the thread stops.
  const auto load = [&]<typename T>(Slot& to, Ref ref, const Object& from, const Field& field, Unsigned offset)
                        __attribute__((always_inline)) {
                          if ((from.flags & read_mask_) != 0 && field.sharing.get() != Sharing::constant &&
                              !access(ref, field, offset, offset + sizeof(T), Access::read))
                            return false;
                          to = slot_of(from.get<T>(offset));
                          return true;
                        };
  const auto store = [&]<typename T>(Slot value, Ref ref, const Object& into, const Field& field, Unsigned offset)
                         __attribute__((always_inline)) {
                           if ((into.flags & write_mask_) == Object::owned) {
                             const_cast<Object&>(into).put(offset, static_cast<T>(value));
                             if (sizeof(T) == 4 && into.is_shared() && field.kind == 'L') heap.share(value);
                             return true;
                           }
                           if (!access(ref, field, offset, offset + sizeof(T), Access::write)) return false;
                           write(ref, field, offset, sizeof(T), value);
                           return true;
                         };
  Frame* frame = nullptr;
  const Operation* at = nullptr;
  Slot* r = nullptr;
  const auto move_element = [&]<typename T, bool stores>(char kind) __attribute__((always_inline)) {
    const Object& elements = found(r[at->b]);
    if (elements.type->element != kind) reject_confusion();
    check_index(elements, as_int(r[at->c]));
    const Unsigned offset = sizeof(T) * static_cast<Unsigned>(r[at->c]);
    const Field& field = elements.type->fields.front();
    return stores ? store.template operator()<T>(r[at->a], r[at->b], elements, field, offset)
                  : load.template operator()<T>(r[at->a], r[at->b], elements, field, offset);
  };

elsewhere:
  if (stop_) return;
  frame = frame_;
  at = frame->at;
  r = frame->slots;
  for (;;) {
    frame->at = at;
    const Slot b = r[at->b];
    const Method* callee = nullptr;
    std::int32_t distance = at->operand;
    bool is_done = true;
    // clang-format off
    switch (at->op) {
      case Op::iload: r[at->a] = b; break;
      case Op::ldc2_w: r[at->a] = Slot{at->b} << 48U | Slot{at->c} << 32U | static_cast<Unsigned>(at->operand); break;
      case Op::ldc: r[at->a] = *static_cast<const Ref*>(link(*at)); break;
      case Op::iinc: r[at->a] = static_cast<Unsigned>(b + at->operand); break;

      case Op::iadd: r[at->a] = static_cast<Unsigned>(b + r[at->c]); break;
      case Op::isub: r[at->a] = static_cast<Unsigned>(b - r[at->c]); break;
      case Op::imul: r[at->a] = static_cast<Unsigned>(b * r[at->c]); break;
      case Op::idiv: r[at->a] = divided(*this, as_int(b), as_int(r[at->c]), false); break;
      case Op::irem: r[at->a] = divided(*this, as_int(b), as_int(r[at->c]), true); break;
      case Op::ineg: r[at->a] = static_cast<Unsigned>(-b); break;
      case Op::ishl: r[at->a] = static_cast<Unsigned>(b << (r[at->c] & 31U)); break;
      case Op::ishr: r[at->a] = slot_of(as_int(b) >> (r[at->c] & 31U)); break;
      case Op::iushr: r[at->a] = static_cast<Unsigned>(b) >> (r[at->c] & 31U); break;
      case Op::ladd: r[at->a] = b + r[at->c]; break;
      case Op::lsub: r[at->a] = b - r[at->c]; break;
      case Op::lmul: r[at->a] = b * r[at->c]; break;
      case Op::ldiv: r[at->a] = divided(*this, as_long(b), as_long(r[at->c]), false); break;
      case Op::lrem: r[at->a] = divided(*this, as_long(b), as_long(r[at->c]), true); break;
      case Op::lneg: r[at->a] = -b; break;
      case Op::lshl: r[at->a] = b << (r[at->c] & 63U); break;
      case Op::lshr: r[at->a] = as_long(b) >> (r[at->c] & 63U); break;
      case Op::lushr: r[at->a] = b >> (r[at->c] & 63U); break;
      case Op::iand: case Op::land: r[at->a] = b & r[at->c]; break;
      case Op::ior: case Op::lor: r[at->a] = b | r[at->c]; break;
      case Op::ixor: case Op::lxor: r[at->a] = b ^ r[at->c]; break;
      case Op::fadd: r[at->a] = slot_of(as_float(b) + as_float(r[at->c])); break;
      case Op::fsub: r[at->a] = slot_of(as_float(b) - as_float(r[at->c])); break;
      case Op::fmul: r[at->a] = slot_of(as_float(b) * as_float(r[at->c])); break;
      case Op::fdiv: r[at->a] = slot_of(as_float(b) / as_float(r[at->c])); break;
      case Op::frem: r[at->a] = slot_of(std::fmod(as_float(b), as_float(r[at->c]))); break;
      case Op::fneg: r[at->a] = slot_of(-as_float(b)); break;
      case Op::dadd: r[at->a] = slot_of(as_double(b) + as_double(r[at->c])); break;
      case Op::dsub: r[at->a] = slot_of(as_double(b) - as_double(r[at->c])); break;
      case Op::dmul: r[at->a] = slot_of(as_double(b) * as_double(r[at->c])); break;
      case Op::ddiv: r[at->a] = slot_of(as_double(b) / as_double(r[at->c])); break;
      case Op::drem: r[at->a] = slot_of(std::fmod(as_double(b), as_double(r[at->c]))); break;
      case Op::dneg: r[at->a] = slot_of(-as_double(b)); break;

      case Op::i2l: r[at->a] = std::int64_t{as_int(b)}; break;
      case Op::i2f: r[at->a] = slot_of(static_cast<float>(as_int(b))); break;
      case Op::i2d: r[at->a] = slot_of(static_cast<double>(as_int(b))); break;
      case Op::l2i: r[at->a] = static_cast<Unsigned>(b); break;
      case Op::l2f: r[at->a] = slot_of(static_cast<float>(as_long(b))); break;
      case Op::l2d: r[at->a] = slot_of(static_cast<double>(as_long(b))); break;
      case Op::f2i: r[at->a] = saturated<std::int32_t>(as_float(b)); break;
      case Op::f2l: r[at->a] = saturated<std::int64_t>(as_float(b)); break;
      case Op::f2d: r[at->a] = slot_of(static_cast<double>(as_float(b))); break;
      case Op::d2i: r[at->a] = saturated<std::int32_t>(as_double(b)); break;
      case Op::d2l: r[at->a] = saturated<std::int64_t>(as_double(b)); break;
      case Op::d2f: r[at->a] = slot_of(static_cast<float>(as_double(b))); break;
      case Op::i2b: r[at->a] = slot_of(static_cast<std::int8_t>(b)); break;
      case Op::i2c: r[at->a] = static_cast<std::uint16_t>(b); break;
      case Op::i2s: r[at->a] = slot_of(static_cast<std::int16_t>(b)); break;
      case Op::lcmp: r[at->a] = compared(as_long(b), as_long(r[at->c]), 0); break;
      case Op::fcmpl: r[at->a] = compared(as_float(b), as_float(r[at->c]), -1); break;
      case Op::fcmpg: r[at->a] = compared(as_float(b), as_float(r[at->c]), 1); break;
      case Op::dcmpl: r[at->a] = compared(as_double(b), as_double(r[at->c]), -1); break;
      case Op::dcmpg: r[at->a] = compared(as_double(b), as_double(r[at->c]), 1); break;

      case Op::ifeq: case Op::ifnull: if (as_int(b) == 0) goto jump; break;
      case Op::ifne: case Op::ifnonnull: if (as_int(b) != 0) goto jump; break;
      case Op::iflt: if (as_int(b) < 0) goto jump; break;
      case Op::ifge: if (as_int(b) >= 0) goto jump; break;
      case Op::ifgt: if (as_int(b) > 0) goto jump; break;
      case Op::ifle: if (as_int(b) <= 0) goto jump; break;
      case Op::if_icmpeq: case Op::if_acmpeq: if (as_int(b) == as_int(r[at->c])) goto jump; break;
      case Op::if_icmpne: case Op::if_acmpne: if (as_int(b) != as_int(r[at->c])) goto jump; break;
      case Op::if_icmplt: if (as_int(b) < as_int(r[at->c])) goto jump; break;
      case Op::if_icmpge: if (as_int(b) >= as_int(r[at->c])) goto jump; break;
      case Op::if_icmpgt: if (as_int(b) > as_int(r[at->c])) goto jump; break;
      case Op::if_icmple: if (as_int(b) <= as_int(r[at->c])) goto jump; break;
      case Op::lookupswitch: distance = distance_for(frame->code->switches[at->operand], as_int(b)); goto jump;
      case Op::jump: goto jump;

      case Op::iaload: is_done = move_element.operator()<Unsigned, false>('I'); break;
      case Op::laload: is_done = move_element.operator()<Slot, false>('J'); break;
      case Op::faload: is_done = move_element.operator()<Unsigned, false>('F'); break;
      case Op::daload: is_done = move_element.operator()<Slot, false>('D'); break;
      case Op::aaload: is_done = move_element.operator()<Ref, false>('L'); break;
      case Op::baload: is_done = move_element.operator()<std::int8_t, false>('B'); break;
      case Op::caload: is_done = move_element.operator()<std::uint16_t, false>('C'); break;
      case Op::saload: is_done = move_element.operator()<std::int16_t, false>('S'); break;
      case Op::iastore: is_done = move_element.operator()<Unsigned, true>('I'); break;
      case Op::lastore: is_done = move_element.operator()<Slot, true>('J'); break;
      case Op::fastore: is_done = move_element.operator()<Unsigned, true>('F'); break;
      case Op::dastore: is_done = move_element.operator()<Slot, true>('D'); break;
      case Op::bastore: is_done = move_element.operator()<std::int8_t, true>('B'); break;
      case Op::castore: is_done = move_element.operator()<std::uint16_t, true>('C'); break;
      case Op::sastore: is_done = move_element.operator()<std::int16_t, true>('S'); break;
      case Op::arraylength: r[at->a] = found(b).length; break;
      // clang-format on
      case Op::aastore: {
        const Class& type = *found(b).type;
        if (r[at->a] != 0 && type.element == 'L' && !found(r[at->a]).type->is_a(*type.component))
          throw_new("java/lang/ArrayStoreException", dotted(class_of(r[at->a]).name));
        is_done = move_element.operator()<Ref, true>('L');
        break;
      }

      case Op::getfield: {
        const auto& field = *static_cast<const Field*>(link(*at));
        const Object& from = found(b);
        if (!from.type->extends(*field.holder)) reject_confusion();
        is_done = at->kind == 'J' ? load.operator()<Slot>(r[at->a], b, from, field, field.offset)
                                  : load.operator()<Unsigned>(r[at->a], b, from, field, field.offset);
        break;
      }
      case Op::getstatic: {
        const auto& field = *static_cast<const Field*>(link(*at));
        if (!initialise(*field.owner)) goto elsewhere;
        const Ref ref = field.owner->statics;
        is_done = at->kind == 'J' ? load.operator()<Slot>(r[at->a], ref, found(ref), field, field.offset)
                                  : load.operator()<Unsigned>(r[at->a], ref, found(ref), field, field.offset);
        break;
      }
      case Op::putfield:
      case Op::putstatic: {
        const auto& field = *static_cast<const Field*>(link(*at));
        if (at->op == Op::putstatic && !initialise(*field.owner)) goto elsewhere;
        const Ref ref = at->op == Op::putstatic ? field.owner->statics : b;
        const Object& into = found(ref);
        if (!into.type->extends(*field.holder)) reject_confusion();
        is_done = at->kind == 'J' ? store.operator()<Slot>(r[at->a], ref, into, field, field.offset)
                                  : store.operator()<Unsigned>(r[at->a], ref, into, field, field.offset);
        break;
      }

      case Op::create: {
        const auto& type = *static_cast<const Class*>(link(*at));
        if (!initialise(type)) goto elsewhere;
        collect_if_due();
        r[at->a] = allocate(type);
        break;
      }
      case Op::instance_of:
        r[at->a] = slot_of(b != 0 && found(b).type->is_a(*static_cast<const Class*>(link(*at))));
        break;
      case Op::checkcast:
        if (b != 0 && !found(b).type->is_a(*static_cast<const Class*>(link(*at)))) run_rare(*at);
        r[at->a] = b;
        break;
      case Op::athrow: unwind(b); goto elsewhere;

      case Op::invokevirtual:
        callee = static_cast<const Method*>(link(*at));
        callee = &select(*found(r[at->c]).type, *callee);
        goto invoke;
      case Op::invokespecial:
        callee = static_cast<const Method*>(link(*at));
        found(r[at->c]);
        goto invoke;
      case Op::invokestatic:
        callee = static_cast<const Method*>(link(*at));
        if (!initialise(*callee->owner)) goto elsewhere;
        goto invoke;
      case Op::invokedynamic: callee = static_cast<const Method*>(link(*at)); goto invoke;
      case Op::ireturn:
      case Op::vreturn: {
        const bool has_result = at->op == Op::ireturn;
        if (frame->monitor == 0 && frame->flags <= Frame::quiet) {
          --frame_;
        } else if (const std::uint8_t flags = pop(); (flags & Frame::boundary) != 0) {
          returned_ = b;
          return;
        } else if ((flags & Frame::repeats) != 0) {
          goto elsewhere;
        }
        at = (--frame)->at;
        r = frame->slots;
        if (has_result) r[at->a] = b;
        break;
      }
      default: is_done = run_rare(*at);
    }
    if (!is_done) return;
    ++at;
    continue;

  jump:
    frame->at = at += distance;
    if (distance <= 0 && --fuel_ <= 0 && !refuel()) return;
    continue;

  invoke:
    r += at->c;
    const Code* code = callee->plain_code.get();
    const std::uint8_t quiet = frame->flags & Frame::quiet;
    if (code == nullptr || quiet > code->inherits || frame >= frame_limit_ || r + code->size > slot_limit_) {
      invoke_slowly(*callee, r);
      goto elsewhere;
    }
    at = code->operations.data();
    frame[1] = {code, at, r, 0, quiet};
    frame_ = ++frame;
    if (--fuel_ <= 0 && !refuel()) return;
  }
}

}  // namespace hanrei::java
