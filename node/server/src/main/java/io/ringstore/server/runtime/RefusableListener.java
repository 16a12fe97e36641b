package io.ringstore.server.runtime;

import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.ServerCall;

/**
 * Stands before the handler of a call that an interceptor may close. The handler of a refused call
 * is not run, and hears that the call was cancelled.
 */
public abstract class RefusableListener<Q> extends SimpleForwardingServerCallListener<Q> {
  protected RefusableListener(ServerCall.Listener<Q> handler) {
    super(handler);
  }

  protected abstract boolean isRefused();

  @Override
  public void onHalfClose() {
    if (!isRefused()) {
      super.onHalfClose();
    }
  }

  @Override
  public void onComplete() {
    if (isRefused()) {
      super.onCancel();
    } else {
      super.onComplete();
    }
  }
}
