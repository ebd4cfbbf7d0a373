package dev.replicheck.simnet.internal;

import dev.replicheck.simnet.internal.agent.Hook;
import java.util.List;

/** Lists the classes that have {@link Hook} methods. Of two hooks on one target, the earlier is asked first. */
final class JdkHooks {
    private JdkHooks() {}

    static List<Class<?>> all() {
        return List.of();
    }
}
