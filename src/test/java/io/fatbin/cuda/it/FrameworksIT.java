package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;

import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Scenario;
import java.io.IOException;
import org.junit.Test;

/** Tests that use GoogleTest and Catch2, here and in a bundle. */
@ColdCache
public class FrameworksIT extends Scenario {
  private String runBundle(String options) throws IOException {
    return app.tool(
        "sh",
        "-c",
        app.unpack("app-1-cuda-tests.zip") + "/run-tests " + options + "; echo exit $?");
  }

  @Test
  public void casesAreReportedOneByOne() throws IOException {
    app.pom(
            Pom.cuda(
                "app",
                "outputType=static",
                "testPackages=gtest, catch2",
                "testLibraries=gtest, Catch2",
                "testPerSource=true",
                "testExcludes=old/**",
                "testCompilerArgs=-DTWO=2"))
        .online()
        .source("one.c", "int one(void) { return 1; }")
        .write("src/test/cuda/old/broken.cpp", "#error")
        .write(
            "src/test/cuda/main.cpp",
            """
            #include <gtest/gtest.h>
            int main(int count, char **all) { testing::InitGoogleTest(&count, all); return RUN_ALL_TESTS(); }
            """)
        .write(
            "src/test/cuda/sums.cpp",
            """
            #include <gtest/gtest.h>
            extern "C" int one();
            TEST(Sums, Right) { EXPECT_EQ(TWO, one() + one()); }
            TEST(Sums, Wrong) { EXPECT_EQ(TWO, one()) << "<odd> ]]>"; }
            TEST(Sums, Skipped) { GTEST_SKIP() << "no GPU"; }
            TEST(Sums, DISABLED_Later) {}
            TEST(Late, Crashes) { atexit([] { abort(); }); }
            """)
        .write(
            "src/test/cuda/caught.cpp",
            """
            #include <catch2/catch_session.hpp>
            #include <catch2/catch_test_macros.hpp>
            TEST_CASE("first") { SKIP("no GPU"); }
            TEST_CASE("second") { SKIP("no GPU"); }
            int main() { return Catch::Session().run(); }
            """);
    String totals = "Tests run: 8, Failures: 1, Errors: 1, Skipped: 4";
    assertContains(
        app.maven(true, "test cuda:test-bundle -Dmaven.test.failure.ignore").log(),
        totals,
        "sums: Sums.Wrong failed",
        "<odd> ]]>",
        "sums was killed by signal 6",
        "caught: Tests run: 2, Failures: 0, Errors: 0, Skipped: 2");
    assertContains(
        app.read("../surefire-reports/TEST-cuda.sums.native.xml"),
        "name=\"Sums.Skipped\"",
        "no GPU",
        "tests=\"6\"");
    assertContains(
        app.read("compile_commands.json"), "src/main/cuda/one.c", "src/test/cuda/sums.cpp");
    assertContains(runBundle(""), totals, "exit 1");

    totals = "Tests run: 3, Failures: 0, Errors: 0, Skipped: 2";
    assertContains(
        app.maven(true, "test cuda:test-bundle", "testArgs=--gtest_filter=*.Right").log(), totals);
    assertContains(runBundle(""), totals, "exit 0");
    assertContains(runBundle("--no-skips"), "caught was skipped, which --no-skips", "exit 1");
  }
}
