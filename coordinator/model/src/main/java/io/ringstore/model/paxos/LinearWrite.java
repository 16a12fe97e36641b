package io.ringstore.model.paxos;

import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.request.Conditions;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Reason;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;

/**
 * A well-formed write to a linearizable table, on its way to a round.
 *
 * @param receipt where its answer is kept. A write with no request id gets one from its
 *     coordinator, which may lose a round and must then find out what became of it
 * @param reads the rows that a round must know to decide it, its receipt among them
 * @param deletes its range deletes, undated
 */
public record LinearWrite(
    MutateRequest request,
    long stamp,
    Key receipt,
    long fingerprint,
    Set<Key> reads,
    RangeDeletes deletes) {
  /** Bad input gets a {@link Refusal}. */
  public static LinearWrite of(
      TableSchema table, Key partition, MutateRequest request, long stamp, RandomGenerator random) {
    if (request.hasTimestampMicros()) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "%s is linearizable, so it orders its writes itself; leave out the timestamp",
          table.name());
    }
    ByteString id = request.getRequestIdBytes();
    Limits.check("the request id", id.size(), Limits.REQUEST_ID_BYTES, "bytes");
    if (id.isEmpty() && request.getRetry()) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "%s is linearizable, so a retry needs the request id of the first attempt",
          table.name());
    }
    Key receipt =
        table.keys().register(partition).append(id.isEmpty() ? ownId(random) : id.toByteArray());
    Set<Key> reads =
        new TreeSet<>(new Conditions(table, partition, request.getConditionsList()).rows());
    RangeDeletes deletes = Mutation.survey(table, partition, request, reads);
    reads.add(receipt);
    return new LinearWrite(
        request, stamp, receipt, id.isEmpty() ? 0 : Receipts.fingerprint(request), reads, deletes);
  }

  /** About what it adds to the messages of a round. */
  public long size() {
    long size = request.getSerializedSize();
    for (Key key : reads) {
      size += key.bytes().length;
    }
    for (RangeDelete delete : deletes.pieces()) {
      size += delete.size();
    }
    return size;
  }

  /** No caller's id is like it, since FF is not UTF-8. */
  private static byte[] ownId(RandomGenerator random) {
    byte[] id = new byte[17];
    random.nextBytes(id);
    id[0] = (byte) 0xFF;
    return id;
  }
}
