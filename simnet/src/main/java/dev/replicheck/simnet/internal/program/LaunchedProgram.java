package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.scheduler.Arguments;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A program on its host: one process after another, one for each boot. */
public final class LaunchedProgram implements Program {
    private static final int LAST_LINES = 10;

    final Programs programs;
    final NetworkStack stack;
    final Machine machine;
    private final Scheduler scheduler;
    final EntryPoint entry;
    final String label;
    private final Output output;
    private @Nullable SimProcess process;
    private @Nullable Integer exitCode;

    /** What {@code main} threw, until the test has seen the exit code that it led to. */
    private @Nullable Throwable unseen;

    private int unseenBoot;

    /** {@code label} is unique in the simulation. */
    LaunchedProgram(Programs programs, NetworkStack stack, EntryPoint entry, String label) {
        this.programs = programs;
        machine = stack.host();
        this.stack = stack;
        this.entry = entry;
        this.label = label;
        scheduler = machine.scheduler();
        output = new Output(machine);
    }

    /** Starts a process, whose {@code main} runs as soon as time may pass. */
    public void boot() {
        if (programs.areOver()) {
            return;
        }
        ProgramThread.runOutside(() -> {
            SimProcess started = new SimProcess(this, programs.loaderFor(entry));
            process = started;
            exitCode = null;
            started.spawn("main", () -> runMain(started));
        });
    }

    /** The host has lost power. */
    public void crashed() {
        end(true);
    }

    @Override
    public int awaitExit(Duration limit) {
        await(() -> exitCode != null, limit, "exit");
        if (unseenBoot == machine.boot()) {
            unseen = null;
        }
        return exitCode == null ? -1 : exitCode;
    }

    @Override
    public void awaitOutput(String text, Duration limit) {
        int[] searched = {-1};
        BooleanSupplier printed = () -> {
            boolean grown = output.size() != searched[0];
            searched[0] = output.size();
            return grown && output().contains(text);
        };
        await(printed, limit, "print \"" + text + "\"");
    }

    @Override
    public String output() {
        return output.toString();
    }

    @Override
    public Program momentAt(String text) {
        scheduler.checkThread();
        if (text.isEmpty() || text.lines().count() > 1) {
            throw new IllegalArgumentException("momentAt() needs a part of one line, but got \"" + text + "\"");
        }
        output.listen(line -> {
            if (line.contains(text)) {
                programs.announce(text, machine.name());
            }
        });
        return this;
    }

    @Override
    public boolean isRunning() {
        return process != null;
    }

    @Override
    public void terminate() {
        scheduler.checkThread();
        SimProcess running = process;
        if (running != null) {
            running.shutdown().terminate();
        }
    }

    private void await(BooleanSupplier done, Duration limit, String what) {
        if (scheduler.runUntil(done, Scheduler.plus(scheduler.now(), Arguments.nanos("A limit", limit)))) {
            return;
        }
        checkForDeadlock();
        scheduler.throwIfFailed();
        Collection<ProgramThread> threads = threads();
        String within = limit.toMillis() % 1000 == 0 ? limit.toSeconds() + " s" : limit.toNanos() / 1e6 + " ms";
        List<String> lines = new ArrayList<>();
        output().lines().forEach(line -> {
            boolean repeated = !lines.isEmpty() && lines.get(lines.size() - 1).equals(line);
            if (!repeated && !line.matches("\\s+(at |\\.\\.\\. ).*")) {
                lines.add(line);
            }
        });
        String printed = lines.isEmpty()
                ? ""
                : "\n  It last printed:\n    "
                        + String.join("\n    ", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size()));
        throw new AssertionError(("Expected " + this + " to " + what + " within " + within + ". " + whyNot()).strip()
                + ThreadDump.of(threads)
                + printed);
    }

    private String whyNot() {
        if (process == null) {
            return exitCode == null ? "Its host is down." : "It exited with code " + exitCode + ".";
        }
        if (unseen != null && unseenBoot == machine.boot()) {
            return "Its main threw " + unseen + ", but other threads keep it alive.";
        }
        return machine.isPaused() ? "Its host is paused." : Deadlocks.diagnose(process);
    }

    private void runMain(SimProcess started) {
        try {
            entry.body().run(started.loader());
        } catch (Throwable thrown) {
            started.shutdown().mainThrew();
            throw JdkAccess.rethrow(thrown);
        }
    }

    void uncaught(Thread thread, boolean isMain, Throwable thrown) {
        Throwable copy = ExceptionCopy.of(thrown);
        if (isMain && !isAVerdict(thrown)) {
            if (unseen == null) {
                unseen = copy;
                unseenBoot = machine.boot();
            }
        } else {
            String where = thread.getName().isEmpty() ? "a virtual thread" : "the thread \"" + thread.getName() + "\"";
            ProgramThread.runOutside(() -> scheduler.escaped(machine, where + " of " + name(), copy));
        }
    }

    /** A failed assertion, or native code that was refused, is more than an exit code. */
    private static boolean isAVerdict(Throwable thrown) {
        return thrown instanceof AssertionError || thrown instanceof UnsatisfiedLinkError;
    }

    void exited(int code) {
        exitCode = code;
        scheduler.trace().mix(code);
        end(false);
        ProgramThread.runOutside(() -> scheduler
                .trace()
                .note(machine.name(), SimProcess.EXIT_NOTE, null, null, name() + " exits with code " + code, null));
    }

    /** Whether a thread has work that takes no waiting. */
    boolean isBusy() {
        return threads().stream()
                .anyMatch(thread -> thread.blockedIn() == null || thread.isBlockedIn(Wait.Kind.PROCESSOR));
    }

    String describeThreads() {
        return this + ":" + ThreadDump.of(threads());
    }

    /** At the end of the run: latches what has gone wrong unnoticed, and ends the process. */
    void close() {
        if (scheduler.failure() == null) {
            checkForDeadlock();
        }
        if (unseen != null) {
            scheduler.escaped(machine, "the main thread of " + name(), unseen);
            unseen = null;
        }
        if (scheduler.failure() == null && process != null) {
            Deadlocks.checkForStandstill(process);
        }
        end(false);
    }

    private void checkForDeadlock() {
        threads().forEach(thread -> Deadlocks.check(thread, true));
    }

    private Collection<ProgramThread> threads() {
        return process == null ? List.of() : process.threads;
    }

    private void end(boolean crashed) {
        SimProcess ending = process;
        if (ending != null) {
            process = null;
            ProgramThread.runOutside(() -> {
                output.flush();
                ending.end(crashed);
            });
        }
    }

    OutputStream outputOf(SimProcess writer) {
        return new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                if (writer.hasEnded()) {
                    return;
                }
                if (output.size() > Output.MOST_BYTES - length) {
                    ProgramThread thread = ProgramThread.calling();
                    throw thread.fail(new ProgramFailure(thread + " has printed more than the limit of 64 MiB."));
                }
                ProgramThread.runOutside(() -> output.write(bytes, offset, length));
            }
        };
    }

    String name() {
        return entry.name();
    }

    @Override
    public String toString() {
        return name() + " on " + machine.name();
    }
}
