package io.ringstore.model.row;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.protobuf.CodedOutputStream.computeBytesSizeNoTag;
import static com.google.protobuf.CodedOutputStream.computeSInt64SizeNoTag;
import static com.google.protobuf.CodedOutputStream.computeUInt32SizeNoTag;
import static com.google.protobuf.CodedOutputStream.computeUInt64SizeNoTag;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.key.Key;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row's bytes, on disk and between nodes. Equal rows have equal bytes.
 *
 * <pre>
 * row     := format:1 | outline length:4 | outline | value*
 * outline := count | version* | deletion | count | cell*
 * version := timestamp:8 | hash:8 | stamp - timestamp (zigzag) | TTL seconds
 * cell    := column | version index * 4 + has element * 2 + is tombstone | [length | element]
 * value   := 0 if freed, else length + 1 | bytes           one for each cell that is no tombstone
 * </pre>
 *
 * Fixed-size numbers are little-endian and the rest are varints. {@code deletion} is 0, or a
 * version index plus 1. Versions are listed once each, in order of first use. The outline holds
 * everything but the values, so that the row's hash is one pass over adjacent bytes. Changing any
 * of this needs a new format byte.
 */
public final class RowCodec {
  private static final byte FORMAT = 1;
  private static final int OUTLINE_START = 5;
  private static final int TOMBSTONE = 1;
  private static final int HAS_ELEMENT = 2;
  private static final Hasher64 XXH3 = Hashing.xxh3_64();

  private RowCodec() {}

  /** XXH3 of the outline, mixed with XXH3 of the key. It covers versions, and no values. */
  static long hash(Key key, byte[] row) {
    long outline = XXH3.hashBytesToLong(row, OUTLINE_START, outlineLength(row));
    return XXH3.hashLongLongToLong(XXH3.hashBytesToLong(key.bytes()), outline);
  }

  public static byte[] encode(Row row) {
    VersionList versions = new VersionList();
    int deletion = row.deletion == null ? 0 : versions.indexOf(row.deletion) + 1;
    int[] tags = new int[row.cells.length];
    int outline = computeUInt32SizeNoTag(deletion) + computeUInt32SizeNoTag(tags.length);
    int values = 0;
    for (int i = 0; i < tags.length; i++) {
      Cell cell = row.cells[i];
      ByteString element = cell.element();
      tags[i] =
          versions.indexOf(cell.version()) << 2
              | (element != null ? HAS_ELEMENT : 0)
              | (cell.tombstone() ? TOMBSTONE : 0);
      outline += computeUInt32SizeNoTag(cell.column()) + computeUInt32SizeNoTag(tags[i]);
      outline += element == null ? 0 : computeBytesSizeNoTag(element);
      if (!cell.tombstone()) {
        ByteString value = cell.value();
        values += value == null ? 1 : computeUInt32SizeNoTag(value.size() + 1) + value.size();
      }
    }
    outline += computeUInt32SizeNoTag(versions.list.size());
    for (Version version : versions.list) {
      outline +=
          16
              + computeSInt64SizeNoTag(version.stamp() - version.timestamp())
              + computeUInt64SizeNoTag(version.ttlSeconds());
    }
    byte[] bytes = new byte[OUTLINE_START + outline + values];
    try {
      CodedOutputStream out = CodedOutputStream.newInstance(bytes);
      out.writeRawByte(FORMAT);
      out.writeFixed32NoTag(outline);
      writeVersions(out, versions.list);
      out.writeUInt32NoTag(deletion);
      writeCells(out, row.cells, tags);
    } catch (IOException e) {
      throw new IllegalStateException("the row's size was miscounted", e);
    }
    return bytes;
  }

  /** Reads a row that shares {@code bytes}. Throws IllegalArgumentException if they are no row. */
  public static Row decode(byte[] bytes) {
    try {
      CodedInputStream in = CodedInputStream.newInstance(bytes);
      int outline = outlineLength(bytes);
      in.skipRawBytes(OUTLINE_START);
      int valuesStart = OUTLINE_START + outline;
      CodedInputStream values =
          CodedInputStream.newInstance(bytes, valuesStart, bytes.length - valuesStart);
      Version[] versions = new Version[count(in, outline)];
      for (int i = 0; i < versions.length; i++) {
        long timestamp = in.readFixed64();
        versions[i] =
            new Version(timestamp, in.readFixed64(), timestamp + in.readSInt64(), in.readUInt64());
      }
      int deletion = in.readUInt32();
      Cell[] cells = new Cell[count(in, outline)];
      for (int i = 0; i < cells.length; i++) {
        int column = in.readUInt32();
        int tag = in.readUInt32();
        ByteString element = (tag & HAS_ELEMENT) == 0 ? null : slice(bytes, 0, in, in.readUInt32());
        boolean tombstone = (tag & TOMBSTONE) != 0;
        int held = tombstone ? 0 : values.readUInt32();
        ByteString value = held == 0 ? null : slice(bytes, valuesStart, values, held - 1);
        cells[i] = new Cell(column, element, versions[tag >>> 2], tombstone, value);
      }
      checkArgument(in.getTotalBytesRead() == valuesStart && values.isAtEnd(), "malformed row");
      Row row = new Row(deletion == 0 ? null : versions[deletion - 1], cells);
      checkArgument(row.isNormal(), "malformed row");
      return row;
    } catch (IOException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("malformed row", e);
    }
  }

