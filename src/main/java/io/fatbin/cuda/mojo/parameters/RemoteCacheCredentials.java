package io.fatbin.cuda.mojo.parameters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.engine.remote.RemoteCacheClient;
import io.fatbin.cuda.mojo.maven.ReactorState;
import io.fatbin.cuda.support.BuildException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.repository.AuthenticationContext;
import org.eclipse.aether.repository.RemoteRepository;
import org.jspecify.annotations.Nullable;

/** Reads the remote cache's parameters, and its credentials and proxy from Maven's settings. */
final class RemoteCacheCredentials {
  private RemoteCacheCredentials() {}

  static Optional<RemoteCacheClient> server(CudaParameters given, ReactorState reactor) {
    Optional<URI> folder =
        ParameterValues.optional("remoteCache", given.remoteCache)
            .map(RemoteCacheCredentials::folder);
    if (folder.isEmpty() || given.session.isOffline()) {
      return Optional.empty();
    }
    RepositorySystemSession session = given.session.getRepositorySession();
    RemoteRepository.Builder builder =
        new RemoteRepository.Builder(
            given.values().text("remoteCacheServer", given.remoteCacheServer),
            "default",
            folder.get().toString());
    RemoteRepository plain = builder.build();
    RemoteRepository server =
        builder
            .setAuthentication(session.getAuthenticationSelector().getAuthentication(plain))
            .setProxy(session.getProxySelector().getProxy(plain))
            .build();
    Map<String, String> headers = new HashMap<>();
    basic(AuthenticationContext.forRepository(session, server))
        .ifPresent(value -> headers.put("Authorization", value));
    Proxy proxy = Proxy.NO_PROXY;
    if (server.getProxy() != null) {
      String host = server.getProxy().getHost();
      int port = server.getProxy().getPort();
      proxy = new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port));
      // Inside a tunnel, this header would reach the server.
      if (folder.get().getScheme().equals("http")) {
        basic(AuthenticationContext.forProxy(session, server))
            .ifPresent(value -> headers.put("Proxy-Authorization", value));
      }
    }
    boolean writes = given.values().flag("remoteCacheWrite", given.remoteCacheWrite);
    AtomicBoolean givenUp =
        reactor.shared("given up " + folder.get(), AtomicBoolean.class, new AtomicBoolean());
    AtomicLong first = new AtomicLong(RemoteCacheClient.FIRST_ALLOWANCE_MILLIS);
    AtomicLong allowance = reactor.shared("allowance " + folder.get(), AtomicLong.class, first);
    RemoteCacheClient.Access access = new RemoteCacheClient.Access(proxy, headers);
    return Optional.of(new RemoteCacheClient(folder.get(), writes, access, givenUp, allowance));
  }

  private static Optional<String> basic(@Nullable AuthenticationContext context) {
    try (context) {
      String user = context == null ? null : context.get(AuthenticationContext.USERNAME);
      if (context == null || user == null) {
        return Optional.empty();
      }
      String pair = user + ":" + Objects.toString(context.get(AuthenticationContext.PASSWORD), "");
      return Optional.of("Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }
  }

  /** The error does not repeat the value, which may hold a password. */
  private static URI folder(String text) {
    Matcher url = Pattern.compile("(?i)(https?)(://[^@?#]+?)/*").matcher(text);
    try {
      String scheme = url.matches() ? url.group(1).toLowerCase(Locale.ROOT) : "";
      URI folder = new URI(scheme.isEmpty() ? "" : scheme + url.group(2).replace(" ", "%20") + "/");
      if (folder.getHost() != null && folder.getPort() <= Character.MAX_VALUE) {
        return folder;
      }
    } catch (URISyntaxException _) {
      // Reported below.
    }
    throw new BuildException(
        "remoteCache must be an http or https address, with no user, password or query.\n"
            + "Credentials go into a <server> in settings.xml, with the id cuda-cache.");
  }
}
