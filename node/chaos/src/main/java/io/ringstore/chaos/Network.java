package io.ringstore.chaos;

import static io.ringstore.chaos.Programs.run;

import io.ringstore.client.wire.Sockets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A star of network namespaces. This process's own is the router, and has the clients; node N is
 * alone in another, at the end of the link {@code nodeN}. No link leads anywhere else.
 */
final class Network {
  /** What a cut in one direction drops. */
  enum Cut {
    /** Soon stalls connections of either direction, for want of acknowledgements. */
    EVERY_PACKET(""),
    /** Leaves the connections that the other node makes working. */
    OWN_CALLS("ipproto tcp dport " + Sockets.DEFAULT_PORT + " ");

    final String selector;

    Cut(String selector) {
      this.selector = selector;
    }
  }

  private Network() {}

  static void startRouter() throws IOException {
    Files.writeString(Path.of("/proc/sys/net/ipv4/ip_forward"), "1");
  }

  static String ipOf(int node) {
    return subnet(node) + ".2";
  }

  /** Makes a node's namespace, which the file {@code namespace} then stands for. */
  static void attach(int node, Path namespace) throws IOException, InterruptedException {
    String gateway = subnet(node) + ".1";
    Files.createFile(namespace);
    run("unshare --net=%s true", namespace);
    run("ip link add node%s type veth peer name eth0 netns %s", node, namespace);
    run("ip address add %s/24 dev node%s", gateway, node);
    run("ip link set node%s up", node);
    run("nsenter --net=%s ip link set lo up", namespace);
    run("nsenter --net=%s ip address add %s/24 dev eth0", namespace, ipOf(node));
    run("nsenter --net=%s ip link set eth0 up", namespace);
    run("nsenter --net=%s ip route add default via %s", namespace, gateway);
  }

  /** Silently drops what one node sends to another. */
  static Undo cut(int from, int to, Cut what) throws IOException, InterruptedException {
    String rule = " from %s to %s " + what.selector + "blackhole";
    run("ip rule add" + rule, ipOf(from), ipOf(to));
    return () -> run("ip rule del" + rule, ipOf(from), ipOf(to));
  }

  /** Makes all that goes to a node, from clients too, wait in a queue of up to two seconds. */
  static Undo congest(int node, int kilobitsPerSecond) throws IOException, InterruptedException {
    run(
        "tc qdisc add dev node%s root tbf rate %skbit burst 4k latency 2s",
        node, kilobitsPerSecond);
    return () -> run("tc qdisc del dev node%s root", node);
  }

  private static String subnet(int node) {
    return "10." + node / 256 + "." + node % 256;
  }
}
