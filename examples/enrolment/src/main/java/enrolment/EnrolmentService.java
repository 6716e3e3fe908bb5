package enrolment;

/** What the registrar's office does. */
public class EnrolmentService {
    private final CourseRepository courses;

    public EnrolmentService(CourseRepository courses) {
        this.courses = courses;
    }

    public void open(CourseId id, int places) {
        if (courses.findById(id).isPresent()) {
            throw new IllegalStateException(id + " exists already");
        }
        courses.save(new Course(id, places));
    }

    public boolean apply(CourseId id, StudentId student) {
        Course course = find(id);
        boolean enrolled = course.apply(student);
        courses.save(course);
        return enrolled;
    }

    /** Gives one student's place to another who is waiting. */
    public void replace(CourseId id, StudentId leaving, StudentId next) {
        Course course = find(id);
        course.withdraw(leaving);
        course.admit(next);
        courses.save(course);
    }

    public void grade(CourseId id, StudentId student, Grade grade) {
        Course course = find(id);
        course.grade(student, grade);
        courses.save(course);
    }

    public void moveToRoom(CourseId id, int seats) {
        Course course = find(id);
        course.moveToRoom(seats);
        courses.save(course);
    }

    private Course find(CourseId id) {
        return courses.findById(id).orElseThrow(() -> new IllegalArgumentException("there is no " + id));
    }
}
