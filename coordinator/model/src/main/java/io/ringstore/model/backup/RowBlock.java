package io.ringstore.model.backup;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.protobuf.CodedOutputStream.computeByteArraySizeNoTag;
import static com.google.protobuf.CodedOutputStream.computeUInt32SizeNoTag;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Live rows of one table, as a backup holds them.
 *
 * <pre>block := (length | partition key | clustering key | length | row)*     lengths are varints
 * </pre>
 *
 * Rows are in the order of their stored keys, whose table id and token are left out. They hold no
 * delete, tombstone or note. These bytes are in backups: changing them needs a new format version.
 */
public final class RowBlock {
  /** A block of several rows is no larger. */
  public static final int SHARED_BYTES = 2 << 20;

  /** No block is larger. Replicas that took different writes can merge a row past its limit. */
  public static final int MOST_BYTES = 2 * Limits.ROW_BYTES + (8 << 20);

  private RowBlock() {}

  /** What a backup keeps of a row: its live cells up to a column id. Null if there are none. */
  public static @Nullable KeyedRow live(KeyedRow stored, int lastColumn, long nowMicros) {
    Row row = stored.row();
    List<Cell> cells = new ArrayList<>(row.cellCount());
    for (int i = 0; i < row.cellCount(); i++) {
      Cell cell = row.cell(i);
      if (cell.isLive(nowMicros) && cell.column() <= lastColumn) {
        cells.add(cell);
      }
    }
    boolean whole = cells.size() == row.cellCount() && row.purgeDue() == Version.NEVER;
    return stored.with(whole ? row : Row.of(null, cells));
  }

  /** The bytes that a row adds to a block. */
  public static int sizeOf(KeyedRow row) {
    int key = row.key().bytes().length - Key.HEADER_BYTES;
    return computeUInt32SizeNoTag(key) + key + computeByteArraySizeNoTag(row.bytes());
  }

  /** {@code rows} are ascending, and each is as {@link #live} gave it. */
  public static ByteString encode(List<KeyedRow> rows) {
    byte[] block = new byte[rows.stream().mapToInt(RowBlock::sizeOf).sum()];
    CodedOutputStream out = CodedOutputStream.newInstance(block);
    try {
      for (KeyedRow row : rows) {
        byte[] key = row.key().bytes();
        out.writeUInt32NoTag(key.length - Key.HEADER_BYTES);
        out.writeRawBytes(key, Key.HEADER_BYTES, key.length - Key.HEADER_BYTES);
        out.writeByteArrayNoTag(row.bytes());
      }
    } catch (IOException e) {
      throw new IllegalStateException("the block's size was miscounted", e);
    }
    return UnsafeByteOperations.unsafeWrap(block);
  }

  /**
   * The rows of a block from anywhere, keyed for {@code table}. Throws {@link Refusal} unless
   * writes to that table could have made every one of them.
   */
  public static List<KeyedRow> decode(TableSchema table, ByteString block) {
    Limits.check("the block", block.size(), MOST_BYTES, "bytes");
    List<KeyedRow> rows = new ArrayList<>();
    CodedInputStream in = block.newCodedInput();
    try {
      while (!in.isAtEnd()) {
        checkArgument(rows.isEmpty() || block.size() <= SHARED_BYTES, "the block is too large");
        Key key = RowCheck.key(table, in.readByteArray());
        checkArgument(
            rows.isEmpty() || rows.get(rows.size() - 1).key().isBefore(key), "it is out of order");
        rows.add(RowCheck.row(table, key, in.readByteArray()));
      }
    } catch (Refusal | IllegalArgumentException e) {
      throw invalid(table, rows.size(), String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw invalid(table, rows.size(), "it is cut short");
    }
    return rows;
  }

  private static Refusal invalid(TableSchema table, int index, String why) {
    return new Refusal(
        Reason.INVALID_VALUE, "row %d of a block is no row of %s: %s", index, table.name(), why);
  }
}
