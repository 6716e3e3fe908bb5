import java.util.*;

class Maps extends Show {
  record Clash(int id) implements Comparable<Clash> {
    public int hashCode() {
      return 1;
    }
    public int compareTo(Clash other) {
      return id - other.id;
    }
  }

  public static void main(String[] args) {
    String[] words = "it was the best of times it was the worst of times".split(" ");
    for (Map<String, Integer> map : List.<Map<String, Integer>>of(new HashMap<>(), new LinkedHashMap<>(4, 1, true),
             new TreeMap<>(), new Hashtable<>(), new WeakHashMap<>(), Collections.synchronizedMap(new HashMap<>()))) {
      for (String word : words) map.merge(word, 1, Integer::sum);
      map.computeIfPresent("of", (word, n) -> null);
      map.computeIfAbsent("age", String::length);
      map.entrySet().removeIf(entry -> entry.getKey().equals("best"));
      show(map, map.getOrDefault("x", -1), map.hashCode(), map.equals(new HashMap<>(map)));
    }
    TreeMap<Integer, String> tree = new TreeMap<>(Map.of(1, "a", 5, "b", 9, "c"));
    show(tree.floorKey(4), tree.headMap(5, true), tree.descendingMap(), tree.pollFirstEntry(), tree.navigableKeySet());
    Set<Clash> clashes = new HashSet<>();
    for (int i = 0; i < 80; i++) clashes.add(new Clash(i));
    show(clashes.contains(new Clash(50)), clashes.remove(new Clash(99)), clashes.size());
    Map<Object, Integer> identities = new IdentityHashMap<>();
    Map<Object, Integer> objects = new HashMap<>();
    for (int i = 0; i < 30; i++) objects.put(new Object(), identities.put(new String("same"), i));
    show(identities.size(), objects.size(), objects.keySet().stream().allMatch(objects::containsKey));
    fails(() -> Set.of(1, 1));
    show(new TreeSet<>(Set.of("x", "y", "z")).tailSet("y"), Objects.hash(1, "a", null));
  }
}
