package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.testkit.ColdCache;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Manual;
import io.fatbin.cuda.testkit.Pom;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** The remote cache on a real nginx. */
@ColdCache
public class RemoteCacheIT extends Scenario {
  private static final String PASSWORD = "s3cr3t wörd";

  private Process nginx;
  private int port;
  private int proxyPort;

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Before
  public void start() throws Exception {
    port = freePort();
    proxyPort = freePort();
    Disk.write(root.resolve("writers"), "ci:{PLAIN}" + PASSWORD + "\n");
    Files.createDirectory(root.resolve("store"));
    Path configuration =
        Disk.write(
            root.resolve("nginx.conf"),
            """
            daemon off; master_process off; pid ROOT/pid; error_log ROOT/errors;
            events {}
            http {
              access_log ROOT/access; client_body_temp_path ROOT/body; proxy_temp_path ROOT/body;
              fastcgi_temp_path ROOT/body; uwsgi_temp_path ROOT/body; scgi_temp_path ROOT/body;
              server {
                listen 127.0.0.1:%d;
                auth_basic cache; auth_basic_user_file writers;
                %3$s
              }
              server {
                listen 127.0.0.1:%d; access_log ROOT/proxied;
                location / {
                  if ($http_proxy_authorization = "") { return 407; }
                  proxy_pass http://127.0.0.1:%1$d;
                }
              }
            }
            """
                .formatted(
                    port,
                    proxyPort,
                    Manual.block("remote-cache.md", "dav_methods")
                        .replace("/var/cache", "ROOT/store"))
                .replace("ROOT", root.toString()));
    nginx =
        new ProcessBuilder(
                Tools.nginx().toString(), "-e", root + "/errors", "-c", configuration.toString())
            .inheritIO()
            .start();
    while (!Files.exists(root.resolve("pid"))) {
      assertFalse("nginx has ended", nginx.waitFor(20, TimeUnit.MILLISECONDS));
    }
  }

  @After
  public void stop() {
    nginx.destroy();
  }

  /** Another checkout, with a cache of its own. */
  private Sandbox machine(String name, String password, String proxies) throws IOException {
    return new Sandbox(root.resolve(name + "/app"))
        .online()
        .source("k.cu", "#include <string>\n" + Sandbox.PROGRAM)
        .pom(
            Pom.cuda("app")
                .properties(
                    Manual.block("remote-cache.md", "cuda.remoteCache>")
                        .replace("https://cache.example.org", "HTTP://127.0.0.1:" + port)))
        .write(
            "settings.xml",
            "<settings><servers>"
                + Manual.block("remote-cache.md", "<server>").replace("…", password)
                + "</servers><proxies>"
                + proxies
                + "</proxies></settings>");
  }

  private static Sandbox.Run build(Sandbox machine, String arguments, String... properties)
      throws IOException {
    return machine.maven(true, "-s settings.xml " + arguments, properties);
  }

  @Test
  public void ciWritesAndDevelopersRead() throws Exception {
    Sandbox ci = machine("ci", PASSWORD, "");
    build(ci, "package");
    assertEquals(List.of(), Disk.files(root.resolve("store")));
    String log = build(ci.clean(), "-X package", "remoteCacheWrite", "verbose").log();
    assertLacks(
        log,
        "s3cr3t",
        Base64.getEncoder().encodeToString(("ci:" + PASSWORD).getBytes(UTF_8)),
        "Building without");

    Sandbox developer =
        machine(
            "developer",
            PASSWORD,
            "<proxy><protocol>http</protocol><host>127.0.0.1</host><port>"
                + proxyPort
                + "</port><username>u</username><password>p</password></proxy>");
    assertEquals(0, build(developer, "package").ran());
    assertEquals(ci.results(), developer.results());
    assertEquals("", developer.run("app"));
    assertContains(
        Files.readString(root.resolve("proxied")), "GET http://127.0.0.1:" + port + "/cuda/");

    long requests = Files.size(root.resolve("access"));
    assertEquals(0, build(machine("offline", PASSWORD, ""), "-o package").cached());
    assertEquals(requests, Files.size(root.resolve("access")));

    log = build(machine("stranger", "wrong", ""), "package", "remoteCacheWrite").log();
    assertEquals(log, 2, log.split("Building without the remote cache .* status 401").length);
    log =
        app.source("k.cu", Sandbox.PROGRAM).fail("remoteCache=http://ci:s3cr3t@127.0.0.1:" + port);
    assertContains(log, "settings.xml");
    assertLacks(log, "s3cr3t");
  }
}
