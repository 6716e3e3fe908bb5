package enrolment;

import java.util.Optional;

public interface CourseRepository {
    Optional<Course> findById(CourseId id);

    void save(Course course);
}
