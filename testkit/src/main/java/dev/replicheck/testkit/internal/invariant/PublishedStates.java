package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.PUBLISHED_STATES;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.check.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * I1: a proxy equals the published state whose version it applied, and its versions never go back.
 *
 * <p>A proxy that was right at one version is right at the next if it made the very changes that were published in
 * between. Only when it did not is all of it compared.
 */
final class PublishedStates {
    private final Subject subject;

    PublishedStates(Subject subject) {
        this.subject = subject;
    }

    void published(Copy copy, Version version) {
        Version previous = copy.version();
        Publications.Publication earlier =
                previous == null || previous.isBefore(version) ? null : subject.publications.find(version);
        if (earlier != null) {
            compareAll(copy, earlier, "published " + subject.name() + " " + version + " again, with another state");
        }
    }

    /** Returns the publication that the proxy now holds, if that is known. */
    Publications.@Nullable Publication applied(Copy copy, Version version, List<Change> changes) {
        Version held = copy.version();
        Publications.Publication publication = subject.publications.find(version);
        if (held != null && version.isBefore(held)) {
            String problem = "'s copy of " + subject.name() + " went back from " + held + " to " + version;
            subject.report(PUBLISHED_STATES, copy.node(), changes, copy.node() + problem);
        } else if (publication == null && !subject.publications.mayHaveForgotten(version)) {
            String problem = " applied " + subject.name() + " " + version + ", which no authority published";
            subject.report(PUBLISHED_STATES, copy.node(), changes, copy.node() + problem);
        } else if (publication != null && !follows(copy, publication, changes)) {
            compareAll(copy, publication, "applied " + subject.name() + " " + version + ", but holds another state");
        }
        return publication;
    }

    /** Whether the proxy changed only keys that were published since its last version, and holds them all. */
    private boolean follows(Copy copy, Publications.Publication to, List<Change> made) {
        Publications.Publication from = copy.publication;
        List<Change> published = from == null || !from.audiences().equals(to.audiences())
                ? null
                : subject.publications.between(from, to);
        if (published == null) {
            return false;
        }
        int due = 0;
        for (Change change : published) {
            if (to.audiences().shows(copy, change.field())) {
                if (!Change.same(copy.get(change.key()), change.to())) {
                    return false;
                }
                due++;
            }
        }
        return due == made.size();
    }

    private void compareAll(Copy copy, Publications.Publication publication, String problem) {
        List<Change> differences = copy.differences(
                subject.publications.stateIn(publication),
                publication.fields(),
                it -> !it.field().loose
                        && !requireNonNull(copy.declared.find(it.field())).loose
                        && publication.audiences().shows(copy, it.field()));
        subject.reportAny(PUBLISHED_STATES, copy.node(), differences, copy.node() + " " + problem, "was published as");
    }
}
