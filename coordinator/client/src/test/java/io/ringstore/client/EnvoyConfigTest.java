package io.ringstore.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.gson.Gson;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.envoyproxy.envoy.config.bootstrap.v3.Bootstrap;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import io.envoyproxy.envoy.config.listener.v3.Listener;
import io.envoyproxy.envoy.config.route.v3.Route;
import io.envoyproxy.envoy.config.route.v3.RouteAction;
import io.envoyproxy.envoy.extensions.filters.http.router.v3.Router;
import io.envoyproxy.envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager;
import io.envoyproxy.envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate;
import io.envoyproxy.envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext;
import io.envoyproxy.envoy.extensions.upstreams.http.v3.HttpProtocolOptions;
import io.ringstore.peer.v1.PeerServiceGrpc;
import io.ringstore.ring.EnvoyRing;
import io.ringstore.v1.DataServiceGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Holds {@code config/envoy.yaml} to Envoy's published protos, and to what the client does. */
class EnvoyConfigTest {
  private static final Path FILE = Path.of("../../config/envoy.yaml");

  @Test
  void itsRingIsTheClients() throws IOException {
    Bootstrap config = parse(Files.readString(FILE));
    Cluster cluster = config.getStaticResources().getClusters(0);

    assertThat(cluster.getLbPolicy()).isEqualTo(Cluster.LbPolicy.RING_HASH);
    assertThat(cluster.getRingHashLbConfig().getMinimumRingSize().getValue())
        .isEqualTo(EnvoyRing.DEFAULT_MINIMUM_SIZE);
    assertThat(cluster.getRingHashLbConfig().getHashFunction())
        .isEqualTo(Cluster.RingHashLbConfig.HashFunction.XX_HASH);
    assertThat(cluster.getHealthChecks(0).hasGrpcHealthCheck()).isTrue();
    assertThat(route(config).getRoute().getCluster()).isEqualTo(cluster.getName());
    assertThat(route(config).getRoute().getHashPolicyList())
        .map(policy -> policy.getHeader().getHeaderName())
        .containsExactly(Affinity.HEADER.name());
  }

  @Test
  void itEndsNoStreamAndRepeatsNoCallThatANodeMayHaveSeen() throws IOException {
    Bootstrap config = parse(Files.readString(FILE));
    RouteAction action = route(config).getRoute();

    // Zero turns each off; absent, they are 15 seconds and 5 minutes.
    assertThat(action.hasTimeout() && manager(config).hasStreamIdleTimeout()).isTrue();
    assertThat(List.of(action.getTimeout(), manager(config).getStreamIdleTimeout()))
        .containsOnly(com.google.protobuf.Duration.getDefaultInstance());
    assertThat(action.getRetryPolicy().getRetryOn()).isEqualTo("connect-failure,refused-stream");
  }

  @Test
  void itListensOnLoopbackAndPassesOnThePublicServicesAlone() throws IOException {
    Bootstrap config = parse(Files.readString(FILE));
    String paths = route(config).getMatch().getSafeRegex().getRegex();

    assertThat(config.hasAdmin()).isFalse();
    assertThat(listener(config).getAddress().getSocketAddress().getAddress())
        .isEqualTo("127.0.0.1");
    assertThat("/" + DataServiceGrpc.getPipelineMethod().getFullMethodName()).matches(paths);
    assertThat("/grpc.health.v1.Health/Check").matches(paths);
    assertThat("/" + PeerServiceGrpc.getJoinMethod().getFullMethodName()).doesNotMatch(paths);
  }

  @Test
  void itsLinesForTlsParseToo() throws IOException {
    Bootstrap config = parse(Files.readString(FILE).replaceAll("(?m)^#tls", "    "));
    Cluster cluster = config.getStaticResources().getClusters(0);

    assertThat(listener(config).getFilterChains(0).hasTransportSocket()).isTrue();
    assertThat(cluster.getHealthChecks(0).getGrpcHealthCheck().getInitialMetadataList())
        .map(option -> option.getHeader().getKey())
        .containsExactly(Credentials.HEADER.name());
    UpstreamTlsContext upstream =
        cluster.getTransportSocket().getTypedConfig().unpack(UpstreamTlsContext.class);
    assertThat(upstream.getCommonTlsContext().getValidationContext().hasTrustedCa()).isTrue();
    assertThat(upstream.getCommonTlsContext().getTlsCertificatesList())
        .as("a certificate, which could make its callers peers")
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"minimum_ring_size, min_ring_size", "RING_HASH, RINGHASH", "stat_prefix, prefix"})
  void aMistakeDoesNotParse(String right, String wrong) throws IOException {
    String mistaken = Files.readString(FILE).replace(right, wrong);

    assertThatThrownBy(() -> parse(mistaken))
        .isInstanceOf(InvalidProtocolBufferException.class)
        .hasMessageContaining(wrong);
  }

  /** An unknown field, enum value or extension is an error, as it is for Envoy. */
  private static Bootstrap parse(String yaml) throws InvalidProtocolBufferException {
    JsonFormat.TypeRegistry extensions =
        JsonFormat.TypeRegistry.newBuilder()
            .add(HttpConnectionManager.getDescriptor())
            .add(Router.getDescriptor())
            .add(PreviousHostsPredicate.getDescriptor())
            .add(HttpProtocolOptions.getDescriptor())
            .add(UpstreamTlsContext.getDescriptor())
            .build();
    Object tree = new Load(LoadSettings.builder().build()).loadFromString(yaml);
    Bootstrap.Builder config = Bootstrap.newBuilder();
    JsonFormat.parser().usingTypeRegistry(extensions).merge(new Gson().toJson(tree), config);
    return config.build();
  }

  private static Listener listener(Bootstrap config) {
    return Iterables.getOnlyElement(config.getStaticResources().getListenersList());
  }

  private static HttpConnectionManager manager(Bootstrap config) throws IOException {
    return listener(config)
        .getFilterChains(0)
        .getFilters(0)
        .getTypedConfig()
        .unpack(HttpConnectionManager.class);
  }

  private static Route route(Bootstrap config) throws IOException {
    return Iterables.getOnlyElement(
        manager(config).getRouteConfig().getVirtualHosts(0).getRoutesList());
  }
}
