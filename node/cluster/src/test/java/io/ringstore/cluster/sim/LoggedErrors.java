package io.ringstore.cluster.sim;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import com.google.common.base.Throwables;

/** Makes an error that a node logs and survives fail the simulation that runs on this thread. */
public final class LoggedErrors extends UnsynchronizedAppenderBase<ILoggingEvent> {
  private static final ThreadLocal<AssertionError> PENDING = new ThreadLocal<>();

  @Override
  protected void append(ILoggingEvent event) {
    Throwable cause =
        event.getThrowableProxy() instanceof ThrowableProxy proxy ? proxy.getThrowable() : null;
    if (cause == null || !(Throwables.getRootCause(cause) instanceof MemoryEngine.Crash)) {
      PENDING.set(new AssertionError("a node logged: " + event.getFormattedMessage(), cause));
    }
  }

  static void rethrow() {
    AssertionError error = PENDING.get();
    if (error != null) {
      PENDING.remove();
      throw error;
    }
  }
}
