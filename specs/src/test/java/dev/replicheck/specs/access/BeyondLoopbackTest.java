package dev.replicheck.specs.access;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Admission;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.socket.Servers;
import dev.replicheck.runtime.socket.SocketClient;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The address is one kept for documentation, which no machine has. Nothing here gets as far as a socket. */
@Tag("S4")
class BeyondLoopbackTest {
    private static final InetSocketAddress ELSEWHERE = new InetSocketAddress("192.0.2.1", 7000);
    private static final InetSocketAddress HERE = new InetSocketAddress(InetAddress.getLoopbackAddress(), 7000);
    private static final String SECRET = "sixteen letters or more";

    @Test
    void aGatewayWithoutALoginCheckDoesNotStartAndSaysWhatToAdd() {
        Servers open = Servers.of(Purse.GAME, SECRET).bindTo(ELSEWHERE.getAddress());

        assertThatThrownBy(() -> open.gateway("gateway-1", 0, HERE))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("192.0.2.1", "Game.Builder.login(check)", "Servers.tls(", "plainText()");
        assertThatThrownBy(() -> open.plainText().gateway("gateway-1", 0, HERE))
                .hasMessageContaining("Game.Builder.login(check)")
                .hasMessageNotContaining("tls");
    }

    @Test
    void plainTextMustBeChosenToListenOrToDial() {
        Game game = Purse.GAME.toBuilder()
                .login(login -> completedFuture(Admission.admit()))
                .build();
        Servers servers = Servers.of(game, SECRET);

        assertThatThrownBy(() -> servers.bindTo(ELSEWHERE.getAddress()).gateway("gateway-1", 0, HERE))
                .hasMessageContaining("Servers.tls(")
                .hasMessageNotContaining("login");
        // Neither could be dialled even without the guard, since they have no port.
        InetSocketAddress portless = new InetSocketAddress(ELSEWHERE.getAddress(), 0);
        assertThatThrownBy(() -> servers.gateway("gateway-1", 0, portless))
                .hasMessageContaining("dial the coordinator");
        assertThatThrownBy(() -> SocketClient.connect(game, "ann", portless)).hasMessageContaining(".tls().connect");
    }
}
