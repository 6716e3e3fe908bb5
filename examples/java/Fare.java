/** It has no main method. Try --entry 'Fare.price(0..500 by 10, 0..99, *)'. */
public class Fare {
  enum Ticket {
    SINGLE,
    RETURN
  }

  static int price(int kilometres, int age, Ticket ticket) {
    int price = 150 + 16 * kilometres;
    if (ticket == Ticket.RETURN) price *= 2;
    if (age < 12) price /= 2;
    if (age >= 70) price -= 200;
    assert price > 0 : "the fare is " + price;
    return price;
  }
}
