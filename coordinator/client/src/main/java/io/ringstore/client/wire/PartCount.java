package io.ringstore.client.wire;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import java.io.IOException;

/**
 * Counts the objects that parsing a message would make, and makes none. Two bytes on the wire can
 * be an object of fifty, so size alone does not bound a message's memory.
 */
public final class PartCount {
  /** As deep as protobuf's own parser goes. */
  private static final int DEPTH = 100;

  private final CodedInputStream in;
  private long parts;

  private PartCount(byte[] bytes) {
    in = CodedInputStream.newInstance(bytes);
  }

  /** The count. Throws {@link Refusal} past the limit, and IOException for what is no message. */
  public static long requireFew(byte[] bytes, Descriptor type) throws IOException {
    PartCount count = new PartCount(bytes);
    count.count(type, DEPTH);
    return count.parts;
  }

  private void count(Descriptor type, int depthLeft) throws IOException {
    if (depthLeft < 0) {
      throw new InvalidProtocolBufferException("the message is nested too deeply");
    }
    for (int tag; (tag = in.readTag()) != 0; ) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int wireType = WireFormat.getTagWireType(tag);
      if (wireType == WireFormat.WIRETYPE_START_GROUP) {
        throw new InvalidProtocolBufferException("the message has a group");
      }
      if (field == null
          || wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED
          || wireType != field.getLiteType().getWireType()) {
        Limits.check("the message", ++parts, Limits.MESSAGE_PARTS, "parts or more");
      }
      if (field != null
          && wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED
          && field.getType() == FieldDescriptor.Type.MESSAGE) {
        int outer = in.pushLimit(in.readRawVarint32());
        count(field.getMessageType(), depthLeft - 1);
        in.popLimit(outer);
      } else {
        in.skipField(tag);
      }
    }
  }
}
