package io.ringstore.server.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * Reads a flat YAML mapping. Values stay text, exactly as other sources give them, so YAML's own
 * typing never turns a rack named 010 into a number. A list becomes its items joined by commas.
 */
final class YamlFile {
  private final Path file;

  private YamlFile(Path file) {
    this.file = file;
  }

  /** The settings in the order written, duplicates included. */
  static List<Setting> read(Path file) {
    YamlFile yaml = new YamlFile(file);
    return yaml.compose().map(yaml::settings).orElse(List.of());
  }

  private Optional<Node> compose() {
    LoadSettings syntax = LoadSettings.builder().setSchema(new CoreSchema()).build();
    try {
      return new Compose(syntax).composeString(Files.readString(file));
    } catch (NoSuchFileException e) {
      throw new ConfigException(file + ": no such file");
    } catch (AccessDeniedException e) {
      throw new ConfigException(file + ": permission denied");
    } catch (CharacterCodingException e) {
      throw new ConfigException(file + ": not UTF-8 text");
    } catch (IOException e) {
      throw new ConfigException(file + ": cannot be read: " + e.getMessage());
    } catch (MarkedYamlEngineException e) {
      throw new ConfigException(place(e.getProblemMark()) + ": not valid YAML: " + e.getProblem());
    } catch (YamlEngineException e) {
      throw new ConfigException(file + ": not valid YAML: " + e.getMessage());
    }
  }

  private List<Setting> settings(Node document) {
    if (document.getTag().equals(Tag.NULL)) {
      return List.of();
    }
    if (!(document instanceof MappingNode mapping)) {
      throw new ConfigException(
          place(document.getStartMark())
              + ": expected \"key: value\", with a space after the colon");
    }
    List<Setting> settings = new ArrayList<>();
    for (NodeTuple pair : mapping.getValue()) {
      String origin = place(pair.getKeyNode().getStartMark());
      String key = scalar(pair.getKeyNode(), origin + ": a key must be plain text");
      String problem = origin + ": " + ConfigException.quote(key) + " cannot hold nested settings";
      String text =
          pair.getValueNode() instanceof SequenceNode list
              ? list.getValue().stream()
                  .map(item -> scalar(item, problem))
                  .collect(Collectors.joining(","))
              : scalar(pair.getValueNode(), problem);
      settings.add(new Setting(origin, key, text));
    }
    return settings;
  }

  private static String scalar(Node node, String problem) {
    if (!(node instanceof ScalarNode scalar)) {
      throw new ConfigException(problem);
    }
    return scalar.getTag().equals(Tag.NULL) ? "" : scalar.getValue().strip();
  }

  private String place(Optional<Mark> mark) {
    return file + mark.map(at -> ":" + (at.getLine() + 1)).orElse("");
  }
}
