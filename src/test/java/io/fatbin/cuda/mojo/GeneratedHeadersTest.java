package io.fatbin.cuda.mojo;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.mojo.parameters.CudaParameters;
import io.fatbin.cuda.testkit.Disk;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.codehaus.plexus.util.FileUtils;
import org.junit.Test;

/**
 * Sources that begin with random directives, spelled in odd ways, come out alike with and without
 * preambles. The properties it.seed and it.sources choose others, and more.
 */
public class GeneratedHeadersTest extends Harness {
  /** These count as costly, and are quick to compile. Only stdlib.h is too cheap to precompile. */
  private static final List<String> STANDARD = List.of("cwchar", "cwctype", "csignal", "stdlib.h");

  private static final List<String> GUARDS =
      List.of("OWN_H", "_OWN_H", "_GIVEN_H", "_ENDIAN_H", "_BITS_ENDIAN_H", "_BITS_WCHAR_H");
  private static final List<String> MACROS =
      List.of("_GLIBCXX_ASSERTIONS", "_FORTIFY_SOURCE 2", "OWN", "OWN");
  private static final List<String> SKIPPED =
      List.of(
          "don't /*",
          "u8'\"' /*\n#else\n*/",
          "1'0 /*\n#else\n*/",
          "xR\"(",
          "R\"x(\n#else\n)\")x\"",
          "#iffy",
          "// ??/\n#else",
          "\"/*\"");

  /** Shows in the object what the preprocessor has seen. */
  private static final String WITNESS =
      """
      #define TEXT_(...) #__VA_ARGS__
      #define TEXT(...) TEXT_(__VA_ARGS__)
      extern const char seen[] = TEXT(__glibcxx_assert(x) __USE_FORTIFY_LEVEL __BYTE_ORDER __WCHAR_MAX
          htole16(1) _GLIBCXX_CWCHAR _GLIBCXX_CWCTYPE _GLIBCXX_CSIGNAL OWN IN0 IN1 IN2 IN3 IN4 IN5);
      """;

  private final Random random = new Random(Long.getLong("it.seed", 1));
  private int headers;

  @Test
  public void preamblesChangeNoObject() throws Exception {
    int count = Integer.getInteger("it.sources", 60);
    for (int i = 0; i < count; i++) {
      write(i + ".cpp", spelled(directives(0) + include()) + "\n\nint code;\n" + WITNESS);
    }
    write("guarded.h", "#ifndef _ENDIAN_H\n#define _ENDIAN_H\n#define IN0 1\n#endif\n");
    write("mac.h", "#pragma once\r// old line ends\r#define _GLIBCXX_ASSERTIONS\r");
    for (String name : List.of("guarded", "mac")) {
      write(
          name + ".cpp", "#include \"" + name + ".h\"\n#include <iostream>\nint code;\n" + WITNESS);
    }
    Map<String, String> with = objects(true);
    // A compile whose preamble turns out unfit is followed by a plain one.
    long plain =
        log.stream().filter(line -> line.matches("(?!.*-include-pch).*\\.cpp -o .*")).count();
    long shortened = count + 2 - plain;
    assertTrue(shortened + " used a preamble", shortened > count / 5);
    Map<String, String> without = objects(false);
    assertEquals(count + 2, without.size());
    without.forEach((name, digest) -> assertEquals(name, digest, with.get(name)));
  }

  private Map<String, String> objects(boolean preambles) throws Exception {
    FileUtils.deleteDirectory(basedir().resolve("target").toFile());
    CudaParameters mojo =
        mojo(
            "compile",
            "<compiler>clang</compiler><outputType>static</outputType><verbose>true</verbose><defines>_GIVEN_H</defines><compilerArgs>-w"
                + " -ftrigraphs</compilerArgs><preambles>"
                + preambles
                + "</preambles>");
    rule.setVariableValueToObject(mojo, "cacheDirectory", temporary.newFolder().toString());
    mojo.execute();
    Map<String, String> objects = Disk.digests(basedir().resolve("target/cuda/work"));
    objects.keySet().removeIf(name -> !name.endsWith(".cpp.o"));
    return objects;
  }

  private void write(String name, String text) throws IOException {
    Disk.write(basedir().resolve("src/main/cuda").resolve(name), text);
  }

  private String include() {
    return "#include <" + pick(STANDARD) + ">\n";
  }

  private String directives(int depth) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      text.append(
          switch (random.nextInt(depth < 2 ? 8 : 4)) {
            case 0, 1 -> include();
            case 2 -> "// a setting\n#define " + pick(MACROS) + "\n";
            case 3 -> "/* not this:\n#define OWN\n*/ #undef IN0\n";
            case 4 ->
                "#if 0\n"
                    + pick(SKIPPED)
                    + "\n"
                    + directives(depth + 1)
                    + "#else\n"
                    + directives(depth + 1)
                    + "#endif\n";
            case 5 ->
                "#if defined(OWN) || defined "
                    + pick(GUARDS)
                    + "\n"
                    + directives(depth + 1)
                    + "#endif\n";
            default -> header(depth);
          });
    }
    return text.toString();
  }

  private String header(int depth) throws IOException {
    int guard = random.nextInt(GUARDS.size());
    String name = headers++ + ".h";
    write(
        name,
        spelled(
            "#ifndef %s\n#define %1$s\n#define IN%d 1\n%s#endif\n"
                .formatted(GUARDS.get(guard), guard, directives(depth + 1))));
    return "#include \"" + name + "\"\n";
  }

  /** The same text to a compiler. A splice would break a raw string or a trigraph. */
  private String spelled(String text) {
    StringBuilder spelled = new StringBuilder();
    for (String line : text.split("\n")) {
      StringBuilder odd = new StringBuilder(line);
      if (random.nextInt(4) == 0 && !line.matches(".*(R\"|x\"|\\?).*")) {
        odd.insert(random.nextInt(line.length()), pick(List.of("\\\n", "\\ \n")));
      }
      if (odd.charAt(0) == '#' && random.nextInt(12) == 0) {
        odd.replace(0, 1, pick(List.of("%:", "??=", "\f #\t", "\t# ")));
      }
      spelled.append(odd).append('\n');
    }
    return spelled.toString().replace("\n", pick(List.of("\n", "\r\n", "\r")));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
