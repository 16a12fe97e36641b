package io.ringstore.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.http.HttpPort;
import io.ringstore.v1.AdminServiceGrpc;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.SchemaServiceGrpc;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A node in this JVM with its HTTP port, alone in its cluster once that is founded. */
final class ObservedNode implements AutoCloseable {
  static final String TABLE = "ks.t";

  final NodeConfig config;
  final Node node;
  final HttpPort http;
  private final ManagedChannel channel;

  ObservedNode(Path directory, String... settings) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "name=only",
                "data_dir=" + directory,
                "listen=127.0.0.1:" + TestPorts.next(),
                "vnodes=8",
                "memory=576MiB",
                "request_timeout=30s"));
    all.addAll(List.of(settings));
    config = NodeConfig.load(null, Map.of(), all);
    node = Node.start(config);
    http = HttpPort.start(HostAndPort.fromParts("127.0.0.1", 0), node, config);
    channel =
        Grpc.newChannelBuilder(node.address(), InsecureChannelCredentials.create())
            .proxyDetector(target -> null)
            .build();
  }

  void found() {
    AdminServiceGrpc.newBlockingStub(channel).initCluster(InitClusterRequest.getDefaultInstance());
  }

  void createTable() {
    SchemaServiceGrpc.newBlockingStub(channel).createKeyspace(Requests.keyspace("ks", 1));
    SchemaServiceGrpc.newBlockingStub(channel).createTable(Requests.simpleTable(TABLE));
  }

  DataServiceGrpc.DataServiceBlockingStub data() {
    return DataServiceGrpc.newBlockingStub(channel);
  }

  HttpURLConnection call(String path) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + http.port() + path);
    return (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
  }

  int status(String path) throws IOException {
    return call(path).getResponseCode();
  }

  String text(String path) {
    try (InputStream body = call(path).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** By name, labels included. */
  Map<String, Double> metrics() {
    return Splitter.on('\n')
        .omitEmptyStrings()
        .splitToStream(text("/metrics"))
        .filter(line -> !line.startsWith("#"))
        .collect(
            Collectors.toMap(
                line -> line.substring(0, line.lastIndexOf(' ')),
                line ->
                    Double.valueOf(
                        line.substring(line.lastIndexOf(' ') + 1).replace("+Inf", "Infinity"))));
  }

  @Override
  public void close() {
    channel.shutdownNow();
    http.close();
    node.close();
  }
}
