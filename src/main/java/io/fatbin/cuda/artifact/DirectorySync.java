package io.fatbin.cuda.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.FileStamp;
import io.fatbin.cuda.fs.Fingerprint;
import io.fatbin.cuda.fs.FolderLock;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Syncs a list of files into a folder, much as rsync does. It rewrites only those that differ,
 * deletes those that it wrote earlier and that are no longer wanted, and touches no other.
 */
public final class DirectorySync {
  /** Lists the files. */
  @FunctionalInterface
  public interface Listing {
    List<ArtifactEntry> get() throws IOException;
  }

  private static final String UNFINISHED = "/unfinished";

  private final Path folder;
  private final Path stateFile;

  /**
   * Creates a sync, whose state file records the files that it wrote.
   *
   * @param name tells it from the module's other syncs
   */
  public DirectorySync(Project project, String name, Path folder) {
    this.folder = project.directory().resolve(folder).normalize();
    this.stateFile = project.stateDirectory().resolve(name + ".mirror");
  }

  /**
   * Brings the files up to date.
   *
   * @param origin a fingerprint that changes whenever the listing or a content may
   * @return whether a file was written or deleted
   */
  public boolean update(String origin, Listing listing) throws IOException {
    try (FolderLock lock = FolderLock.acquire(stateFile.resolveSibling(""))) {
      return updateAlone(origin, listing);
    }
  }

  private boolean updateAlone(String origin, Listing listing) throws IOException {
    List<String> recorded =
        Files.exists(stateFile)
            ? List.of(new String(Files.readAllBytes(stateFile), UTF_8).split("\0"))
            : List.of("");
    Set<String> earlier =
        new TreeSet<>(recorded.subList(Math.min(1, recorded.size()), recorded.size()));
    earlier.removeIf(name -> !isInside(name));
    if (recorded.contains(proof(origin, earlier))) {
      return false;
    }
    List<ArtifactEntry> entries = listing.get();
    Set<String> names = new TreeSet<>();
    for (ArtifactEntry entry : entries) {
      if (!isInside(entry.name()) || !names.add(entry.name())) {
        boolean twice = names.contains(entry.name());
        String why = twice ? "two files have this name." : "it would lie outside that folder.";
        throw new BuildException("%s cannot be written to %s: %s", entry.name(), folder, why);
      }
    }
    // Should the build be killed, the next one knows of every file that may be there.
    record(UNFINISHED, new TreeSet<>(Lists.concat(earlier, names)));
    for (String name : recorded.contains(UNFINISHED) ? earlier : Set.<String>of()) {
      AtomicFiles.deleteLeftovers(folder.resolve(name).resolveSibling(""));
    }
    boolean changed = false;
    for (String name : earlier) {
      changed |= !names.contains(name) && AtomicFiles.deleteWithin(folder, folder.resolve(name));
    }
    for (ArtifactEntry entry : entries) {
      changed |= write(entry);
    }
    record(proof(origin, names), names);
    if (changed) {
      FileStamp.letClockTick();
    }
    return changed;
  }

  private boolean isInside(String name) {
    try {
      Path file = folder.resolve(name).normalize();
      return file.startsWith(folder) && !file.equals(folder);
    } catch (InvalidPathException _) {
      return false;
    }
  }

  /** Even a temporary file would change its folder's time, and have a jar packed again. */
  private boolean write(ArtifactEntry entry) throws IOException {
    Path file = folder.resolve(entry.name());
    Path draft = stateFile.resolveSibling("mirror.part");
    try (InputStream in = entry.content().open()) {
      Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
      if (Files.isRegularFile(file) && Files.mismatch(draft, file) < 0) {
        return false;
      }
      draft.toFile().setExecutable(entry.executable(), false);
      draft.toFile().setLastModified(System.currentTimeMillis());
      AtomicFiles.create(file, temporary -> Files.move(draft, temporary));
      return true;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /**
   * Versions 2.x of the jar plugin set the time of each file that they pack, in whole milliseconds.
   * So the files are given such a time, and their change time is left out.
   */
  private String proof(String origin, Set<String> names) {
    return new Digest()
        .add(origin)
        .add(Fingerprint.ofInstalled(names.stream().map(folder::resolve).toList()))
        .finish();
  }

  private void record(String proof, Set<String> names) throws IOException {
    AtomicFiles.update(stateFile, proof + "\0" + String.join("\0", names));
  }
}
