package io.fatbin.cuda.engine.remote;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.FileText;
import io.fatbin.cuda.fs.Snapshot;
import io.fatbin.cuda.support.Interrupts;
import io.fatbin.cuda.support.Reporter;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.ZipException;

/**
 * Downloads and uploads job results for one run. They go between the remote cache and the local
 * cache, so the rest of the engine knows only that one. Waiting is paid from an allowance to which
 * each hit adds the time that it saves; a server that uses it up, or fails once, is left alone.
 */
public final class RemoteCache implements AutoCloseable {
  private static final int CONNECTIONS = 8;
  private static final int MOST_ENTRY_BYTES = 16 << 20;
  private static final int MOST_BLOB_BYTES = 128 << 20;
  private static final long CREDIT_FOR_AN_ANSWER = 5;
  private static final long POLL_MILLIS = 50;

  private final RemoteCacheClient server;
  private final String version;
  private final Path scratchFolder;
  private final LocalCache cache;
  private final FileHashCache files;
  private final Reporter reporter;
  private final List<Future<?>> uploads = new ArrayList<>();
  private final Set<String> fetched = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          CONNECTIONS,
          work -> {
            // One that a server holds fast must not keep Maven from ending.
            Thread thread = new Thread(work, "cuda-remote-cache");
            thread.setDaemon(true);
            return thread;
          });

  /** Work with the server. */
  @FunctionalInterface
  private interface Transfer {
    void run() throws IOException;
  }

  public RemoteCache(
      RemoteCacheClient server,
      LocalCache cache,
      String version,
      Path scratchFolder,
      FileHashCache files,
      Reporter reporter) {
    this.server = server;
    this.cache = cache;
    this.version = version;
    this.scratchFolder = scratchFolder;
    this.files = files;
    this.reporter = reporter;
  }

  /** Puts the results that the server has for these actions into the local cache. */
  public void fetch(List<ActionKey> actions) throws IOException {
    List<Future<?>> lookups = new ArrayList<>();
    for (ActionKey action : actions) {
      String key = key(action);
      lookups.add(start(() -> download(key, action)));
    }
    await(lookups);
  }

  /** Sends a result that is in the local cache, in the background, if writing is on. */
  public void offer(ActionKey action, JobResult result) {
    if (server.writes() && result.round().isEmpty() && !fetched.contains(action.key())) {
      String key = key(action);
      // A longer build may wait a little longer for its last results to be sent.
      server.allowance().addAndGet(result.millis() / 10 + CREDIT_FOR_AN_ANSWER);
      uploads.add(start(() -> upload(key, result)));
    }
  }

  @Override
  public void close() throws IOException {
    try {
      await(uploads);
    } finally {
      threads.shutdownNow();
    }
  }

  private String key(ActionKey action) {
    return new Digest()
        .add(version)
        .add(action.task().commandDigest(cache::portable))
        .add(action.declared().respelled(cache::portable).id())
        .finish();
  }

  private List<RemoteEntry> entries(String key) throws IOException {
    Optional<byte[]> bytes = server.getEntry(key, MOST_ENTRY_BYTES);
    if (bytes.isEmpty()) {
      return List.of();
    }
    return RemoteEntry.decode(key, bytes.get())
        .orElseThrow(() -> new ZipException("wrong checksum"));
  }

  private void download(String key, ActionKey action) throws IOException {
    List<RemoteEntry> entries = entries(key);
    server.allowance().addAndGet(CREDIT_FOR_AN_ANSWER);
    for (RemoteEntry portable : entries) {
      RemoteEntry entry = portable.respelled(cache::local);
      List<Path> paths = entry.result().outputs().stream().map(JobResult.OutputFile::path).toList();
      if (paths.equals(action.task().outputs())
          && entry.discovered().stream().allMatch(snapshot -> snapshot.difference(files).isEmpty())
          && downloadBlobs(entry)) {
        cache.put(action.key(), entry.of(action), entry.discovered());
        fetched.add(action.key());
        server.allowance().addAndGet(entry.result().millis());
        return;
      }
    }
  }

  private boolean downloadBlobs(RemoteEntry entry) throws IOException {
    Path file = scratch();
    try {
      for (int i = 0; i < entry.blobs().size(); i++) {
        String digest = entry.result().outputs().get(i).digest();
        if (!server.getBlob(entry.blobs().get(i), file, MOST_BLOB_BYTES)) {
          return false;
        }
        if (!Digest.of(file).equals(digest)) {
          throw new ZipException("wrong digest");
        }
        if (!cache.putBlob(file, digest, true)) {
          return false;
        }
      }
      return true;
    } finally {
      Files.deleteIfExists(file);
    }
  }

  /** Returns the server's name for a blob; none if it is gone, damaged or not to be shared. */
  private Optional<String> uploadBlob(String digest) throws IOException {
    Path blob = cache.blob(digest);
    Path scratch = scratch();
    try (InputStream content = Files.newInputStream(blob)) {
      long size = Files.size(blob);
      // A file that names this machine's cache, as a provisioned toolkit's rpath does, is its own.
      return size > MOST_BLOB_BYTES
              || !Digest.of(blob).equals(digest)
              || FileText.contains(blob, 0, size, cache.prefix())
          ? Optional.empty()
          : Optional.of(server.putBlob(content, scratch));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  private Path scratch() {
    return scratchFolder.resolve(UUID.randomUUID() + ".part");
  }

  /** The entry goes last, so that a reader who finds it finds its blobs. */
  private void upload(String key, JobResult result) throws IOException {
    List<Snapshot> discovered = new ArrayList<>();
    result.discovered().forEach(id -> cache.snapshot(id).ifPresent(discovered::add));
    if (discovered.size() < result.discovered().size()) {
      return;
    }
    List<String> blobs = new ArrayList<>();
    for (JobResult.OutputFile output : result.outputs()) {
      Optional<String> blob = uploadBlob(output.digest());
      if (blob.isEmpty()) {
        return;
      }
      blobs.add(blob.get());
    }
    RemoteEntry own = new RemoteEntry(result, discovered, blobs).respelled(cache::portable);
    List<RemoteEntry> all = new ArrayList<>(List.of(own));
    try {
      entries(key).stream()
          .filter(other -> !other.inputIds().equals(own.inputIds()))
          .forEach(all::add);
    } catch (ZipException | EOFException _) {
      // Writing replaces it.
    }
    server.putEntry(key, RemoteEntry.encode(key, all));
  }

  private Future<?> start(Transfer transfer) {
    return threads.submit(() -> {
      try {
        if (!server.givenUp().get()) {
          transfer.run();
        }
      } catch (ZipException | EOFException _) {
        // To a writer it is a miss, which it goes on to mend.
        if (!server.writes()) {
          giveUp("it sent damaged data");
        }
      } catch (UnknownHostException _) {
        giveUp("its host is unknown");
      } catch (IOException e) {
        giveUp(String.valueOf(e.getMessage()));
      } catch (RuntimeException | Error e) {
        // Nobody would ask the future for it.
        giveUp(e.toString());
      }
    });
  }

  private void await(List<Future<?>> transfers) throws IOException {
    for (Future<?> transfer : transfers) {
      while (!transfer.isDone() && !server.givenUp().get()) {
        long started = System.currentTimeMillis();
        try {
          transfer.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException _) {
          // The allowance decides.
        } catch (InterruptedException e) {
          throw Interrupts.asIoException(e);
        }
        if (server.allowance().addAndGet(started - System.currentTimeMillis()) < 0) {
          giveUp("it is too slow");
        }
      }
    }
  }

  private void giveUp(String reason) {
    if (!server.givenUp().getAndSet(true)) {
      reporter.warn("Building without the remote cache " + server.folder() + ": " + reason + ".");
    }
  }
}
