package io.ringstore.cluster.sim;

import io.ringstore.checker.Action;
import io.ringstore.checker.Answer;
import io.ringstore.checker.Change;
import io.ringstore.checker.Guard;
import io.ringstore.cluster.NodeSettings;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A simulated cluster with a linearizable table. Nodes 1, 2 and 3 are replicas A, B and C. */
abstract class WithOrderedTable extends WithOperator {
  static final Action READ = new Action.Get(0);
  static final Action.Write INCREMENT = Action.Write.of(new Change.Add(0, 1));
  static final Answer APPLIED = new Answer.Applied(List.of());
  static final Answer NOTHING = new Answer.Found(Map.of());

  OrderedClients clients = new OrderedClients(cluster, "");

  @Override
  void use(int nodes, int replicas, NodeSettings settings) {
    super.use(nodes, replicas, settings);
    clients = new OrderedClients(cluster, "");
  }

  static Action insert(long value) {
    return Action.Write.when(Guard.absent(0), new Change.Put(0, value));
  }

  static Answer found(long value) {
    return new Answer.Found(Map.of(0, value));
  }

  static boolean isOfARound(Request request) {
    return request.hasPrepare() || request.hasAccept() || request.hasWrite();
  }

  /** Hands a replica a request, as if its sender had the newest metadata. */
  Verdict deliverLate(int replica, Request request) {
    SimProcess process = cluster.node(replica).process;
    Request current = request.toBuilder().setEpoch(cluster.metadata().epoch()).build();
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    process.loop.execute(() -> process.lane.serve(replica, current, reply::complete));
    return cluster.await(reply).getVerdict();
  }
}
