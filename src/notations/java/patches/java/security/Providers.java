package java.security;

import java.util.Properties;

class Security__ {
  private static Properties props;

  private static void initialize() {
    props = new Properties();
    props.put("security.provider.1", "SUN");
  }
}
