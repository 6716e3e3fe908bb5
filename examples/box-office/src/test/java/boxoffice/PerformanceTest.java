package boxoffice;

/** Run it with {@code java -ea}. */
public class PerformanceTest {
    public static void main(String[] args) {
        sellsWhatWasHeld();
        takesSeatsBack();
        turnsLatecomersAway();
        System.out.println("passed");
    }

    static void sellsWhatWasHeld() {
        Performance show = new Performance(10);
        assert show.hold(4);
        show.confirm(3);
        assert show.percentSold() == 30;
        show.hold(8); // too many: the customer tries again with fewer
        show.hold(2);
    }

    static void takesSeatsBack() {
        Performance show = new Performance(10);
        show.addSeats(5);
        show.hold(6);
        show.release(2);
        show.confirm(4);
        show.refund(1);
        assert show.available() > 0;
    }

    static void turnsLatecomersAway() {
        Performance show = new Performance(10);
        show.hold(2);
        show.close();
        assert show.available() == 0;
        try {
            show.hold(1);
            assert false : "a seat was held after closing";
        } catch (IllegalStateException expected) {
            // as it should be
        }
    }
}
