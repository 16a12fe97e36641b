package io.ringstore.chaos;

import io.ringstore.chaos.Network.Cut;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** One line of faults: each lasts some seconds, and a calm follows. Several lines overlap. */
final class Faults {
  /** Begins a fault. The hosts are in a random order. */
  interface Fault {
    Undo begin(Faults line, List<Host> hosts) throws IOException, InterruptedException;
  }

  static final List<Fault> OF_PROCESSES =
      List.of(
          (line, hosts) -> line.kill("kill -9 of one", hosts.subList(0, 1)),
          (line, hosts) -> line.kill("kill -9 of several", hosts.subList(0, line.between(2, 3))),
          (line, hosts) -> line.kill("kill -9 of all", hosts),
          (line, hosts) -> line.freeze(hosts.subList(0, 1)),
          (line, hosts) -> line.freeze(hosts.subList(0, line.between(1, 2))));

  static final List<Fault> OF_THE_NETWORK =
      List.of(
          (line, hosts) -> line.partition(hosts, 1, hosts.size()),
          (line, hosts) -> line.partition(hosts, 2, hosts.size()),
          (line, hosts) -> line.partition(hosts, 2, 3),
          (line, hosts) -> line.partitionOneWay(hosts, Cut.EVERY_PACKET),
          (line, hosts) -> line.partitionOneWay(hosts, Cut.OWN_CALLS),
          Faults::delay);

  static final List<Fault> OF_HARDWARE =
      List.of(
          Faults::skewOneClock,
          Faults::skewAllClocksWithinBounds,
          Faults::fillDisk,
          Faults::slowSyncs,
          Faults::failSyncs);

  /** Half of what the nodes allow between two clocks, less some room for measuring it. */
  private static final int TOLERATED_SKEW_MILLIS = 110;

  private final Site site;
  private final Timetable timetable;
  private final Random random;
  private final Deck<Fault> deck;
  private String present = "";

  Faults(Site site, Timetable timetable, Random random, List<Fault> kinds) {
    this.site = site;
    this.timetable = timetable;
    this.random = random;
    this.deck = new Deck<>(kinds, random);
  }

  /** Returns at the run's end, with no fault left. */
  void run() throws IOException, InterruptedException {
    while (timetable.pause(between(5_000, 30_000))) {
      // A generator of its own, so that the number of hosts does not change the later faults.
      List<Host> hosts = site.hosts();
      Collections.shuffle(hosts, new Random(random.nextLong()));
      Undo undo = deck.next().begin(this, hosts);
      var unused = timetable.pause(between(1_000, 15_000));
      undo.run();
      timetable.say("over: " + present);
    }
  }

  /** Every other time, the power goes too. */
  private Undo kill(String kind, List<Host> hosts) throws IOException, InterruptedException {
    boolean power = random.nextBoolean();
    announce(kind, hosts + (power ? ", losing what was not synced" : ""));
    List<Undo> undo = new ArrayList<>();
    for (Host host : hosts) {
      undo.add(power ? host.cutPower() : host.kill());
    }
    return Undo.all(undo);
  }

  private Undo freeze(List<Host> hosts) throws IOException, InterruptedException {
    announce("SIGSTOP", hosts);
    List<Undo> undo = new ArrayList<>();
    for (Host host : hosts) {
      undo.add(host.freeze());
    }
    return Undo.all(undo);
  }

  /**
   * The first {@code size} hosts and those up to {@code end} lose each other. Any rest reach both.
   */
  private Undo partition(List<Host> hosts, int size, int end)
      throws IOException, InterruptedException {
    List<Host> some = hosts.subList(0, size);
    List<Host> others = hosts.subList(size, end);
    announce(end < hosts.size() ? "partial partition" : "partition", some + " from " + others);
    return Undo.all(
        List.of(cut(some, others, Cut.EVERY_PACKET), cut(others, some, Cut.EVERY_PACKET)));
  }

  private Undo partitionOneWay(List<Host> hosts, Cut what)
      throws IOException, InterruptedException {
    List<Host> some = hosts.subList(0, between(1, hosts.size() - 1));
    List<Host> others = hosts.subList(some.size(), hosts.size());
    announce("one-way partition", what + " of " + some + " to " + others);
    return cut(some, others, what);
  }

  private static Undo cut(List<Host> senders, List<Host> receivers, Cut what)
      throws IOException, InterruptedException {
    List<Undo> undo = new ArrayList<>();
    for (Host from : senders) {
      for (Host to : receivers) {
        undo.add(Network.cut(from.number, to.number, what));
      }
    }
    return Undo.all(undo);
  }

  private Undo delay(List<Host> hosts) throws IOException, InterruptedException {
    int rate = between(30, 400);
    announce("delay", hosts.subList(0, 2) + ", behind " + rate + " kbit/s");
    return Undo.all(
        List.of(
            Network.congest(hosts.get(0).number, rate),
            Network.congest(hosts.get(1).number, rate)));
  }

  /** From just out of line to an hour, either way. */
  private Undo skewOneClock(List<Host> hosts) {
    long millis = (long) (300 * Math.pow(12_000, random.nextDouble()));
    Duration offset = Duration.ofMillis(random.nextBoolean() ? millis : -millis);
    announce("clock skew", hosts.get(0) + " by " + offset.toMillis() + " ms");
    return hosts.get(0).hardware.skewClock(offset);
  }

  private Undo skewAllClocksWithinBounds(List<Host> hosts) {
    announce("small clock skew", hosts);
    List<Undo> undo = new ArrayList<>();
    for (Host host : hosts) {
      int millis = undo.size() % 2 == 0 ? TOLERATED_SKEW_MILLIS : -TOLERATED_SKEW_MILLIS;
      undo.add(host.hardware.skewClock(Duration.ofMillis(millis)));
    }
    return Undo.all(undo);
  }

  /** A node that runs must resume by itself. One that is started meanwhile may give up. */
  private Undo fillDisk(List<Host> hosts) throws IOException {
    Host host = hosts.get(0);
    announce("full disk", host);
    Undo excuse = host.excuseLaterStarts();
    return Undo.all(List.of(host.hardware.fillDisk(), excuse));
  }

  private Undo slowSyncs(List<Host> hosts) {
    Duration delay = Duration.ofMillis(between(20, 800));
    announce("slow fsync", hosts.subList(0, 2) + ", " + delay.toMillis() + " ms each");
    return Undo.all(
        List.of(hosts.get(0).hardware.slowSyncs(delay), hosts.get(1).hardware.slowSyncs(delay)));
  }

  /** What could not be synced is lost, and the node is then restarted, as its log asks. */
  private Undo failSyncs(List<Host> hosts) {
    Host host = hosts.get(0);
    announce("failing fsync", host);
    Undo excuse = host.excuse();
    Undo mend = host.hardware.failSyncs();
    return () -> {
      Undo restart = host.cutPower();
      Undo.all(List.of(mend, excuse, restart)).run();
    };
  }

  private void announce(String kind, Object detail) {
    present = kind;
    timetable.begin(kind, detail);
  }

  private int between(int least, int most) {
    return least + (int) (random.nextDouble() * (most - least + 1));
  }
}
