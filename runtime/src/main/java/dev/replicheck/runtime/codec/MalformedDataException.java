package dev.replicheck.runtime.codec;

/** Bytes were refused because they are cut short, too large, of an unknown version or otherwise invalid. */
public final class MalformedDataException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Creates an exception that says what is wrong with the bytes. */
    public MalformedDataException(String message) {
        super(message);
    }

    /** Creates an exception for bytes that made a decoder throw {@code cause}. */
    public MalformedDataException(String message, Throwable cause) {
        super(message, cause);
    }
}
