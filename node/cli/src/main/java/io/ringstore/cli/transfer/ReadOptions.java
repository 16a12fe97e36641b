package io.ringstore.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringstore.cli.text.Spelling;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say how a file is read. */
final class ReadOptions {
  @Option(
      names = "--format",
      paramLabel = "jsonl|csv",
      description = "Default: told from how the file starts, and from its name.")
  @Nullable Format format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      converter = EncodingConverter.class,
      description = "Such as windows-1252 or utf-16. Default: utf-8.")
  Charset encoding = UTF_8;

  @Option(
      names = "--ignore-unknown-columns",
      description = "Leave out the file's columns that the table does not have.")
  boolean ignoreUnknownColumns;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      converter = DelimiterConverter.class,
      description =
          "CSV: one character, or `tab`. Default: the header's comma, semicolon, tab or |.")
  @Nullable Character delimiter;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "CSV: an unquoted field that means null, as an empty one does; such as n/a.")
  @Nullable String nullText;

  @Option(names = "--keep-spaces", description = "CSV: keep the spaces around unquoted text.")
  boolean keepSpaces;

  @Option(
      names = "--no-formula-guard",
      description = "CSV: keep the apostrophe of a field such as '=1+1, which export adds.")
  boolean noFormulaGuard;

  @Option(
      names = "--cqlsh",
      description = "CSV: from COPY TO in Cassandra, WITH HEADER = true AND ESCAPE = '\"'.")
  boolean cqlsh;

  @Mixin Spelling spelling = new Spelling();

  private static final class EncodingConverter implements ITypeConverter<Charset> {
    @Override
    public Charset convert(String name) {
      try {
        return Charset.forName(name);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(
            "'" + name + "' is not an encoding such as utf-8, utf-16 or windows-1252");
      }
    }
  }

  private static final class DelimiterConverter implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
        return '\t';
      }
      if (text.length() != 1 || "\"\r\n".contains(text)) {
        throw new TypeConversionException("give `tab`, or one character other than a quote");
      }
      return text.charAt(0);
    }
  }
}
