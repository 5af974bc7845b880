package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.Doctor;
import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.support.EnumNames;
import io.fatbin.cuda.support.Reporter;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.maven.plugins.annotations.Mojo;

/** Says which toolchain is used and why, and builds and runs a small program with it. */
@Mojo(name = "doctor", threadSafe = true)
public final class DoctorMojo extends CudaMojo {
  @Override
  boolean needsImports() {
    return false;
  }

  @Override
  protected void run(ModuleBuild build) throws IOException {
    Reporter reporter = build.reporter();
    build.announceCompilers();
    reporter.info("Cache:     " + build.cache());
    Set<String> tried = new HashSet<>();
    for (Output output : build.outputs()) {
      reporter.info(
          output.request().name() + " (" + EnumNames.of(output.request().linking().type()) + "):");
      Doctor doctor = new Doctor(build.project(), output);
      if (!tried.add(doctor.subject())) {
        reporter.info("The same toolchain as above.");
        continue;
      }
      doctor.describe().forEach(reporter::info);
      build.buildApart(doctor.project(), doctor.prepareTrial());
      reporter.info("Trial:     built. " + doctor.runTrial());
    }
  }
}
