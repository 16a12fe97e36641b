package io.ringstore.cluster.member;

import java.util.Objects;

/** Which release this is. */
public final class Release {
  /** From the jar's manifest; classes that were not packaged have none. */
  public static final String VERSION =
      Objects.requireNonNullElse(
          Release.class.getPackage().getImplementationVersion(), "unreleased");

  private Release() {}
}
