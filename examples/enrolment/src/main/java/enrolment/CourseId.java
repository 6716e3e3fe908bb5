package enrolment;

public record CourseId(String value) {}
