package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.document.ErrorText;

/** Translates between entity ids and the text that stands for them in a document. */
public interface Refs {
    /** Writes each id as itself: {@code #} and its hexadecimal digits. */
    Refs BY_ID = (text, target) -> {
        if (!text.matches("#\\p{XDigit}{1,16}")) {
            throw new IllegalArgumentException("expected an entity's id but found " + ErrorText.quote(text));
        }
        return new EntityId(Long.parseUnsignedLong(text.substring(1), 16));
    };

    /** Returns the id of an entity that should have a {@code target}, or says why not in an IllegalArgumentException. */
    EntityId resolve(String text, Class<?> target);

    default String name(EntityId id) {
        return id.toString();
    }
}
