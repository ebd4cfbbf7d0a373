package dev.replicheck.simnet.internal.program;

/** A program has deadlocked, spins, or has tried to leave the simulation. The stack is that of the thread at fault. */
public final class ProgramFailure extends AssertionError {
    private static final long serialVersionUID = 1L;

    /** For a fault of the calling thread. */
    ProgramFailure(String message) {
        this(message, Thread.currentThread(), true);
    }

    ProgramFailure(String message, Thread culprit, boolean showStack) {
        super(showStack ? message + ThreadDump.framesOf(culprit) : message);
        setStackTrace(ThreadDump.stackOf(culprit));
    }
}
