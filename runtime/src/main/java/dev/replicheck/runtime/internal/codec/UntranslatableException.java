package dev.replicheck.runtime.internal.codec;

/** A value is sound in one build's shape and has no equal in another's. Unlike malformed data, it is nobody's offence. */
public final class UntranslatableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UntranslatableException(String message) {
        super(message, null, false, false);
    }
}
