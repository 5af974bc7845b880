package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;

/** Packages from conda-forge, and pkg-config. */
@ColdCache
public class ThirdPartyIT extends Scenario {
  @Test
  public void packagesServeALibraryAndItsUsersAndThenWorkOffline() throws IOException {
    new Sandbox(root.resolve("lib"))
        .pom(Pom.cuda("lib", "outputType=static", "packages=FMT 11; eigen", "libraries=fmt"))
        .source(
            "text.cpp",
            """
            #if !__has_include(<Eigen/Core>)
            #error
            #endif
            #include <fmt/format.h>
            std::string text() { return fmt::format("{:.1f}", 1.5); }
            """);
    app.pom(Pom.cuda("app").uses("lib"))
        .source(
            "main.cpp",
            "#include <cstdio>\n"
                + "#include <string>\n"
                + "std::string text();\n"
                + "int main() { puts(text().c_str()); }");
    Sandbox all = new Sandbox(root).cache(root.resolve("cache")).pom(Pom.reactor("lib", "app"));
    assertContains(all.fail(), "packages asks for fmt eigen", "offline");
    assertContains(all.online().build().log(), "Using from conda-forge: fmt=11.");
    assertEquals("1.5\n", app.run("app"));
    assertContains(
        Files.readString(app.unpack("app-1.zip").resolve("cuda-build.json")),
        "\"fmt=11.",
        "\"eigen=");
    assertEquals(0, all.maven(true, "-o package").ran());
    assertContains(
        all.fail("packages=no-such-package-at-all"), "could not be installed", "Check packages");
  }

  @Test
  public void pkgConfigGivesFlagsAndLibraries() throws IOException {
    Path home = root.resolve("a b");
    Disk.write(home.resolve("include/five.h"), "int five(void);");
    Disk.write(home.resolve("five.c"), "int five(void) { return 5; }");
    Tools.run(home, "gcc", "-shared", "five.c", "-o", "libfive.so");
    String text =
        "Name: five\n"
            + "Description: x\n"
            + "Version: 2\n"
            + "Cflags: -I'%s/include' -DMORE=%s\n"
            + "Libs: -L'%1$s' -lfive\n";
    Path file = Disk.write(root.resolve("pc/five.pc"), text.formatted(home, 1));
    app.variable("PKG_CONFIG_PATH", file.getParent().toString())
        .source(
            "main.c",
            "#include <five.h>\n"
                + "#include <stdio.h>\n"
                + "int main(void) { printf(\"%d\", five() + MORE); }")
        .build("pkgConfig=five>=2");
    assertEquals("6", app.run("app"));
    Disk.write(file, text.formatted(home, 2));
    app.build("pkgConfig=five");
    assertEquals("7", app.run("app"));
    assertContains(app.fail("pkgConfig=five, six"), "pkg-config says", "six");
  }
}
