package boxoffice;

/** The seats of one performance. They are held while a customer pays, and then sold. */
public class Performance {
    private int capacity;
    private int free;
    private int held;
    private int sold;
    private boolean closed;

    public Performance(int capacity) {
        requirePositive(capacity);
        this.capacity = capacity;
        this.free = capacity;
    }

    /** Returns false if too few seats are left. */
    public boolean hold(int seats) {
        requireOpen();
        requirePositive(seats);
        if (seats > free) {
            return false;
        }
        free -= seats;
        held += seats;
        return true;
    }

    public void release(int seats) {
        requireHeld(seats);
        held -= seats;
        free += seats;
    }

    public void confirm(int seats) {
        requireHeld(seats);
        held -= seats;
        sold += seats;
    }

    public void refund(int seats) {
        requirePositive(seats);
        if (seats > sold) {
            throw new IllegalArgumentException("only " + sold + " seats are sold");
        }
        sold -= seats;
        free += seats;
    }

    /** Opens the balcony, say. */
    public void addSeats(int seats) {
        requireOpen();
        requirePositive(seats);
        capacity += seats;
        free += seats;
    }

    /** At curtain time, what has not been paid for is given up. */
    public void close() {
        closed = true;
        if (held > 0) {
            release(held);
        }
    }

    public int available() {
        return closed ? 0 : free;
    }

    public int percentSold() {
        return 100 * sold / capacity;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the box office is closed");
        }
    }

    private void requireHeld(int seats) {
        requirePositive(seats);
        if (seats > held) {
            throw new IllegalArgumentException("only " + held + " seats are held");
        }
    }

    private static void requirePositive(int seats) {
        if (seats <= 0) {
            throw new IllegalArgumentException("seats must be positive");
        }
    }
}
