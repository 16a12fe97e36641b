package io.ringstore.cli.shell;

import io.ringstore.v1.Partitioner;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The names of partitioners on the command line. */
public final class PartitionerText implements ITypeConverter<Partitioner> {
  @Override
  public Partitioner convert(String text) {
    if (!text.equalsIgnoreCase("murmur3")) {
      throw new TypeConversionException("'" + text + "' is not a partitioner; use murmur3");
    }
    return Partitioner.MURMUR3;
  }

  public static String format(Partitioner partitioner) {
    return switch (partitioner) {
      case PARTITIONER_UNSPECIFIED, MURMUR3 -> "murmur3";
      case UNRECOGNIZED -> "unknown";
    };
  }
}
