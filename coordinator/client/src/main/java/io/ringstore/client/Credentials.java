package io.ringstore.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.grpc.Metadata;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.netty.handler.ssl.SslContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The authority that a client trusts, and the token that it shows. They only come together, so a
 * token never travels in plaintext. Immutable.
 */
public final class Credentials {
  /** For an insecure cluster. */
  public static final Credentials NONE = new Credentials(null, "");

  /** The header that carries {@link #SCHEME} and the token. */
  public static final Metadata.Key<String> HEADER =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  public static final String SCHEME = "Bearer ";

  private static final Pattern TOKEN = Pattern.compile("[!-~]{1,256}");

  private final @Nullable SslContext tls;
  private final String token;

  private Credentials(@Nullable SslContext tls, String token) {
    this.tls = tls;
    this.token = token;
  }

  /**
   * Reads the authorities' certificates now. A node must show a certificate from one of them that
   * names the host which was dialled.
   *
   * @param ca a PEM file
   * @param token the secret; white space around it is ignored
   * @throws IllegalArgumentException if the file holds no certificate, or the text is no token
   */
  public static Credentials of(Path ca, String token) throws IOException {
    checkArgument(
        TOKEN.matcher(token.strip()).matches(), "the token is empty, or is not one word of ASCII");
    InputStream pem = new ByteArrayInputStream(Files.readAllBytes(ca));
    try {
      return new Credentials(GrpcSslContexts.forClient().trustManager(pem).build(), token.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(ca + " holds no PEM certificate", e);
    }
  }

  public boolean isSecure() {
    return tls != null;
  }

  /** Has a channel use these for every call. Only code with stubs of its own needs it. */
  public NettyChannelBuilder applyTo(NettyChannelBuilder channel) {
    if (tls == null) {
      return channel.usePlaintext();
    }
    Metadata headers = new Metadata();
    headers.put(HEADER, SCHEME + token);
    return channel
        .useTransportSecurity()
        .sslContext(tls)
        .intercept(MetadataUtils.newAttachHeadersInterceptor(headers));
  }
}
