package mailorder;

public enum Status {
    DRAFT, PLACED, SHIPPED, DELIVERED, CANCELLED
}
