package dev.replicheck.testkit.internal.run;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.scheduler.HostFailure;
import dev.replicheck.simnet.internal.scheduler.Runaway;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.MultipleFailuresError;

/**
 * How a run failed.
 *
 * @param identity what two runs share if they failed in the same way: a check's name, or else an exception's type and
 *     the first frame of the user's code
 * @param repeatable false for a mistake that running again or shrinking would only make slower to report
 */
public record Failure(String identity, String message, Throwable cause, long time, boolean repeatable) {
    private static final List<String> LIBRARIES = List.of(
            "java.",
            "javax.",
            "jdk.",
            "sun.",
            "org.junit.",
            "org.opentest4j.",
            "org.assertj.",
            "org.hamcrest.",
            "org.mockito.",
            "org.awaitility.",
            "net.jqwik.",
            "io.netty.",
            "org.apache.maven.",
            "org.gradle.");
    private static final List<String> OURS =
            List.of("dev.replicheck.simnet.", "dev.replicheck.testkit.", "dev.replicheck.runtime.");
    private static final String AWAITILITY_ADVICE =
            "\nAwaitility.await() waits on the wall clock, and virtual time stands"
                    + " still meanwhile. Use sim.await(), which has the same methods.";
    private static final String FUTURE_ADVICE = "\nThat time-out is on the wall clock, and virtual time stands still"
            + " meanwhile. Wait with sim.runUntil(\"...\", future::isDone).";
    private static final int ONE_LINE = 100;
    private static final int MOST_CAUSES = 20;

    public static Failure of(Throwable thrown, long time) {
        try {
            List<String> unused =
                    causes(thrown).stream().map(Throwable::toString).toList();
        } catch (RuntimeException unreadable) {
            // Every report prints it, so a stand-in takes its place.
            Throwable standIn = new IllegalStateException(
                    "A " + thrown.getClass().getName() + " cannot give its message", unreadable);
            standIn.setStackTrace(thrown.getStackTrace());
            return of(standIn, time);
        }
        if (thrown instanceof RunStopped stopped) {
            return new Failure(stopped.identity(), String.valueOf(thrown.getMessage()), thrown, time, false);
        }
        for (Throwable cause : causes(thrown)) {
            if (isFromStaticInitialiser(cause)) {
                // The JVM initialises a class only once, so no second run would fail in the same way.
                Throwable original = Objects.requireNonNullElse(cause.getCause(), cause);
                StackTraceElement frame = userFrame(original);
                String message = "A class could not be initialised. " + summary(original)
                        + (frame == null ? "" : "\n    at " + frame);
                return new Failure("static initialiser", message, original, time, false);
            }
        }
        if (thrown instanceof CheckFailure broken) {
            return new Failure(broken.name(), summary(thrown), thrown, time, true);
        }
        if (thrown instanceof Runaway) {
            return new Failure("runaway", summary(thrown), thrown, time, true);
        }
        if (thrown instanceof PlanMismatch) {
            String message = "The plan no longer fits the code: " + thrown.getMessage() + ".";
            return new Failure("plan mismatch", message, thrown, time, false);
        }
        Throwable root = thrown instanceof HostFailure && thrown.getCause() != null ? thrown.getCause() : thrown;
        boolean soft = root instanceof MultipleFailuresError several && several.hasFailures();
        StackTraceElement frame =
                userFrame(soft ? ((MultipleFailuresError) root).getFailures().get(0) : root);
        String place = frame == null ? "" : " at " + frame.getFileName() + ":" + frame.getLineNumber();
        boolean wallClockWait = waitedOnWallClock(root);
        boolean foreignThread = passedThrough(root, "dev.replicheck.simnet.internal.scheduler.ForeignThreads");
        boolean awaitility = wallClockWait || (foreignThread && passedThrough(root, "org.awaitility."));
        boolean futureWait = root == thrown && timedOutOnAFuture(root);
        String advice = awaitility ? AWAITILITY_ADVICE : futureWait ? FUTURE_ADVICE : "";
        String message = summary(thrown) + (frame == null ? "" : "\n    at " + frame) + advice;
        return new Failure(
                root.getClass().getSimpleName() + place,
                message,
                thrown,
                time,
                !wallClockWait && !futureWait && !foreignThread);
    }

    /** Whether nothing more may be run after it. */
    public boolean endsTheSearch() {
        return cause instanceof RunStopped;
    }

    public boolean isPlanMismatch() {
        return cause instanceof PlanMismatch;
    }

    /** Whether an interrupt broke off a blocking call. */
    public boolean wasInterrupted() {
        return causes(cause).stream().anyMatch(InterruptedException.class::isInstance);
    }

    /** An exception's message, on one line if it is short. Anything but a failed assertion also gives its type. */
    public static String summary(Throwable thrown) {
        String message = thrown.getMessage();
        if (message == null || message.isBlank()) {
            return thrown.getClass().getName();
        }
        String oneLine = message.strip().replaceAll("\\s*\\R\\s*", " ");
        String text = oneLine.length() <= ONE_LINE && !(thrown instanceof CheckFailure) ? oneLine : message.strip();
        return thrown instanceof AssertionError ? text : thrown.getClass().getSimpleName() + ": " + text;
    }

    /** Whether the class is the user's: a test, or code that is neither Replicheck's nor a well-known library's. */
    public static boolean isUserClass(String name) {
        if (OURS.stream().anyMatch(name::startsWith)) {
            return name.matches(".*Test(\\$.*)?") && !name.equals("dev.replicheck.testkit.SimTest");
        }
        return LIBRARIES.stream().noneMatch(name::startsWith);
    }

    /** The exception and its causes. They can form a ring. */
    private static List<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .toList();
    }

    /** The JVM wraps an initialiser's exceptions, but not its errors. */
    private static boolean isFromStaticInitialiser(Throwable thrown) {
        return thrown instanceof ExceptionInInitializerError
                || (thrown instanceof NoClassDefFoundError
                        && String.valueOf(thrown.getMessage()).startsWith("Could not initialize"))
                || (thrown instanceof Error
                        && Arrays.stream(thrown.getStackTrace())
                                .anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }

    private static @Nullable StackTraceElement userFrame(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        for (StackTraceElement frame : frames) {
            if (frame.getClassName().equals(World.class.getName())
                    && frame.getMethodName().equals("fireNext")) {
                // Below the event loop lies only the line of the test that let time pass, which says nothing.
                break;
            }
            if (isUserClass(frame.getClassName())) {
                return frame;
            }
        }
        return Arrays.stream(frames)
                .filter(frame -> LIBRARIES.stream().noneMatch(frame.getClassName()::startsWith))
                .findFirst()
                .orElse(null);
    }

    /** Whether the innermost of Awaitility's waits that it passed through was not one of {@code sim.await()}. */
    private static boolean waitedOnWallClock(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .map(StackTraceElement::getClassName)
                .dropWhile(name -> !name.equals("org.awaitility.core.ConditionAwaiter"))
                .filter(name -> !name.startsWith("org.awaitility."))
                .limit(1)
                .anyMatch(caller -> !caller.startsWith(VirtualAwait.class.getName()));
    }

    private static boolean timedOutOnAFuture(Throwable thrown) {
        return thrown instanceof TimeoutException
                && Arrays.stream(thrown.getStackTrace())
                        .takeWhile(frame -> !isUserClass(frame.getClassName()))
                        .anyMatch(frame -> frame.getClassName().startsWith("java.util.concurrent.")
                                && frame.getMethodName().equals("get"));
    }

    private static boolean passedThrough(Throwable thrown, String prefix) {
        return Arrays.stream(thrown.getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith(prefix));
    }
}
