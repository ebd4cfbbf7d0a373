package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Agent;
import dev.replicheck.simnet.internal.loader.LoaderPool;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all simulations in a JVM share once one of them has launched a program: the agent, and idle class loaders. */
@OutsideSimulation("it is set up once for the JVM")
public final class Installation {
    private record Parts(Agent agent, LoaderPool loaders) {}

    private static final AtomicReference<@Nullable Parts> PARTS = new AtomicReference<>();

    private Installation() {}

    static synchronized void ensure(Supplier<List<Class<?>>> hooks) {
        if (PARTS.get() == null) {
            Agent agent = new Agent(hooks.get(), ProgramProbes.class);
            PARTS.set(new Parts(agent, new LoaderPool(agent)));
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
        Parts parts = PARTS.get();
        return parts == null ? null : parts.agent;
    }

    public static Agent agent() {
        return parts().agent;
    }

    static LoaderPool loaders() {
        return parts().loaders;
    }

    private static Parts parts() {
        Parts parts = PARTS.get();
        if (parts == null) {
            throw new IllegalStateException("No program has been launched");
        }
        return parts;
    }
}
