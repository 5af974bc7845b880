package io.fatbin.cuda.engine;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.engine.remote.RemoteCacheClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The remote cache against a server with bazel-remote's rules, and servers that misbehave. */
public class RemoteCacheTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private final Map<String, byte[]> stored = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private HttpServer server;
  private HttpHandler reads =
      exchange -> answer(exchange, stored.get(exchange.getRequestURI().getPath()));
  private Map<String, String> headers = Map.of();
  private int machines;

  @Before
  public void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          if (!path.matches("/(ac|cas)/[0-9a-f]{64}")) {
            exchange.sendResponseHeaders(400, -1);
          } else if (exchange.getRequestMethod().equals("PUT")) {
            boolean taken =
                exchange.getRequestHeaders().containsKey("Content-Length")
                    && store(path, exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(taken ? 200 : 400, -1);
          } else {
            reads.handle(exchange);
          }
          exchange.close();
        });
    server.start();
  }

  @After
  public void stop() {
    threads.shutdownNow();
    server.stop(0);
  }

  /** As bazel-remote does, it checks a blob's name, and reads and extends an ActionResult. */
  private boolean store(String path, byte[] body) {
    if (path.startsWith("/cas/")) {
      if (!path.endsWith(DigestUtils.sha256Hex(body))) {
        return false;
      }
      stored.put(path, body);
      return true;
    }
    // The only field is number 5, and its length is a varint.
    int at = 1;
    int length = 0;
    do {
      length |= (body[at] & 0x7f) << 7 * (at - 1);
    } while (body[at++] < 0);
    if (body[0] != 0x2a || at + length != body.length) {
      return false;
    }
    byte[] worker = {0x4a, 3, 0x0a, 1, 'w'};
    stored.put(
        path, ByteBuffer.allocate(body.length + worker.length).put(body).put(worker).array());
    return true;
  }

  private static void answer(com.sun.net.httpserver.HttpExchange exchange, byte[] body)
      throws IOException {
    exchange.sendResponseHeaders(body == null ? 404 : 200, body == null ? -1 : body.length);
    exchange.getResponseBody().write(body == null ? new byte[0] : body);
  }

  private Rig machine(boolean writes, String header) throws Exception {
    Rig rig = new Rig(temporary.getRoot().toPath().resolve(machines++ + "/module"));
    rig.remote =
        new RemoteCacheClient(
            URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/"),
            writes,
            new RemoteCacheClient.Access(Proxy.NO_PROXY, headers),
            new AtomicBoolean(),
            new AtomicLong(RemoteCacheClient.FIRST_ALLOWANCE_MILLIS));
    return rig.write("src/one", "include h")
        .write("src/two", "warning")
        .write("b/h", header)
        .settle();
  }

  private void assertBuildsAloneWithOneWarning(String reason) throws Exception {
    Rig rig = machine(false, "x");
    rig.build();
    assertEquals("x\nwarning\n", rig.read("out/all"));
    assertEquals(rig.heard.toString(), 2, rig.heard.toString().split("WARNING").length);
    assertContains(rig.heard.toString(), reason);
  }

  @Test
  public void resultsAreToldApartByTheirHeadersAndOnlyWritersWrite() throws Exception {
    machine(false, "x").build();
    assertEquals(Map.of(), stored);
    machine(true, "x").build();
    machine(true, "y").build();
    for (String header : List.of("x", "y")) {
      Rig reader = machine(false, header);
      RunSummary summary = reader.build();
      assertEquals(3, summary.cached());
      assertEquals("a warning", summary.messages().get(0).text());
      assertEquals(header + "\nwarning\n", reader.read("out/all"));
    }
    Rig shadowed = machine(false, "x").write("a/h", "z").settle();
    shadowed.build();
    assertEquals(List.of("src/one"), shadowed.ran);
  }

  @Test
  public void damagedSwappedOrMissingFilesNeverReachTheBuild() throws Exception {
    machine(true, "x").build();
    Map<String, byte[]> whole = new TreeMap<>(stored);
    List<byte[]> bodies = List.copyOf(whole.values());
    for (String name : whole.keySet()) {
      byte[] flipped = whole.get(name).clone();
      flipped[flipped.length / 2] ^= 0x55;
      byte[] another = bodies.get((bodies.indexOf(whole.get(name)) + 1) % bodies.size());
      for (byte[] damage :
          List.of(flipped, another, Arrays.copyOf(flipped, 12), "<html>".getBytes(UTF_8))) {
        stored.put(name, damage);
        assertBuildsAloneWithOneWarning("damaged data");
      }
      machine(true, "x").build();
      assertEquals("a writer mends it", 3, machine(false, "x").build().cached());
      stored.remove(name);
      assertTrue(machine(false, "x").build().run() > 0);
      stored.putAll(whole);
    }
  }

  @Test
  public void outputTooLargeToHoldForARetryIsStreamed() throws Exception {
    byte[] noise = new byte[2 << 20];
    new Random(7).nextBytes(noise);
    String header = HexFormat.of().formatHex(noise);
    machine(true, header).build();
    Rig reader = machine(false, header);
    assertEquals(3, reader.build().cached());
    assertEquals(header + "\nwarning\n", reader.read("out/all"));
  }

  @Test
  public void transferThatThrowsIsReported() throws Exception {
    headers = Map.of("Broken", "two\nlines");
    assertBuildsAloneWithOneWarning("IllegalArgumentException");
  }

  @Test(timeout = 60_000)
  public void deadRefusingOrDrippingServerCostsOneWarning() throws Exception {
    reads = exchange -> exchange.sendResponseHeaders(503, -1);
    assertBuildsAloneWithOneWarning("status 503");
    reads =
        exchange -> {
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          exchange.sendResponseHeaders(302, -1);
        };
    assertBuildsAloneWithOneWarning("status 302");
    reads =
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          // The start of a long field.
          exchange.getResponseBody().write(new byte[] {0x2a, (byte) 0xff, 0x7f});
          while (!Thread.interrupted()) {
            exchange.getResponseBody().write('a');
            exchange.getResponseBody().flush();
            java.util.concurrent.locks.LockSupport.parkNanos(200_000_000);
          }
        };
    assertBuildsAloneWithOneWarning("too slow");
    server.stop(0);
    assertBuildsAloneWithOneWarning("refused");
  }
}
