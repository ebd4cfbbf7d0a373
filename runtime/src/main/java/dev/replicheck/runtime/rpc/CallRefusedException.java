package dev.replicheck.runtime.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * What a handler on the authority throws to refuse its call. It is no error. Throw it before the first write: the caller
 * takes a refusal to mean that nothing happened, and no write is undone.
 */
public final class CallRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_REASON_CHARS = 1000;

    private final String reason;

    /** Refuses with a reason that the caller is told, up to its first 1,000 characters. */
    public CallRefusedException(String reason) {
        super(reason, null, false, false);
        // The round trip replaces half of a surrogate pair, which could not be sent.
        this.reason = new String(
                reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)).getBytes(UTF_8), UTF_8);
    }

    /** Returns the reason as the caller gets it. */
    public String reason() {
        return reason;
    }
}
