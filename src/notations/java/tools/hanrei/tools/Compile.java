package hanrei.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Runs javac on sources in memory: {@code Compile REQUEST ANSWER}. Both files are lists of records, which
 * input/compiler.cpp describes. There are no lambdas here, because linking the first takes 20 ms.
 */
public final class Compile extends ForwardingJavaFileManager<StandardJavaFileManager> {
  private final List<Source> named = new ArrayList<>();
  private final List<Source> neighbours = new ArrayList<>();
  private final ByteArrayOutputStream answer = new ByteArrayOutputStream();

  private Compile(StandardJavaFileManager files) {
    super(files);
  }

  public static void main(String[] arguments) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    Compile compile = new Compile(javac.getStandardFileManager(null, Locale.ROOT, UTF_8));
    compile.read(arguments[0]);
    compile.run(javac);
    // Part of an answer, as a full disk leaves, must not pass for the whole.
    File draft = new File(arguments[1] + ".draft");
    try (OutputStream file = new FileOutputStream(draft)) {
      compile.answer.writeTo(file);
    }
    Files.move(draft.toPath(), Path.of(arguments[1]));
  }

  private void read(String request) throws IOException {
    List<File> classPath = new ArrayList<>();
    try (DataInputStream records = new DataInputStream(new FileInputStream(request))) {
      for (int kind; (kind = records.read()) >= 0;) {
        String name = new String(records.readNBytes(records.readInt()), UTF_8);
        String text = new String(records.readNBytes(records.readInt()), UTF_8);
        int number = named.size() + neighbours.size();
        if (kind == 'P')
          classPath.add(new File(name));
        else
          (kind == 'S' ? named : neighbours).add(new Source(number, name, text));
      }
    }
    classPath.add(0, new File(System.getProperty("java.class.path"))); // for Verify
    fileManager.setLocation(StandardLocation.CLASS_PATH, classPath);
    fileManager.setLocation(StandardLocation.SOURCE_PATH, List.of());
  }

  private void run(JavaCompiler javac) throws IOException {
    DiagnosticCollector<JavaFileObject> findings = new DiagnosticCollector<>();
    List<String> options =
        List.of("-g", "-parameters", "-proc:none", "-nowarn", "-Xprefer:source", "-XDstringConcat=inline");
    boolean compiled = javac.getTask(null, this, findings, options, null, named).call();
    for (Diagnostic<? extends JavaFileObject> finding : findings.getDiagnostics()) {
      if (finding.getKind() != Diagnostic.Kind.ERROR)
        continue;
      String place = finding.getSource() instanceof Source source ? source.place(finding) : "";
      write('E', place, finding.getMessage(Locale.ROOT).getBytes(UTF_8));
    }
    if (compiled)
      write('.', "", new byte[0]);
  }

  private void write(char kind, String name, byte[] content) throws IOException {
    DataOutputStream record = new DataOutputStream(answer);
    record.write(kind);
    for (byte[] field : List.of(name.getBytes(UTF_8), content)) {
      record.writeInt(field.length);
      record.write(field);
    }
  }

  @Override
  public Iterable<JavaFileObject> list(Location location, String pack, Set<JavaFileObject.Kind> kinds, boolean deep)
      throws IOException {
    if (location != StandardLocation.SOURCE_PATH)
      return super.list(location, pack, kinds, deep);
    List<JavaFileObject> found = new ArrayList<>();
    for (Source source : neighbours) {
      if (source.name.substring(0, Math.max(0, source.name.lastIndexOf('.'))).equals(pack))
        found.add(source);
    }
    return found;
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    return file instanceof Source source ? source.name : super.inferBinaryName(location, file);
  }

  @Override
  public boolean isSameFile(FileObject one, FileObject other) {
    return one instanceof Source || other instanceof Source ? one == other : super.isSameFile(one, other);
  }

  @Override
  public JavaFileObject getJavaFileForOutput(Location where, String name, JavaFileObject.Kind kind, FileObject from) {
    return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
      @Override
      public OutputStream openOutputStream() {
        return new ByteArrayOutputStream() {
          @Override
          public void close() throws IOException {
            Compile.this.write('C', name.replace('.', '/'), toByteArray());
            if (from instanceof Source source) {
              Compile.this.write('U', Integer.toString(source.number), new byte[0]);
            }
          }
        };
      }
    };
  }

  private static final class Source extends SimpleJavaFileObject {
    final int number;
    final String name;
    final String text;

    Source(int number, String name, String text) {
      super(URI.create("memory:/source" + number), Kind.SOURCE);
      this.number = number;
      this.name = name;
      this.text = text;
    }

    @Override
    public String getName() {
      return name.substring(name.lastIndexOf('.') + 1) + ".java";
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    // As for `java Example.java`, a public class may be in a file of any name.
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.endsWith("-info") || name.endsWith(simpleName);
    }

    // javac's own column counts a tab as eight.
    String place(Diagnostic<?> finding) {
      int at = (int) Math.min(finding.getPosition(), text.length());
      if (at < 0)
        return number + " 0 0";
      int column = text.codePointCount(text.lastIndexOf('\n', at - 1) + 1, at) + 1;
      return number + " " + finding.getLineNumber() + " " + column;
    }
  }
}
