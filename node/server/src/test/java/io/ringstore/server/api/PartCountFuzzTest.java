package io.ringstore.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.UnknownFieldSet;
import io.ringstore.client.wire.PartCount;
import io.ringstore.fuzz.Fuzzer;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The count is held against what protobuf's own parser makes of the same bytes. */
class PartCountFuzzTest {
  private static final List<String> REQUESTS =
      List.of(
          "calls { id: 1 get { table: 'k.t' partition_key { blob_value: 'b' } projection {} } }",
          "calls { scan { page_token: 'p' projection { columns: 'a' columns: 'b' } } } calls {}",
          """
          calls { mutate { partition_key { double_value: 1 } operations { put {
            columns { key: 's' value { set_value { elements { int_value: 1 } elements {} } } }
            columns { key: 't' value { timestamp_value { seconds: 1 } } } } } } }
          """);

  @Test
  void whatParsesIsCountedAndNeverTooLow() throws IOException {
    List<byte[]> samples = new ArrayList<>();
    for (String request : REQUESTS) {
      samples.add(TextFormat.parse(request, PipelineRequest.class).toByteArray());
    }
    Fuzzer.of(samples)
        .allowing(InvalidProtocolBufferException.class, ".+")
        .run(
            10_000,
            input -> {
              long counted;
              try {
                counted = PartCount.requireFew(input, PipelineRequest.getDescriptor());
              } catch (InvalidProtocolBufferException e) {
                if (!e.getMessage().contains("a group")) {
                  assertThatThrownBy(() -> PipelineRequest.parseFrom(input))
                      .isInstanceOf(InvalidProtocolBufferException.class);
                }
                throw e;
              }
              assertThat(counted).isGreaterThanOrEqualTo(parts(PipelineRequest.parseFrom(input)));
            });
  }

  @Test
  void bothGoEquallyDeep() throws IOException {
    Value value = Value.newBuilder().setIntValue(1).build();
    for (int depth = 0; depth < 100; depth += 2) {
      value = Value.newBuilder().setSetValue(SetValue.newBuilder().addElements(value)).build();
    }
    byte[] deepest = value.toByteArray();
    byte[] deeper = SetValue.newBuilder().addElements(value).build().toByteArray();

    assertThat(PartCount.requireFew(deepest, Value.getDescriptor()))
        .isEqualTo(parts(Value.parseFrom(deepest)));
    assertThatThrownBy(() -> SetValue.parseFrom(deeper)).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> PartCount.requireFew(deeper, SetValue.getDescriptor()))
        .isInstanceOf(IOException.class);
  }

  /** The objects in a message. Those of a map's entry need not all have been on the wire. */
  private static long parts(Message message) {
    boolean entry = message.getDescriptorForType().getOptions().getMapEntry();
    long parts = 0;
    for (Object field : message.getAllFields().values()) {
      for (Object value : field instanceof List<?> list ? list : List.of(field)) {
        if (value instanceof Message inner) {
          parts += parts(inner) + (entry ? 0 : 1);
        } else if (!entry && (value instanceof String || value instanceof ByteString)) {
          parts++;
        }
      }
    }
    for (UnknownFieldSet.Field unknown : message.getUnknownFields().asMap().values()) {
      parts +=
          unknown.getVarintList().size()
              + unknown.getFixed32List().size()
              + unknown.getFixed64List().size()
              + unknown.getLengthDelimitedList().size()
              + unknown.getGroupList().size();
    }
    return parts;
  }
}
