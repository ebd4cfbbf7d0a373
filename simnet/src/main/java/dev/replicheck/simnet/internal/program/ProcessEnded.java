package dev.replicheck.simnet.internal.program;

/** Unwinds a thread whose process has exited or crashed. A program's handlers and finally blocks never see it. */
final class ProcessEnded extends Error {
    private static final long serialVersionUID = 1L;

    ProcessEnded() {
        super("The process has ended", null, false, false);
    }
}
