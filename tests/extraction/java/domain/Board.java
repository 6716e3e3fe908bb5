package domain;

import java.util.*;

/** Entities inside an aggregate, some of which get out. */
public class Board {
  public static class Card {
    private final String title;
    private int age;
    private Card blocker;
    private final Set<String> labels = new HashSet<>();

    public Card(String title) {
      this.title = title;
    }

    public void label(String label) {
      labels.add(label);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Card card && title.equals(card.title);
    }

    @Override
    public int hashCode() {
      return title.hashCode();
    }
  }

  private final Set<Card> cards = new HashSet<>();
  private final List<Card> done = new ArrayList<>();
  private Card focus;
  private int stale;

  public void add(String title) {
    cards.add(new Card(title));
  }

  public void adopt(Card card) {
    if (cards.add(card))
      focus = card;
  }

  public Optional<Card> find(String title) {
    return cards.stream().filter(card -> card.title.equals(title)).findFirst();
  }

  public void block(String first, String second) {
    Card one = find(first).orElseThrow();
    Card other = find(second).orElseThrow();
    one.blocker = other;
    one.age = 0;
    other.age += 2;
    stale = one.age;
  }

  public void tick() {
    for (Card card : cards) {
      if (card.blocker == null)
        card.age++;
    }
  }

  public void chain() {
    Card last = null;
    for (Card card : cards) {
      card.blocker = last;
      last = card;
    }
    focus = last;
  }

  public void spread() {
    for (Card card : cards) {
      if (card.blocker != null)
        card.blocker.age += card.age;
    }
  }

  public void copy(String title) {
    Card made = new Card(title);
    made.blocker = made;
    made.labels.addAll(focus.labels);
    done.add(made);
    made.age = done.size();
  }

  public void tickDone() {
    done.forEach(card -> card.age--);
  }

  public void audit(int most) {
    stale = 0;
    for (Card card : cards) {
      if (card.age > most + 2)
        throw new IllegalStateException();
      if (card.age > most)
        stale++;
    }
  }

  public void finish() {
    if (!cards.remove(focus) || focus == null)
      throw new IllegalStateException();
    done.add(focus);
    focus.labels.clear();
    focus = focus.blocker;
  }
}
