package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.run.Coverage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The moments of one exploration: the last occurrence of each kind and subject. */
final class SeenMoments {
    private static final int ANCHORS = 4;
    private static final long ANCHOR_REACH = 250 * Times.MILLISECOND;

    private static final class Kind {
        final int number;
        final Map<String, Occurrence> bySubject = new HashMap<>();
        long count;

        Kind(int number) {
            this.number = number;
        }
    }

    private final Map<String, Kind> kinds = new HashMap<>();

    /** By the kind's number. Of those at one instant, it is the one whose subject sorts first. */
    private final List<Occurrence> latest = new ArrayList<>();

    Occurrence add(String name, String subject, long time) {
        Kind kind = kinds.get(name);
        if (kind == null) {
            kind = new Kind(kinds.size());
            kinds.put(name, kind);
        }
        Occurrence last = kind.bySubject.get(subject);
        Occurrence next = last == null ? new Occurrence(name, kind.number, subject, time, 1, -1, 1) : last.next(time);
        kind.bySubject.put(subject, next);
        if (kind.count++ == 0) {
            latest.add(next);
        } else if (latestFirst(next, latest.get(kind.number)) <= 0) {
            latest.set(kind.number, next);
        }
        return next;
    }

    boolean has(String kind) {
        return kinds.containsKey(kind);
    }

    void addTo(Coverage coverage) {
        kinds.forEach((name, kind) -> coverage.add(Coverage.Kind.MOMENT, name, kind.count));
    }

    /** The first occurrence of each moment, in the order in which they last came. */
    List<Trigger.Moment> firstOfEach() {
        List<Occurrence> all = new ArrayList<>();
        for (Kind kind : kinds.values()) {
            all.addAll(kind.bySubject.values());
        }
        all.sort((a, b) -> latestFirst(b, a));
        List<Trigger.Moment> firsts = new ArrayList<>();
        for (Occurrence last : all) {
            firsts.add(new Trigger.Moment(last.kind(), last.subject(), 1, 0));
        }
        return firsts;
    }

    /** The latest moments of a few kinds, each with the time since as its offset. */
    List<Trigger.Moment> anchors(long now) {
        List<Occurrence> near = new ArrayList<>();
        for (Occurrence last : latest) {
            if (now - last.time() <= ANCHOR_REACH) {
                near.add(last);
            }
        }
        near.sort(SeenMoments::latestFirst);
        List<Trigger.Moment> anchors = new ArrayList<>(ANCHORS);
        for (Occurrence last : near.subList(0, Math.min(ANCHORS, near.size()))) {
            anchors.add(new Trigger.Moment(last.kind(), last.subject(), last.number(), now - last.time()));
        }
        return anchors;
    }

    private static int latestFirst(Occurrence a, Occurrence b) {
        if (a.time() != b.time()) {
            return Long.compare(b.time(), a.time());
        }
        return a.kindNumber() == b.kindNumber()
                ? a.subject().compareTo(b.subject())
                : a.kind().compareTo(b.kind());
    }
}
