package io.ringstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Data that a release has stored opens, whole, in every later one. The fixture never changes. */
class StoredDataTest {
  private static final Path FIXTURE = Path.of("src/test/resources/data-format-1");

  @Test
  void aDataDirectoryOfTheFirstFormatOpensWhole(@TempDir Path dir) throws IOException {
    unzip(FIXTURE.resolve("data.zip"), dir.resolve("node1"));

    try (EmbeddedCluster cluster = EmbeddedCluster.startUnfounded(dir, 1, "purge_delay=3650d")) {
      Cli cli = cluster.cli();
      cli.ok("check");
      // These are older than the deletes that cover them, which must still be known.
      for (String row : List.of("p=a c=7", "p=a c=20", "p=b c=3")) {
        cli.ok("put old.wide v=revived --timestamp 1000 " + row);
      }
      // It is answered from its receipt, and so changes no row.
      assertThat(cli.ok("add old.accounts id=a balance=2 --request-id paid").out()).contains("7");

      assertThat(cli.ok("table list --json").lines()).isEqualTo(expected("tables"));
      for (String table : List.of("old.types", "old.wide", "old.accounts", "slots.carts")) {
        assertThat(cli.ok("export", table).lines()).isNotEmpty().isEqualTo(expected(table));
      }

      // A change needs the metadata log. The new column must not get the dropped one's cells.
      cli.ok("table alter old.types --add-column gone:int");
      assertThat(cli.ok("export old.types").column("gone")).containsOnly("null");
    }
  }

  private static List<String> expected(String name) throws IOException {
    return Files.readAllLines(FIXTURE.resolve(name + ".jsonl"));
  }

  private static void unzip(Path zip, Path target) throws IOException {
    try (FileSystem archive = FileSystems.newFileSystem(zip);
        Stream<Path> entries = Files.walk(archive.getPath("/"))) {
      for (Path entry : entries.toList()) {
        Files.copy(entry, target.resolve("." + entry).normalize());
      }
    }
  }
}
