package io.ringstore.storage;

import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.Row;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.TableRecord;
import io.ringstore.storage.engine.StorageException;

/**
 * How far one table's purging and recovery have come on this replica.
 *
 * @param seals new writes stamped at or before these times are refused
 * @param marks deletes due at or before these times are forgotten
 * @param lost marked on the ranges that lost rows to damage, and are not served until rebuilt
 * @param sweptDrops how many dropped columns have been swept out of every row
 * @param admittedPlan the last plan for which it took on the seals of the ranges that it gains
 */
public record Standing(Marks seals, Marks marks, Marks lost, int sweptDrops, long admittedPlan) {
  static final Standing NEW = new Standing(Marks.NONE, Marks.NONE, Marks.NONE, 0, 0);

  static Standing decode(byte[] bytes) {
    TableRecord record = Records.parse(TableRecord.parser(), bytes);
    try {
      return new Standing(
          Marks.of(record.getSeals()),
          Marks.of(record.getMarks()),
          Marks.of(record.getLost()),
          record.getSweptDrops(),
          record.getAdmittedPlan());
    } catch (IllegalArgumentException e) {
      throw new StorageException("a table's record is malformed", true, e);
    }
  }

  byte[] encode() {
    return TableRecord.newBuilder()
        .setSeals(seals.toMessage())
        .setMarks(marks.toMessage())
        .setLost(lost.toMessage())
        .setSweptDrops(sweptDrops)
        .setAdmittedPlan(admittedPlan)
        .build()
        .toByteArray();
  }

  Standing with(Marks newSeals, Marks newMarks, Marks newLost) {
    return new Standing(newSeals, newMarks, newLost, sweptDrops, admittedPlan);
  }

  public boolean isLost(TokenRange range) {
    return !lost.isEmpty() && !lost.within(range).isEmpty();
  }

  /** A row as every replica with this standing would keep it. */
  Row tidy(Row row, TableSchema table, long token) {
    return row.within(table).purged(marks.at(token));
  }
}
