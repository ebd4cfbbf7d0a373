package dev.replicheck.specs.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.StringDecoder;

/** A plain Netty server that adds up the points which players send, one number a line. */
final class ScoreServer {
    private final boolean framed;
    private int total;

    /** The server with its bug: it takes each read to hold whole lines. */
    ScoreServer() {
        this(false);
    }

    private ScoreServer(boolean framed) {
        this.framed = framed;
    }

    static ScoreServer fixed() {
        return new ScoreServer(true);
    }

    Channel start(ServerBootstrap bootstrap, int port) throws InterruptedException {
        return bootstrap
                .childHandler(Protocol.initializer(pipeline -> {
                    if (framed) {
                        pipeline.addLast(new LineBasedFrameDecoder(16));
                    }
                    pipeline.addLast(
                            new StringDecoder(US_ASCII), Protocol.on(String.class, (context, text) -> add(text)));
                }))
                .bind(port)
                .sync()
                .channel();
    }

    private void add(String text) {
        total += text.lines()
                .filter(line -> !line.isEmpty())
                .mapToInt(Integer::parseInt)
                .sum();
    }

    int total() {
        return total;
    }
}
