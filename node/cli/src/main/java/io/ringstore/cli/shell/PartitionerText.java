package io.ringstore.cli.shell;

import io.ringstore.v1.Partitioner;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The names of partitioners on the command line. */
public final class PartitionerText implements ITypeConverter<Partitioner> {
  @Override
  public Partitioner convert(String text) {
    return Stream.of(Partitioner.MURMUR3, Partitioner.REDIS_SLOTS)
        .filter(partitioner -> format(partitioner).equalsIgnoreCase(text.replace('_', '-')))
        .findFirst()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + text + "' is not a partitioner; use murmur3 or redis-slots"));
  }

  public static String format(Partitioner partitioner) {
    return switch (partitioner) {
      case PARTITIONER_UNSPECIFIED, MURMUR3 -> "murmur3";
      case REDIS_SLOTS -> "redis-slots";
      case UNRECOGNIZED -> "unknown";
    };
  }
}
