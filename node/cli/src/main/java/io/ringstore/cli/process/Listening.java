package io.ringstore.cli.process;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Finds out where a node could listen, by binding. It contacts nobody. */
public final class Listening {
  private Listening() {}

  public static boolean isPossible(String host, int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(host, port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
