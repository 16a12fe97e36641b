package io.ringstore.chaos;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.ringstore.checker.CheckedTable;
import io.ringstore.client.ClientBuilder;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Call;
import io.ringstore.v1.CreateTableRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The applications: Java clients that live through the whole run, and the tables that they use. */
final class Clients implements AutoCloseable {
  private static final int CLIENTS = 4;
  private static final int CALLERS = 16;
  private static final int MOST_PAUSE_MILLIS = 40;
  private static final int FEWEST_ANSWERS = 500;

  private final Timetable timetable;
  private final PrintWriter history;
  private final List<RingstoreClient> clients = new ArrayList<>();
  private final List<Caller> callers = new ArrayList<>();
  private final List<Workload> workloads = new ArrayList<>();
  private final Multiset<String> outcomes = ConcurrentHashMultiset.create();

  /** Creates the tables. */
  Clients(Site site, Timetable timetable, Random random, Path historyFile) throws IOException {
    this.timetable = timetable;
    history = new PrintWriter(Files.newBufferedWriter(historyFile));
    for (int i = 0; i < CLIENTS; i++) {
      // Half keep to one node each, so that they meet its faults, and coordinators compete.
      ClientBuilder client = site.client().timeout(Duration.ofSeconds(2));
      clients.add((i % 2 == 0 ? client : client.affinityKey("key" + random.nextInt())).build());
    }
    for (int i = 0; i < CALLERS; i++) {
      Random own = new Random(random.nextLong());
      callers.add(new Caller(clients.get(i % CLIENTS), own, timetable, history, outcomes));
    }
    addPlain(site, Register.COLUMNS, new Workload(Register.TABLE, Register::new));
    addPlain(site, ElementSet.COLUMNS, new Workload(ElementSet.TABLE, ElementSet::new));
    addPlain(site, WideRows.COLUMNS, new Workload(WideRows.TABLE, WideRows::new));
    addOrdered(OrderedPartition.COUNTERS);
    addOrdered(OrderedPartition.CONDITIONS);
  }

  private void addPlain(Site site, String columns, Workload workload) {
    site.ringstore("table create " + workload.table + " " + columns).succeeded();
    workloads.add(workload);
  }

  private void addOrdered(CheckedTable table) {
    clients
        .get(0)
        .schema()
        .createTable(CreateTableRequest.newBuilder().setTable(table.definition()).build());
    workloads.add(
        new Workload(
            table.name(), number -> new OrderedPartition(table, number, timetable::micros)));
  }

  List<Caller> callers() {
    return callers;
  }

  /** Returns at the run's end. */
  void run(Caller caller) throws InterruptedException {
    while (timetable.pause(caller.random.nextInt(MOST_PAUSE_MILLIS))) {
      workloads.get(caller.random.nextInt(workloads.size())).act(caller);
    }
  }

  /** How the calls have ended since this was last asked. */
  String takeOutcomes() {
    List<String> parts = new ArrayList<>();
    for (String outcome : List.of("answered", "not applied", "outcome unknown")) {
      parts.add(outcomes.setCount(outcome, 0) + " " + outcome);
    }
    return String.join(", ", parts);
  }

  /** No fault may have left a client unable to write. */
  void awaitRecovery() throws IOException, InterruptedException {
    for (Caller caller : callers.subList(0, CLIENTS)) {
      Call write =
          Call.newBuilder()
              .setMutate(caller.client.table(Register.TABLE).partition(0).put().toRequest())
              .build();
      timetable.await("a client to write again", () -> caller.call(write).isAnswer());
    }
  }

  /** Reads every partition a last time. */
  void readSettled() throws IOException, InterruptedException {
    for (Workload workload : workloads) {
      for (Subject subject : workload.subjects()) {
        timetable.await("a read of " + workload.table, () -> subject.readSettled(callers.get(0)));
      }
    }
  }

  /** Throws if a promise was broken, and otherwise says what was checked. */
  List<String> check() {
    List<String> checked = new ArrayList<>();
    for (Workload workload : workloads) {
      long answers = workload.check();
      checked.add("%,d answers of %s".formatted(answers, workload.table));
      if (answers < FEWEST_ANSWERS) {
        throw new AssertionError("too few calls succeeded to show anything: " + checked);
      }
    }
    return checked;
  }

  @Override
  public void close() {
    clients.forEach(RingstoreClient::close);
    history.close();
  }
}
