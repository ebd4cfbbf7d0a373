package dev.replicheck.simnet.internal.program;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds threads that wait for each other in a ring, and processes in which no thread can ever run again.
 *
 * <p>A wait with no time limit may name the one thread that can end it, such as a lock's owner. A ring can close only
 * when a thread blocks, so it is enough to follow those names from that thread. Other waits, such as for a latch, name
 * nobody, and are judged only at the end of the run.
 */
final class Deadlocks {
    private static final String NOBODY_LEFT = "every thread waits, and none is left to wake another";

    private Deadlocks() {}

    /**
     * Fails the run if this thread is in a ring. While the run goes on, a ring that an interrupt could still break is
     * left alone.
     */
    static void check(ProgramThread start, boolean finalLook) {
        List<ProgramThread> ring = ringThrough(start);
        if (ring.isEmpty() || (!finalLook && ring.stream().anyMatch(Deadlocks::heedsInterrupts))) {
            return;
        }
        Collections.rotate(ring, -ring.indexOf(Collections.min(ring, Comparator.comparingInt(thread -> thread.id))));
        String message = "Deadlock in " + start.process + ":" + ThreadDump.of(ring);
        start.process.machine().scheduler().fail(new ProgramFailure(message, ring.get(0).thread, false));
    }

    /**
     * At the end of a run, fails it if the process has stopped for good in the middle of something. Waiting for work is
     * not that, and nor is a {@code main} that blocks only to stay alive.
     */
    static void checkForStandstill(SimProcess process) {
        if (!standsStill(process)) {
            return;
        }
        List<ProgramThread> stuck = neededBy(process).stream()
                .filter(it -> !ThreadDump.waitsForWork(it) && it.held.awaited != it.thread)
                .toList();
        boolean mainStaysAlive = !process.hasMadeThreads() || process.shutdown().hasHooksToRun();
        if (stuck.stream().anyMatch(it -> it.id != 1 || !mainStaysAlive)) {
            String message = "Deadlock in " + process + ": " + NOBODY_LEFT + "." + ThreadDump.of(process.threads);
            process.machine().scheduler().fail(new ProgramFailure(message, stuck.get(0).thread, false));
        }
    }

    /** Says why threads that are in no ring have not ended, where that is plain. */
    static String diagnose(SimProcess process) {
        List<ProgramThread> needed = neededBy(process);
        if (!needed.isEmpty() && needed.stream().allMatch(it -> ThreadDump.isIn(it, "getTask"))) {
            return "An executor that was not shut down keeps it alive.";
        }
        return standsStill(process) ? "Deadlock: " + NOBODY_LEFT + "." : "";
    }

    private static List<ProgramThread> neededBy(SimProcess process) {
        return process.threads.stream().filter(it -> !it.thread.isDaemon()).toList();
    }

    private static boolean standsStill(SimProcess process) {
        return !process.hasEnded()
                && !process.hearsTheWorld()
                && process.threads.stream()
                        .allMatch(it -> it.blockedIn() != null
                                && !it.isTimed()
                                && !it.isBlockedIn(Wait.Kind.WORLD)
                                && !it.isBlockedIn(Wait.Kind.SLEEP));
    }

    private static List<ProgramThread> ringThrough(ProgramThread start) {
        List<ProgramThread> path = new ArrayList<>();
        for (ProgramThread at = start; at != null; at = awaitedBy(at)) {
            if (path.contains(at)) {
                return at == start ? path : List.of();
            }
            path.add(at);
        }
        return List.of();
    }

    private static @Nullable ProgramThread awaitedBy(ProgramThread thread) {
        Wait wait = thread.blockedIn();
        return wait == null || thread.isTimed() ? null : wait.holder().get();
    }

    /** Every park ends at an interrupt, so only its caller tells. */
    private static boolean heedsInterrupts(ProgramThread thread) {
        return thread.isBlockedIn(Wait.Kind.NOTIFICATION)
                || (thread.isBlockedIn(Wait.Kind.PERMIT) && ThreadDump.isIn(thread, "lockInterruptibly"));
    }
}
