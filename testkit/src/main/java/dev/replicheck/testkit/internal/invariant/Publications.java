package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.ledger.Audiences;
import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Contents;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entity's recently published states: the last in full, and for each the changes that led to it. */
final class Publications {
    /** A published state. Numbers count up in the order of publishing. */
    record Publication(long number, Version version, Audiences audiences, List<Change> changes) {}

    private final Contents last;
    private final List<Publication> kept = new ArrayList<>();
    private long firstKept;
    private @Nullable Version highestForgotten;

    Publications(Subject subject) {
        last = new Contents(subject);
    }

    Map<Object, Object> last() {
        return last;
    }

    Publication add(Version version, Audiences audiences, List<Change> changes) {
        for (Change change : changes) {
            last.set(change.key(), change.to());
        }
        Publication publication = new Publication(nextNumber(), version, audiences, changes);
        kept.add(publication);
        return publication;
    }

    long nextNumber() {
        return firstKept + kept.size();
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

    /** What a key held in a publication: what the next change to it replaced, or else what it holds now. */
    @Nullable
    Object valueIn(Publication publication, Object key) {
        for (int i = (int) (publication.number() - firstKept) + 1; i < kept.size(); i++) {
            for (Change change : kept.get(i).changes()) {
                if (change.key().equals(key)) {
                    return change.from();
                }
            }
        }
        return last.get(key);
    }

    /** The whole state of a publication. */
    Map<Object, Object> stateIn(Publication publication) {
        if (publication.number() == nextNumber() - 1) {
            return last();
        }
        Contents state = new Contents(last);
        for (long number = nextNumber() - 1; number > publication.number(); number--) {
            for (Change change : kept.get((int) (number - firstKept)).changes()) {
                state.set(change.key(), change.from());
            }
        }
        return state;
    }

    /** The keys that changed after one kept publication, up to a later one. */
    Set<Object> keysBetween(Publication from, Publication to) {
        Set<Object> keys = new HashSet<>();
        for (long number = from.number() + 1; number <= to.number(); number++) {
            kept.get((int) (number - firstKept)).changes().forEach(change -> keys.add(change.key()));
        }
        return keys;
    }

    void forgetBefore(long number) {
        List<Publication> old = kept.subList(0, (int) Math.max(0, number - firstKept));
        for (Publication publication : old) {
            if (!mayHaveForgotten(publication.version())) {
                highestForgotten = publication.version();
            }
        }
        firstKept += old.size();
        old.clear();
    }

    boolean keeps(Publication publication) {
        return publication.number() >= firstKept;
    }
}
