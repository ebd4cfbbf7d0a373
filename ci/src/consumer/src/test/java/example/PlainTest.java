package example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.replicheck.runtime.socket.Servers;
import dev.replicheck.runtime.socket.SocketServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

/** No simulation, so it must run even where a library is too old for one. */
class PlainTest {
    @Test
    void aNewChestIsEmpty() {
        assertTrue(new Chest().slots.isEmpty());
    }

    @Test
    void aGatewayOnRealSocketsDialsItsCoordinator() throws IOException {
        try (ServerSocket coordinator = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                SocketServer gateway = Servers.of(Chest.GAME, "sixteen or more characters")
                        .gateway("gateway-1", 0, (InetSocketAddress) coordinator.getLocalSocketAddress())) {
            coordinator.setSoTimeout(60_000);
            try (Socket dialled = coordinator.accept()) {
                assertTrue(dialled.isConnected() && gateway.pendingWork().isPresent());
            }
        }
    }
}
