import java.util.*;

/** A collection's count of modifications is left out of the state only where nothing can tell. */
class Changes extends Harness {
  static void holdsWhileAListChangesForEver() throws Exception {
    List<Integer> list = new ArrayList<>();
    Map<Integer, Integer> map = new HashMap<>();
    twice(() -> {
      while (true) {
        synchronized (list) {
          if (list.isEmpty())
            list.add(1);
          else
            map.put(1, list.remove(0));
          map.clear();
        }
      }
    });
  }
  private static void changeAndUndo(Collection<Integer> numbers) throws Exception {
    twice(() -> {
      synchronized (numbers) {
        numbers.add(5);
        numbers.remove(5);
  }
});
}
static void exceptionFromAStaleIterator() throws Exception {
  List<Integer> list = new ArrayList<>(List.of(1));
  Iterator<Integer> stale = list.iterator();
  changeAndUndo(list);
  stale.next();
}
static void exceptionFromAStaleSublist() throws Exception {
  List<Integer> list = new ArrayList<>(List.of(1));
  List<Integer> stale = list.subList(0, 1);
  changeAndUndo(list);
  stale.size();
}
static void holdsForAViewThatKeepsItsSize() throws Exception {
  TreeMap<Integer, Integer> map = new TreeMap<>(Map.of(1, 1));
  twice(() -> {});
  Map<Integer, Integer> low = map.headMap(9);
  assert low.size() == 1;
  map.put(2, 2);
  twice(() -> {});
  assert low.size() == 2;
}
static class Counted extends ArrayList<Integer> {
  int changes() {
    return modCount;
  }
}
static void holdsForASubclassThatReadsTheCount() throws Exception {
  Counted list = new Counted();
  changeAndUndo(list);
  assert list.changes() == 4;
}
}
