package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.PUBLISHED_STATES;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.Publications.Publication;
import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Checker;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * I1: a proxy equals the published state whose version it applied, and its versions never go back.
 *
 * <p>A proxy that was right at one version can be wrong at the next only in the keys that it changed or that were
 * published in between, so only those are compared.
 */
final class PublishedStates extends Checker {
    /** Publications kept behind the slowest proxy, for snapshots that are on their way to new ones. */
    private static final int SLACK = 16;

    /** A proxy further behind than this is compared, in full, once it has caught up this far. */
    private static final int MOST_KEPT = 1_024;

    private static final int FEW_CHANGES = 8;

    private final Subject subject;
    private final LooseValues looseValues;
    private final Publications publications;
    // Never iterated in a way that shows its order.
    private final IdentityHashMap<Copy, Publication> verified = new IdentityHashMap<>(8);
    private Set<Object> unpublished = new HashSet<>(2);
    private @Nullable Copy publisher;

    PublishedStates(Subject subject) {
        this.subject = subject;
        this.publications = new Publications(subject);
        this.looseValues = new LooseValues(subject);
    }

    @Override
    public void gained(Copy copy, Version version, List<Change> changes) {
        dropped(copy);
        copy.contents().forEach(looseValues::written);
    }

    @Override
    public void sampled(Copy copy, Change change) {
        looseValues.check(copy, change);
    }

    @Override
    public void wrote(Copy copy, Change change) {
        looseValues.written(change.key(), change.to());
        if (copy == publisher) {
            unpublished.add(change.key());
        } else {
            verified.remove(copy);
        }
    }

    @Override
    public void published(Copy copy, Version version) {
        List<Change> changes = changesToPublish(copy);
        Version previous = copy.version();
        Publication earlier = previous == null || previous.isBefore(version) ? null : publications.find(version);
        Publication publication = publications.add(version, subject.audiences(), changes);
        if (earlier != null) {
            List<Change> differences = compareAll(copy, earlier);
            report(copy, differences, "published " + subject.name() + " " + version + " again, with another state");
        }
        if (publication.number() % SLACK == 0) {
            forgetWhatNobodyNeeds();
        }
    }

    @Override
    public void applied(Copy copy, Version version, List<Change> changes) {
        if (copy == publisher) {
            publisher = null;
        }
        Version held = copy.version();
        if (held != null && version.isBefore(held)) {
            String problem =
                    copy.node() + "'s copy of " + subject.name() + " went back from " + held + " to " + version;
            subject.report(PUBLISHED_STATES, copy.node(), changes, problem);
            return;
        }
        Publication publication = publications.find(version);
        if (publication == null) {
            verified.remove(copy);
            if (!publications.mayHaveForgotten(version)) {
                String problem = " applied " + subject.name() + " " + version + ", which no authority published";
                subject.report(PUBLISHED_STATES, copy.node(), changes, copy.node() + problem);
            }
            return;
        }
        List<Change> differences = compare(copy, verified.put(copy, publication), publication, changes);
        if (!differences.isEmpty()) {
            report(copy, differences, "applied " + subject.name() + " " + version + ", but holds another state");
        }
    }

    @Override
    public void dropped(Copy copy) {
        looseValues.forget(copy);
        verified.remove(copy);
        if (copy == publisher) {
            publisher = null;
        }
    }

    private List<Change> changesToPublish(Copy copy) {
        Map<Object, Object> last = publications.last();
        List<Change> changes = new ArrayList<>(unpublished.size());
        if (copy == publisher) {
            for (Object key : unpublished) {
                if (!Change.same(last.get(key), copy.get(key)) && isVersioned(key)) {
                    changes.add(new Change(key, last.get(key), copy.get(key)));
                }
            }
        } else {
            changes.addAll(Differences.between(last, copy.contents(), this::isVersioned));
            verified.remove(copy);
            publisher = copy;
        }
        unpublished = new HashSet<>(2);
        return changes;
    }

    private List<Change> compare(Copy copy, @Nullable Publication from, Publication to, List<Change> changes) {
        if (from == null
                || !publications.keeps(from)
                || from.number() > to.number()
                || !from.audiences().equals(to.audiences())) {
            return compareAll(copy, to);
        }
        if (to.number() == from.number() + 1 && areTheSame(changes, to)) {
            return List.of();
        }
        Set<Object> keys = publications.keysBetween(from, to);
        changes.forEach(change -> keys.add(change.key()));
        if (keys.size() > FEW_CHANGES) {
            return compareAll(copy, to);
        }
        List<Change> differences = new ArrayList<>(0);
        for (Object key : keys) {
            Object expected = publications.valueIn(to, key);
            if (!Change.same(copy.get(key), expected) && counts(copy, to, key)) {
                differences.add(new Change(key, copy.get(key), expected));
            }
        }
        return differences;
    }

    /** The usual case, settled without a look-up: the proxy made the very changes that were published. */
    private static boolean areTheSame(List<Change> changes, Publication publication) {
        List<Change> published = publication.changes();
        if (changes.size() != published.size()) {
            return false;
        }
        for (int i = 0; i < changes.size(); i++) {
            Change made = changes.get(i);
            if (!made.key().equals(published.get(i).key())
                    || !Change.same(made.to(), published.get(i).to())) {
                return false;
            }
        }
        return true;
    }

    private List<Change> compareAll(Copy copy, Publication publication) {
        return Differences.between(
                copy.contents(), publications.stateIn(publication), key -> counts(copy, publication, key));
    }

    private boolean counts(Copy copy, Publication publication, Object key) {
        return isVersioned(key) && publication.audiences().shows(copy, key);
    }

    private boolean isVersioned(Object key) {
        return !subject.layout().isLoose(key);
    }

    private void forgetWhatNobodyNeeds() {
        // A proxy that has not been compared yet may be any way behind.
        boolean allKnown = subject.copies().stream().allMatch(copy -> copy == publisher || verified.containsKey(copy));
        long needed = allKnown ? publications.nextNumber() : 0;
        for (Publication publication : verified.values()) {
            needed = Math.min(needed, publication.number());
        }
        publications.forgetBefore(Math.max(needed - SLACK, publications.nextNumber() - MOST_KEPT));
    }

    private void report(Copy copy, List<Change> differences, String problem) {
        if (!differences.isEmpty()) {
            String lines = Differences.lines(subject, differences, "  ", "was published as");
            subject.report(PUBLISHED_STATES, copy.node(), differences, copy.node() + " " + problem + ":" + lines);
        }
    }
}
