package io.ringstore.server.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ServerChannel;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.util.ReferenceCountUtil;
import io.ringstore.client.wire.Sockets;
import io.ringstore.client.wire.TlsMismatch;
import java.net.SocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The connections that have shown no credential yet. It bounds what they hold: when there are too
 * many the oldest is closed, and so is one that does not read its refusals. Thread-safe.
 */
final class Lobby {
  static final int PLACES = 1_024;

  /** gRPC would log a stack trace for each failed handshake. Held, or the level is forgotten. */
  private static final Logger HANDSHAKES =
      Logger.getLogger("io.grpc.netty.NettyServerTransport.connections");

  private record Ends(@Nullable SocketAddress local, @Nullable SocketAddress remote) {}

  /** Oldest first. */
  private final Map<Ends, ChannelHandlerContext> waiting = new LinkedHashMap<>();

  Lobby() {
    HANDSHAKES.setLevel(Level.WARNING);
  }

  /** A listening socket whose connections all start here, and are shown to {@code onAccept}. */
  ServerChannel newServerChannel(Consumer<Channel> onAccept) {
    ServerChannel socket = Sockets.newServerChannel();
    socket
        .pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object accepted) {
                ((Channel) accepted).pipeline().addFirst(newStranger());
                onAccept.accept((Channel) accepted);
                context.fireChannelRead(accepted);
              }
            });
    return socket;
  }

  ChannelHandler newStranger() {
    return new Stranger();
  }

  /** The connection of a call with these attributes has shown a credential. */
  synchronized void admit(Attributes call) {
    if (!waiting.isEmpty()) {
      waiting.remove(
          new Ends(
              call.get(Grpc.TRANSPORT_ATTR_LOCAL_ADDR), call.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)));
    }
  }

  /** Gives the connection that must make room, if any. */
  private synchronized @Nullable ChannelHandlerContext enter(ChannelHandlerContext connection) {
    waiting.put(endsOf(connection), connection);
    return waiting.size() > PLACES ? waiting.remove(waiting.keySet().iterator().next()) : null;
  }

  /** Says whether it was still here. */
  @CanIgnoreReturnValue
  private synchronized boolean leave(ChannelHandlerContext connection) {
    return waiting.remove(endsOf(connection), connection);
  }

  private static Ends endsOf(ChannelHandlerContext connection) {
    return new Ends(connection.channel().localAddress(), connection.channel().remoteAddress());
  }

  /**
   * What any gRPC client can show its user, in plaintext HTTP/2.
   *
   * <pre>
   * SETTINGS := length:3 = 0 | type:1 = 4 | flags:1 | stream:4
   * GOAWAY   := length:3 | type:1 = 7 | flags:1 | stream:4 | lastStream:4 | error:4 | text
   * </pre>
   */
  private static ByteBuf tlsOnly() {
    byte[] text = TlsMismatch.TLS_ONLY.getBytes(US_ASCII);
    ByteBuf frames = Unpooled.buffer().writeMedium(0).writeByte(4).writeZero(5);
    frames.writeMedium(8 + text.length).writeByte(7).writeZero(9);
    return frames.writeInt((int) Http2Error.INADEQUATE_SECURITY.code()).writeBytes(text);
  }

  /** Sits next to one connection's socket, below TLS. The connection's event loop owns it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing is owed to a connection that fails here.
  private final class Stranger extends ChannelInboundHandlerAdapter {
    private boolean spoke;
    private boolean plaintext;

    @Override
    public void channelActive(ChannelHandlerContext context) {
      ChannelHandlerContext oldest = enter(context);
      if (oldest != null) {
        oldest.close();
      }
      context.fireChannelActive();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (!spoke && message instanceof ByteBuf bytes && bytes.isReadable()) {
        spoke = true;
        // HTTP/2 opens with "PRI", and TLS with 22. The handshake's timeout ends the connection.
        plaintext = bytes.getByte(bytes.readerIndex()) == 'P';
        if (plaintext) {
          context.writeAndFlush(tlsOnly());
        }
      }
      if (plaintext) {
        ReferenceCountUtil.release(message);
      } else {
        context.fireChannelRead(message);
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      if (!context.channel().isWritable() && leave(context)) {
        context.close();
      }
      context.fireChannelWritabilityChanged();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      leave(context);
      context.fireChannelInactive();
    }
  }
}
