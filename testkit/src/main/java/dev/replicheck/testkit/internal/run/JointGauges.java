package dev.replicheck.testkit.internal.run;

import dev.replicheck.testkit.internal.run.Gauge.Family;
import dev.replicheck.testkit.internal.run.Gauge.Place;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gauges for values that are common each by itself and rare together: pairs of gauges, the whole state, and its distance
 * from the start.
 *
 * <p>A gauge with many values, such as a position, would make every state a new one. So it is left out of the whole,
 * and rounded in pairs. Which those are shows only at the end of a run, so changes are kept until then.
 */
final class JointGauges {
    private static final int MOST_CHANGES = 20_000;
    private static final int FEW_VALUES = 24;
    private static final int MOST_PAIRED = 8;
    private static final int ROUNDED_VALUES = 8;

    private record Reading(Part part, double value, Place place) {}

    /** A gauge, as the changes are gone through. */
    private static final class Part {
        final Gauge gauge;
        final Map<Part, Gauge> pairs = new LinkedHashMap<>();
        double start;
        double value;

        Part(Gauge gauge) {
            this.gauge = gauge;
        }

        boolean hasFewValues() {
            return gauge.distinctValues() <= FEW_VALUES;
        }

        /** The unit is a power of two, so that runs with like ranges round alike. */
        double rounded() {
            if (hasFewValues()) {
                return value;
            }
            double unit = Math.scalb(1.0, Math.getExponent(gauge.range() / ROUNDED_VALUES));
            return Math.floor(value / unit) * unit;
        }

        long hash() {
            return value == start ? 0 : (long) Gauges.hash(gauge.name().hashCode(), value);
        }

        double distance() {
            return value == start ? 0 : gauge.isNumber() ? Math.min(FEW_VALUES, Math.abs(value - start)) : 1;
        }
    }

    private final Map<Gauge, Part> parts = new LinkedHashMap<>();
    private final List<Reading> changes = new ArrayList<>();

    /** With no place, the change is part of the run's set-up. */
    void changed(Gauge gauge, double value, @Nullable Place place) {
        Part part = parts.computeIfAbsent(gauge, Part::new);
        if (place == null) {
            part.start = value;
        } else if (changes.size() < MOST_CHANGES) {
            changes.add(new Reading(part, value, place));
        }
    }

    List<Gauge> combine() {
        List<Gauge> joint = pairUp();
        if (joint.isEmpty()) {
            return joint;
        }
        Gauge whole = jointGauge("the whole state", false);
        Gauge away = jointGauge("the distance from the start", true);
        parts.values().forEach(part -> part.value = part.start);
        long hash = 0;
        double distance = 0;
        for (Reading change : changes) {
            Part part = change.part();
            long hashBefore = part.hash();
            double distanceBefore = part.distance();
            part.value = change.value();
            if (part.hasFewValues() && part.gauge.topic().family() != Family.EVENTS) {
                hash ^= hashBefore ^ part.hash();
                distance += part.distance() - distanceBefore;
                whole.saw((double) hash, change.place());
                away.saw(Math.rint(distance), change.place());
            }
            part.pairs.forEach((other, pair) -> pair.saw(hashOf(part, other), change.place()));
        }
        joint.add(whole);
        joint.add(away);
        return joint;
    }

    private List<Gauge> pairUp() {
        List<Part> paired = parts.values().stream()
                .filter(part -> part.gauge.distinctValues() > 0 && (part.hasFewValues() || part.gauge.isNumber()))
                .sorted(Comparator.comparing(part -> !part.hasFewValues()))
                .limit(MOST_PAIRED)
                .sorted(Comparator.comparing(part -> part.gauge.name()))
                .toList();
        List<Gauge> pairs = new ArrayList<>();
        for (int i = 0; i < paired.size(); i++) {
            Part one = paired.get(i);
            for (Part other : paired.subList(i + 1, paired.size())) {
                Gauge pair = new Gauge(
                        one.gauge.name() + " with " + other.gauge.name(),
                        Family.JOINT.about(one.gauge.topic().name() + " with "
                                + other.gauge.topic().name()),
                        false);
                one.pairs.put(other, pair);
                other.pairs.put(one, pair);
                pairs.add(pair);
            }
        }
        return pairs;
    }

    private static Gauge jointGauge(String name, boolean isNumber) {
        return new Gauge(name, Family.JOINT.about(name), isNumber);
    }

    /** The same whichever of the two has changed. */
    private static double hashOf(Part one, Part other) {
        return Gauges.hash(one.gauge.name().hashCode(), one.rounded())
                + Gauges.hash(other.gauge.name().hashCode(), other.rounded());
    }
}
