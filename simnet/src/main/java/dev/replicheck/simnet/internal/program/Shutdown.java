package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.util.ArrayList;
import java.util.List;

/** How one process exits: it runs its shutdown hooks side by side while its other threads go on, and then halts. */
@OutsideSimulation("the hooks are a program's threads")
public final class Shutdown {
    private static final int TERMINATED = 143;

    private final SimProcess process;
    private final List<Thread> hooks = new ArrayList<>();
    private boolean begun;
    private int codeAfterTheLastThread;

    Shutdown(SimProcess process) {
        this.process = process;
    }

    public void addHook(Thread hook) {
        requireNotBegun();
        if (hook.isAlive() || ProgramThread.of(hook) != null) {
            throw new IllegalArgumentException("Hook already running");
        }
        if (hooks.stream().anyMatch(known -> known == hook)) {
            throw new IllegalArgumentException("Hook previously registered");
        }
        hooks.add(hook);
    }

    public boolean removeHook(Thread hook) {
        requireNotBegun();
        return hooks.removeIf(known -> known == hook);
    }

    /** Is {@code System.exit}, on a thread of the process. It never returns. */
    public void exit(int code) {
        ProgramThread thread = ProgramThread.require();
        while (begun) {
            thread.block(
                    new Wait(Wait.Kind.MONITOR, () -> "an exit that has begun", false, Wait.NOBODY),
                    ProgramThread.FOREVER);
        }
        begun = true;
        runHooksAndHalt(code);
    }

    /** Is {@code Runtime.halt}, on a thread of the process. It never returns. */
    public void halt(int code) {
        ProgramThread.require().process().program.exited(code);
        throw new ProcessEnded();
    }

    boolean hasHooksToRun() {
        return !begun && !hooks.isEmpty();
    }

    void mainThrew() {
        codeAfterTheLastThread = 1;
    }

    void afterTheLastThread() {
        if (!begun && hooks.isEmpty()) {
            process.program.exited(codeAfterTheLastThread);
        } else {
            begin("DestroyJavaVM", codeAfterTheLastThread);
        }
    }

    void terminate() {
        begin("SIGTERM handler", TERMINATED);
    }

    private void begin(String threadName, int code) {
        if (!begun) {
            begun = true;
            process.spawn(threadName, () -> runHooksAndHalt(code));
        }
    }

    @SuppressWarnings("ThreadJoinLoop") // it does loop
    private void runHooksAndHalt(int code) {
        for (Thread hook : hooks) {
            try {
                hook.start();
            } catch (IllegalThreadStateException startedByTheProgram) {
                // The JVM ignores it too.
            }
        }
        for (Thread hook : hooks) {
            while (ProgramThread.of(hook) != null) {
                try {
                    hook.join();
                } catch (InterruptedException ignored) {
                    // As in the JVM.
                }
            }
        }
        halt(code);
    }

    private void requireNotBegun() {
        if (begun) {
            throw new IllegalStateException("Shutdown in progress");
        }
    }
}
