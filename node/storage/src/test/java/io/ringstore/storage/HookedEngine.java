package io.ringstore.storage;

import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;

/** A real engine that lets a test act, or fail, just before a read or a commit. */
final class HookedEngine implements Engine {
  private final Engine real;
  volatile Runnable beforeGet = () -> {};
  volatile Runnable beforeCommit = () -> {};

  HookedEngine(Engine real) {
    this.real = real;
  }

  @Override
  public byte[] get(byte[] key) {
    beforeGet.run();
    return real.get(key);
  }

  @Override
  public byte[] getCached(byte[] key) {
    return real.getCached(key);
  }

  @Override
  public View view() {
    return real.view();
  }

  @Override
  public void commit(Batch batch) {
    beforeCommit.run();
    real.commit(batch);
  }

  @Override
  public void reclaim(byte[] from, byte[] to) {
    real.reclaim(from, to);
  }

  @Override
  public void verify() {
    real.verify();
  }

  @Override
  public void close() {
    real.close();
  }
}
