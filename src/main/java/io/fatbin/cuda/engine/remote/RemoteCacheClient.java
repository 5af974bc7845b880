package io.fatbin.cuda.engine.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.fs.Digest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/**
 * The client of a remote cache server, which stores files by HTTP's GET and PUT as Bazel lays them
 * out: entries in {@code ac/}, and blobs in {@code cas/} under their SHA-256. Both are compressed
 * first. Redirects are not followed, so that the credentials reach no other host.
 *
 * @param writes whether results are stored there
 * @param givenUp shared by the reactor: after one failure nobody asks the server again
 * @param allowance the milliseconds that the reactor may still wait for it
 */
public record RemoteCacheClient(
    URI folder, boolean writes, Access access, AtomicBoolean givenUp, AtomicLong allowance) {
  /** What a server may cost before it has saved anything. */
  public static final long FIRST_ALLOWANCE_MILLIS = 3000;

  private static final int SILENCE_MILLIS = 3000;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int MOST_HELD_BYTES = 1 << 20;

  /** The way to the server. It is no record, so that nothing prints its secrets. */
  public static final class Access {
    private final Proxy proxy;
    private final Map<String, String> headers;

    public Access(Proxy proxy, Map<String, String> headers) {
      this.proxy = proxy;
      this.headers = headers;
    }
  }

  /** What is stored under a key, if the server has it. */
  Optional<byte[]> getEntry(String key, int mostBytes) throws IOException {
    Optional<InputStream> body = get(entryName(key));
    if (body.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream message = body.get()) {
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      byte[] packed = BazelActionResult.unwrap(message, mostBytes);
      inflate(new ByteArrayInputStream(packed), content, mostBytes);
      return Optional.of(content.toByteArray());
    }
  }

  void putEntry(String key, byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = deflating(packed)) {
      out.write(content);
    }
    byte[] message = BazelActionResult.wrap(packed.toByteArray());
    put(entryName(key), new ByteArrayInputStream(message), message.length);
  }

  /** Writes a blob to a file; false if the server lacks it. */
  boolean getBlob(String name, Path file, int mostBytes) throws IOException {
    if (!name.matches("[0-9a-f]{64}")) {
      throw new ZipException("no blob's name");
    }
    Optional<InputStream> body = get("cas/" + name);
    if (body.isPresent()) {
      try (InputStream in = body.get();
          OutputStream out = Files.newOutputStream(file)) {
        inflate(in, out, mostBytes);
      }
    }
    return body.isPresent();
  }

  /** Stores a blob by way of a scratch file, which the caller deletes. Returns its name. */
  String putBlob(InputStream content, Path scratch) throws IOException {
    MessageDigest sha = Digest.sha256();
    try (OutputStream out =
        deflating(new DigestOutputStream(Files.newOutputStream(scratch), sha))) {
      content.transferTo(out);
    }
    String name = HexFormat.of().formatHex(sha.digest());
    try (InputStream packed = Files.newInputStream(scratch)) {
      put("cas/" + name, packed, Files.size(scratch));
    }
    return name;
  }

  private static String entryName(String key) {
    return "ac/" + HexFormat.of().formatHex(Digest.sha256().digest(key.getBytes(UTF_8)));
  }

  private static OutputStream deflating(OutputStream out) throws IOException {
    return new GZIPOutputStream(out, BUFFER_BYTES) {
      {
        def.setLevel(Deflater.BEST_SPEED);
      }
    };
  }

  private static void inflate(InputStream packed, OutputStream out, int mostBytes)
      throws IOException {
    try (InputStream in = new GZIPInputStream(packed, BUFFER_BYTES)) {
      byte[] buffer = new byte[BUFFER_BYTES];
      long size = 0;
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        size += count;
        if (size > mostBytes) {
          throw new ZipException("too long");
        }
        out.write(buffer, 0, count);
      }
    }
  }

  private Optional<InputStream> get(String name) throws IOException {
    HttpURLConnection connection = open(name);
    if (connection.getResponseCode() == HttpURLConnection.HTTP_NOT_FOUND) {
      // Closing it lets the connection serve the next request.
      InputStream page = connection.getErrorStream();
      if (page != null) {
        page.close();
      }
      return Optional.empty();
    }
    requireSuccess(connection);
    return Optional.of(connection.getInputStream());
  }

  private void put(String name, InputStream body, long size) throws IOException {
    HttpURLConnection connection = open(name);
    connection.setRequestMethod("PUT");
    connection.setRequestProperty("Content-Type", "application/octet-stream");
    connection.setDoOutput(true);
    // A body that the JDK holds in the heap is sent again if an idle connection has been closed.
    if (size > MOST_HELD_BYTES) {
      connection.setFixedLengthStreamingMode(size);
    }
    try (OutputStream out = connection.getOutputStream()) {
      body.transferTo(out);
    }
    requireSuccess(connection);
    connection.getInputStream().close();
  }

  private HttpURLConnection open(String name) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) folder.resolve(name).toURL().openConnection(access.proxy);
    connection.setInstanceFollowRedirects(false);
    connection.setUseCaches(false);
    connection.setConnectTimeout(SILENCE_MILLIS);
    connection.setReadTimeout(SILENCE_MILLIS);
    access.headers.forEach(connection::setRequestProperty);
    return connection;
  }

  private static void requireSuccess(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    if (status / 100 != 2) {
      throw new IOException(
          "it answers " + connection.getRequestMethod() + " with status " + status);
    }
  }
}
