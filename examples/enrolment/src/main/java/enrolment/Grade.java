package enrolment;

public enum Grade {
    PASS, FAIL
}
