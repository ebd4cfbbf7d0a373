package dev.replicheck.testkit.internal.run;

import dev.replicheck.testkit.internal.run.Gauge.Family;
import dev.replicheck.testkit.internal.run.Gauge.Place;
import dev.replicheck.testkit.internal.run.Gauge.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a run of a guided search shows of how far it got. In any other run it is off, and notes nothing. */
public final class Gauges {
    private static final int MOST_GAUGES = 600;
    private static final int MOST_SUBJECTS = 4096;

    /** The events of one topic so far. */
    private static final class Events {
        final Map<String, Integer> counts = new HashMap<>();
        final Map<String, String> latestBySubject = new HashMap<>();
        String latest = "";
        int streak;
    }

    private final Map<String, Gauge> gauges = new LinkedHashMap<>();
    private final Map<String, Events> events = new HashMap<>();
    private final JointGauges joint = new JointGauges();
    private @Nullable Function<String, Place> places;
    private boolean on;

    public void turnOn() {
        on = true;
    }

    public boolean isOn() {
        return on;
    }

    /** Says how to tell where the run is, given a subject. What comes before the first call is only its set-up. */
    public void locateWith(Function<String, Place> newPlaces) {
        places = newPlaces;
    }

    /** A hash that a double holds exactly, and that is the same in every JVM. */
    public static double hash(double one, double other) {
        long bits = Double.doubleToLongBits(one) * 0x9e3779b97f4a7c15L;
        bits = (bits ^ (bits >>> 29) ^ Double.doubleToLongBits(other)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 32)) * 0x94d049bb133111ebL;
        return (double) (bits >>> 12);
    }

    /** Notes a value that came up. */
    public void saw(Topic topic, String name, boolean isNumber, double value, String subject) {
        Gauge gauge = gauge(topic, name, isNumber, value);
        if (gauge != null && places != null) {
            gauge.saw(value, places.apply(subject));
        }
    }

    /** Notes a value that holds until the next, and so can coincide with those of other gauges. */
    public void holds(Topic topic, String name, boolean isNumber, double value, String subject) {
        Gauge gauge = gauge(topic, name, isNumber, value);
        if (gauge != null) {
            Place place = places == null ? null : places.apply(subject);
            joint.changed(gauge, value, place);
            if (place != null) {
                gauge.saw(value, place);
            }
        }
    }

    /** Notes an event: what it followed, about how many of its kind there have been, and how many in a row. */
    public void event(Topic topic, String kind, String subject) {
        if (places == null) {
            return;
        }
        String stream = topic.name();
        Events past = events.computeIfAbsent(stream, it -> new Events());
        if (past.latestBySubject.size() > MOST_SUBJECTS) {
            past.latestBySubject.clear();
        }
        String ofSubject = past.latestBySubject.put(subject, kind);
        saw(topic, stream, false, hash(past.latest.hashCode(), kind.hashCode()), subject);
        if (ofSubject != null && !ofSubject.equals(past.latest)) {
            saw(topic, stream, false, hash(ofSubject.hashCode(), kind.hashCode()), subject);
        }
        saw(
                topic,
                stream + ": " + kind,
                true,
                Integer.highestOneBit(past.counts.merge(kind, 1, Integer::sum)),
                subject);
        past.streak = kind.equals(past.latest) ? past.streak + 1 : 1;
        past.latest = kind;
        if (past.streak > 1) {
            saw(topic, stream + " in a row: " + kind, true, past.streak, subject);
        }
    }

    /** All the gauges of a run that has ended. They hold nothing of the run. */
    public List<Gauge> all() {
        List<Gauge> all = new ArrayList<>(gauges.values());
        all.addAll(joint.combine());
        return all;
    }

    private @Nullable Gauge gauge(Topic topic, String name, boolean isNumber, double value) {
        if (!on || !Double.isFinite(value)) {
            return null;
        }
        Gauge gauge = gauges.get(name);
        // A large state must not crowd out what the spec names.
        if (gauge == null && gauges.size() < (topic.family() == Family.NAMED ? 2 : 1) * MOST_GAUGES) {
            gauge = new Gauge(name, topic, isNumber);
            gauges.put(name, gauge);
        }
        return gauge;
    }
}
