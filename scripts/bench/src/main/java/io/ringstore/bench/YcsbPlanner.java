package io.ringstore.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Splitter.MapSplitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.Vector;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/**
 * Has one of YCSB's core workloads choose operations. YCSB would run each on a thread of its own
 * that blocks, so it is given a database that only writes down what it is asked. Thread-safe.
 */
final class YcsbPlanner extends DB {
  enum Kind {
    READ,
    SCAN,
    UPDATE,
    INSERT
  }

  /** {@code count} is a scan's, and {@code fields} are a write's. */
  record Call(Kind kind, String key, int count, Set<String> fields) {}

  /** As in YCSB's files workloada to workloadf. */
  private static final Map<Character, String> MIXES =
      Map.of(
          'a', "readproportion=0.5 updateproportion=0.5",
          'b', "readproportion=0.95 updateproportion=0.05",
          'c', "readproportion=1",
          'd', "readproportion=0.95 insertproportion=0.05 requestdistribution=latest",
          'e', "scanproportion=0.95 insertproportion=0.05 maxscanlength=100",
          'f', "readproportion=0.5 readmodifywriteproportion=0.5");

  private final CoreWorkload workload;
  private List<Call> calls = new ArrayList<>();

  YcsbPlanner(char letter, int records) {
    Properties settings = new Properties();
    String usual =
        "readproportion=0 updateproportion=0 requestdistribution=zipfian recordcount=%d operationcount=%d"
            .formatted(records, records);
    String mix = requireNonNull(MIXES.get(letter));
    MapSplitter pairs = Splitter.on(' ').withKeyValueSeparator('=');
    settings.putAll(pairs.split(usual));
    settings.putAll(pairs.split(mix));
    Measurements.setProperties(settings);
    workload = new CoreWorkload();
    try {
      workload.init(settings);
    } catch (WorkloadException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The next insert of the load phase. */
  synchronized List<Call> nextRecord() {
    calls = new ArrayList<>();
    workload.doInsert(this, this);
    return calls;
  }

  /** One operation: a call, or for a read-modify-write two, to be made in turn. */
  synchronized List<Call> nextOperation() {
    calls = new ArrayList<>();
    workload.doTransaction(this, this);
    return calls;
  }

  @Override
  public Status read(
      String table, String key, Set<String> fields, Map<String, ByteIterator> result) {
    return note(new Call(Kind.READ, key, 1, Set.of()));
  }

  @Override
  @SuppressWarnings({"JdkObsolete", "NonApiType"}) // YCSB's signature.
  public Status scan(
      String table,
      String key,
      int count,
      Set<String> fields,
      Vector<HashMap<String, ByteIterator>> result) {
    return note(new Call(Kind.SCAN, key, count, Set.of()));
  }

  @Override
  public Status update(String table, String key, Map<String, ByteIterator> values) {
    return note(new Call(Kind.UPDATE, key, 0, values.keySet()));
  }

  @Override
  public Status insert(String table, String key, Map<String, ByteIterator> values) {
    return note(new Call(Kind.INSERT, key, 0, values.keySet()));
  }

  @Override
  public Status delete(String table, String key) {
    return Status.NOT_IMPLEMENTED;
  }

  private Status note(Call call) {
    calls.add(call);
    return Status.OK;
  }
}
