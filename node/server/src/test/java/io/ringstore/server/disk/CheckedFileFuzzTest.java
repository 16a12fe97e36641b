package io.ringstore.server.disk;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.ringstore.fuzz.Fuzzer;
import io.ringstore.peer.v1.NodeRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckedFileFuzzTest {
  private static final String DAMAGED = ".*node is damaged; this node must be replaced";
  private static final NodeRecord RECORD =
      NodeRecord.newBuilder().setId("an id").setGeneration(9).putPeerGenerations(2, 7).build();

  @TempDir Path dir;

  @Test
  void damageNeverMakesAnotherRecord() throws IOException {
    CheckedFile.write(dir.resolve("node"), RECORD);

    Fuzzer.of(List.of(Files.readAllBytes(dir.resolve("node"))))
        .allowing(StartException.class, DAMAGED)
        .run(1_000, input -> assertThat(read(input)).isEqualTo(RECORD));
  }

  @Test
  void aRightChecksumOnWrongContentsStillNamesTheFile() {
    Fuzzer.of(List.of(RECORD.toByteArray()))
        .allowing(StartException.class, DAMAGED)
        .run(
            1_000,
            input -> {
              byte[] checksum = Ints.toByteArray(Hashing.crc32c().hashBytes(input).asInt());
              assertThat(read(Bytes.concat(input, checksum)))
                  .isEqualTo(NodeRecord.parseFrom(input));
              assertThat(input).isNotEmpty();
            });
  }

  private NodeRecord read(byte[] contents) throws IOException {
    Files.deleteIfExists(dir.resolve("node"));
    return CheckedFile.read(Files.write(dir.resolve("node"), contents), NodeRecord.parser());
  }
}
