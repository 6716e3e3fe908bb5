package mailorder;

/** Run it with {@code java -ea}. */
public class OrderTest {
    public static void main(String[] args) {
        arrivesAtTheSecondAttempt();
        canBeCancelled();
        survivesAnImpatientCustomer();
        System.out.println("passed");
    }

    static void arrivesAtTheSecondAttempt() {
        Order order = placed();
        order.pay();
        order.ship(new TrackingNumber("JP-1"));
        order.returnToSender();
        order.ship(new TrackingNumber("JP-2"));
        order.deliver();
        assert order.status() == Status.DELIVERED;
    }

    static void canBeCancelled() {
        Order unpaid = placed();
        unpaid.cancel();
        assert unpaid.status() == Status.CANCELLED;

        Order paid = placed();
        paid.pay();
        paid.cancel();
        assert paid.status() == Status.CANCELLED;
    }

    static void survivesAnImpatientCustomer() {
        Order empty = new Order();
        attempt(empty::removeItem);
        attempt(empty::place);
        attempt(() -> placed().ship(new TrackingNumber("JP-3")));
    }

    static Order placed() {
        Order order = new Order();
        order.addItem();
        order.addItem();
        order.removeItem();
        order.place();
        return order;
    }

    static void attempt(Runnable click) {
        try {
            click.run();
        } catch (IllegalStateException refused) {
            // the page shows the message
        }
    }
}
