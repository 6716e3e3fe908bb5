package domain;

import java.util.*;
import java.util.stream.Collectors;

/** Collections of values, with loops and streams over them. */
public class Stock {
  public record Sku(String code) {}

  public record Lot(Sku sku, int count) {}

  private final Map<Sku, Integer> levels = new HashMap<>();
  private final Set<Sku> blocked = new HashSet<>();
  private final List<Lot> history = new ArrayList<>();
  private final Deque<String> visitors = new ArrayDeque<>();
  private Set<Integer> shelves = new TreeSet<>();
  private final List<String> tags;
  private int low;
  private boolean alarm;

  public Stock(List<String> tags) {
    this.tags = tags;
  }

  public void receive(Lot lot) {
    if (blocked.contains(lot.sku()))
      throw new IllegalStateException();
    levels.merge(lot.sku(), lot.count(), Integer::sum);
    history.add(lot);
  }

  public void take(Sku sku, int count) {
    int left = levels.get(sku) - count;
    if (left > 0) {
      levels.put(sku, left);
    } else {
      levels.remove(sku);
    }
  }

  public void shift(Sku from, Sku to) {
    levels.put(from, levels.getOrDefault(from, 0) - 1);
    levels.compute(to, (key, old) -> old == null ? 1 : old + 1);
  }

  public void toggle(Sku sku) {
    if (!blocked.remove(sku))
      blocked.add(sku);
  }

  public void undo(Lot lot) {
    history.remove(lot);
  }

  public void undoLast() {
    blocked.add(history.remove(history.size() - 1).sku());
  }

  public void forget(Sku sku) {
    history.removeIf(lot -> lot.sku().equals(sku));
  }

  public void survey(int bound) {
    low = 0;
    for (Map.Entry<Sku, Integer> entry : levels.entrySet()) {
      if (entry.getValue() < bound)
        low++;
    }
    alarm = levels.values().stream().anyMatch(level -> level < 0);
  }

  public void blockEmpty() {
    levels.forEach((sku, level) -> {
      if (level <= 0)
        blocked.add(sku);
    });
    levels.values().removeIf(level -> level <= 0);
  }

  public void flag() {
    boolean seen = false;
    for (Lot lot : history) {
      if (blocked.contains(lot.sku()))
        seen = true;
    }
    alarm = seen;
    low = history.stream().mapToInt(Lot::count).filter(count -> count > 3).sum() > 0 ? 1 : 0;
  }

  public void arrive(String name) {
    if (!visitors.contains(name))
      visitors.addLast(name);
  }

  public void serve() {
    alarm = visitors.poll() == null;
  }

  public void build(Set<Integer> more) {
    shelves.addAll(more);
  }

  public void thin(int bound) {
    for (Iterator<Integer> at = shelves.iterator(); at.hasNext();) {
      if (at.next() > bound)
        at.remove();
    }
  }

  public void renumber() {
    Set<Integer> old = shelves;
    shelves = old.stream().filter(shelf -> shelf > 0).map(shelf -> shelf - 1).collect(Collectors.toSet());
    low = old.size() - (int) shelves.stream().filter(shelf -> shelf > 1).count();
  }

  public void lift(int at) {
    if (history.get(at).count() > 0)
      levels.put(history.get(at).sku(), history.get(at).count());
  }

  public void purge(int bound) {
    List<Sku> gone = new ArrayList<>();
    for (Sku sku : levels.keySet()) {
      if (levels.get(sku) < bound)
        gone.add(sku);
    }
    gone.forEach(levels::remove);
    alarm = gone.isEmpty();
  }

  public void takeAll(List<Lot> lots) {
    for (Lot lot : lots) {
      if (levels.getOrDefault(lot.sku(), 0) < lot.count())
        throw new IllegalStateException();
      levels.computeIfPresent(lot.sku(), (sku, level) -> level - lot.count());
    }
  }

  public void halve() {
    for (Map.Entry<Sku, Integer> entry : levels.entrySet()) entry.setValue(entry.getValue() / 2);
  }

  public void pairs() {
    low = 0;
  outer:
    for (int shelf : shelves) {
      for (int other : shelves) {
        if (other > shelf)
          continue outer;
      }
      low++;
    }
  }

  public void keepBlocked() {
    levels.keySet().retainAll(blocked);
    shelves.removeAll(List.of(0, 1));
  }

  public void tag(String tag) {
    tags.add(tag);
  }

  public Set<Sku> blocked() {
    return blocked;
  }

  public Collection<String> visitors() {
    return Collections.unmodifiableCollection(visitors);
  }

  public List<Lot> history() {
    return new ArrayList<>(history);
  }
}
