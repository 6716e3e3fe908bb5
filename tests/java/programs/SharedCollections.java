import java.util.*;
import java.util.concurrent.*;

class SharedCollections extends Show {
  public static void main(String[] args) throws Exception {
    for (ConcurrentMap<Integer, String> map :
        List.<ConcurrentMap<Integer, String>>of(new ConcurrentHashMap<>(), new ConcurrentSkipListMap<>())) {
      for (int i = 0; i < 40; i++) map.merge(i * 7 % 25, "" + i, String::concat);
      map.keySet().removeIf(key -> key % 2 == 0);
      show(map, map.putIfAbsent(1, "no"), map.replace(3, "x", "y"), map.size());
    }
    for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(new ArrayBlockingQueue<>(2),
             new LinkedBlockingQueue<>(1), new LinkedBlockingDeque<>(), new PriorityBlockingQueue<>(),
             new SynchronousQueue<>(), new LinkedTransferQueue<>())) {
      Thread producer = new Thread(() -> {
        try {
          for (int i = 1; i <= 3; i++) queue.put(i);
        } catch (InterruptedException e) {
          throw new AssertionError(e);
        }
      });
      producer.start();
      show(queue.take(), queue.take(), queue.take(), queue.poll(1, TimeUnit.MILLISECONDS));
      producer.join();
    }
    List<String> copied = new CopyOnWriteArrayList<>(List.of("a", "b"));
    for (String word : copied) copied.add(word + "!");
    Deque<String> deque = new ConcurrentLinkedDeque<>(copied);
    show(deque.pollLast(), new ConcurrentLinkedQueue<>(deque), new ConcurrentSkipListSet<>(copied).descendingSet());
  }
}
