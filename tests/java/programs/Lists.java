import java.util.*;

class Lists extends Show {
  public static void main(String[] args) {
    for (List<Integer> list : List.<List<Integer>>of(new ArrayList<>(), new LinkedList<>(), new Vector<>())) {
      for (int i = 0; i < 40; i++) list.add(i * 37 % 41);
      list.removeIf(n -> n % 3 == 0);
      list.subList(2, 6).clear();
      list.replaceAll(n -> n - 20);
      list.sort(Comparator.<Integer>comparingInt(Math::abs).thenComparing(Comparator.reverseOrder()));
      Collections.rotate(list, 3);
      show(list, list.hashCode(), list.indexOf(5), Collections.max(list), Collections.frequency(list, 2));
      Collections.shuffle(list, new Random(7));
      show(list);
      fails(() -> {
        for (int n : list) list.remove((Integer) n);
      });
    }
    Deque<String> deque = new ArrayDeque<>(List.of("b", "c"));
    deque.push("a");
    show(deque.pollLast(), deque, deque.descendingIterator().next());
    Queue<Integer> heap = new PriorityQueue<>(Comparator.reverseOrder());
    heap.addAll(List.of(3, 9, 1, 7));
    show(heap.poll(), heap.poll(), heap);
    fails(() -> List.of(1).add(2));
    fails(() -> new Stack<>().pop());
    fails(() -> Collections.unmodifiableList(new ArrayList<>()).clear());
    BitSet bits = new BitSet();
    bits.set(3, 70);
    bits.flip(5, 68);
    show(bits, bits.cardinality(), Collections.nCopies(2, "x"), List.copyOf(deque), deque.toArray(String[] ::new));
  }
}
