package dev.replicheck.runtime.internal.document;

import dev.replicheck.runtime.reflect.InvalidDataException;

/** Where a value was read. The file is empty and the line 0 where they are unknown. */
public record Origin(String file, int line) {
    public static final Origin NONE = new Origin("", 0);

    /** Returns the exception that refuses what stands here. */
    public InvalidDataException refuse(String path, String reason) {
        return new InvalidDataException(file, line, path, reason);
    }

    /** As {@link #refuse(String, String)}, keeping the cause. */
    public InvalidDataException refuse(String path, String reason, Throwable cause) {
        InvalidDataException refusal = refuse(path, reason);
        refusal.initCause(cause);
        return refusal;
    }
}
