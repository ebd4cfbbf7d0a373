package dev.replicheck.testkit.internal.history;

import org.jspecify.annotations.Nullable;

/** What a caller was told, or a model would tell it, as it was at that time. */
public record Answer(Content content, String text, String type) {
    public static Answer of(@Nullable Object value) {
        return new Answer(
                Content.of(value),
                Content.text(value),
                value == null ? "null" : value.getClass().getTypeName());
    }
}
