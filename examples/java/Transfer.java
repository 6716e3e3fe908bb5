import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Two transfers in opposite directions. Each locks the payer and then the payee, so they can deadlock. */
public class Transfer {
  static class Account {
    final Lock lock = new ReentrantLock();
    int balance = 100;
  }

  static void transfer(Account from, Account to, int amount) {
    from.lock.lock();
    to.lock.lock();
    from.balance -= amount;
    to.balance += amount;
    to.lock.unlock();
    from.lock.unlock();
  }

  public static void main(String[] args) throws InterruptedException {
    Account savings = new Account();
    Account current = new Account();
    Thread rent = new Thread(() -> transfer(savings, current, 30), "rent");
    rent.start();
    transfer(current, savings, 10);
    rent.join();
    assert savings.balance + current.balance == 200;
  }
}
