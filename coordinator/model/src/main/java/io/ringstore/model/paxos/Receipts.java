package io.ringstore.model.paxos;

import com.dynatrace.hash4j.hashing.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Row;
import io.ringstore.peer.v1.Receipt;
import io.ringstore.v1.MutateRequest;
import java.io.IOException;
import java.util.List;

/** The answers that a partition remembers by request id: each is a row of one note. */
final class Receipts {
  private static final ByteString RECEIPT = ByteString.copyFromUtf8("r");

  private Receipts() {}

  static KeyedRow toRow(Key key, Receipt receipt, Ballot ballot) {
    return KeyedRow.of(
        key,
        Row.of(null, List.of(Cell.note(RECEIPT, ballot.version(false), receipt.toByteString()))));
  }

  static Receipt of(Row row) {
    ByteString note = row.cellCount() == 0 ? null : row.cell(0).value();
    if (note == null) {
      throw new IllegalArgumentException("malformed receipt");
    }
    try {
      return Receipt.parseFrom(note);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("malformed receipt", e);
    }
  }

  /** A hash of what a request tests and changes, whatever the order of its maps. */
  static long fingerprint(MutateRequest request) {
    MutateRequest essence =
        MutateRequest.newBuilder()
            .addAllOperations(request.getOperationsList())
            .addAllConditions(request.getConditionsList())
            .build();
    byte[] bytes = new byte[essence.getSerializedSize()];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    out.useDeterministicSerialization();
    try {
      essence.writeTo(out);
    } catch (IOException e) {
      throw new IllegalStateException("the request's size was miscounted", e);
    }
    return Hashing.xxh3_64().hashBytesToLong(bytes);
  }
}
