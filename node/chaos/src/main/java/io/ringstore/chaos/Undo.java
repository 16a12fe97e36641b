package io.ringstore.chaos;

import java.io.IOException;
import java.util.List;

/** Ends a fault. */
interface Undo {
  void run() throws IOException, InterruptedException;

  static Undo all(List<Undo> parts) {
    return () -> {
      for (Undo part : parts) {
        part.run();
      }
    };
  }
}
