package hanrei;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** The only class loader. The checker does the loading, so it needs none of the tables that its constructor makes. */
public final class ProgramLoader extends ClassLoader {
  public static final ClassLoader INSTANCE;

  static {
    try {
      INSTANCE = (ClassLoader) Unsafe.getUnsafe().allocateInstance(ProgramLoader.class);
    } catch (InstantiationException e) {
      throw new InternalError(e);
    }
  }

  /** Null if there is none. */
  public static Class<?> find(String name) {
    try {
      return Class.forName(name, false, null);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  @Override
  public String getName() {
    return "app";
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return Class.forName(name, false, null);
  }

  @Override
  public InputStream getResourceAsStream(String name) {
    return Host.open(name);
  }

  @Override
  public URL getResource(String name) {
    return Host.resource(name) == null ? null : Resources.locate(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) {
    URL only = getResource(name);
    return Collections.enumeration(only == null ? List.of() : List.of(only));
  }

  private static final class Resources extends URLStreamHandler {
    @SuppressWarnings("deprecation")
    static URL locate(String name) {
      try {
        return new URL("file", "", -1, "/" + name, new Resources());
      } catch (MalformedURLException e) {
        throw new InternalError(e);
      }
    }

    @Override
    protected URLConnection openConnection(URL location) {
      return new URLConnection(location) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() throws IOException {
          InputStream bytes = Host.open(url.getPath().substring(1));
          if (bytes == null)
            throw new java.io.FileNotFoundException(url.getPath());
          return bytes;
        }
      };
    }
  }
}
