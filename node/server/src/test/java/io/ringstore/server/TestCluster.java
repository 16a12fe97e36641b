package io.ringstore.server;

import static io.ringstore.server.Requests.keyspace;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.InitClusterResponse;
import io.ringstore.v1.NodeStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Nodes in this JVM, on loopback sockets and a temporary directory. */
final class TestCluster implements AutoCloseable {
  final Path root;
  final List<TestNode> nodes = new ArrayList<>();

  TestCluster() {
    try {
      root = Files.createTempDirectory("ringstore-test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts a node that is in no cluster yet. */
  @CanIgnoreReturnValue
  TestNode add(String... settings) {
    String name = "node" + (nodes.size() + 1);
    TestNode node = new TestNode(name, root.resolve(name), List.of(settings));
    nodes.add(node);
    node.start();
    return node;
  }

  /** Founds a cluster of three, with a keyspace "ks" that is on all of them. */
  void foundThree(String... settings) {
    for (int i = 0; i < 3; i++) {
      add(settings);
    }
    init(node(0));
    node(0).schema().createKeyspace(keyspace("ks", 3));
  }

  @CanIgnoreReturnValue
  InitClusterResponse init(TestNode through) {
    return through
        .admin()
        .initCluster(
            InitClusterRequest.newBuilder()
                .addAllAddresses(Lists.transform(nodes, TestNode::address))
                .build());
  }

  TestNode node(int index) {
    return nodes.get(index);
  }

  List<TestNode> running() {
    return nodes.stream().filter(TestNode::isRunning).toList();
  }

  void stop(TestNode node) {
    node.stop();
    awaitSettled();
  }

  void start(TestNode node) {
    node.start();
    awaitSettled();
  }

  /** Waits until each running node serves, and knows which of the others are running. */
  private void awaitSettled() {
    for (TestNode node : running()) {
      await(
          node.name + " to know who is up",
          () ->
              node.health() == ServingStatus.SERVING
                  && node.status().stream()
                      .filter(NodeStatus::getUp)
                      .map(status -> status.getMember().getName())
                      .sorted()
                      .toList()
                      .equals(Lists.transform(running(), each -> each.name)));
    }
  }

  static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait for " + what).isPositive();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
  }

  @Override
  public void close() throws IOException {
    nodes.forEach(TestNode::stop);
    MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
