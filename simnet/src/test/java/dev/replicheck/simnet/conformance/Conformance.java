package dev.replicheck.simnet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Probe;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each case of a subclass on simulated channels and on real ones, with the same expectations. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"simulated", "loopback"})
abstract class Conformance {
    /** More than any loopback socket holds once its buffers are set small. */
    static final int FLOOD = 2 << 20;

    final Probe client = new Probe();
    final Probe server = new Probe();

    @Parameter
    String kind;

    Transport transport;
    Bootstrap dialler;
    ServerBootstrap acceptor;
    Channel listener;

    @BeforeEach
    void open() {
        transport = kind.equals("simulated") ? new Transport.Simulated() : new Transport.Loopback();
        dialler = transport.client().handler(client);
        acceptor = transport.server().childHandler(server);
    }

    @AfterEach
    void close() {
        transport.close();
    }

    void listen() {
        listener = succeed(acceptor.bind(transport.anyServerPort())).channel();
    }

    void connect() {
        listen();
        succeed(dialler.connect(listener.localAddress()));
        await(() -> client.saw("active") && server.saw("active"));
    }

    void await(BooleanSupplier condition) {
        assertThat(transport.run(condition, 20_000))
                .as(() -> "the wait, with client " + client.events + " and server " + server.events)
                .isTrue();
    }

    /** Gives what should not happen a chance to. */
    void idle() {
        transport.run(() -> false, 30);
    }

    <F extends Future<?>> F succeed(F future) {
        assertThat(failureOf(future)).isNull();
        return future;
    }

    Throwable failureOf(Future<?> future) {
        await(future::isDone);
        return future.cause();
    }
}
