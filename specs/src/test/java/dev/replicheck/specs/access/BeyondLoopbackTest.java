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

/** The address is one kept for documentation. With no valid port, nothing could be bound or dialled even without the guards. */
@Tag("S4")
class BeyondLoopbackTest {
    private static final InetSocketAddress ELSEWHERE = new InetSocketAddress("192.0.2.1", 7000);
    private static final InetSocketAddress HERE = new InetSocketAddress(InetAddress.getLoopbackAddress(), 7000);
    private static final int NO_PORT = -1;
    private static final String SECRET = "sixteen letters or more";

    @Test
    void aGatewayWithoutALoginCheckDoesNotStartAndSaysWhatToAdd() {
        Servers open = Servers.of(Purse.GAME, SECRET).bindTo(ELSEWHERE.getAddress());

        assertThatThrownBy(() -> open.gateway("gateway-1", NO_PORT, HERE))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("192.0.2.1", "Game.Builder.login(check)", "Servers.tls(", "plainText()");
        assertThatThrownBy(() -> open.plainText().gateway("gateway-1", NO_PORT, HERE))
                .hasMessageContaining("Game.Builder.login(check)")
                .hasMessageNotContaining("tls");
    }

    @Test
    void plainTextMustBeChosenToListenOrToDial() {
        Game game = Purse.GAME.toBuilder()
                .login(login -> completedFuture(Admission.admit()))
                .build();
        Servers servers = Servers.of(game, SECRET);

        assertThatThrownBy(() -> servers.bindTo(ELSEWHERE.getAddress()).gateway("gateway-1", NO_PORT, HERE))
                .hasMessageContaining("Servers.tls(")
                .hasMessageNotContaining("login");
        InetSocketAddress portless = new InetSocketAddress(ELSEWHERE.getAddress(), 0);
        assertThatThrownBy(() -> servers.gateway("gateway-1", 0, portless))
                .hasMessageContaining("dial the coordinator");
        assertThatThrownBy(() -> SocketClient.connect(game, "ann", portless)).hasMessageContaining(".tls().connect");
    }
}
