package io.fatbin.cuda.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The state of some of a job's inputs: for each path a digest, or only whether it exists. */
public final class Snapshot {
  private final String id;
  private final List<Path> paths;
  private final List<String> states;
  private volatile byte[] encoded = new byte[0];

  private Snapshot(String id, List<Path> paths, List<String> states) {
    this.id = id;
    this.paths = paths;
    this.states = states;
  }

  static Snapshot of(List<Path> paths, List<String> states) {
    return new Snapshot(new Digest().addAll(paths).addAll(states).finish(), paths, states);
  }

  /** The files' content as this run knows it. */
  public static Snapshot ofContents(List<Path> paths, FileHashCache files) {
    List<String> states = new ArrayList<>(paths.size());
    Set<Long> inodes = new HashSet<>();
    for (Path path : paths) {
      states.add(state(files.hash(path), inodes));
    }
    return of(paths, states);
  }

  /**
   * What a finished job depended on; empty if any of it may have changed while the job ran.
   *
   * @param earlier the same group's snapshot from the command's last run
   */
  public static Optional<Snapshot> after(
      PathResolution resolution,
      Collection<Path> read,
      Supplier<Collection<Path>> probed,
      @Nullable Snapshot earlier,
      FileHashCache files) {
    long started = resolution.started();
    List<Path> paths = new ArrayList<>(read);
    Set<Long> inodes = new HashSet<>();
    List<String> states = new ArrayList<>();
    for (Path path : read) {
      FileHashCache.FileHash hash = files.look(path);
      if (!hash.stamp().isFile() || hash.stamp().changedSince(started)) {
        return Optional.empty();
      }
      states.add(state(hash, inodes));
    }
    if (earlier != null && earlier.holdsAfter(started, paths, files)) {
      return earlier.ifSteady(resolution);
    }
    for (Path path : outermostMissing(probed.get(), files)) {
      FileStamp stamp = files.seek(path);
      if (stamp.changedSince(started)) {
        return Optional.empty();
      }
      paths.add(path);
      states.add(stamp.kind());
    }
    return of(paths, states).ifSteady(resolution);
  }

  private Optional<Snapshot> ifSteady(PathResolution resolution) {
    for (int i = 0; i < paths.size(); i++) {
      boolean absent = states.get(i).equals(FileHashCache.ABSENT);
      if (!resolution.isSteady(absent ? paths.get(i).resolveSibling("") : paths.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(this);
  }

  /** Whether this still holds for a job that has read these files, which were just looked at. */
  private boolean holdsAfter(long started, List<Path> read, FileHashCache files) {
    if (!read().equals(read)) {
      return false;
    }
    for (Path sought : paths.subList(read.size(), paths.size())) {
      if (files.seek(sought).changedSince(started)) {
        return false;
      }
    }
    return difference(files).isEmpty();
  }

  /** Proof that no file is at any of the paths; empty if one is. */
  public static Optional<Snapshot> ofNoFile(Collection<Path> sought, FileHashCache files) {
    List<Path> paths = List.copyOf(outermostMissing(sought, files));
    List<FileStamp> stamps = paths.stream().map(files::presence).toList();
    return stamps.stream().anyMatch(FileStamp::isFile)
        ? Optional.empty()
        : Optional.of(of(paths, stamps.stream().map(FileStamp::kind).toList()));
  }

  /** One missing folder stands for all the paths below it, which keeps snapshots small. */
  private static Set<Path> outermostMissing(Collection<Path> sought, FileHashCache files) {
    Set<Path> paths = new LinkedHashSet<>();
    Map<Path, FileStamp> folders = new HashMap<>();
    for (Path path : sought) {
      Path outermost = path;
      for (Path parent = path.getParent(); parent != null; parent = parent.getParent()) {
        if (!folders.computeIfAbsent(parent, files::seek).sameAs(FileStamp.NO_FILE)) {
          break;
        }
        outermost = parent;
      }
      paths.add(outermost);
    }
    return paths;
  }

  /** The same states, for paths that are spelled another way. */
  public Snapshot respelled(UnaryOperator<String> spelling) {
    return of(
        paths.stream().map(path -> Path.of(spelling.apply(path.toString()))).toList(), states);
  }

  public String id() {
    return id;
  }

  public List<Path> paths() {
    return paths;
  }

  /** The files whose content counts. */
  public List<Path> read() {
    List<Path> read = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      if (isDigest(states.get(i))) {
        read.add(paths.get(i));
      }
    }
    return read;
  }

  /** The first way in which the files differ now, in words. */
  public Optional<String> difference(FileHashCache files) {
    Set<Long> inodes = new HashSet<>();
    for (int i = 0; i < paths.size(); i++) {
      Path path = paths.get(i);
      String then = states.get(i);
      String now = isDigest(then) ? state(files.hash(path), inodes) : files.presence(path).kind();
      if (!now.equals(then)) {
        String change = isDigest(then) ? " changed" : " appeared";
        return Optional.of(path + (now.equals(FileHashCache.ABSENT) ? " is gone" : change));
      }
    }
    return Optional.empty();
  }

  /** To {@code #pragma once}, a second name of a file is not the same as a copy of it. */
  private static String state(FileHashCache.FileHash hash, Set<Long> earlierInodes) {
    return !hash.stamp().isFile() || earlierInodes.add(hash.stamp().file())
        ? hash.digest()
        : hash.digest() + " again";
  }

  private static boolean isDigest(String state) {
    return state.length() > 1;
  }

  /** A snapshot is written again with each goal's state, so its bytes are made once. */
  public void write(DataOutputStream out) throws IOException {
    byte[] bytes = encoded;
    if (bytes.length == 0) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < paths.size(); i++) {
        text.append(paths.get(i)).append('\0').append(states.get(i)).append('\0');
      }
      bytes = text.toString().getBytes(UTF_8);
      encoded = bytes;
    }
    out.writeUTF(id);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static Snapshot read(DataInputStream in) throws IOException {
    Snapshot snapshot = new Snapshot(in.readUTF(), new ArrayList<>(), new ArrayList<>());
    byte[] bytes = in.readNBytes(in.readInt());
    snapshot.encoded = bytes;
    String[] fields = new String(bytes, UTF_8).split("\0");
    for (int i = 0; i + 1 < fields.length; i += 2) {
      snapshot.paths.add(Path.of(fields[i]));
      snapshot.states.add(fields[i + 1]);
    }
    return snapshot;
  }
}
