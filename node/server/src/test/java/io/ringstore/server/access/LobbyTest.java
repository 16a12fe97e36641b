package io.ringstore.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Attributes;
import io.grpc.Grpc;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LobbyTest {
  private final Lobby lobby = new Lobby();

  @Test
  void theOldestStrangerMakesRoomAndAKnownCallerNeverDoes() {
    EmbeddedChannel known = connect(1);
    admit(known);
    List<EmbeddedChannel> strangers =
        IntStream.range(0, Lobby.PLACES + 2).mapToObj(i -> connect(2 + i)).toList();

    assertThat(known.isOpen()).isTrue();
    assertThat(strangers).filteredOn(each -> !each.isOpen()).isEqualTo(strangers.subList(0, 2));
  }

  @Test
  void aStrangerWhoDoesNotReadIsClosed() {
    EmbeddedChannel known = connect(1);
    admit(known);
    EmbeddedChannel stranger = connect(2);
    for (EmbeddedChannel each : List.of(known, stranger)) {
      var unused = each.write(Unpooled.wrappedBuffer(new byte[1 << 20]));
    }

    assertThat(known.isOpen()).isTrue();
    assertThat(stranger.isOpen()).isFalse();
  }

  private EmbeddedChannel connect(int port) {
    return new EmbeddedChannel(lobby.newStranger()) {
      @Override
      protected SocketAddress remoteAddress0() {
        return InetSocketAddress.createUnresolved("caller", port);
      }
    };
  }

  private void admit(EmbeddedChannel channel) {
    lobby.admit(
        Attributes.newBuilder()
            .set(Grpc.TRANSPORT_ATTR_LOCAL_ADDR, channel.localAddress())
            .set(Grpc.TRANSPORT_ATTR_REMOTE_ADDR, channel.remoteAddress())
            .build());
  }
}
