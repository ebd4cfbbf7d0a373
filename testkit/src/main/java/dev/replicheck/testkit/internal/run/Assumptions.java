package dev.replicheck.testkit.internal.run;

import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The assumptions of JUnit, AssertJ and jqwik. In a test's body, one that fails skips the seed. Anywhere else it ends
 * only the code that it stands in, or a spec that explores for long enough would skip every seed.
 */
public final class Assumptions {
    /** By name, since JUnit 4 and TestNG are seldom there. AssertJ throws theirs when they are. */
    private static final List<String> EXCEPTIONS = List.of(
            "org.opentest4j.TestAbortedException",
            "org.junit.internal.AssumptionViolatedException",
            "org.testng.SkipException");

    private Assumptions() {}

    public static boolean isFailed(Throwable thrown) {
        for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
            if (EXCEPTIONS.contains(type.getName())) {
                return true;
            }
        }
        return false;
    }

    /** Runs code, and returns false if a failed assumption ended it. */
    public static boolean heldIn(Runnable code) {
        try {
            code.run();
            return true;
        } catch (RuntimeException e) {
            if (isFailed(e)) {
                return false;
            }
            throw e;
        }
    }

    /** The condition, made false wherever an assumption in it fails. */
    public static BooleanSupplier falseIfFailed(BooleanSupplier condition) {
        return () -> {
            try {
                return condition.getAsBoolean();
            } catch (RuntimeException e) {
                if (isFailed(e)) {
                    return false;
                }
                throw e;
            }
        };
    }
}
