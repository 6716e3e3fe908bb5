package domain;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Enums in all their forms, strings as states, and a superclass. */
public class Ticket extends Versioned {
  public enum State {
    NEW(1) {
      @Override
      State next() {
        return OPEN;
      }
    },
    OPEN(2),
    DONE(0),
    DROPPED(0);

    final int weight;

    State(int weight) {
      this.weight = weight;
    }

    State next() {
      return DONE;
    }
  }

  private static final Map<State, Set<State>> MOVES = new EnumMap<>(State.class);
  private static int opened;

  static {
    MOVES.put(State.NEW, EnumSet.of(State.OPEN, State.DROPPED));
    MOVES.put(State.OPEN, Set.of(State.DONE));
    MOVES.put(State.DONE, EnumSet.noneOf(State.class));
  }

  private State state = State.NEW;
  private String queue = "inbox";
  private int load;
  private int number;

  public void move(State to) {
    touch();
    if (!MOVES.get(state).contains(to))
      throw new IllegalStateException(state + " to " + to);
    state = to;
  }

  public void advance() {
    state = state.next();
    load += state.weight;
  }

  public void reopen() {
    switch (state) {
      case DONE:
        load--;
        // fall through
      case DROPPED:
        state = State.OPEN;
        number = ++opened % 3;
        break;
      default: throw new IllegalStateException();
    }
  }

  public void route(String to) {
    queue = switch (to) {
      case "a" -> "first";
      case "b" -> queue.equals("first") ? "second" : to;
      default -> queue;
    };
  }

  public void rewind(State to) {
    if (to.compareTo(state) < 0 && to.ordinal() > 0)
      state = State.values()[to.ordinal() - 1];
  }

  @Override
  protected int step() {
    return 2;
  }
}
