import java.lang.invoke.*;
import java.util.concurrent.atomic.*;

class Atomics extends Show {
  volatile int count;
  volatile long total;
  volatile String name;
  static double level;

  public static void main(String[] args) throws Exception {
    AtomicInteger number = new AtomicInteger(5);
    show(number.getAndIncrement(), number.compareAndSet(5, 0), number.updateAndGet(n -> n * 2),
        number.compareAndExchange(12, 1));
    show(new AtomicLong(1L << 40).accumulateAndGet(3, Math::max), new AtomicBoolean().getAndSet(true));
    AtomicReference<String> text = new AtomicReference<>("a");
    show(text.compareAndSet(new String("a"), "b"), text.getAndUpdate(s -> s + "c"), text.getAcquire());
    AtomicIntegerArray ints = new AtomicIntegerArray(3);
    AtomicReferenceArray<String> texts = new AtomicReferenceArray<>(2);
    show(ints.addAndGet(1, 4), ints, new AtomicLongArray(1).decrementAndGet(0), texts.compareAndSet(1, null, "x"),
        texts);
    fails(() -> ints.get(3));
    AtomicStampedReference<String> stamped = new AtomicStampedReference<>("a", 0);
    show(stamped.compareAndSet("a", "b", 0, 1), stamped.getStamp(),
        new AtomicMarkableReference<>(1, false).attemptMark(1, true));
    LongAdder adder = new LongAdder();
    adder.add(7);
    DoubleAccumulator most = new DoubleAccumulator(Math::max, 0);
    most.accumulate(2.5);
    show(adder, most);
    Atomics it = new Atomics();
    show(AtomicIntegerFieldUpdater.newUpdater(Atomics.class, "count").addAndGet(it, 2));
    show(AtomicLongFieldUpdater.newUpdater(Atomics.class, "total").incrementAndGet(it));
    show(AtomicReferenceFieldUpdater.newUpdater(Atomics.class, String.class, "name").compareAndSet(it, null, "set"));
    VarHandle count = MethodHandles.lookup().findVarHandle(Atomics.class, "count", int.class);
    VarHandle real = MethodHandles.lookup().findStaticVarHandle(Atomics.class, "level", double.class);
    VarHandle cell = MethodHandles.arrayElementVarHandle(byte[].class);
    byte[] bytes = {1, 2};
    real.setVolatile(1.5);
    show((int) count.getAndBitwiseOr(it, 5), count.get(it), (long) count.getAndAdd(it, 1), real.compareAndSet(1.5, 2.0),
        level);
    show(cell.compareAndSet(bytes, 1, (byte) 2, (byte) -9), bytes);
  }
}
