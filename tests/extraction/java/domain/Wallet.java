package domain;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;

/** Numbers, value objects, null, exceptions, and one instance that changes another. */
public class Wallet {
  public enum Currency { YEN, EURO }

  public record Money(long amount, Currency currency) {
    public Money {
      if (amount < 0)
        throw new IllegalArgumentException("negative: " + amount);
      Objects.requireNonNull(currency);
    }

    Money plus(Money other) {
      if (currency != other.currency)
        throw new IllegalArgumentException();
      return new Money(Math.addExact(amount, other.amount), currency);
    }

    Money minus(Money other) {
      return new Money(amount - other.amount, currency);
    }
  }

  public interface Fee {
    int on(int amount);

    class Plain implements Fee {
      public int on(int amount) {
        return amount / 2;
      }
    }
  }

  private Money balance;
  private Money lastPayment;
  private BigDecimal credit = BigDecimal.ZERO;
  private BigInteger points = BigInteger.TEN;
  private Integer limit;
  private Optional<String> note = Optional.empty();
  private LocalDate due;
  private int tries;
  private boolean locked;
  private double rate;

  public Wallet(Currency currency) {
    balance = new Money(0, currency);
  }

  private Wallet(Money balance, int tries) {
    this.balance = balance;
    this.tries = tries;
  }

  public static Wallet holding(Money money, int tries) {
    Wallet made = new Wallet(money, Math.max(tries, 1));
    made.locked = tries > 2;
    return made;
  }

  public void deposit(Money money) {
    balance = balance.plus(money);
  }

  public void pay(Money money) {
    tries++;
    if (limit != null && money.amount() > limit)
      throw new IllegalStateException("over the limit");
    balance = balance.minus(money);
    lastPayment = money;
  }

  public void repeat() {
    try {
      pay(lastPayment);
    } catch (IllegalArgumentException e) {
      locked = true;
    } finally {
      tries--;
    }
  }

  public void give(Wallet other, int amount) {
    int before = other.tries;
    tries -= amount;
    other.tries = before + amount;
  }

  public void limitTo(Integer maybeLimit) {
    limit = maybeLimit;
  }

  public void annotate(String maybeText) {
    note = Optional.ofNullable(maybeText).filter(text -> !text.isEmpty());
  }

  public void unlock(String word) {
    locked &= !note.map(word::equals).orElse(false);
  }

  public void borrow(BigDecimal amount, int times, LocalDate until) {
    if (amount.signum() <= 0 || (due != null && until.isBefore(due)))
      return;
    credit = credit.add(amount.multiply(BigDecimal.valueOf(times))).min(new BigDecimal("5.50"));
    due = until;
  }

  public void redeem(BigInteger some) {
    if (points.compareTo(some) >= 1)
      points = points.subtract(some.abs());
  }

  public void spread(int amount, int parts) {
    tries = amount / parts;
    tries += amount % (parts - 1);
  }

  public void charge(Fee fee, int amount) {
    tries = fee.on(amount);
  }

  public void countDown(int from) {
    for (int i = from; i > 0; i--) tries++;
    for (int i = 0; i < 3; i++) points = points.add(BigInteger.ONE);
  }

  public void float_(double to) {
    rate = to;
    locked = rate > 0.5;
  }

  public void retry(int times) {
    int done = 0;
    while (true) {
      try {
        balance = balance.minus(new Money(1, balance.currency()));
        if (++done >= times)
          break;
      } catch (IllegalArgumentException e) {
        locked = true;
        return;
      }
    }
    tries = done;
  }

  public void swap(Wallet other) {
    Money mine = balance;
    balance = other.balance;
    other.balance = mine;
    other.limit = limit;
  }

  public void same(Money money, Integer maybeLimit) {
    locked = money.equals(lastPayment) ^ Objects.equals(limit, maybeLimit);
  }

  public void later(int amount) {
    int[] box = {tries};
    Runnable raise = () -> box[0] += amount;
    java.util.stream.IntStream.range(0, 2).forEach(i -> raise.run());
    tries = Math.min(box[0], 3);
  }

  public int dive(int depth) {
    if (depth <= 0)
      return tries = 0;
    return tries = dive(depth - 1) + 1;
  }
}
