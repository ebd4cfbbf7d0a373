package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Agent;
import dev.replicheck.simnet.internal.loader.LoaderPool;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all simulations in a JVM share once one of them has launched a program: the agent, and idle class loaders. */
@OutsideSimulation("it is set up once for the JVM")
public final class Installation {
    private static final AtomicReference<@Nullable Agent> AGENT = new AtomicReference<>();
    private static final AtomicReference<@Nullable LoaderPool> LOADERS = new AtomicReference<>();

    private Installation() {}

    static synchronized void ensure(Supplier<List<Class<?>>> hooks) {
        if (AGENT.get() == null) {
            Agent agent = new Agent(hooks.get(), ProgramProbes.class);
            LOADERS.set(new LoaderPool(agent));
            AGENT.set(agent);
            // Every thread of the JVM may come this way, even while it is loading a class.
            ProgramThread.of(Thread.currentThread());
            new IdentityHashes(0).of(agent, 0, true);
            Object plain = new Object();
            new IdentityHashes(0).of(plain, plain.hashCode(), true);
            agent.install();
        }
        agent().requireSound();
    }

    static @Nullable Agent agentIfInstalled() {
        return AGENT.get();
    }

    public static Agent agent() {
        return Objects.requireNonNull(AGENT.get(), "No program has been launched");
    }

    static LoaderPool loaders() {
        return Objects.requireNonNull(LOADERS.get(), "No program has been launched");
    }
}
