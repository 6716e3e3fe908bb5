import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

class Zones extends Show {
  public static void main(String[] args) throws Exception {
    ZonedDateTime gap = LocalDateTime.of(2021, 3, 14, 2, 30).atZone(ZoneId.of("America/New_York"));
    show(gap, gap.withZoneSameInstant(ZoneId.of("Asia/Tokyo")), gap.minusDays(1).getOffset(), ZoneId.systemDefault());
    fails(() -> ZoneId.of("Mars/Olympus"));
    show(gap.format(DateTimeFormatter.ofPattern("EEE, d MMM yyyy h:mm a")),
        gap.format(DateTimeFormatter.RFC_1123_DATE_TIME));
    Calendar calendar = new GregorianCalendar(2020, Calendar.JANUARY, 31);
    calendar.add(Calendar.MONTH, 1);
    show(calendar.get(Calendar.DAY_OF_YEAR), calendar.getTime(), TimeZone.getTimeZone("Asia/Tokyo").getRawOffset());
    SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd HH:mm EEE");
    show(format.format(new Date(86_400_000L)), format.parse("2001-02-03 04:05 Sat").getTime());
  }
}
