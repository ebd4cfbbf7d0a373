package dev.replicheck.runtime.internal.document;

import dev.replicheck.runtime.reflect.InvalidDataException;
import java.util.Map;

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

    /** Returns what a name stands for, or refuses it as an unknown {@code kind}. */
    public <T> T lookUp(String path, String kind, String name, Map<String, T> known) {
        T found = known.get(name);
        if (found == null) {
            throw refuse(path, ErrorText.unknown(kind, name, known.keySet()));
        }
        return found;
    }
}
