package enrolment;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

public class InMemoryCourseRepository implements CourseRepository {
    private final Map<CourseId, Course> courses = new HashMap<>();

    @Override
    public Optional<Course> findById(CourseId id) {
        return Optional.ofNullable(courses.get(id));
    }

    @Override
    public void save(Course course) {
        courses.put(course.id(), course);
    }
}
