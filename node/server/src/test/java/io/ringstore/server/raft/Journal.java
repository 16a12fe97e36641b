package io.ringstore.server.raft;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;

/** A machine that keeps each distinct command, a line of text, and answers with its position. */
final class Journal implements Machine {
  private final List<String> lines = new ArrayList<>();
  private int restores;

  @Override
  public synchronized ByteString apply(ByteString command) {
    String line = command.toStringUtf8();
    if (!lines.contains(line)) {
      lines.add(line);
    }
    return ByteString.copyFromUtf8(Integer.toString(lines.indexOf(line)));
  }

  @Override
  public synchronized ByteString snapshot() {
    return ByteString.copyFromUtf8(String.join("\n", lines));
  }

  @Override
  public synchronized void restore(ByteString snapshot) {
    lines.clear();
    lines.addAll(snapshot.toStringUtf8().lines().toList());
    restores++;
  }

  synchronized List<String> lines() {
    return List.copyOf(lines);
  }

  synchronized int restores() {
    return restores;
  }
}
