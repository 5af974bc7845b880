package io.fatbin.cuda.engine;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/**
 * A server that stores files with HTTP's GET and PUT. Redirects are not followed, so that the
 * credentials reach no other host.
 *
 * @param writes whether results are stored there
 * @param givenUp shared by the reactor: after one failure nobody asks the server again
 * @param allowance the milliseconds that the reactor may still wait for it
 */
public record RemoteServer(
    URI folder, boolean writes, Access access, AtomicBoolean givenUp, AtomicLong allowance) {
  /** What a server may cost before it has saved anything. */
  public static final long FIRST_ALLOWANCE_MILLIS = 3000;

  private static final int SILENCE_MILLIS = 3000;

  /** The way to the server. It is no record, so that nothing prints its secrets. */
  public static final class Access {
    private final Proxy proxy;
    private final Map<String, String> headers;

    public Access(Proxy proxy, Map<String, String> headers) {
      this.proxy = proxy;
      this.headers = headers;
    }
  }

  /** A file's content, if the server has it. */
  Optional<byte[]> get(String name, int mostBytes) throws IOException {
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
    try (InputStream body = connection.getInputStream();
        InputStream in = new GZIPInputStream(body)) {
      byte[] content = in.readNBytes(mostBytes);
      if (in.read() >= 0) {
        throw new ZipException("too long");
      }
      return Optional.of(content);
    }
  }

  void put(String name, byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new GZIPOutputStream(packed) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        }) {
      out.write(content);
    }
    HttpURLConnection connection = open(name);
    connection.setRequestMethod("PUT");
    connection.setRequestProperty("Content-Type", "application/octet-stream");
    connection.setDoOutput(true);
    try (OutputStream out = connection.getOutputStream()) {
      packed.writeTo(out);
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
