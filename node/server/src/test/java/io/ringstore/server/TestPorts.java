package io.ringstore.server;

import com.google.common.collect.Iterators;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Iterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ports that stay free while their node is stopped: each test JVM has its own span, below those
 * that the system hands out.
 */
final class TestPorts {
  private static final int SPAN = 1_000;
  private static final int FIRST = 11_000 + SPAN * Integer.getInteger("fork", 0);
  private static final Iterator<Integer> PORTS =
      Iterators.cycle(IntStream.range(FIRST, FIRST + SPAN).boxed().toList());

  private TestPorts() {}

  static synchronized int next() {
    return Stream.generate(PORTS::next)
        .limit(SPAN)
        .filter(TestPorts::isFree)
        .findFirst()
        .orElseThrow();
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
