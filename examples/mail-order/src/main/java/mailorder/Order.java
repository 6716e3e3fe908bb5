package mailorder;

import java.util.Objects;

/** An order, from the basket to the doorstep. */
public class Order {
    private Status status = Status.DRAFT;
    private int items;
    private boolean paid;
    private boolean refunded;
    private TrackingNumber tracking;

    public void addItem() {
        require(Status.DRAFT);
        items++;
    }

    public void removeItem() {
        require(Status.DRAFT);
        if (items == 0) return;
        items--;
    }

    public void place() {
        require(Status.DRAFT);
        if (items == 0) {
            throw new IllegalStateException("the basket is empty");
        }
        status = Status.PLACED;
    }

    public void pay() {
        require(Status.PLACED);
        paid = true;
    }

    public void ship(TrackingNumber number) {
        require(Status.PLACED);
        if (!paid) {
            throw new IllegalStateException("the order is not paid for");
        }
        tracking = Objects.requireNonNull(number);
        status = Status.SHIPPED;
    }

    public void deliver() {
        require(Status.SHIPPED);
        status = Status.DELIVERED;
    }

    /** The carrier could not deliver, so the parcel is to be sent again. */
    public void returnToSender() {
        require(Status.SHIPPED);
        tracking = null;
        status = Status.PLACED;
    }

    public void cancel() {
        if (status == Status.SHIPPED || status == Status.DELIVERED) {
            throw new IllegalStateException("the order has left the warehouse");
        }
        if (paid) {
            refunded = true;
        }
        status = Status.CANCELLED;
    }

    public Status status() {
        return status;
    }

    public boolean isRefunded() {
        return refunded;
    }

    public TrackingNumber tracking() {
        return tracking;
    }

    private void require(Status expected) {
        if (status != expected) {
            throw new IllegalStateException("the order is " + status + ", not " + expected);
        }
    }
}
