package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.binary.Archive;
import io.fatbin.cuda.binary.DeviceNames;
import io.fatbin.cuda.driver.link.device.DeviceLink;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.Job;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Plans the jobs that make a static library with {@code ar}. */
final class Archiver {
  private Archiver() {}

  static Command archive(LinkPlan plan, List<Path> objects, List<Path> checks) {
    Path list = plan.folder().resolve("archive.rsp");
    // "q" keeps members that share a name; "D" leaves out times and owners.
    List<String> arguments = List.of("qcsD", plan.output().toString(), "@" + list);
    List<Path> inputs = Lists.concat(objects, checks);
    Tool ar = plan.toolchain().binutil("ar");
    return new Command(plan.label("archive", ""), ar, arguments, inputs, List.of(plan.output()))
        .withText(list, ResponseFiles.of(objects))
        .withFastPath(_ -> withoutPlugins());
  }

  /**
   * GNU ar loads every linker plugin on the machine, and with LLVM's that takes longer than its
   * work. If it has a target, it does so only for a file that it cannot read. It then misses the
   * symbols of an object that has only GCC's intermediate code.
   */
  private static FastPath.Shortened withoutPlugins() {
    return FastPath.Shortened.by(plain -> plain.plus(List.of("--target=default")), _ -> true)
        .checking(archive ->
            Archive.indexHolds(archive, "__gnu_lto_slim") ? "an object needs GCC's plugin" : "");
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
    List<String> edits = new ArrayList<>();
    edits.add("--remove-section=.llvm.offloading");
    edits.add("--rename-section=__nv_relfatbin=.nv_linked");
    for (String table : DeviceNames.ENTRY_TABLES) {
      String own = table + "_" + new Digest().add(plan.id()).finish().substring(0, 16);
      edits.add("--rename-section=" + table + "=" + own);
      edits.add("--redefine-sym=__start_" + table + "=__start_" + own);
      edits.add("--redefine-sym=__stop_" + table + "=__stop_" + own);
    }
    edits.addAll(List.of(merged.toString(), member.toString()));

    Tool ld = plan.toolchain().binutil("ld");
    List<String> arguments = List.of("-r", "@" + list, "-o", merged.toString());
    jobs.add(
        new Command(plan.label("merge", ""), ld, arguments, List.copyOf(parts), List.of(merged))
            .withText(list, ResponseFiles.of(List.copyOf(parts))));
    Tool objcopy = plan.toolchain().binutil("objcopy");
    jobs.add(new Command(plan.label("seal", ""), objcopy, edits, List.of(merged), List.of(member)));
    jobs.add(archive(plan, List.of(member), checks));
    return jobs;
  }
}
