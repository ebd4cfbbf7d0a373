package dev.replicheck.testkit.internal.story;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a failure is about: an entity, the keys in question, and the nodes that hold them wrongly.
 *
 * <p>A failure carries it by being a {@link Source}, or by having one among its causes or suppressed exceptions.
 */
public record Dispute(String entity, List<String> keys, List<String> nodes) {
    private static final int DEEPEST_CAUSE = 16;

    /** An exception that knows what it is about. */
    public interface Source {
        /** What is disputed, or null if the failure concerns no entity. */
        @Nullable
        Dispute dispute();
    }

    /** What a failure is about, if it says. */
    public static @Nullable Dispute behind(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof Source source) {
                return source.dispute();
            }
            for (Throwable suppressed : cause.getSuppressed()) {
                if (suppressed instanceof Source source) {
                    return source.dispute();
                }
            }
        }
        return null;
    }
}
