package io.fatbin.cuda.artifact.jni;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.artifact.ArtifactEntry;
import io.fatbin.cuda.testkit.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The headers equal those of javac. */
public class JniHeaderTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  @Test
  public void headersAreThoseOfJavac() throws IOException {
    Path root = temporary.getRoot().toPath();
    Path library =
        Disk.write(
            root.resolve("Fault.java"),
            "package lib; public class Fault extends Exception { static final short CODE = 3; }");
    Path source =
        Disk.write(
            root.resolve("Api$_1.java"),
            """
            package a.b_c;
            public class Api$_1 extends lib.Fault {
              static final boolean YES = true; static final char LETTER = 'x'; static final long BIG = -1L << 40;
              static final float THIRD = 1f / 3, HUGE = -1f / 0; static final double NONE = 0d / 0, FAR = 1d / 0;
              static final String TEXT = "no"; final int own = 1; static int changing = 2; private static final byte a$\\u00e9 = -2;
              native void plain();
              static native int[][] over(String s, Class<?> c, lib.Fault f, Error e, long[] l);
              native <T extends Throwable> T over(T t, In.Deep d, Object[] o);
              native boolean under_score\\u00fc(byte b, char c, short s, float f, double d);
              void half() {} native void half(int i);
              static class In { class Deep { native In get(); } }
              Object local() { return new Object() { native void hidden(); }; }
            }
            """);
    javac("-d", root + "/lib", library.toString());
    javac(
        "-cp", root + "/lib", "-d", root + "/classes", "-h", root + "/expected", source.toString());
    Map<String, String> expected = new TreeMap<>();
    for (Path header : Disk.files(root.resolve("expected"))) {
      expected.put(header.getFileName().toString(), Files.readString(header));
    }
    Map<String, String> written = new TreeMap<>();
    for (ArtifactEntry header :
        new NativeClasses(root.resolve("classes"))
            .headers(root, () -> List.of(root.resolve("lib")))) {
      written.put(header.name(), new String(header.content().open().readAllBytes(), UTF_8));
    }
    assertEquals(2, expected.size());
    assertEquals(expected.toString(), written.toString());
  }

  private static void javac(String... arguments) {
    assertEquals(
        0, javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
  }
}
