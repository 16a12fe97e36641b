package io.ringstore.server.access;

import io.grpc.Context;
import io.ringstore.cluster.metadata.Mandate;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whoever made a call. Its rights are looked up at each use, since a stream outlives changes. */
public final class Caller implements Mandate {
  public static final Failure REVOKED =
      Failures.notApplied(Reason.UNAUTHENTICATED, "the token is unknown, or has been revoked");

  private static final Rights EVERYTHING = Rights.ofAdmin("");

  /** The caller of an insecure node, which has no {@link Gate}. */
  private static final Caller ANYONE = new Caller(() -> EVERYTHING, metadata -> EVERYTHING);

  static final Context.Key<Caller> KEY = Context.keyWithDefault("caller", ANYONE);

  private final Supplier<@Nullable Rights> lookUp;

  private final Function<Metadata, @Nullable Rights> lookUpIn;
  private volatile Consumer<Rights> need = rights -> {};

  Caller(Supplier<@Nullable Rights> lookUp, Function<Metadata, @Nullable Rights> lookUpIn) {
    this.lookUp = lookUp;
    this.lookUpIn = lookUpIn;
  }

  /** That of the gRPC handler which runs on this thread. */
  public static Caller current() {
    return KEY.get();
  }

  public boolean hasToken() {
    return this != ANYONE;
  }

  /** Null once its token is revoked. */
  public @Nullable Rights findRights() {
    return lookUp.get();
  }

  /** Its rights, or a {@link Refusal}. */
  public Rights rights() {
    return unlessRevoked(findRights());
  }

  /** Checks what the call needs, now and whenever it comes to change the metadata. */
  void require(Consumer<Rights> check) {
    need = check;
    check.accept(rights());
  }

  @Override
  public void check(Metadata metadata) {
    need.accept(unlessRevoked(lookUpIn.apply(metadata)));
  }

  static Rights unlessRevoked(@Nullable Rights rights) {
    if (rights == null) {
      throw new Refusal(REVOKED);
    }
    return rights;
  }
}
