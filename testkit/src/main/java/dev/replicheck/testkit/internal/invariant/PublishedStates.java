package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.PUBLISHED_STATES;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.Publications.Publication;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * I1: a proxy equals the published state whose version it applied, and its versions never go back.
 *
 * <p>A proxy that was right at one version is right at the next if it made the very changes that were published in
 * between. Only when it did not is all of it compared.
 */
final class PublishedStates {
    private PublishedStates() {}

    static void published(Copy copy, Version version) {
        Version previous = copy.version;
        Publication earlier =
                previous == null || previous.isBefore(version) ? null : copy.checked.publications.find(version);
        if (earlier != null) {
            compareAll(copy, earlier, "published", " again, with another state");
        }
    }

    /** Returns whether the proxy holds the version's publication, which is null if that is not known. */
    static boolean applied(Copy copy, Version version, @Nullable Publication publication) {
        CheckedEntity checked = copy.checked;
        Version held = copy.version;
        if (held != null && version.isBefore(held)) {
            String problem = "'s copy of " + checked.name() + " went back from " + held + " to " + version;
            checked.report(PUBLISHED_STATES, copy.node(), copy.stagedChanges(), copy.node() + problem);
        } else if (publication != null) {
            return follows(copy, publication) || compareAll(copy, publication, "applied", ", but holds another state");
        } else if (!checked.publications.mayHaveForgotten(version)) {
            String problem = " applied " + checked.name() + " " + version + ", which no authority published";
            checked.report(PUBLISHED_STATES, copy.node(), copy.stagedChanges(), copy.node() + problem);
        }
        return false;
    }

    /** Whether the proxy changed only keys that were published since its last version, and holds them all. */
    private static boolean follows(Copy copy, Publication to) {
        Publication from = copy.publication;
        if (from == null
                || !copy.isAsPublished
                || (from.audiences != to.audiences && !from.audiences.equals(to.audiences))) {
            return false;
        }
        int unexplained = copy.stagedCount;
        for (Publication step = to; step != from; step = step.previous) {
            if (step == null || step.fields != from.fields) {
                return false;
            }
            for (Change change : step.changes) {
                StateTable.Cell cell = copy.contents.find(change.key());
                if (!Change.same(cell == null ? null : cell.value, change.to())) {
                    if (to.audiences.shows(copy, change.field())) {
                        return false;
                    }
                } else if (cell != null && cell.isStaged) {
                    // So that a key which several publications changed counts once.
                    cell.isStaged = false;
                    unexplained--;
                }
            }
        }
        return unexplained == 0;
    }

    private static boolean compareAll(Copy copy, Publication publication, String verb, String flaw) {
        CheckedEntity checked = copy.checked;
        List<Change> differences = copy.differences(
                checked.publications.stateIn(publication),
                publication.fields,
                it -> !it.field().loose
                        && !requireNonNull(copy.declared.find(it.field())).loose
                        && publication.audiences.shows(copy, it.field()));
        if (!differences.isEmpty()) {
            String problem = copy.node() + " " + verb + " " + checked.name() + " " + publication.version + flaw;
            checked.reportAny(PUBLISHED_STATES, copy.node(), differences, problem, "was published as");
        }
        return differences.isEmpty();
    }
}
