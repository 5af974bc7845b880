package io.fatbin.cuda.mojo;

import io.fatbin.cuda.build.ModuleBuild;
import io.fatbin.cuda.driver.ModulePlan;
import io.fatbin.cuda.driver.Output;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.support.EnumNames;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Prints the build's actions in the notation of clang's -ccc-print-phases. Compiles nothing. */
@Mojo(name = "phases", threadSafe = true)
public final class PhasesMojo extends CudaMojo {
  /** Whether to print the commands instead of the actions. */
  @Parameter(property = "cuda.commands", defaultValue = "false")
  @Nullable String commands;

  @Override
  protected void run(ModuleBuild build) {
    ModulePlan plan = build.plan();
    build.announceCompilers();
    for (Output output : build.outputs()) {
      Request request = output.request();
      build.reporter().info(request.name() + " (" + EnumNames.of(request.linking().type()) + "):");
      (values().flag("commands", commands) ? plan.commands(request) : plan.phases(request))
          .forEach(build.reporter()::info);
    }
  }
}
