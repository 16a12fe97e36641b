package io.ringstore.v1;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CaseFormat;
import com.google.common.io.MoreFiles;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * Holds the public .proto files to what has been promised. {@code promised-api.txt} has a line for
 * each fact that a program can depend on, in its bytes, its JSON or its generated code. A
 * compatible change only adds lines.
 */
class CompatibilityTest {
  private static final Path SOURCES = Path.of("src/main/protobuf/ringstore/v1");
  private static final Path PROMISED = Path.of("src/test/resources/promised-api.txt");
  private static final Path PRESENT = Path.of("target/promised-api.txt");

  private final Set<String> facts = new TreeSet<>();

  @Test
  void theApiOnlyGrows() throws IOException, ReflectiveOperationException {
    try (DirectoryStream<Path> sources = Files.newDirectoryStream(SOURCES, "*.proto")) {
      for (Path source : sources) {
        describe(descriptorOf(source));
      }
    }
    Files.write(PRESENT, facts);
    Set<String> promised = new TreeSet<>(Files.readAllLines(PROMISED));

    assertThat(promised.stream().filter(fact -> !facts.contains(fact)))
        .as("what released programs depend on, and the API no longer has")
        .isEmpty();
    assertThat(facts.stream().filter(fact -> !promised.contains(fact)))
        .as("additions; to promise them, copy proto/%s over proto/%s", PRESENT, PROMISED)
        .isEmpty();
  }

  private static FileDescriptor descriptorOf(Path source) throws ReflectiveOperationException {
    String name =
        CaseFormat.LOWER_UNDERSCORE.to(
            CaseFormat.UPPER_CAMEL, MoreFiles.getNameWithoutExtension(source));
    return (FileDescriptor)
        Class.forName("io.ringstore.v1." + name + "Proto").getMethod("getDescriptor").invoke(null);
  }

  private void describe(FileDescriptor file) {
    facts.add("file " + file.getName() + " go_package " + file.getOptions().getGoPackage());
    file.getMessageTypes().forEach(this::describe);
    file.getEnumTypes().forEach(this::describe);
    file.getServices().forEach(service -> service.getMethods().forEach(this::describe));
  }

  private void describe(Descriptor message) {
    facts.add(message.getFullName() + " message in " + message.getFile().getName());
    message.getFields().forEach(this::describe);
    message.getNestedTypes().forEach(this::describe);
    message.getEnumTypes().forEach(this::describe);
  }

  private void describe(FieldDescriptor field) {
    String type =
        switch (field.getType()) {
          case MESSAGE -> field.getMessageType().getFullName();
          case ENUM -> field.getEnumType().getFullName();
          default -> field.getType().name().toLowerCase(Locale.ROOT);
        };
    String label =
        field.getRealContainingOneof() != null
            ? "oneof " + field.getRealContainingOneof().getName()
            : field.isRepeated() ? "repeated" : field.hasPresence() ? "optional" : "plain";
    facts.add(
        "%s = %d %s %s, json %s"
            .formatted(field.getFullName(), field.getNumber(), label, type, field.getJsonName()));
  }

  private void describe(EnumDescriptor type) {
    facts.add(type.getFullName() + " enum in " + type.getFile().getName());
    type.getValues().forEach(value -> facts.add(value.getFullName() + " = " + value.getNumber()));
  }

  private void describe(MethodDescriptor method) {
    facts.add(
        "%s rpc in %s (%s%s) returns (%s%s)"
            .formatted(
                method.getFullName(),
                method.getFile().getName(),
                method.isClientStreaming() ? "stream " : "",
                method.getInputType().getFullName(),
                method.isServerStreaming() ? "stream " : "",
                method.getOutputType().getFullName()));
  }
}
