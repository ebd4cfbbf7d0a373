package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.EVENT_REPLAY;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Checker;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * I3: a listener that applies each event to a map of its own ends every turn with what the copy holds.
 *
 * <p>That map is kept only as the keys in which it differs from the copy, so it is empty between turns.
 */
public final class EventReplay extends Checker {
    /** Stands for the old value in an event that tells only the new one. */
    public record Untold() {}

    private record Place(Copy copy, Object key) {
        // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Place that && copy == that.copy && key.equals(that.key);
        }

        @Override
        public int hashCode() {
            return 31 * copy.node().hashCode() + key.hashCode();
        }
    }

    private record Replayed(@Nullable Object value) {}

    private record SilentUpdate(Place place, Change change) {}

    private final Subject subject;
    private final List<SilentUpdate> silentUpdates = new ArrayList<>(0);
    private final Map<Place, Replayed> differing = new LinkedHashMap<>();

    EventReplay(Subject subject) {
        this.subject = subject;
    }

    @Override
    public void gained(Copy copy, Version version, List<Change> changes) {
        applied(copy, version, changes);
    }

    @Override
    public void applied(Copy copy, Version version, List<Change> changes) {
        for (Change change : changes) {
            expect(copy, change, false);
        }
    }

    @Override
    public void wrote(Copy copy, Change change) {
        expect(copy, change, true);
    }

    @Override
    public void sampled(Copy copy, Change change) {
        expect(copy, change, false);
    }

    @Override
    public void wroteSilently(Copy copy, Change change) {
        Place place = new Place(copy, change.key());
        if (differing.containsKey(place)) {
            silentUpdates.add(new SilentUpdate(place, change));
        }
    }

    @Override
    public void raised(Copy copy, Change event) {
        if (!copy.listens()) {
            return;
        }
        Object key = event.key();
        Place place = new Place(copy, key);
        Replayed pending = differing.remove(place);
        Object known = pending == null ? copy.get(key) : pending.value();
        Object from = event.from() instanceof Untold ? known : event.from();
        if (Change.same(from, event.to())) {
            report(copy, new Change(key, from, event.to()), "which is no change");
        } else if (!Change.same(from, known)) {
            report(copy, event, "but its listeners last knew it as " + subject.text(key, known));
        }
        Object replayed = afterSilentUpdates(place, event.to());
        if (!Change.same(replayed, copy.get(key))) {
            differing.put(place, new Replayed(replayed));
        }
    }

    private void expect(Copy copy, Change change, boolean written) {
        if (copy.listens() && subject.layout().raisesEvents(change.key(), written)) {
            differing.putIfAbsent(new Place(copy, change.key()), new Replayed(change.from()));
        }
    }

    /** Replays the silent updates that were made while the event that led to a value was still queued. */
    private @Nullable Object afterSilentUpdates(Place place, @Nullable Object value) {
        for (int i = 0; i < silentUpdates.size(); i++) {
            SilentUpdate update = silentUpdates.get(i);
            if (update.place().equals(place) && Change.same(update.change().from(), value)) {
                silentUpdates.remove(i);
                return afterSilentUpdates(place, update.change().to());
            }
        }
        return value;
    }

    @Override
    public void eventEnded() {
        silentUpdates.clear();
        if (differing.isEmpty()) {
            return;
        }
        Map<Copy, List<Change>> missed = new LinkedHashMap<>();
        differing.forEach((place, replayed) -> {
            Object held = place.copy().get(place.key());
            if (!place.copy().isGone() && !Change.same(held, replayed.value())) {
                missed.computeIfAbsent(place.copy(), copy -> new ArrayList<>())
                        .add(new Change(place.key(), held, replayed.value()));
            }
        });
        differing.clear();
        missed.forEach((copy, differences) -> {
            String problem = "the events of " + subject.name() + " on " + copy.node() + " do not rebuild it";
            subject.reportAny(EVENT_REPLAY, copy.node(), differences, problem, "the events leave it");
        });
    }

    private void report(Copy copy, Change event, String flaw) {
        Object key = event.key();
        subject.report(
                EVENT_REPLAY,
                copy.node(),
                List.of(event),
                copy.node() + " raised a change of " + subject.layout().keyText(key) + " in " + subject.name()
                        + " from " + subject.text(key, event.from()) + " to " + subject.text(key, event.to()) + ", "
                        + flaw);
    }
}
