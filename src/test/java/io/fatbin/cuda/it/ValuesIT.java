package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeTrue;

import io.fatbin.cuda.support.ClasspathText;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.util.List;
import org.junit.Test;

/** Programs that check on a GPU what the conformance tests can only read from PTX. */
public class ValuesIT extends Scenario {
  @Test
  public void kernelsComputeWhatTheyDoUnderNvcc() throws IOException {
    app.pom(Pom.cuda("app", "gpuArchs=75,90", "hostArgs=-mavx"))
        .source("values.cu", ClasspathText.text(ValuesIT.class, "/conformance/values.cu"));
    assertContains(app.build().log(), "Using clang");
    assertEquals(3, app.registered("app", "sm_75", "sm_90").size());
    assumeTrue("There is no GPU", Tools.hasGpu());
    assertEquals("", app.run("app"));
    for (String setting : List.of("compiler=nvcc", "rdc")) {
      app.build(setting);
      assertEquals("", app.run("app"));
    }
  }
}
