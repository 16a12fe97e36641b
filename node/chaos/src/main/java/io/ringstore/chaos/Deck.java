package io.ringstore.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Deals choices in a seeded order, each of them once before any comes again. */
final class Deck<T> {
  private final List<T> all;
  private final Random random;
  private final List<T> left = new ArrayList<>();

  Deck(List<T> all, Random random) {
    this.all = all;
    this.random = random;
  }

  T next() {
    if (left.isEmpty()) {
      left.addAll(all);
      Collections.shuffle(left, random);
    }
    return left.remove(left.size() - 1);
  }
}
