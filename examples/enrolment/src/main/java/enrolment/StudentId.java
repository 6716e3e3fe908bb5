package enrolment;

public record StudentId(String value) {}
