package dev.replicheck.testkit.internal.recording;

import dev.replicheck.testkit.check.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one copy of an entity, attached to a note in the trace. Keys and values are already text.
 *
 * @param role what the copy is afterwards
 * @param changes the keys that it changed or, for a publication, the keys that it sends
 * @param hidden the fields that the copy may not see
 */
public record CopyNote(Act act, Role role, @Nullable Version version, List<KeyChange> changes, List<String> hidden) {
    /** What a copy can do. */
    public enum Act {
        BEGAN("copy"),
        WROTE("write"),
        PUBLISHED("publish"),
        APPLIED("apply"),
        GAINED("authority"),
        LOST("authority"),
        DROPPED("drop");

        private final String kind;

        Act(String kind) {
            this.kind = kind;
        }

        /** The kind of its note in the trace. */
        public String kind() {
            return kind;
        }
    }

    /** What a copy can be. */
    public enum Role {
        AUTHORITY,
        PROXY,
        GONE
    }

    /** A key and its new value, which is null once removed. */
    public record KeyChange(String key, @Nullable String value) {
        /** Such as {@code slots[3] = 12} or {@code slots[3] removed}. */
        @Override
        public String toString() {
            return value == null ? key + " removed" : key + " = " + value;
        }
    }

    /** The keys of the changes. */
    public List<String> keys() {
        return changes.stream().map(KeyChange::key).toList();
    }

    /** What this did to a key, if anything. */
    public @Nullable KeyChange changeOf(String key) {
        return changes.stream().filter(it -> it.key().equals(key)).findAny().orElse(null);
    }
}
