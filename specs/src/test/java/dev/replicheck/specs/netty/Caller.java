package dev.replicheck.specs.netty;

import static java.time.Duration.ofMillis;

import dev.replicheck.simnet.Host;
import io.netty.channel.ChannelHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A client that reconnects after a close or a silence, and asks again whatever has not been answered. */
final class Caller {
    private final Host host;
    private final Protocol protocol;
    private final Set<String> unanswered = new LinkedHashSet<>();
    private Consumer<String> sender;
    private int questions;
    private int connections;

    Caller(Host host, Protocol protocol) {
        this.host = host;
        this.protocol = protocol;
    }

    void connect() {
        ChannelHandler pipeline = Protocol.initializer(it -> {
            it.addLast(new ReadTimeoutHandler(5));
            protocol.call(it, this);
            it.addLast(new CloseOnDisconnect());
        });
        host.bootstrap()
                .handler(pipeline)
                .connect("server", 443)
                .channel()
                .closeFuture()
                .addListener(closed -> {
                    sender = null;
                    host.schedule(ofMillis(200), this::connect);
                });
    }

    void ask(int padding) {
        String question = ++questions + "x".repeat(padding);
        unanswered.add(question);
        if (sender != null) {
            sender.accept(question);
        }
    }

    void ready(Consumer<String> newSender) {
        connections++;
        sender = newSender;
        List.copyOf(unanswered).forEach(newSender);
    }

    void answered(String answer) {
        if (!unanswered.removeIf(question -> answer.equals(Protocol.answerTo(question)))) {
            throw new AssertionError("Nobody is waiting for this answer of " + answer.length() + " characters");
        }
    }

    int unanswered() {
        return unanswered.size();
    }

    boolean hasReconnected() {
        return connections > 1;
    }
}
