package io.ringstore.server.runtime;

import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.ringstore.client.wire.Sockets;
import io.ringstore.storage.StoreThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** All of a node's threads but Ratis's and RocksDB's. Whoever queues work on them bounds it. */
public final class Threads {
  private static final int READERS_PER_LOOP = 4;
  private static final int BACKGROUND = 4;
  private static final long STOP_SECONDS = 30;

  private final EventLoopGroup data;
  private final EventLoopGroup control;
  private final List<ExecutorService> pools = new ArrayList<>();
  private final StoreThreads store;
  private final Executor files;

  /** {@code count} is the number of event loops, and also of writers. */
  public Threads(int count) {
    data = Sockets.eventLoops("loop", count);
    control = Sockets.eventLoops("control", 1);
    List<Executor> writers = IntStream.range(0, count).mapToObj(i -> pool("writer", 1)).toList();
    store =
        new StoreThreads(
            writers, pool("reader", READERS_PER_LOOP * count), pool("background", BACKGROUND));
    files = pool("files", 1);
  }

  public EventLoopGroup data() {
    return data;
  }

  public List<NettyLoop> dataLoops() {
    List<NettyLoop> loops = new ArrayList<>();
    for (EventExecutor loop : data) {
      loops.add(new NettyLoop((EventLoop) loop));
    }
    return loops;
  }

  public NettyLoop control() {
    return new NettyLoop(control.next());
  }

  public StoreThreads store() {
    return store;
  }

  public Executor files() {
    return files;
  }

  /** Stops them all, and says whether they did stop: only then may the store be closed. */
  public boolean stop() {
    boolean stopped = true;
    for (EventLoopGroup group : List.of(data, control)) {
      stopped &=
          group
              .shutdownGracefully(0, 1, TimeUnit.SECONDS)
              .awaitUninterruptibly(STOP_SECONDS, TimeUnit.SECONDS);
    }
    pools.forEach(ExecutorService::shutdown);
    for (ExecutorService pool : pools) {
      stopped &=
          Uninterruptibles.awaitTerminationUninterruptibly(pool, STOP_SECONDS, TimeUnit.SECONDS);
    }
    return stopped;
  }

  private Executor pool(String name, int size) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory(name, true),
            new ThreadPoolExecutor.DiscardPolicy());
    pools.add(pool);
    return pool;
  }
}
