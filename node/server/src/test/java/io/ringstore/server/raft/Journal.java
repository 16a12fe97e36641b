package io.ringstore.server.raft;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;

/**
 * A machine that keeps each distinct command, a line of text, and answers with its position. The
 * last line like "voters 1 2 3 #label" says who is wanted.
 */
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

  @Override
  public synchronized List<Integer> wantedVoters() {
    return Lists.reverse(lines).stream()
        .filter(line -> line.startsWith("voters "))
        .limit(1)
        .flatMap(line -> Splitter.on(' ').splitToStream(line).skip(1))
        .filter(word -> !word.startsWith("#"))
        .map(Integer::valueOf)
        .toList();
  }

  synchronized List<String> lines() {
    return List.copyOf(lines);
  }

  synchronized int restores() {
    return restores;
  }
}
