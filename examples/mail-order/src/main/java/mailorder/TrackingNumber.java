package mailorder;

import java.util.Objects;

public record TrackingNumber(String code) {
    public TrackingNumber {
        Objects.requireNonNull(code);
    }
}
