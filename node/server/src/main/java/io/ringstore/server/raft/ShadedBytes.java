package io.ringstore.server.raft;

import com.google.protobuf.ByteString;

/** Copies between protobuf's byte strings and those of the protobuf that Ratis has shaded. */
final class ShadedBytes {
  private ShadedBytes() {}

  static org.apache.ratis.thirdparty.com.google.protobuf.ByteString toRatis(ByteString bytes) {
    return org.apache.ratis.thirdparty.com.google.protobuf.ByteString.copyFrom(
        bytes.asReadOnlyByteBuffer());
  }

  static ByteString fromRatis(org.apache.ratis.thirdparty.com.google.protobuf.ByteString bytes) {
    return ByteString.copyFrom(bytes.asReadOnlyByteBuffer());
  }
}
