package io.ringstore.client;

import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.ringstore.v1.AdminServiceGrpc;
import io.ringstore.v1.Call;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.GetClusterRequest;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Result;
import io.ringstore.v1.SchemaServiceGrpc;
import io.ringstore.v1.Table;
import io.ringstore.v1.TruncateTableRequest;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** A gRPC server on a real socket that answers as a test tells it to. */
final class ScriptedNode {
  final List<Call> calls = new CopyOnWriteArrayList<>();
  final AtomicInteger schemaCalls = new AtomicInteger();

  /** Answers a call; null leaves it unanswered. */
  volatile Function<Call, Result.Builder> script = ScriptedCluster::succeed;

  volatile Consumer<StreamObserver<Table>> schemaScript =
      answer -> {
        answer.onNext(Table.getDefaultInstance());
        answer.onCompleted();
      };

  /** Keeps its connections but says nothing, as a stopped process does. */
  volatile boolean frozen;

  volatile boolean trustsClock = true;

  /** The cluster that it is in, if not the scripted one. */
  volatile Cluster foreign;

  /** How many more streams it refuses, as a proxy does whose chosen node is dead. */
  final AtomicInteger turnsAway = new AtomicInteger();

  /** The affinity header of each call and stream; "" if it had none. */
  final Set<String> affinityKeys = ConcurrentHashMap.newKeySet();

  private final ScriptedCluster cluster;
  private volatile Server server;
  private int port;

  ScriptedNode(ScriptedCluster cluster) throws IOException {
    this.cluster = cluster;
    start();
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  void start() throws IOException {
    server =
        NettyServerBuilder.forAddress(
                new InetSocketAddress(InetAddresses.forString("127.0.0.1"), port))
            .directExecutor()
            .intercept(new Headers())
            .addService(new Data())
            .addService(new Admin())
            .addService(new Schema())
            .build();
    server.start(); // After the assignment: the first call reads the field.
    port = server.getPort();
  }

  /** Answers nothing from now on, and soon breaks every connection. A script may call it. */
  void crash() {
    server.shutdownNow();
  }

  void stop() throws InterruptedException {
    server.shutdownNow().awaitTermination();
  }

  private boolean answers() {
    return !frozen && !server.isShutdown();
  }

  private Cluster metadata() {
    return foreign == null ? cluster.metadata : foreign;
  }

  private final class Headers implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      affinityKeys.add(Strings.nullToEmpty(headers.get(Affinity.HEADER)));
      if (turnsAway.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
        return next.startCall(call, headers);
      }
      call.close(Status.UNAVAILABLE.withDescription("no healthy upstream"), new Metadata());
      return new ServerCall.Listener<>() {};
    }
  }

  private final class Data extends DataServiceGrpc.DataServiceImplBase {
    @Override
    public StreamObserver<PipelineRequest> pipeline(StreamObserver<PipelineResponse> out) {
      send(out, PipelineResponse.newBuilder());
      return new StreamObserver<>() {
        @Override
        public void onNext(PipelineRequest frame) {
          PipelineResponse.Builder reply = PipelineResponse.newBuilder();
          for (Call call : frame.getCallsList()) {
            calls.add(call);
            cluster.calls.add(call);
            Result.Builder result = answers() ? script.apply(call) : null;
            if (result != null) {
              reply.addResults(result.setId(call.getId()));
            }
          }
          send(out, reply);
        }

        @Override
        public void onError(Throwable error) {}

        @Override
        public void onCompleted() {
          out.onCompleted();
        }
      };
    }

    private void send(StreamObserver<PipelineResponse> out, PipelineResponse.Builder frame) {
      if (answers()) {
        frame.setTimeMicros(trustsClock ? cluster.timeMicros() : 0);
        out.onNext(frame.setClusterId(metadata().getId()).setEpoch(metadata().getEpoch()).build());
      }
    }
  }

  private final class Admin extends AdminServiceGrpc.AdminServiceImplBase {
    @Override
    public void getCluster(GetClusterRequest request, StreamObserver<Cluster> answer) {
      if (answers()) {
        answer.onNext(metadata());
        answer.onCompleted();
      }
    }
  }

  private final class Schema extends SchemaServiceGrpc.SchemaServiceImplBase {
    @Override
    public void getTable(GetTableRequest request, StreamObserver<Table> answer) {
      run(answer);
    }

    @Override
    public void truncateTable(TruncateTableRequest request, StreamObserver<Table> answer) {
      run(answer);
    }

    private void run(StreamObserver<Table> answer) {
      schemaCalls.incrementAndGet();
      if (answers()) {
        schemaScript.accept(answer);
      }
    }
  }
}
