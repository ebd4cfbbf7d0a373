package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.testkit.check.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entity's recently published states: the last in full, and for each the changes that led to it. */
final class Publications {
    /** How many are kept behind the slowest proxy, for snapshots that are on their way to new ones. */
    private static final int SLACK = 16;

    private static final int MOST_KEPT = 1_024;

    /** A published state, without its loose keys. Numbers count up in the order of publishing. */
    record Publication(long number, Version version, Audiences audiences, KnownFields fields, List<Change> changes) {}

    private final Subject subject;
    private final Map<StateKey, Object> last = new HashMap<>();
    private final List<Publication> kept = new ArrayList<>();
    private final List<StateKey> unpublished = new ArrayList<>();
    private final Map<StateField, Version> changedAt = new HashMap<>();
    private @Nullable Copy publisher;
    private @Nullable Version highestForgotten;
    private long firstKept;

    Publications(Subject subject) {
        this.subject = subject;
    }

    /** The last state, to be read only. */
    Map<StateKey, Object> last() {
        return last;
    }

    /** How many there have been. */
    long count() {
        return firstKept + kept.size();
    }

    /** The last version that changed each field.  */
    Map<StateField, Version> changedAt() {
        return changedAt;
    }

    @Nullable
    Publication find(Version version) {
        for (int i = kept.size() - 1; i >= 0; i--) {
            if (kept.get(i).version().equals(version)) {
                return kept.get(i);
            }
        }
        return null;
    }

    boolean mayHaveForgotten(Version version) {
        return highestForgotten != null && !highestForgotten.isBefore(version);
    }

    /** The whole state of a kept publication, to be read only. */
    Map<StateKey, Object> stateIn(Publication publication) {
        Map<StateKey, Object> state = publication.number() == count() - 1 ? last : new HashMap<>(last);
        for (long number = count() - 1; number > publication.number(); number--) {
            numbered(number).changes().forEach(change -> Change.set(state, change.key(), change.from()));
        }
        return state;
    }

    /** The changes, in order, that lead from one publication to another, or null if they are not known. */
    @Nullable
    List<Change> between(Publication from, Publication to) {
        if (from.number() + 1 == to.number()) {
            return to.changes();
        }
        if (from.number() < firstKept || from.number() > to.number()) {
            return null;
        }
        List<Change> changes = new ArrayList<>();
        for (long number = from.number() + 1; number <= to.number(); number++) {
            changes.addAll(numbered(number).changes());
        }
        return changes;
    }

    void wrote(Copy copy, StateKey key) {
        if (copy == publisher) {
            unpublished.add(key);
        }
    }

    /** The copy has changed other than by a write, so if it publishes again, all of it is compared. */
    void replaced(Copy copy) {
        publisher = copy == publisher ? null : publisher;
    }

    Publication add(Copy copy, Version version, Audiences audiences) {
        boolean isNewPublisher = copy != publisher;
        if (isNewPublisher) {
            publisher = copy;
            unpublished.addAll(last.keySet());
            unpublished.addAll(copy.state().keySet());
        }
        List<Change> changes = new ArrayList<>(unpublished.size());
        // A revoked authority may still publish, but that is news to nobody.
        boolean counts = version.equals(subject.newest());
        for (StateKey key : unpublished) {
            Change change = Change.set(last, key, copy.stateOf(key));
            if (isNewPublisher && last.remove(key) != null) {
                // The publisher's own keys come last, so that what its build declares of a field is what stays.
                Change.set(last, key, change.to());
            }
            if (!Change.same(change.from(), change.to())) {
                if (counts) {
                    changedAt.put(key.field(), version);
                }
                if (!key.field().loose) {
                    changes.add(change);
                }
            }
        }
        unpublished.clear();
        Publication publication = new Publication(count(), version, audiences, copy.answersFor(), changes);
        kept.add(publication);
        if (count() % SLACK == 0) {
            forgetWhatNobodyNeeds();
        }
        return publication;
    }

    private Publication numbered(long number) {
        return kept.get((int) (number - firstKept));
    }

    private void forgetWhatNobodyNeeds() {
        long needed = count();
        for (Copy copy : subject.copies()) {
            // A proxy that holds no known publication may be any way behind.
            Publication held = copy.publication;
            needed = copy == publisher ? needed : Math.min(needed, held == null ? 0 : held.number());
        }
        long first = Math.max(firstKept, Math.max(needed - SLACK, count() - MOST_KEPT));
        List<Publication> old = kept.subList(0, (int) (first - firstKept));
        for (Publication publication : old) {
            highestForgotten = mayHaveForgotten(publication.version()) ? highestForgotten : publication.version();
        }
        firstKept = first;
        old.clear();
    }
}
