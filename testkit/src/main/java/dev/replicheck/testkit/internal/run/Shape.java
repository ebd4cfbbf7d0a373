package dev.replicheck.testkit.internal.run;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The named choices that shape a run, such as the number of workers. */
public final class Shape {
    private final Map<String, Integer> planned;
    private final World world;
    private final boolean smallest;
    private final SortedMap<String, Integer> chosen = new TreeMap<>();
    private final Set<String> asked = new HashSet<>();
    private final Map<String, Integer> minimums = new HashMap<>();

    Shape(Map<String, Integer> planned, World world, boolean smallest) {
        this.planned = planned;
        this.world = world;
        this.smallest = smallest;
    }

    /** A number from {@code min} to {@code max}. The same name gives the same number throughout the run. */
    public int choose(String name, int min, int max) {
        if (min > max) {
            throw new IllegalArgumentException("Cannot choose " + name + " from " + min + " to " + max);
        }
        Integer earlier = chosen.get(name);
        if (earlier != null && (earlier < min || earlier > max)) {
            throw new IllegalArgumentException(name + " was already chosen, from another range. Use another name.");
        }
        int value = earlier != null ? earlier : planned.getOrDefault(name, draw(name, min, max));
        if (value < min || value > max) {
            throw new PlanMismatch("it has " + name + " = " + value + ", but the test allows " + min + " to " + max);
        }
        asked.add(name);
        if (min < max) {
            chosen.put(name, value);
            minimums.put(name, min);
        }
        return value;
    }

    public SortedMap<String, Integer> chosen() {
        return chosen;
    }

    public boolean wasAskedFor(String name) {
        return asked.contains(name);
    }

    /** The least that each of the chosen could have been. */
    public Map<String, Integer> minimums() {
        return minimums;
    }

    private int draw(String name, int min, int max) {
        return smallest ? min : (int) world.choices().random("shape " + name).nextLong(min, max + 1L);
    }
}
