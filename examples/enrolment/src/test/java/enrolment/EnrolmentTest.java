package enrolment;

/** Run it with {@code java -ea}. */
public class EnrolmentTest {
    static final CourseId LOGIC = new CourseId("logic");
    static final StudentId ANN = new StudentId("s1");
    static final StudentId BO = new StudentId("s2");
    static final StudentId CY = new StudentId("s3");

    public static void main(String[] args) {
        givesAPlaceToOneWhoWaits();
        survivesMistakesAtTheDesk();
        System.out.println("passed");
    }

    static void givesAPlaceToOneWhoWaits() {
        CourseRepository courses = new InMemoryCourseRepository();
        EnrolmentService office = withFullCourse(courses);
        office.grade(LOGIC, ANN, Grade.FAIL);
        office.replace(LOGIC, ANN, CY);
        assert courses.findById(LOGIC).orElseThrow().isEnrolled(CY);
    }

    static void survivesMistakesAtTheDesk() {
        EnrolmentService office = withFullCourse(new InMemoryCourseRepository());
        attempt(() -> office.apply(LOGIC, ANN));
        attempt(() -> office.grade(LOGIC, CY, Grade.PASS));
        attempt(() -> office.replace(LOGIC, new StudentId("unknown"), CY));
        attempt(() -> office.moveToRoom(LOGIC, 1));
    }

    static EnrolmentService withFullCourse(CourseRepository courses) {
        EnrolmentService office = new EnrolmentService(courses);
        office.open(LOGIC, 2);
        assert office.apply(LOGIC, ANN);
        assert office.apply(LOGIC, BO);
        assert !office.apply(LOGIC, CY);
        return office;
    }

    static void attempt(Runnable request) {
        try {
            request.run();
        } catch (IllegalStateException | IllegalArgumentException refused) {
            // the clerk sees the message
        }
    }
}
