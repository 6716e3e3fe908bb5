package sun.util.calendar;

import java.io.DataInputStream;

class ZoneInfoFile__ {
  static native void load(DataInputStream rules);
}

class ZoneInfoFile$1__ {
  public Void run() {
    ZoneInfoFile__.load(new DataInputStream(hanrei.Host.open("lib/tzdb.dat")));
    return null;
  }
}
