package io.fatbin.cuda.toolchain.provision;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.FolderLock;
import io.fatbin.cuda.process.LocalProcesses;
import io.fatbin.cuda.process.OrphanProcesses;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Reporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.codehaus.plexus.util.FileUtils;

/**
 * Installs toolchains and libraries from conda-forge, each once and into a folder of its own.
 * Conda's files know their place, so the folder cannot be filled elsewhere and renamed: a marker
 * says that it is complete.
 *
 * @param installers micromamba, mamba and conda, as far as the machine has them
 */
public record Provisioner(
    Path cacheDirectory, List<Path> installers, boolean offline, Reporter reporter) {
  public static final List<String> INSTALLER_NAMES = List.of("micromamba", "mamba", "conda");

  private static final String FOLDER = "cuda-maven-plugin-toolchains";
  private static final Duration LIMIT = Duration.ofHours(2);
  private static final long PROGRESS_SECONDS = 10;
  private static final int LOG_LINES = 15;
  private static final int LONGEST_TITLE = 40;

  /** Whether a file is part of a provisioned toolchain. */
  public static boolean holds(Path file) {
    return file.toString().contains("/" + FOLDER + "/");
  }

  /** The folder that holds the packages. */
  public Path install(CondaPackages packages) throws IOException {
    String hash =
        new Digest()
            .addAll(packages.specs())
            .addAll(packages.environment().entrySet())
            .finish()
            .substring(0, 8);
    String title = packages.title().replace(' ', '-');
    String name = title.substring(0, Math.min(title.length(), LONGEST_TITLE)) + "-" + hash;
    Path folder = cacheDirectory.resolve(FOLDER).resolve(name);
    Path home = folder.resolve("home");
    Path marker = home.resolve(".complete");
    if (Files.exists(marker)) {
      return home;
    }
    String asked =
        packages.parameter() + " asks for " + packages.title() + ", which is not installed";
    if (offline) {
      throw new BuildException(asked + ", and Maven is offline.\nBuild once without -o.");
    }
    if (installers.isEmpty()) {
      throw new BuildException(
          "%s. To get it from conda-forge, the plugin needs micromamba, mamba or conda on PATH.\n"
              + "Install one of those, or %s itself.",
          asked, packages.title());
    }
    try (FolderLock lock = FolderLock.acquire(folder)) {
      if (!Files.exists(marker)) {
        OrphanProcesses.stop(home);
        FileUtils.deleteDirectory(home.toFile());
        run(packages, home, folder.resolve("install.log"));
        AtomicFiles.update(marker, String.join("\n", packages.specs()) + "\n");
      }
    }
    return home;
  }

  private void run(CondaPackages packages, Path home, Path log) throws IOException {
    List<String> line =
        new ArrayList<>(List.of(installers.getFirst().toString(), "create", "--yes"));
    Collections.addAll(line, "--prefix", home.toString());
    Collections.addAll(line, "--override-channels", "--channel", "conda-forge");
    line.addAll(packages.specs());
    String title = packages.title();
    String specs = String.join(" ", packages.specs());
    reporter.info("Installing %s from conda-forge into %s: %s".formatted(title, home, specs));
    long started = System.currentTimeMillis();
    ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    Runnable report =
        () -> {
          long seconds = (System.currentTimeMillis() - started) / 1000;
          reporter.info("Still installing %s (%s s); see %s".formatted(title, seconds, log));
        };
    Future<?> progress =
        clock.scheduleAtFixedRate(report, PROGRESS_SECONDS, PROGRESS_SECONDS, TimeUnit.SECONDS);
    try {
      Map<String, String> mark = new HashMap<>(OrphanProcesses.mark(home));
      mark.putAll(packages.environment());
      if (LocalProcesses.runLogged(line, log.resolveSibling(""), mark, log, LIMIT).orElse(1) != 0) {
        List<String> said = new String(Files.readAllBytes(log), UTF_8).lines().toList();
        throw new BuildException(
            """
            %s could not be installed:
            %s
            Check %s, and that conda-forge can be reached. The whole log is %s.\
            """,
            packages.title(),
            String.join("\n", said.subList(Math.max(0, said.size() - LOG_LINES), said.size())),
            packages.parameter(),
            log);
      }
    } finally {
      progress.cancel(false);
      clock.shutdown();
    }
  }
}
