package io.ringstore.server.metrics;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.server.disk.StartException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Answers {@code GET /metrics} in Prometheus's text format, on threads of its own. */
public final class MetricsServer implements AutoCloseable {
  private static final String PLAIN_TEXT = "text/plain; charset=utf-8";
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
  private static final int THREADS = 4;

  /** Past this many waiting requests, the JDK's server closes the connections of further ones. */
  private static final int MAX_WAITING = 64;

  private final HttpServer server;
  private final Supplier<Optional<ClusterNode>> member;

  /** Made at the first scrape, because loading Micrometer would slow every start. */
  private final Supplier<NodeMeters> meters = Suppliers.memoize(NodeMeters::new);

  private final ExecutorService threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MAX_WAITING),
          new ThreadFactoryBuilder().setNameFormat("http-%d").setDaemon(true).build());

  private MetricsServer(HttpServer server, Supplier<Optional<ClusterNode>> member) {
    this.server = server;
    this.member = member;
    server.setExecutor(threads);
    server.createContext("/", this::answer);
  }

  /**
   * Returns once the port is open, or throws {@link StartException}.
   *
   * @param member asked at each scrape: there is none before a cluster is founded, and another
   *     after a salvage
   */
  public static MetricsServer start(HostAndPort listen, Supplier<Optional<ClusterNode>> member) {
    HttpServer server;
    try {
      server = HttpServer.create(new InetSocketAddress(listen.getHost(), listen.getPort()), 0);
    } catch (IOException e) {
      throw new StartException(
          "cannot serve metrics on %s: %s; set http_listen to another address, or to nothing"
              .formatted(listen, e.getMessage()),
          e);
    }
    MetricsServer metrics = new MetricsServer(server, member);
    server.start();
    return metrics;
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!exchange.getRequestMethod().equals("GET")) {
        exchange.getResponseHeaders().set("Allow", "GET");
        exchange.sendResponseHeaders(HTTP_BAD_METHOD, -1);
      } else if (!exchange.getRequestURI().getPath().equals("/metrics")) {
        send(exchange, HTTP_NOT_FOUND, PLAIN_TEXT, "The metrics are at /metrics.\n");
      } else {
        scrape(exchange);
      }
    }
  }

  private void scrape(HttpExchange exchange) throws IOException {
    try {
      Optional<Reading> reading = member.get().map(Reading::of);
      send(exchange, HTTP_OK, PROMETHEUS_TEXT, reading.map(r -> meters.get().render(r)).orElse(""));
    } catch (CompletionException e) {
      send(exchange, HTTP_UNAVAILABLE, PLAIN_TEXT, "The node did not report: " + e.getCause());
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
