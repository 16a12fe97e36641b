package io.ringstore.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.ringstore.peer.v1.Hello;
import io.ringstore.peer.v1.PeerServiceGrpc;
import io.ringstore.peer.v1.ReplyFrame;
import io.ringstore.peer.v1.RequestFrame;
import io.ringstore.v1.Member;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A member of another release opens a link. Every release so far speaks only version 1. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class PeerProtocolTest {
  @ParameterizedTest
  @CsvSource({"1, 1", "1, 2"})
  void aPeerWithAVersionInCommonIsLetIn(int oldest, int newest, TestCluster cluster)
      throws Exception {
    assertThat(link(cluster, oldest, newest).getCode()).isEqualTo(Status.Code.OK);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "2, 3"})
  void aPeerWithNoneIsRefusedAndToldWhy(int oldest, int newest, TestCluster cluster)
      throws Exception {
    Status status = link(cluster, oldest, newest);

    assertThat(status.getCode()).isEqualTo(Status.Code.FAILED_PRECONDITION);
    assertThat(status.getDescription())
        .contains("versions " + newest + " and 1", "one release at a time");
  }

  /** How a link from node2 to node1 ends, which only says hello. */
  private static Status link(TestCluster cluster, int oldest, int newest) throws Exception {
    Member from = own(cluster.node(1));
    Hello.Builder hello =
        Hello.newBuilder()
            .setOldestProtocol(oldest)
            .setProtocol(newest)
            .setClusterId(cluster.node(1).member().membership().metadata().cluster().getId())
            .setFrom(from.getNumber())
            .setFromId(from.getId())
            .setFromAddress(from.getAddress())
            .setToId(own(cluster.node(0)).getId());
    CompletableFuture<Status> end = new CompletableFuture<>();
    StreamObserver<RequestFrame> link =
        PeerServiceGrpc.newStub(cluster.node(0).channel())
            .link(
                new StreamObserver<>() {
                  @Override
                  public void onNext(ReplyFrame frame) {}

                  @Override
                  public void onError(Throwable error) {
                    end.complete(Status.fromThrowable(error));
                  }

                  @Override
                  public void onCompleted() {
                    end.complete(Status.OK);
                  }
                });
    link.onNext(RequestFrame.newBuilder().setHello(hello).build());
    link.onCompleted();
    return end.get();
  }

  private static Member own(TestNode node) {
    var view = node.member().membership();
    return view.metadata().member(view.self());
  }
}
