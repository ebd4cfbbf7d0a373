package dev.replicheck.libraries.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** As much of Redis as pings and sharded publishing need, with a thread for each connection. Values are lines of ASCII. */
final class RespServer {
    private static final Set<RespServer> CONNECTIONS = ConcurrentHashMap.newKeySet();

    private final Socket socket;
    private final Set<String> channels = ConcurrentHashMap.newKeySet();

    private RespServer(Socket socket) {
        this.socket = socket;
    }

    public static void main(String[] args) throws IOException {
        try (ServerSocket listener = new ServerSocket(Integer.parseInt(args[0]))) {
            System.out.println("listening");
            while (true) {
                new Thread(new RespServer(listener.accept())::serve).start();
            }
        }
    }

    private void serve() {
        CONNECTIONS.add(this);
        try (socket) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            for (List<String> command = read(in); !command.isEmpty(); command = read(in)) {
                run(command);
            }
        } catch (IOException e) {
            System.out.println("lost a connection: " + e.getMessage());
        } finally {
            CONNECTIONS.remove(this);
        }
    }

    /** Empty at the end of the stream. */
    private static List<String> read(BufferedReader in) throws IOException {
        String header = in.readLine();
        List<String> words = new ArrayList<>();
        for (int left = header == null ? 0 : Integer.parseInt(header.substring(1)); left > 0; left--) {
            String length = in.readLine();
            String word = in.readLine();
            if (length == null || word == null) {
                return List.of();
            }
            words.add(word);
        }
        return words;
    }

    private void run(List<String> command) {
        switch (command.get(0)) {
            case "HELLO" ->
                send("%5\r\n" + text("server", "redis", "version", "7.2.0", "mode", "standalone", "proto") + ":3\r\n"
                        + text("id") + ":1\r\n");
            case "CLIENT" -> send("+OK\r\n");
            case "PING" -> send("+PONG\r\n");
            case "SSUBSCRIBE" -> command.subList(1, command.size()).forEach(this::subscribe);
            case "SPUBLISH" -> send(":" + publish(command.get(1), command.get(2)) + "\r\n");
            default -> send("-ERR unknown command '" + command.get(0) + "'\r\n");
        }
    }

    private synchronized void subscribe(String channel) {
        System.out.println("subscribes a connection to " + channel);
        channels.add(channel);
        send(">3\r\n" + text("ssubscribe", channel) + ":" + channels.size() + "\r\n");
    }

    private static int publish(String channel, String message) {
        List<RespServer> subscribers =
                CONNECTIONS.stream().filter(it -> it.channels.contains(channel)).toList();
        subscribers.forEach(it -> it.send(">3\r\n" + text("smessage", channel, message)));
        return subscribers.size();
    }

    private synchronized void send(String reply) {
        try {
            socket.getOutputStream().write(reply.getBytes(UTF_8));
        } catch (IOException e) {
            channels.clear();
        }
    }

    private static String text(String... values) {
        StringBuilder encoded = new StringBuilder();
        for (String value : values) {
            encoded.append("$" + value.length() + "\r\n" + value + "\r\n");
        }
        return encoded.toString();
    }
}
