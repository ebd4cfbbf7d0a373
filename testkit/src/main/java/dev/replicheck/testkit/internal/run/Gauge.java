package dev.replicheck.testkit.internal.run;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that one quantity took in one run, and where. It keeps the first few, and a number's extremes. */
public final class Gauge {
    /** Where a quantity comes from. */
    public enum Family {
        /** What the spec names: its {@code maximize}, {@code sometimes} and moments. */
        NAMED,
        /** Replicated state. */
        STATE,
        /** Several other gauges at once. */
        JOINT,
        /** All moments, and the outcomes of calls. */
        EVENTS;

        public Topic about(String name) {
            return new Topic(this, name);
        }
    }

    /** The gauges that show one thing, such as all those of one field. They share the attention that it gets. */
    public record Topic(Family family, String name) {}

    /**
     * A point in a run. What comes after an exploration counts as its end.
     *
     * @param time from the start of the exploration
     * @param span the length of the exploration
     * @param steps how many steps of the run had begun
     * @param subject the entity or other thing that was concerned, or nothing
     * @param host the host whose code was running, or nothing
     */
    public record Place(int exploration, long time, long span, int steps, String subject, String host) {
        /** Whether it takes less time to get here, or as much and fewer steps. */
        public boolean isBefore(Place other) {
            if (exploration != other.exploration) {
                return exploration < other.exploration;
            }
            return time != other.time ? time < other.time : steps < other.steps;
        }
    }

    /**
     * Where the gauge came to a value, first and last.
     *
     * @param previous where it came to the new value before this one
     */
    public record Sighting(
            double value, Place first, Place last, @Nullable Place previous) {}

    private static final int MOST_NUMBERS = 128;
    private static final int MOST_LABELS = 1024;

    private final String name;
    private final Topic topic;
    private final boolean isNumber;
    private final Map<Double, Sighting> sightings = new LinkedHashMap<>();
    private @Nullable Sighting lowest;
    private @Nullable Sighting highest;
    private @Nullable Place latestNews;

    Gauge(String name, Topic topic, boolean isNumber) {
        this.name = name;
        this.topic = topic;
        this.isNumber = isNumber;
    }

    public String name() {
        return name;
    }

    public Topic topic() {
        return topic;
    }

    /** Whether its values have an order. Otherwise they are hashes. */
    public boolean isNumber() {
        return isNumber;
    }

    /** In the order in which they first came, but for the extremes of a number that took too many values. */
    public List<Sighting> sightings() {
        List<Sighting> all = new ArrayList<>(sightings.values());
        for (Sighting extreme : new Sighting[] {lowest, highest}) {
            if (extreme != null && !sightings.containsKey(extreme.value())) {
                all.add(extreme);
            }
        }
        return all;
    }

    int distinctValues() {
        return sightings.size();
    }

    double range() {
        return lowest == null || highest == null ? 0 : highest.value() - lowest.value();
    }

    void saw(double value, Place place) {
        Sighting known = sightings.get(value);
        if (known != null) {
            sightings.put(value, new Sighting(value, known.first(), place, known.previous()));
            return;
        }
        Sighting news = new Sighting(value, place, place, latestNews);
        latestNews = place;
        if (sightings.size() < (isNumber ? MOST_NUMBERS : MOST_LABELS)) {
            sightings.put(value, news);
        }
        if (isNumber) {
            lowest = lowest == null || value < lowest.value() ? news : lowest;
            highest = highest == null || value > highest.value() ? news : highest;
        }
    }
}
