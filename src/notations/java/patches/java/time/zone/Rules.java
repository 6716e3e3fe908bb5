package java.time.zone;

import java.io.DataInputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

abstract class TzdbZoneRulesProvider__ extends ZoneRulesProvider {
  private Map<String, Object> regionToRules = new ConcurrentHashMap<>();

  public TzdbZoneRulesProvider__() throws Exception {
    load(new DataInputStream(hanrei.Host.open("lib/tzdb.dat")));
  }

  private native void load(DataInputStream rules) throws Exception;
}
