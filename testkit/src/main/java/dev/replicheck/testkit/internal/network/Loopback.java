package dev.replicheck.testkit.internal.network;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.replicheck.runtime.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.RunClock;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Pumps the one event loop that all hosts' sockets share, and lets the world's time follow the wall clock. */
@OutsideSimulation("Real sockets run in real time")
final class Loopback implements RunClock.Driver {
    private static final long WAIT_NANOS = MILLISECONDS.toNanos(1);

    // Time never passes faster than sockets are served, so a stall on a loaded machine cannot expire a lease.
    private static final long LONGEST_STRIDE_NANOS = MILLISECONDS.toNanos(1);

    // Enough for any chain of replies, while two hosts that never stop talking cannot stop time.
    private static final int MAX_ROUNDS_PER_STRIDE = 64;

    private final ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), NioIoHandler.newFactory());
    private final Map<String, LoopbackNetwork> byHost = new LinkedHashMap<>();

    private Loopback(Run run) {
        run.clock().drive(this);
        run.ending().onShutdown(this::shutDown);
    }

    /** The run's loopback network. The first call puts the run on real time. */
    static Loopback of(Run run) {
        return run.attachment(Loopback.class, () -> new Loopback(run));
    }

    /** The sockets of the process that runs on a host, or of a new one if the last has closed them or crashed. */
    LoopbackNetwork socketsOf(SimHost host) {
        if (!byHost.containsKey(host.name())) {
            host.onCrash(() -> latestOf(host.name()).abandon());
        } else if (isUp(host.name())) {
            return latestOf(host.name());
        }
        LoopbackNetwork sockets = new LoopbackNetwork(this, loop, host);
        LoopbackNetwork earlier = byHost.put(host.name(), sockets);
        if (earlier != null) {
            earlier.abandon();
        }
        return sockets;
    }

    boolean isUp(String host) {
        return byHost.containsKey(host) && !latestOf(host).isClosed();
    }

    LoopbackNetwork latestOf(String host) {
        return requireNonNull(byHost.get(host), host);
    }

    @Override
    public boolean advance(World world, BooleanSupplier done, long deadline) {
        long wallAhead = System.nanoTime() - world.now();
        long next = world.now();
        while (!world.runUntil(done, next)) {
            if (world.now() >= deadline) {
                return false;
            }
            boolean behind = System.nanoTime() - wallAhead - world.now() > LONGEST_STRIDE_NANOS;
            if (pump(world, done, !behind)) {
                return true;
            }
            next = Math.min(deadline, Math.min(System.nanoTime() - wallAhead, world.now() + LONGEST_STRIDE_NANOS));
        }
        return true;
    }

    /** Handles what the sockets have until they are idle or {@code done} holds, and says whether it does. */
    private boolean pump(World world, BooleanSupplier done, boolean mayWait) {
        for (int round = 0; round < MAX_ROUNDS_PER_STRIDE; round++) {
            byHost.values().forEach(LoopbackNetwork::followHost);
            int handled = mayWait && round == 0 ? loop.run(WAIT_NANOS) : loop.runNow();
            if (world.runUntil(done, world.now())) {
                return true;
            }
            if (handled == 0) {
                break;
            }
        }
        return false;
    }

    private void shutDown() {
        List.copyOf(byHost.values()).forEach(LoopbackNetwork::abandon);
        loop.shutdownGracefully(0, 1, SECONDS);
        while (!loop.isTerminated()) {
            loop.runNow();
        }
    }
}
