package io.ringstore.server;

import static io.ringstore.server.Requests.delete;
import static io.ringstore.server.Requests.get;
import static io.ringstore.server.Requests.message;
import static io.ringstore.server.Requests.number;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.Requests.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.ringstore.server.disk.StartException;
import io.ringstore.v1.AlterTableRequest;
import io.ringstore.v1.BatchMutateRequest;
import io.ringstore.v1.CheckRequest;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.Result;
import io.ringstore.v1.Row;
import io.ringstore.v1.ScanRequest;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Node C comes back with a disk that is behind, old or damaged. */
@Timeout(300)
class ReturningNodeTest {
  private static final String TABLE = "ks.t";
  private static final int ROWS = 200;

  @AutoClose private final TestCluster cluster = new TestCluster();
  private TestNode a;
  private TestNode c;

  @BeforeEach
  void fill() {
    cluster.foundThree("purge_delay=1s", "repair_interval=50ms");
    a = cluster.node(0);
    c = cluster.node(2);
    a.schema().createTable(simpleTable(TABLE));
    BatchMutateRequest.Builder rows = BatchMutateRequest.newBuilder();
    IntStream.range(0, ROWS)
        .forEach(k -> rows.addRequests(put(TABLE, k, valueOf(k), Consistency.ALL)));
    assertThat(a.data().batchMutate(rows.build()).getResultsList()).allMatch(Result::hasMutate);
  }

  @Test
  void nothingOldShowsOfATableOrColumnThatWasDroppedAndCreatedAgain() {
    a.schema().createTable(simpleTable("ks.altered"));
    a.data().mutate(put("ks.altered", 1, "old", Consistency.ALL));
    cluster.stop(c);
    a.schema().dropTable(DropTableRequest.newBuilder().setName(TABLE).build());
    a.schema().createTable(simpleTable(TABLE));
    a.data().mutate(put(TABLE, -1, "new", Consistency.QUORUM));
    a.schema()
        .alterTable(
            message(
                AlterTableRequest.class,
                "name: 'ks.altered' drop_columns: 'v' add_columns { name: 'v' type: 'text' }"));
    cluster.start(c);

    for (Consistency level : List.of(Consistency.ONE, Consistency.ALL)) {
      assertThat(c.read(TABLE, 1, level)).isNull();
      assertThat(c.data().get(get("ks.altered", 1, level)).getRow().getValuesList())
          .containsExactly(number(1), Requests.NULL);
    }
    assertThat(
            c.data()
                .scan(
                    ScanRequest.newBuilder()
                        .setTable(TABLE)
                        .setConsistency(Consistency.ALL)
                        .build())
                .getRowsList())
        .map(Row::getValuesList)
        .containsExactly(List.of(number(-1), text("new")));
    TestCluster.await("the replicas to agree", this::replicasAgree);
  }

  @Test
  void aCopyOfTheDiskFromBeforeAPurgeIsRefusedNamingTheReplaceCommand() throws IOException {
    Path copy = cluster.root.resolve("copy");
    cluster.stop(c);
    try (Stream<Path> files = Files.walk(c.directory)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(c.directory.relativize(file)));
      }
    }
    cluster.start(c);
    a.data().mutate(delete(TABLE, 1, Consistency.ALL));
    TestCluster.await(
        "the purge",
        () ->
            a.status().stream()
                .allMatch(node -> node.hasLoad() && node.getLoad().getTombstones() == 0));
    cluster.stop(c);
    Files.move(c.directory, cluster.root.resolve("current"));
    Files.move(copy, c.directory);

    c.start();

    assertThat(c.awaitRefusal()).contains("older copy", "--replace node3");
    assertThat(a.read(TABLE, 1, Consistency.QUORUM)).isNull();
    cluster.nodes.forEach(TestNode::stop);
    assertThatThrownBy(c::start)
        .isInstanceOf(StartException.class)
        .hasMessageContaining("--replace node3");
  }

  @ParameterizedTest
  @ValueSource(strings = {".sst", ".log"})
  void aFlippedByteIsNeverServedAndTheReplicaIsRebuiltUnprompted(String suffix) throws IOException {
    c.stop();
    if (suffix.equals(".sst")) {
      c.start(); // Opening the database moves its log into a table.
      c.stop();
    }
    flipAByteOf(valueOf(ROWS / 2), suffix);
    cluster.start(c);

    for (int k = 0; k < ROWS; k++) {
      assertThat(readThroughC(k)).isEqualTo(valueOf(k));
    }
    TestCluster.await(
        "the rebuild",
        () ->
            Arrays.stream(c.directory.toFile().list())
                    .anyMatch(name -> name.startsWith("rows.damaged-"))
                && a.status().stream()
                    .allMatch(
                        node ->
                            node.getLoad().getRows() == ROWS
                                && node.getLoad().getHealing().getRebuildingRanges() == 0));
    TestCluster.await("the replicas to agree", this::replicasAgree);

    cluster.node(0).stop();
    cluster.stop(cluster.node(1));
    for (int k = 0; k < ROWS; k++) {
      assertThat(c.read(TABLE, k, Consistency.ONE)).isEqualTo(valueOf(k));
    }
  }

  /** C closes its port while it salvages its store. */
  private String readThroughC(int k) {
    AtomicReference<String> value = new AtomicReference<>();
    TestCluster.await(
        "C to answer",
        () -> {
          try {
            value.set(c.read(TABLE, k, Consistency.ONE));
            return true;
          } catch (StatusRuntimeException e) {
            assertThat(e.getStatus().getCode())
                .isIn(Status.Code.UNAVAILABLE, Status.Code.CANCELLED);
            c.channel().resetConnectBackoff();
            return false;
          }
        });
    return value.get();
  }

  private boolean replicasAgree() {
    return a.admin().check(CheckRequest.getDefaultInstance()).getProblemsList().isEmpty();
  }

  private void flipAByteOf(String value, String suffix) throws IOException {
    try (Stream<Path> files = Files.list(c.directory.resolve("rows"))) {
      Path file =
          Iterables.getOnlyElement(files.filter(each -> each.toString().endsWith(suffix)).toList());
      byte[] bytes = Files.readAllBytes(file);
      bytes[Bytes.indexOf(bytes, value.substring(0, 8).getBytes(UTF_8))] ^= 1;
      Files.write(file, bytes);
    }
  }

  /** Text that does not compress, so that it can be found in a file. */
  private static String valueOf(int k) {
    return new BigInteger(1000, new Random(k)).toString(36);
  }
}
