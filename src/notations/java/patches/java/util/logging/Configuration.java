package java.util.logging;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

class LogManager__ {
  public native void readConfiguration(InputStream properties);

  /** What the JDK's conf/logging.properties comes to. */
  public void readConfiguration() {
    String properties = "handlers=java.util.logging.ConsoleHandler\n.level=INFO\n";
    readConfiguration(new ByteArrayInputStream(properties.getBytes()));
  }
}
