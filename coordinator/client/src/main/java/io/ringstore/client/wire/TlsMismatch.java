package io.ringstore.client.wire;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.grpc.Status;
import io.netty.handler.ssl.NotSslRecordException;
import java.security.cert.CertificateException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises a connection that failed because its two ends disagree about TLS. */
public final class TlsMismatch {
  /** What a secure node tells a plaintext caller, in the HTTP/2 frame that sends it away. */
  public static final String TLS_ONLY =
      "this node is secure, and takes only TLS; a client needs the cluster's CA and a token, and a node needs tls_cert, tls_key and tls_ca";

  private TlsMismatch() {}

  /** Null for any other failure. Otherwise no call has got through. */
  static @Nullable String explain(Status status) {
    if (Strings.nullToEmpty(status.getDescription()).contains(TLS_ONLY)) {
      return TLS_ONLY;
    }
    Throwable error = status.getCause();
    for (Throwable cause :
        error == null ? List.<Throwable>of() : Throwables.getCausalChain(error)) {
      if (cause instanceof NotSslRecordException) {
        return "this node does not speak TLS; it is insecure, and its caller is set up for a secure cluster";
      } else if (cause instanceof CertificateException) {
        return "its certificate is not trusted: " + Throwables.getRootCause(cause).getMessage();
      }
    }
    return null;
  }
}
