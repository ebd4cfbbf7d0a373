package dev.replicheck.testkit.internal.invariant;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.check.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entity's recently published states: the last in full, and for each the changes that led to it. */
final class Publications {
    /** How many are kept behind the slowest proxy, for snapshots that are on their way to new ones. */
    private static final int SLACK = 16;

    private static final int MOST_KEPT = 1_024;

    /** A published state, without its loose keys. Numbers count up in the order of publishing. */
    static final class Publication {
        final long number;
        final Version version;
        final Audiences audiences;
        final KnownFields fields;
        final Change[] changes;

        /** The one before, unless that is forgotten. */
        @Nullable
        Publication previous;

        Publication(long number, Version version, Audiences audiences, KnownFields fields, Change[] changes) {
            this.number = number;
            this.version = version;
            this.audiences = audiences;
            this.fields = fields;
            this.changes = changes;
        }
    }

    /** The last state, to be read only. */
    final StateTable last = new StateTable();

    /** The last version that changed each field, under the field's whole key. */
    final StateTable changedAt = new StateTable();

    /** How many there have been. */
    long count;

    /** The copy that published last, unless it has since changed other than by a write. Any other is compared whole. */
    @Nullable
    Copy publisher;

    private final CheckedEntity checked;
    private final List<StateKey> unpublished = new ArrayList<>();
    private @Nullable Publication latest;
    private @Nullable Version highestForgotten;

    Publications(CheckedEntity checked) {
        this.checked = checked;
    }

    @Nullable
    Publication find(Version version) {
        Publication publication = latest;
        while (publication != null && !publication.version.equals(version)) {
            publication = publication.previous;
        }
        return publication;
    }

    boolean mayHaveForgotten(Version version) {
        return highestForgotten != null && !highestForgotten.isBefore(version);
    }

    /** The whole state of a kept publication, to be read only. */
    StateTable stateIn(Publication publication) {
        StateTable state = publication == latest ? last : new StateTable(last);
        for (Publication later = latest; later != publication; later = later.previous) {
            for (Change change : requireNonNull(later).changes) {
                state.put(change.key(), change.from());
            }
        }
        return state;
    }

    void wrote(Copy copy, StateKey key) {
        if (copy == publisher) {
            unpublished.add(key);
        }
    }

    Publication add(Copy copy, Version version, Audiences audiences) {
        boolean isNewPublisher = copy != publisher;
        if (isNewPublisher) {
            publisher = copy;
            unpublished.addAll(last.keys());
            unpublished.addAll(copy.state().keys());
        }
        Change[] changes = new Change[unpublished.size()];
        int made = 0;
        // A revoked authority may still publish, but that is news to nobody.
        boolean counts = version.equals(checked.newest());
        for (int i = 0; i < changes.length; i++) {
            StateKey key = unpublished.get(i);
            Object value = copy.stateOf(key);
            // The publisher's own keys come last, so that what its build declares of a field is what stays.
            Object before = last.put(key, isNewPublisher ? null : value);
            if (isNewPublisher) {
                last.put(key, value);
            }
            if (!Change.same(before, value)) {
                if (counts) {
                    changedAt.put(key.field.whole, version);
                }
                if (!key.field.loose) {
                    changes[made++] = new Change(key, before, value);
                }
            }
        }
        unpublished.clear();
        Publication publication = new Publication(
                count++,
                version,
                audiences,
                copy.answersFor,
                made == changes.length ? changes : Arrays.copyOf(changes, made));
        publication.previous = latest;
        latest = publication;
        if (count % SLACK == 0) {
            forgetWhatNobodyNeeds();
        }
        return publication;
    }

    private void forgetWhatNobodyNeeds() {
        long needed = count;
        for (Copy copy : checked.copies()) {
            // A proxy that holds no known publication may be any way behind.
            Publication held = copy.publication;
            needed = copy == publisher ? needed : Math.min(needed, held == null ? 0 : held.number);
        }
        long firstKept = Math.max(needed - SLACK, count - MOST_KEPT);
        for (Publication publication = latest; publication != null; ) {
            Publication previous = publication.previous;
            if (publication.number <= firstKept) {
                publication.previous = null;
            }
            if (publication.number < firstKept && !mayHaveForgotten(publication.version)) {
                highestForgotten = publication.version;
            }
            publication = previous;
        }
    }
}
