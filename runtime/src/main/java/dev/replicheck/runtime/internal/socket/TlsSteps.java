package dev.replicheck.runtime.internal.socket;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs the costly steps of TLS handshakes away from the thread on which a server serves its players.
 *
 * <p>A flood can ask for more than one thread can do. In order of arrival, every step would then be done after its client
 * had given up. So addresses take turns, each one's newest step goes first, and those of closed streams are never done.
 */
final class TlsSteps {
    private final Executor helper;
    private final Map<String, NavigableMap<Long, Runnable>> nextInTurnFirst = new LinkedHashMap<>();
    private long lastNumber;

    TlsSteps(Executor helper) {
        this.helper = helper;
    }

    Executor executorFor(Channel stream) {
        String address = stream.remoteAddress() instanceof InetSocketAddress remote ? remote.getHostString() : "";
        return step -> {
            long number = add(address, step);
            stream.closeFuture().addListener(closed -> remove(address, number));
            helper.execute(this::runNext);
        };
    }

    private void runNext() {
        Runnable step = takeNext();
        if (step != null) {
            step.run();
        }
    }

    private synchronized long add(String address, Runnable step) {
        nextInTurnFirst.computeIfAbsent(address, absent -> new TreeMap<>()).put(++lastNumber, step);
        return lastNumber;
    }

    private synchronized void remove(String address, long number) {
        NavigableMap<Long, Runnable> steps = nextInTurnFirst.get(address);
        if (steps != null && steps.remove(number) != null && steps.isEmpty()) {
            nextInTurnFirst.remove(address);
        }
    }

    private synchronized @Nullable Runnable takeNext() {
        if (nextInTurnFirst.isEmpty()) {
            return null;
        }
        Map.Entry<String, NavigableMap<Long, Runnable>> turn =
                nextInTurnFirst.entrySet().iterator().next();
        String address = turn.getKey();
        NavigableMap<Long, Runnable> steps = turn.getValue();
        Runnable step = steps.pollLastEntry().getValue();
        nextInTurnFirst.remove(address);
        if (!steps.isEmpty()) {
            nextInTurnFirst.put(address, steps);
        }
        return step;
    }
}
