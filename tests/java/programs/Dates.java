import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.concurrent.*;

class Dates extends Show {
  public static void main(String[] args) {
    LocalDate day = LocalDate.parse("2024-02-29");
    show(day.plusYears(1), day.getDayOfWeek(), day.with(TemporalAdjusters.firstInMonth(DayOfWeek.MONDAY)),
        day.toEpochDay());
    show(Period.between(LocalDate.of(1999, 12, 31), day), ChronoUnit.WEEKS.between(day, day.plusMonths(5)),
        YearMonth.from(day));
    show(Duration.parse("PT90M").plusMillis(5), LocalTime.NOON.minusNanos(1), Instant.ofEpochSecond(1_700_000_000));
    show(day.atTime(13, 5).format(DateTimeFormatter.ofPattern("yyyy/MM/dd HH:mm:ss")),
        day.format(DateTimeFormatter.BASIC_ISO_DATE));
    show(LocalDate.parse("2020年1月2日", DateTimeFormatter.ofPattern("y年M月d日")),
        OffsetDateTime.parse("2020-01-01T00:00+09:00").toInstant());
    fails(() -> LocalDate.of(2023, 2, 29));
    fails(() -> LocalDate.parse("2023-2-1"));
    show(LocalDate.now(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)), TimeUnit.HOURS.toMillis(2));
  }
}
