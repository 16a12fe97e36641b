package io.ringstore.server.tls;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerAdapter;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's TLS connections in both directions, so that they do not outlive the trust in their other
 * end. It is a handler of each, but sees none of their traffic. Thread-safe.
 */
@ChannelHandler.Sharable
final class OpenConnections extends ChannelHandlerAdapter {
  private static final Logger log = LoggerFactory.getLogger(OpenConnections.class);

  private final Set<Channel> channels = ConcurrentHashMap.newKeySet();

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    channels.add(context.channel());
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    channels.remove(context.channel());
  }

  /** Closes those whose other end has shown, or is showing, a certificate that is refused now. */
  void closeUntrusted(PeerTrust trust) {
    for (Channel channel : channels) {
      channel
          .eventLoop()
          .execute(
              () -> {
                // One that has no handler yet will get the new context.
                SslHandler tls = channel.pipeline().get(SslHandler.class);
                if (tls != null) {
                  tls.handshakeFuture().addListener(done -> check(channel, tls.engine(), trust));
                }
              });
    }
  }

  private static void check(Channel channel, SSLEngine engine, PeerTrust trust) {
    try {
      Certificate[] shown = engine.getSession().getPeerCertificates();
      X509Certificate[] chain = Arrays.copyOf(shown, shown.length, X509Certificate[].class);
      if (engine.getUseClientMode()) {
        trust.checkServerTrusted(chain, PeerTrust.ANY_KEY_EXCHANGE);
      } else {
        trust.checkClientTrusted(chain, PeerTrust.ANY_KEY_EXCHANGE);
      }
    } catch (SSLPeerUnverifiedException e) {
      // A client with a token alone owes nothing to any authority.
    } catch (CertificateException e) {
      log.warn(
          "Closing the connection with {}, whose certificate is no longer trusted",
          channel.remoteAddress());
      // From below HTTP/2, which would first wait for the open streams to end.
      var unused = channel.pipeline().firstContext().close();
    }
  }
}
