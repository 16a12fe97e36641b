package io.ringstore.client;

import com.google.common.io.BaseEncoding;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Issues ids that no other client issues: a random prefix, drawn once, and a count. Thread-safe.
 */
final class RequestIds {
  private static final int RANDOM_BYTES = 15;

  private final String prefix;
  private final AtomicLong count = new AtomicLong();

  RequestIds() {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    // Letters and digits only, so that an id can be pasted into a command.
    prefix = BaseEncoding.base32Hex().lowerCase().encode(random);
  }

  String next() {
    return prefix + Long.toString(count.getAndIncrement(), Character.MAX_RADIX);
  }
}
