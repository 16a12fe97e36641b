package io.ringstore.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the sample file and the docs in step with the keys that a node reads. */
class DocumentedKeysTest {
  private static final Path ROOT = Path.of("../..");
  private static final List<String> NAMED = List.of("name=n1");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "config/ringstore.yaml; (?m)^(?:# )?([a-z_]+): (\\S+)$",
        "docs/configuration.md; (?m)^\\| `([a-z_]+)` \\| `?([^|`]+)`? \\|"
      })
  void everyKeyIsShownWithItsDefault(String file, String keyAndValue) throws IOException {
    Map<String, String> shown =
        Pattern.compile(keyAndValue)
            .matcher(Files.readString(ROOT.resolve(file)))
            .results()
            .collect(Collectors.toMap(line -> line.group(1), line -> line.group(2)));
    Settings settings = new Settings(null, Map.of(), NAMED);
    NodeConfig.read(settings);

    assertThat(shown).containsOnlyKeys(settings.defaults().keySet());
    settings.defaults().values().removeIf(String::isEmpty);
    assertThat(shown).containsAllEntriesOf(settings.defaults());
  }

  @Test
  void theSampleFileChangesNothing() {
    assertThat(NodeConfig.load(ROOT.resolve("config/ringstore.yaml"), Map.of(), NAMED))
        .isEqualTo(NodeConfig.load(null, Map.of(), NAMED));
  }
}
