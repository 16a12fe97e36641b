package io.ringstore.server.metrics;

import io.ringstore.v1.Call;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The kinds of request whose latencies are kept apart. */
public enum Operation {
  GET,
  MUTATE,
  QUERY,
  SCAN;

  /** Null for a call that holds no request. */
  static @Nullable Operation of(Call call) {
    return switch (call.getRequestCase()) {
      case GET -> GET;
      case MUTATE -> MUTATE;
      case QUERY -> QUERY;
      case SCAN -> SCAN;
      case REQUEST_NOT_SET -> null;
    };
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