  /** How many cells {@link #decode} would make, found without making any. It throws alike. */
  public static int cellCount(byte[] row) {
    try {
      CodedInputStream in = CodedInputStream.newInstance(row);
      in.skipRawBytes(OUTLINE_START);
      for (long left = Integer.toUnsignedLong(in.readUInt32()); left > 0; left--) {
        in.skipRawBytes(16);
        in.readRawVarint64();
        in.readRawVarint64();
      }
      in.readUInt32();
      return in.readUInt32();
    } catch (IOException e) {
      throw new IllegalArgumentException("malformed row", e);
    }
  }

  /** Sets the hash of every version, in place: a mutation is encoded first and hashed after. */
  static void setVersionHashes(byte[] row, long hash) {
    ByteBuffer out = ByteBuffer.wrap(row).order(ByteOrder.LITTLE_ENDIAN);
    try {
      CodedInputStream in = CodedInputStream.newInstance(row);
      in.skipRawBytes(OUTLINE_START);
      for (int left = in.readUInt32(); left > 0; left--) {
        out.putLong(in.getTotalBytesRead() + 8, hash);
        in.skipRawBytes(16);
        in.readRawVarint64();
        in.readRawVarint64();
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("malformed row", e);
    }
  }

  private static void writeVersions(CodedOutputStream out, List<Version> versions)
      throws IOException {
    out.writeUInt32NoTag(versions.size());
    for (Version version : versions) {
      out.writeFixed64NoTag(version.timestamp());
      out.writeFixed64NoTag(version.hash());
      out.writeSInt64NoTag(version.stamp() - version.timestamp());
      out.writeUInt64NoTag(version.ttlSeconds());
    }
  }

  private static void writeCells(CodedOutputStream out, Cell[] cells, int[] tags)
      throws IOException {
    out.writeUInt32NoTag(cells.length);
    for (int i = 0; i < cells.length; i++) {
      out.writeUInt32NoTag(cells[i].column());
      out.writeUInt32NoTag(tags[i]);
      ByteString element = cells[i].element();
      if (element != null) {
        out.writeBytesNoTag(element);
      }
    }
    for (Cell cell : cells) {
      ByteString value = cell.value();
      if (value != null) {
        out.writeUInt32NoTag(value.size() + 1);
        out.writeRawBytes(value);
      } else if (!cell.tombstone()) {
        out.writeUInt32NoTag(0);
      }
    }
  }

  private static int outlineLength(byte[] row) {
    checkArgument(row.length >= OUTLINE_START, "malformed row");
    checkArgument(row[0] == FORMAT, "unknown row format");
    int length = Ints.fromBytes(row[4], row[3], row[2], row[1]);
    checkArgument(length >= 0 && length <= row.length - OUTLINE_START, "malformed row");
    return length;
  }

  private static int count(CodedInputStream in, int most) throws IOException {
    int count = in.readUInt32();
    checkArgument(count >= 0 && count <= most, "malformed row");
    return count;
  }

  private static ByteString slice(byte[] bytes, int base, CodedInputStream in, int length)
      throws IOException {
    int offset = base + in.getTotalBytesRead();
    in.skipRawBytes(length);
    return length == 0 ? ByteString.EMPTY : UnsafeByteOperations.unsafeWrap(bytes, offset, length);
  }

  /** Numbers versions by first use. Most rows have one or two, and need no map. */
  private static final class VersionList {
    private static final int FEW = 8;

    final List<Version> list = new ArrayList<>(2);
    private @Nullable Map<Version, Integer> beyondFew;

    int indexOf(Version version) {
      for (int i = 0; i < Math.min(FEW, list.size()); i++) {
        if (list.get(i).compareTo(version) == 0) {
          return i;
        }
      }
      if (list.size() >= FEW) {
        if (beyondFew == null) {
          beyondFew = new HashMap<>();
        }
        Integer known = beyondFew.putIfAbsent(version, list.size());
        if (known != null) {
          return known;
        }
      }
      list.add(version);
      return list.size() - 1;
    }
  }
}
