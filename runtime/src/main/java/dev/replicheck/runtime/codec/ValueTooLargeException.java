package dev.replicheck.runtime.codec;

/** A value, or the field that would hold it, passes a limit of size. Nothing was changed. */
public final class ValueTooLargeException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    /** Creates an exception that names the limit. */
    public ValueTooLargeException(String message) {
        super(message);
    }
}
