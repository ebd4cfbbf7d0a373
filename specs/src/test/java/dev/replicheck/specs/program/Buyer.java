package dev.replicheck.specs.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.UUID;

/** Sends one order until the shop confirms it. It knows nothing of Replicheck. */
public final class Buyer {
    private Buyer() {}

    public static void main(String[] args) throws InterruptedException {
        String order = UUID.randomUUID() + "\n";
        while (!send(order, new InetSocketAddress(args[0], Integer.parseInt(args[1])))) {
            Thread.sleep(500);
        }
    }

    private static boolean send(String order, InetSocketAddress shop) {
        try (Socket socket = new Socket()) {
            socket.connect(shop, 2_000);
            socket.setSoTimeout(5_000);
            socket.getOutputStream().write(order.getBytes(UTF_8));
            return socket.getInputStream().read() == '\n';
        } catch (IOException e) {
            System.out.println("trying again after " + e);
            return false;
        }
    }
}
