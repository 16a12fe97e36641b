package io.ringstore.cluster.repair;

import io.ringstore.peer.v1.SurveyResult;
import java.util.LinkedHashSet;
import java.util.Set;

/** What some repair has cost and found. The control loop owns it. */
final class Progress {
  static final int MOST_PROBLEMS = 100;

  long rowsRead;
  long rowsCopied;
  long bytesSent;
  private final Set<String> problems = new LinkedHashSet<>();

  void problem(String text) {
    problems.add(problems.size() < MOST_PROBLEMS || problems.contains(text) ? text : "and more");
  }

  void add(SurveyResult result) {
    rowsRead += result.getRowsRead();
    rowsCopied += result.getRowsCopied();
    bytesSent += result.getBytesSent();
    result.getProblemsList().forEach(this::problem);
  }

  SurveyResult toMessage() {
    return SurveyResult.newBuilder()
        .setRowsRead(rowsRead)
        .setRowsCopied(rowsCopied)
        .setBytesSent(bytesSent)
        .addAllProblems(problems)
        .build();
  }
}
