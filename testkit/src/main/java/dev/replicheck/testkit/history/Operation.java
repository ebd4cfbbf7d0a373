package dev.replicheck.testkit.history;

import dev.replicheck.runtime.rpc.RpcCall;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has been called. Until it is ended its outcome is unknown: it may take effect at any later time, or
 * never. So after a time-out or a lost connection, leave it as it is.
 *
 * <p>Ending it again in the same way, as a duplicated reply would, does nothing. Ending it in another way fails the run.
 */
public interface Operation {
    /** It took effect, and the caller was told this. The model must give an answer of the same content. */
    void answered(@Nullable Object answer);

    /** It took effect, and the caller was told only that. Whatever the model answers will do. */
    void done();

    /** It had no effect, and never will. */
    void refused();

    /**
     * Ends as a call does: {@code RAN} is {@link #done}, or {@link #answered} for a request; {@code REFUSED} is {@link
     * #refused}; and {@code UNKNOWN} is unknown.
     */
    void endsWith(RpcCall call);

    /** Is {@link #answered} with a future's value. If the future fails, the outcome is unknown. */
    void endsWith(CompletionStage<?> reply);
}
