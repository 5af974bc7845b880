package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.binary.DeviceNames;
import io.fatbin.cuda.driver.link.device.DeviceLink;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.process.ResponseFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The jobs that make a static library. */
final class Archiver {
  private Archiver() {}

  static Command archive(LinkPlan plan, List<Path> objects, List<Path> checks) {
    Path list = plan.folder().resolve("archive.rsp");
    List<Path> inputs = new ArrayList<>(objects);
    inputs.addAll(checks);
    // "q" keeps members that share a name; "D" leaves out times and owners.
    return new Command(
            new Label("archive", plan.subject(), ""),
            plan.toolchain().binutil("ar"),
            List.of("qcsD", plan.output().toString(), "@" + list),
            inputs,
            List.of(plan.output()))
        .withText(list, ResponseFiles.of(objects));
  }

  /**
   * An archive that any linker can use. Its one member holds the objects and the code that
   * registers their linked device code, so that a program that takes any of it gets all. Its tables
   * of kernels get names of their own, or they would be joined with those of the program.
   */
  static List<Job> deviceLinked(LinkPlan plan, List<DeviceLink> links) {
    Set<Path> parts = new LinkedHashSet<>(plan.objects());
    List<Job> jobs = new ArrayList<>();
    List<Path> checks = new ArrayList<>(plan.checks());
    for (DeviceLink link : links) {
      jobs.addAll(link.jobs);
      checks.addAll(link.checks);
      parts.add(link.object());
      parts.addAll(link.code.files());
      link.libraries.forEach(library -> parts.add(Path.of(library)));
    }
    Path list = plan.folder().resolve("merge.rsp");
    Path merged = plan.folder().resolve("merged.o");
    Path member = plan.folder().resolve("linked.o");
    List<String> edits =
        new ArrayList<>(
            List.of(
                "--remove-section=.llvm.offloading", "--rename-section=__nv_relfatbin=.nv_linked"));
    for (String table : DeviceNames.ENTRY_TABLES) {
      String own = table + "_" + new Digest().add(plan.id()).finish().substring(0, 16);
      edits.addAll(
          List.of(
              "--rename-section=" + table + "=" + own,
              "--redefine-sym=__start_" + table + "=__start_" + own,
              "--redefine-sym=__stop_" + table + "=__stop_" + own));
    }
    edits.addAll(List.of(merged.toString(), member.toString()));

    jobs.add(
        new Command(
                new Label("merge", plan.subject(), ""),
                plan.toolchain().binutil("ld"),
                List.of("-r", "@" + list, "-o", merged.toString()),
                List.copyOf(parts),
                List.of(merged))
            .withText(list, ResponseFiles.of(List.copyOf(parts))));
    jobs.add(
        new Command(
            new Label("seal", plan.subject(), ""),
            plan.toolchain().binutil("objcopy"),
            edits,
            List.of(merged),
            List.of(member)));
    jobs.add(archive(plan, List.of(member), checks));
    return jobs;
  }
}
