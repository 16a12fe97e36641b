package io.ringstore.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.server.disk.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class DataDirectoryTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @ParameterizedTest
  @CsvSource({
    "notes.txt, mine, neither empty nor a Ringstore data directory",
    "format, ringstore 2, has the format 'ringstore 2'"
  })
  void aForeignDirectoryIsRefusedAndLeftAlone(String name, String content, String says)
      throws IOException {
    Path directory = Files.createDirectory(cluster.root.resolve("node1"));
    Files.writeString(directory.resolve(name), content);

    assertThatThrownBy(cluster::add).isInstanceOf(StartException.class).hasMessageContaining(says);
    assertThat(directory.toFile().list()).containsExactly(name);
    assertThat(directory.resolve(name)).hasContent(content);
  }

  @Test
  void aDirectoryInUseIsRefused() {
    TestNode owner = cluster.add();

    assertThatThrownBy(new TestNode("other", owner.directory, List.of())::start)
        .isInstanceOf(StartException.class)
        .hasMessageContaining("in use by another node");
  }

  @Test
  void aMembersDirectoryIsRefusedUnderAnotherName() {
    TestNode member = cluster.add();
    cluster.init(member);
    member.stop();

    assertThatThrownBy(new TestNode("other", member.directory, List.of())::start)
        .isInstanceOf(StartException.class)
        .hasMessageContaining("with name node1, not other");
    cluster.start(member);
  }

  @Test
  void aDamagedRecordIsRefusedAndTheDirectoryIsNotLeftLocked() throws IOException {
    TestNode node = cluster.add();
    node.stop();
    Path record = node.directory.resolve("node");
    byte[] sound = Files.readAllBytes(record);
    Files.write(record, Arrays.copyOf(sound, sound.length - 1));

    assertThatThrownBy(node::start)
        .isInstanceOf(StartException.class)
        .hasMessageContaining("is damaged");

    Files.write(record, sound);
    node.start();
  }
}
