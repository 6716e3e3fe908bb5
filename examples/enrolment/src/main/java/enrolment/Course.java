package enrolment;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A course with a limited number of places, and a waiting list. */
public class Course {
    private final CourseId id;
    private int places;
    private final Set<StudentId> enrolled = new HashSet<>();
    private final Set<StudentId> waiting = new LinkedHashSet<>();
    private final Map<StudentId, Grade> grades = new HashMap<>();

    public Course(CourseId id, int places) {
        if (places < 1) {
            throw new IllegalArgumentException("a course needs a place");
        }
        this.id = Objects.requireNonNull(id);
        this.places = places;
    }

    /** Returns false if the student has to wait. */
    public boolean apply(StudentId student) {
        Objects.requireNonNull(student);
        if (enrolled.contains(student) || waiting.contains(student)) {
            throw new IllegalStateException(student + " has applied already");
        }
        if (isFull()) {
            waiting.add(student);
            return false;
        }
        enrolled.add(student);
        return true;
    }

    public void admit(StudentId student) {
        if (!waiting.contains(student) || isFull()) {
            throw new IllegalStateException(student + " cannot be admitted");
        }
        waiting.remove(student);
        enrolled.add(student);
    }

    public void withdraw(StudentId student) {
        waiting.remove(student);
        enrolled.remove(student);
        grades.remove(student);
    }

    public void grade(StudentId student, Grade grade) {
        if (!enrolled.contains(student)) {
            throw new IllegalStateException(student + " is not enrolled");
        }
        grades.put(student, Objects.requireNonNull(grade));
    }

    public void moveToRoom(int seats) {
        if (seats < 1 || seats < enrolled.size()) {
            throw new IllegalArgumentException("the room is too small");
        }
        places = seats;
    }

    public CourseId id() {
        return id;
    }

    public boolean isFull() {
        return enrolled.size() >= places;
    }

    public boolean isEnrolled(StudentId student) {
        return enrolled.contains(student);
    }
}
