import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;

class Members extends Show {
  public static class Account {
    static int made;
    private long balance = 5;
    public final String owner;
    public Account() {
      this("nobody");
    }
    private Account(String owner) {
      this.owner = owner;
      made++;
    }
    public long add(long amount, double rate) throws IOException {
      if (amount < 0)
        throw new IOException("negative");
      return balance += amount * rate;
    }
    private static List<String> names(int... counts) {
      return List.of("n" + counts.length);
    }
    public String toString() {
      return owner + ":" + balance;
    }
  }

  public static void main(String[] args) throws Exception {
    Constructor<Account> hidden = Account.class.getDeclaredConstructor(String.class);
    hidden.setAccessible(true);
    Account account = hidden.newInstance("Aoi");
    show(account, Account.class.getConstructor().newInstance(), hidden);
    for (Field field : Account.class.getDeclaredFields()) {
      field.setAccessible(true);
      show(field, field.get(account));
    }
    Field balance = Account.class.getDeclaredField("balance");
    balance.set(account, 7);
    show(balance.getDouble(account));
    failsWith(() -> balance.set(account, "text"));
    show(Stream.of(Account.class.getDeclaredMethods()).map(Method::toGenericString).sorted().toList());
    Method add = Account.class.getMethod("add", long.class, double.class);
    for (int i = 0; i < 20; i++) add.invoke(account, i, 1.5f);
    show(account, Object.class.getMethod("toString").invoke(account), add.getParameterCount());
    show(Account.class.getDeclaredMethod("names", int[].class).invoke(null, new int[2]));
    try {
      add.invoke(account, -1L, 0);
    } catch (InvocationTargetException e) {
      show(e.getCause());
    }
    failsWith(() -> add.invoke(account, "x", 1));
    failsWith(() -> add.invoke(account));
    failsWith(() -> add.invoke("other", 1, 1));
    fails(() -> add.invoke(null, 1, 1));
    fails(() -> Account.class.getField("balance"));
    Object grid = Array.newInstance(int.class, 2, 3);
    Array.setInt(Array.get(grid, 1), 2, 9);
    Array.set(Array.get(grid, 0), 0, 'a');
    show(grid, Array.getLength(grid), Array.getLong(Array.get(grid, 1), 2));
  }
}
