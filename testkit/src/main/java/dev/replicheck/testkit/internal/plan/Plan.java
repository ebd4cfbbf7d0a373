package dev.replicheck.testkit.internal.plan;

import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.simnet.internal.choice.Overrides;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All that decides a run, apart from the code.
 *
 * @param shape what each named choice returns; one that is absent is drawn from the seed
 * @param noise the windows in which the seed's noise is kept, or null for all of it
 * @param ends for each exploration that is to end sooner than the test says, by its index, how long it lasts
 * @param jdk the JDK that its programs ran on, whose own code decides much of what they do; 0 if it has none
 */
public record Plan(
        long seed,
        SortedMap<String, Integer> shape,
        @Nullable SortedSet<NoiseWindow> noise,
        List<PlannedStep> steps,
        SortedMap<Integer, Long> ends,
        int jdk) {
    public Plan(
            long seed,
            SortedMap<String, Integer> shape,
            @Nullable SortedSet<NoiseWindow> noise,
            List<PlannedStep> steps) {
        this(seed, shape, noise, steps, Collections.emptySortedMap(), 0);
    }

    public static Plan of(long seed) {
        return new Plan(seed, Collections.emptySortedMap(), null, List.of());
    }

    public Plan withSteps(List<PlannedStep> other) {
        return new Plan(seed, shape, noise, List.copyOf(other), ends, jdk);
    }

    public Plan withNoise(Collection<NoiseWindow> windows) {
        return new Plan(seed, shape, new TreeSet<>(windows), steps, ends, jdk);
    }

    public Plan calm() {
        return withNoise(List.of());
    }

    public Plan withChoice(String name, int value) {
        SortedMap<String, Integer> changed = new TreeMap<>(shape);
        changed.put(name, value);
        return new Plan(seed, changed, noise, steps, ends, jdk);
    }

    public Plan withEnd(int exploration, long nanos) {
        SortedMap<Integer, Long> changed = new TreeMap<>(ends);
        changed.put(exploration, nanos);
        return new Plan(seed, shape, noise, steps, changed, jdk);
    }

    public Plan onJdk(int feature) {
        return new Plan(seed, shape, noise, steps, ends, feature);
    }

    /** The plan with each exploration as long as the test says. */
    public Plan atFullLength() {
        return new Plan(seed, shape, noise, steps).onJdk(jdk);
    }

    public boolean isCalm() {
        return noise != null && noise.isEmpty();
    }

    public Overrides overrides() {
        return noise == null ? Overrides.NONE : Overrides.keepingOnly(noise);
    }

    /** The kept windows of each stream. Empty if the plan is calm or keeps everything. */
    public SortedMap<String, List<Integer>> noiseByStream() {
        SortedMap<String, List<Integer>> streams = new TreeMap<>();
        if (noise != null) {
            noise.forEach(window -> streams.computeIfAbsent(window.stream(), it -> new ArrayList<>())
                    .add(window.index()));
        }
        return streams;
    }
}
