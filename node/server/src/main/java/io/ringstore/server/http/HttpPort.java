package io.ringstore.server.http;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.net.HostAndPort;
import com.google.common.net.HttpHeaders;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.ringstore.model.failure.Refusal;
import io.ringstore.server.Node;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.StartException;
import io.ringstore.server.metrics.Metrics;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** Serves a node's probes to anyone, and its metrics and status page to those who may observe. */
public final class HttpPort implements AutoCloseable {
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
  private static final Duration REPORT_TIMEOUT = Duration.ofSeconds(5);

  /** The page may load only from this port, and no string can become markup or code. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private final HttpServer server;
  private final Node node;
  private final Supplier<Metrics> metrics;
  private final Supplier<StatusPage> page;
  private final RequestThreads threads = new RequestThreads();

  private HttpPort(HttpServer server, Node node, NodeConfig config) {
    this.server = server;
    this.node = node;
    metrics = Suppliers.memoize(() -> new Metrics(config, node::certificateExpiry));
    page = Suppliers.memoize(() -> new StatusPage(node::presence, REPORT_TIMEOUT));
    server.setExecutor(threads);
    server.createContext("/", this::handle);
  }

  /** Returns once the port is open, or throws {@link StartException}. */
  public static HttpPort start(HostAndPort listen, Node node, NodeConfig config) {
    HttpServer server;
    try {
      server = bind(new InetSocketAddress(listen.getHost(), listen.getPort()), node.httpTls());
    } catch (IOException e) {
      throw new StartException(
          "cannot serve metrics on %s: %s; set http_listen to another address, or to nothing"
              .formatted(listen, e.getMessage()),
          e);
    }
    HttpPort port = new HttpPort(server, node, config);
    server.start();
    return port;
  }

  private static HttpServer bind(InetSocketAddress address, Optional<SSLContext> tls)
      throws IOException {
    if (tls.isEmpty()) {
      return HttpServer.create(address, 0);
    }
    HttpsServer server = HttpsServer.create(address, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls.get()));
    return server;
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.close();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Headers headers = exchange.getResponseHeaders();
      if (!exchange.getRequestMethod().equals("GET")) {
        headers.set(HttpHeaders.ALLOW, "GET");
        exchange.sendResponseHeaders(HTTP_BAD_METHOD, -1);
        return;
      }
      Answer answer = answer(exchange);
      if (answer.status() == HTTP_UNAUTHORIZED) {
        headers.set(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"Ringstore\"");
      }
      headers.set(HttpHeaders.CONTENT_TYPE, answer.type());
      headers.set(HttpHeaders.CONTENT_SECURITY_POLICY, POLICY);
      headers.set(HttpHeaders.X_CONTENT_TYPE_OPTIONS, "nosniff");
      headers.set(HttpHeaders.CACHE_CONTROL, "no-store");
      byte[] body = answer.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Answer answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.equals("/livez") || path.equals("/readyz")) {
      return path.equals("/livez") || node.presence().isReady()
          ? Answer.text(HTTP_OK, "ok")
          : Answer.text(HTTP_UNAVAILABLE, "not ready");
    }
    if (!node.mayObserve(
        Authorization.tokenIn(exchange.getRequestHeaders().getFirst(HttpHeaders.AUTHORIZATION)),
        exchange.getRemoteAddress(),
        "GET " + path)) {
      return Answer.text(
          HTTP_UNAUTHORIZED,
          "give a valid token, as a bearer token or as the password of any user name");
    }
    try {
      return path.equals("/metrics")
          ? new Answer(
              HTTP_OK, PROMETHEUS_TEXT, metrics.get().scrape(node.presence(), REPORT_TIMEOUT))
          : page.get()
              .answer(path)
              .orElseGet(
                  () ->
                      Answer.text(
                          HTTP_NOT_FOUND, "this port serves /, /metrics, /livez and /readyz"));
    } catch (Refusal refusal) {
      return Answer.text(HTTP_UNAVAILABLE, refusal.failure().getMessage());
    } catch (CompletionException e) {
      return Answer.text(HTTP_UNAVAILABLE, "the node did not report: " + e.getCause());
    }
  }
}
