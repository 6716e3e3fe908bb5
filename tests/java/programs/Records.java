import java.util.*;
import java.util.function.*;

class Records extends Show {
  sealed interface Shape permits Circle, Box {}
  record Circle(double radius) implements Shape {
    Circle {
      if (radius < 0)
        throw new IllegalArgumentException("radius " + radius);
    }
  }
  record Box(int width, long height, String label, boolean open, char mark, float weight, byte b, short s)
      implements Shape {}
  record Pair<A, B>(A first, B second) {}
  record Empty() {}
  enum Op implements IntBinaryOperator {
    ADD("+") {
      public int applyAsInt(int a, int b) {
        return a + b;
      }
    },
    MUL("*") {
      public int applyAsInt(int a, int b) {
        return a * b;
      }
    };
    final String sign;
    Op(String sign) {
      this.sign = sign;
    }
  }

  public static void main(String[] args) {
    Box box = new Box(1, 1L << 33, null, true, '語', 0.5f, (byte) -1, (short) 2);
    show(box, box.hashCode(), box.equals(new Box(1, 1L << 33, null, true, '語', 0.5f, (byte) -1, (short) 2)));
    show(new Circle(Double.NaN).equals(new Circle(Double.NaN)), new Circle(0.0).equals(new Circle(-0.0)),
        box.equals(null));
    show(new Pair<>(new Circle(2), List.of(new Empty())), new Pair<>("a", 1).hashCode(), new Empty().hashCode());
    fails(() -> new Circle(-1));
    for (Op op : Op.values())
      show(op, op.sign, op.ordinal(), op.applyAsInt(3, 4), op.getDeclaringClass(), op.compareTo(Op.MUL));
    show(Op.valueOf("MUL"), EnumSet.complementOf(EnumSet.of(Op.ADD)), new EnumMap<>(Map.of(Op.MUL, 1, Op.ADD, 2)));
    fails(() -> Op.valueOf("DIV"));
    show(switch (Op.ADD) {
      case ADD -> "adds";
      case MUL -> "multiplies";
    });
  }
}
