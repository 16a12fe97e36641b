package io.ringstore.cli.transfer;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.ringstore.cli.text.JsonRows;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The fields of the CSV record that was read last, with whether each was quoted: that is what tells
 * empty text from null. The parser fills the same object for every record.
 */
final class CsvFields extends CsvCallbackHandler<CsvFields> {
  /** A spreadsheet's widest row. With the limit on characters, it bounds a record's memory. */
  private static final int MAX_FIELDS = 16_384;

  private final List<String> texts = new ArrayList<>();
  private final BitSet quoted = new BitSet();
  private long line;
  private long characters;

  /** A parser that fills this object, and leaves the number of fields for the caller to check. */
  CsvReader<CsvFields> parse(Reader text, char delimiter) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .trimWhitespacesAroundQuotes(true)
        .allowUnclosedQuote(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(JsonRows.MAX_TEXT_LENGTH)
        .build(this, text);
  }

  long line() {
    return line;
  }

  List<String> texts() {
    return texts;
  }

  boolean isQuoted(int field) {
    return quoted.get(field);
  }

  /** Whether the record is a line with nothing on it. */
  boolean isEmpty() {
    return characters == 0 && texts.size() <= 1 && quoted.isEmpty();
  }

  /** Whether the record holds nothing but delimiters and spaces. */
  boolean isBlank() {
    return quoted.isEmpty() && isBlankFrom(0);
  }

  boolean isBlankFrom(int field) {
    for (int i = field; i < texts.size(); i++) {
      if (!texts.get(i).isBlank()) {
        return false;
      }
    }
    return true;
  }

  @Override
  protected void beginRecord(long startingLineNumber) {
    line = startingLineNumber;
    characters = 0;
    texts.clear();
    quoted.clear();
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean inQuotes) {
    characters += length;
    if (texts.size() == MAX_FIELDS || characters > JsonRows.MAX_TEXT_LENGTH) {
      throw new IllegalStateException("the row is too long");
    }
    if (inQuotes) {
      quoted.set(texts.size());
    }
    texts.add(new String(buffer, offset, length));
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    throw new IllegalStateException("the parser is not set to read comments");
  }

  @Override
  protected void setEmpty() {
    texts.clear();
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return texts.size();
  }

  @Override
  protected CsvFields buildRecord() {
    return this;
  }
}
