package io.ringstore.server;

import static io.ringstore.server.Requests.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.http.HttpPort;
import io.ringstore.v1.RevokeTokenRequest;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureHttpPortTest {
  private SSLSocketFactory sockets;
  private int port;

  @Test
  void onlyTheProbesNeedNoToken(@TempDir Path dir) throws Exception {
    NodeConfig config = NodeConfig.load(null, Map.of(), List.of("name=node1", "data_dir=" + dir));
    try (SecureCluster cluster = new SecureCluster(dir);
        HttpPort http =
            HttpPort.start(HostAndPort.fromParts("127.0.0.1", 0), cluster.add("node1"), config)) {
      port = http.port();
      sockets = trusting(cluster);
      assertThat(status("/livez", null)).isEqualTo(200);
      assertThat(status("/readyz", null)).isEqualTo(503);
      assertThat(status("/metrics", null)).isEqualTo(401);

      RingstoreClient admin = cluster.found();
      admin.schema().createKeyspace(Requests.keyspace("ks", 1));
      String monitor = SecureCluster.token(admin, "watcher", "MONITOR *");
      String reader = SecureCluster.token(admin, "reader", "READ ks");
      String basic = Base64.getEncoder().encodeToString(("anyone:" + monitor).getBytes(UTF_8));
      assertThat(status("/readyz", null)).isEqualTo(200);
      for (String path : List.of("/", "/page.js", "/status.json", "/ring.json", "/metrics")) {
        assertThat(status(path, null)).as(path).isEqualTo(401);
        assertThat(status(path, "Bearer " + monitor + "x")).as(path).isEqualTo(401);
        assertThat(status(path, "Bearer " + reader)).as(path).isEqualTo(401);
        assertThat(status(path, "Bearer " + monitor)).as(path).isEqualTo(200);
        assertThat(status(path, "Basic " + basic)).as(path).isEqualTo(200);
      }
      assertThat(status("/livez/../metrics", null)).isEqualTo(401);
      assertThatThrownBy(() -> call("http", "/livez").getInputStream().close())
          .isInstanceOf(IOException.class);

      admin.access().revokeToken(message(RevokeTokenRequest.class, "name: 'watcher'"));
      long failures = cluster.nodes.get(0).presence().requests().failures();
      assertThat(status("/metrics", "Bearer " + monitor)).isEqualTo(401);
      assertThat(status("/" + monitor, "Bearer " + monitor)).isEqualTo(401);
      assertThat(status("/metrics", null)).isEqualTo(401);
      assertThat(cluster.nodes.get(0).presence().requests().failures()).isEqualTo(failures + 2);
      assertThat(cluster.log)
          .anyMatch(
              line -> line.matches(".*:null,.from.:.127.0.0.1:.*GET /metrics.*UNAUTHENTICATED.*"))
          .anyMatch(line -> line.matches(".*.who.:.reader.*GET /ring.json.*PERMISSION_DENIED.*"));
      assertThat(cluster.log).noneMatch(line -> line.contains(monitor));
    }
  }

  private int status(String path, String authorization) throws IOException {
    HttpsURLConnection call = (HttpsURLConnection) call("https", path);
    call.setSSLSocketFactory(sockets);
    if (authorization != null) {
      call.setRequestProperty("Authorization", authorization);
    }
    return call.getResponseCode();
  }

  private HttpURLConnection call(String scheme, String path) throws IOException {
    URI uri = URI.create(scheme + "://127.0.0.1:" + port + path);
    return (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
  }

  private static SSLSocketFactory trusting(SecureCluster cluster) throws Exception {
    KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
    roots.load(null, null);
    roots.setCertificateEntry("root", cluster.company.root);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context.getSocketFactory();
  }
}
