package dev.replicheck.simnet.internal.agent;

import org.jspecify.annotations.Nullable;

/**
 * What rewritten code reports besides its {@link Hook}s. {@code thread} is what was {@linkplain Agent#attach attached}
 * to the calling thread. The {@link Bridge} says where each is called.
 */
public interface Probes {
    boolean hooksAreOn(Object thread);

    void goOutside(Object thread);

    void comeInside(Object thread);

    void enterMonitor(Object thread, Object monitor);

    void enterJdkMonitor(Object thread, Object monitor);

    /** Null stands for the innermost. */
    void exitMonitor(Object thread, @Nullable Object monitor);

    void unwindIfEnded(Object thread);

    void idleLoop(Object thread);

    void switchPoint(Object thread);

    void plainSwitchPoint(Object thread);

    void touch(Object thread, Object collection);

    void holdSwitches(Object thread, int change);

    int hashOf(Object thread, Object object, int realHash);

    /** For a class or an enum's constant, on any thread. */
    int hashOfConstant(Object constant, int realHash);

    boolean initialise(@Nullable Object thread, Class<?> type);
}
