package dev.replicheck.specs.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Charges each order once, though a buyer may send it again. It knows nothing of Replicheck. */
public final class ShopServer {
    private static final Set<String> CHARGED = ConcurrentHashMap.newKeySet();

    private ShopServer() {}

    public static void main(String[] args) throws IOException {
        try (ServerSocket listener = new ServerSocket(Integer.parseInt(args[0]))) {
            while (!listener.isClosed()) {
                Socket buyer = listener.accept();
                new Thread(() -> serve(buyer, List.of(args).contains("--forget-orders"))).start();
            }
        }
    }

    private static void serve(Socket buyer, boolean forgets) {
        try (buyer) {
            String order = new BufferedReader(new InputStreamReader(buyer.getInputStream(), UTF_8)).readLine();
            if (order != null && (CHARGED.add(order) || forgets)) {
                System.out.println("charged " + order);
            }
            Thread.sleep(3_000);
            buyer.getOutputStream().write('\n');
        } catch (IOException | InterruptedException e) {
            System.out.println("lost a buyer");
        }
    }
}
