import java.io.*;
import java.nio.*;
import java.nio.file.*;
import java.util.*;

class Buffers extends Show {
  public static void main(String[] args) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes))) {
      out.writeInt(7);
      out.writeUTF("語");
      out.writeDouble(0.5);
    }
    DataInputStream in = new DataInputStream(new BufferedInputStream(new ByteArrayInputStream(bytes.toByteArray())));
    show(bytes.toByteArray(), in.readInt(), in.readUTF(), in.readDouble(), in.read());
    show(new BufferedReader(new InputStreamReader(new ByteArrayInputStream("一\n二".getBytes()))).lines().toList());
    ByteBuffer buffer =
        ByteBuffer.allocate(24).put((byte) 1).putInt(-2).order(ByteOrder.LITTLE_ENDIAN).putLong(3).putChar('x');
    show(buffer.flip(), buffer.array(), buffer.getShort(1), buffer.getDouble(5), buffer.asIntBuffer().get(1));
    int[] ints = new int[3];
    buffer.asIntBuffer().get(ints);
    show(ints, ByteBuffer.allocate(30).put(buffer).position(), CharBuffer.wrap("text").subSequence(1, 3));
    fails(buffer::getLong);
    PrintStream console = System.out;
    bytes.reset();
    System.setOut(new PrintStream(bytes, true));
    show("captured");
    System.setOut(console);
    console.write(bytes.toByteArray());
    console.append('c').format("%d", 1).println(new char[] {'語'});
    Properties properties = new Properties();
    properties.load(new StringReader("a = 1\n# note\nb:\\u8a9e"));
    show(new TreeMap<>(properties), new File("a/b.txt").getName(), Path.of("a", "..", "c").normalize());
  }
}
