package dev.replicheck.simnet.internal.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds threads that wait for each other in a ring. */
final class Deadlocks {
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
        String message = "Deadlock in " + start.process() + ":" + ThreadDump.of(ring);
        start.process().machine().scheduler().fail(new ProgramFailure(message, ring.get(0).thread, false));
    }

    /** Says why threads that are in no ring have not ended, where that is plain. */
    static String diagnose(Collection<ProgramThread> threads) {
        List<ProgramThread> needed =
                threads.stream().filter(it -> !it.thread.isDaemon()).toList();
        if (needed.isEmpty()) {
            return "";
        }
        if (needed.stream().allMatch(it -> isIn(it, "getTask"))) {
            return "An executor that was not shut down keeps it alive.";
        }
        boolean stuck = needed.stream().allMatch(it -> it.blockedIn() != null && !it.isTimed())
                && threads.stream().noneMatch(it -> it.isBlockedIn(Wait.Kind.WORLD));
        return stuck ? "Deadlock: each thread that it needs waits for another." : "";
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
                || (thread.isBlockedIn(Wait.Kind.PERMIT) && isIn(thread, "lockInterruptibly"));
    }

    private static boolean isIn(ProgramThread thread, String jdkMethod) {
        return Arrays.stream(thread.thread.getStackTrace())
                .anyMatch(frame ->
                        frame.getModuleName() != null && frame.getMethodName().equals(jdkMethod));
    }
}
