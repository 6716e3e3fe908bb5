package shop;

import java.util.ArrayList;
import java.util.List;

public class AuditLog {
  private final List<String> entries = new ArrayList<>();
  private long sequence;

  void record(String what) {
    sequence++;
    entries.add(sequence + ": " + what);
  }
}
