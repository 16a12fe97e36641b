package io.ringstore.cli.ring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.PartitionerText;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.ValueText;
import io.ringstore.ring.Murmur3;
import io.ringstore.ring.RedisSlots;
import io.ringstore.v1.Partitioner;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore token}. */
@Command(
    name = "token",
    description = {
      "Print the token of each key, with no cluster.",
      "It is the token that Cassandra gives a text or blob key. For other keys, use `locate`."
    },
    footer = {
      "  ringstore token ann bob",
      "  ringstore token --hex 00ff",
      "  ringstore token --partitioner redis-slots '{user1}.cart'"
    })
public final class TokenCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Parameters(paramLabel = "KEY", description = "With none, one key a line on standard input.")
  private List<String> keys = new ArrayList<>();

  @Option(names = "--hex", description = "The keys are bytes in hexadecimal.")
  private boolean hex;

  @Option(
      names = "--partitioner",
      paramLabel = "NAME",
      converter = PartitionerText.class,
      description = "murmur3 (default), or redis-slots for the key's slot in Redis Cluster.")
  Partitioner partitioner = Partitioner.MURMUR3;

  TokenCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (keys.isEmpty()) {
      readKeys();
    }
    for (String key : keys) {
      terminal.out().println(place(hex ? parseHex(key, "") : key.getBytes(UTF_8)));
    }
    return ExitStatus.DONE;
  }

  /** ISO 8859-1 maps each byte to itself, so a key is hashed exactly as it came. */
  private void readKeys() throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(terminal.in(), ISO_8859_1));
    long number = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      number++;
      byte[] key = hex ? parseHex(line, "line " + number + ": ") : line.getBytes(ISO_8859_1);
      terminal.out().println(place(key));
      // The check flushes, which answers a caller that waits before it sends the next key.
      if ((!lines.ready() || number % 4096 == 0) && terminal.out().checkError()) {
        return;
      }
    }
  }

  private long place(byte[] key) {
    return partitioner == Partitioner.REDIS_SLOTS ? RedisSlots.slot(key) : Murmur3.token(key);
  }

  private static byte[] parseHex(String key, String where) {
    try {
      return HexFormat.of().parseHex(key.startsWith("0x") ? key.substring(2) : key);
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          where + ValueText.quote(key) + " is not hexadecimal; write two digits for each byte", e);
    }
  }
}
