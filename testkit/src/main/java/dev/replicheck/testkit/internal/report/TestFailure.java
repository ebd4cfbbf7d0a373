package dev.replicheck.testkit.internal.report;

import dev.replicheck.simnet.internal.scheduler.HostFailure;
import dev.replicheck.testkit.internal.run.CheckFailure;
import dev.replicheck.testkit.internal.run.Failure;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a failed test throws: the report, with stack traces that end at the user's code. */
public final class TestFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    public TestFailure(String report, @Nullable Throwable thrown) {
        super(report, original(thrown));
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = getCause(); cause != null && seen.add(cause); cause = cause.getCause()) {
            cause.setStackTrace(aboveTheRunner(cause.getStackTrace()));
        }
        Throwable cause = getCause();
        setStackTrace(Arrays.stream(cause == null ? new StackTraceElement[0] : cause.getStackTrace())
                .filter(frame -> Failure.isUserClass(frame.getClassName()))
                .limit(1)
                .toArray(StackTraceElement[]::new));
    }

    /** Without our wrappers, whose words the report already has. */
    private static @Nullable Throwable original(@Nullable Throwable thrown) {
        boolean wrapper = thrown instanceof CheckFailure || thrown instanceof HostFailure;
        return thrown != null && wrapper && thrown.getCause() != null ? thrown.getCause() : thrown;
    }

    private static StackTraceElement[] aboveTheRunner(StackTraceElement[] frames) {
        int end = 0;
        while (end < frames.length
                && !frames[end].getClassName().matches("org\\.junit\\.(platform|jupiter\\.engine)\\..*")) {
            end++;
        }
        while (end > 0
                && frames[end - 1].getClassName().matches("(java\\.lang|jdk\\.internal)\\.(reflect|invoke)\\..*")) {
            end--;
        }
        return Arrays.copyOf(frames, end);
    }
}
