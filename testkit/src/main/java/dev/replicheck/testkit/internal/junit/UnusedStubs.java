package dev.replicheck.testkit.internal.junit;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Mockito's strict stubs, judged over a whole search. One run may well leave out the action that calls a stub, so a stub
 * is unnecessary only if no run used it.
 */
final class UnusedStubs {
    private static final String COMPLAINT = "org.mockito.exceptions.misusing.UnnecessaryStubbingException";
    private static final String PLACE = "-> at ";

    private @Nullable Set<String> unusedSoFar;

    static boolean isComplaint(@Nullable Throwable thrown) {
        return thrown != null && thrown.getClass().getName().equals(COMPLAINT);
    }

    /** Takes Mockito's complaint about a run that passed, or null if it had none. */
    synchronized void passed(@Nullable Throwable complaint) {
        List<String> unused = complaint == null
                ? List.of()
                : String.valueOf(complaint.getMessage())
                        .lines()
                        .filter(line -> line.contains(PLACE))
                        .map(line -> line.substring(line.indexOf(PLACE)))
                        .toList();
        if (unusedSoFar == null) {
            unusedSoFar = new LinkedHashSet<>(unused);
        }
        unusedSoFar.retainAll(unused);
    }

    synchronized Optional<AssertionError> neverUsed() {
        return unusedSoFar == null || unusedSoFar.isEmpty()
                ? Optional.empty()
                : Optional.of(new AssertionError("Unnecessary stubbings detected. No seed used these:\n  "
                        + String.join("\n  ", unusedSoFar) + "\nRemove them, or make them lenient()."));
    }
}
