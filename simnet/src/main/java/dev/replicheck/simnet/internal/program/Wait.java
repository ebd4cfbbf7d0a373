package dev.replicheck.simnet.internal.program;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a thread is blocked in.
 *
 * @param what ends the sentence "The thread waits for"
 * @param holder the one thread that can end the wait, if that is known
 */
record Wait(Kind kind, Supplier<String> what, boolean interruptible, Supplier<@Nullable ProgramThread> holder) {
    static final Supplier<@Nullable ProgramThread> NOBODY = () -> null;

    enum Kind {
        /** Something outside the process, such as a socket. */
        WORLD,
        MONITOR,
        NOTIFICATION,
        PERMIT,
        SLEEP,
        INITIALISATION,
        /** The time that its computing is taken to cost. */
        PROCESSOR
    }
}
