package io.fatbin.cuda.engine.state;

import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.FileStamp;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * The negative dependencies in one folder: the paths at which a run found no file. They are most of
 * a no-op manifest, and while the folder's own stamp stays the same, it stands for them all.
 *
 * @param names parted by slashes
 */
public record MissingFiles(String folder, FileStamp stamp, String names) {
  /**
   * Takes the missing files that a folder can stand for out of a run's stamps.
   *
   * @param started when the run first looked at a file, in epoch milliseconds
   */
  public static List<MissingFiles> takeFrom(
      Map<Path, FileStamp> stamps, Path directory, long started) {
    Map<Path, List<Path>> byFolder = new HashMap<>();
    for (Map.Entry<Path, FileStamp> entry : stamps.entrySet()) {
      Path folder = entry.getKey().getParent();
      if (folder != null && entry.getValue().sameAs(FileStamp.NO_FILE)) {
        byFolder.computeIfAbsent(folder, key -> new ArrayList<>()).add(entry.getKey());
      }
    }
    List<MissingFiles> all = new ArrayList<>();
    for (Map.Entry<Path, List<Path>> group : byFolder.entrySet()) {
      Path folder = directory.resolve(group.getKey());
      String[] listed = group.getValue().size() > 2 ? folder.toFile().list() : null;
      FileStamp stamp = FileStamp.read(folder);
      if (listed != null && !stamp.changedSince(started)) {
        Set<String> links = new HashSet<>(Arrays.asList(listed));
        StringJoiner names = new StringJoiner("/");
        for (Path path : group.getValue()) {
          // A link that leads nowhere may come to life while its folder stays the same.
          String name = String.valueOf(path.getFileName());
          if (!links.contains(name)) {
            names.add(name);
            stamps.remove(path);
          }
        }
        all.add(new MissingFiles(group.getKey().toString(), stamp, names.toString()));
      }
    }
    return all;
  }

  boolean hold(Path directory) {
    Path place = directory.resolve(folder);
    if (!stamp.sameAs(FileStamp.read(place))) {
      for (String name : names.split("/")) {
        if (place.resolve(name).toFile().exists()) {
          return false;
        }
      }
    }
    return true;
  }

  void write(DataOutputStream out) throws IOException {
    ChecksummedFile.writeText(out, folder);
    stamp.write(out);
    ChecksummedFile.writeText(out, names);
  }

  static MissingFiles read(DataInputStream in) throws IOException {
    return new MissingFiles(
        ChecksummedFile.readText(in), FileStamp.read(in), ChecksummedFile.readText(in));
  }
}
