package dev.replicheck.testkit.internal.run;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.plan.Times;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The {@code replicheck.*} settings, each checked as it is read in. */
public final class Settings {
    public static final String PREFIX = "replicheck.";

    private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

    /** How steps and noise are drawn. */
    public enum Strategy {
        AIMED,
        GUIDED,
        UNIFORM,
        CALM
    }

    public enum Network {
        SIMULATED,
        LOOPBACK
    }

    public enum Channels {
        EMBEDDED,
        SOCKET
    }

    /** Whether a search gives programs the classes of earlier runs, with their statics reset. */
    public enum Loading {
        REUSED,
        FRESH
    }

    /** How much a passing test says about what it reached. */
    public enum Detail {
        OFF,
        BRIEF,
        FULL
    }

    /** A setting: its name after the prefix, what it accepts in words, and its parser. */
    public record Key<T>(String name, String accepts, Function<String, T> parser) {
        /** The name of its system property, such as {@code replicheck.keepGoing}. */
        public String property() {
            return PREFIX + name;
        }

        /** The name of its environment variable, such as {@code REPLICHECK_KEEP_GOING}. */
        public String variable() {
            return "REPLICHECK_" + CAPITAL.matcher(name).replaceAll("_$0").toUpperCase(Locale.ROOT);
        }
    }

    public static final Key<Long> SEED = new Key<>("seed", "up to 16 hexadecimal digits", Seeds::parse);
    public static final Key<Path> REPLAY = new Key<>("replay", "the path of a plan", Path::of);
    public static final Key<Integer> SEEDS = new Key<>("seeds", "a whole number from 1", text -> atLeast(1, text));
    public static final Key<Integer> SKIP = new Key<>("skip", "a whole number from 0", text -> atLeast(0, text));
    public static final Key<String> SERIES = new Key<>("series", "random, or any text", text -> text);
    public static final Key<Long> BUDGET = new Key<>("budget", "a span such as 90s or 10m", Settings::span);
    public static final Key<Shard> SHARD = new Key<>("shard", "a share such as 2/8, from 1/8 to 8/8", Shard::parse);
    public static final Key<Integer> THREADS =
            new Key<>("threads", "a whole number from 1, or auto", Settings::threads);
    public static final Key<Integer> SHRINK = new Key<>("shrink", "a number of runs from 0", text -> atLeast(0, text));
    public static final Key<Long> STUCK_AFTER = new Key<>(
            "stuckAfter", "a span such as 10s or 5m, or off", text -> text.equals("off") ? Long.MAX_VALUE : span(text));
    public static final Key<Strategy> SEARCH = oneOf("search", Strategy.values());
    public static final Key<Path> CORPUS = new Key<>("corpus", "the path of a folder", Path::of);
    public static final Key<Boolean> KEEP_GOING = oneOf("keepGoing", new Boolean[] {true, false});
    public static final Key<List<Invariant>> IGNORE =
            new Key<>("ignore", "all, or ids from I1 to I14 with commas between", Settings::invariants);
    public static final Key<Path> OUTPUT = new Key<>("output", "the path of a folder", Path::of);
    public static final Key<Detail> COVERAGE = oneOf("coverage", Detail.values());
    public static final Key<Network> NETWORK = oneOf("network", Network.values());
    public static final Key<Channels> CHANNELS = oneOf("channels", Channels.values());
    public static final Key<Loading> CLASSES = oneOf("classes", Loading.values());

    public static final List<Key<?>> KEYS = List.of(
            SEED,
            REPLAY,
            SEEDS,
            SKIP,
            SERIES,
            BUDGET,
            SHARD,
            THREADS,
            SHRINK,
            STUCK_AFTER,
            SEARCH,
            CORPUS,
            KEEP_GOING,
            IGNORE,
            OUTPUT,
            COVERAGE,
            NETWORK,
            CLASSES,
            CHANNELS);

    public static final Settings DEFAULTS = of(Map.of());

    private final SortedMap<String, String> texts = new TreeMap<>();
    private final Map<String, Object> values = new HashMap<>();

    private Settings() {}

    /** Reads the entries whose keys start with {@value #PREFIX}. A blank value, as CI gives for an unset one, is none. */
    public static Settings of(Map<String, String> properties) {
        Settings settings = new Settings();
        new TreeMap<>(properties).forEach((name, text) -> {
            if (name.startsWith(PREFIX)) {
                settings.read(key(name), text.strip());
            }
        });
        settings.refuseContradictions();
        return settings;
    }

    /** The system properties, with {@code overrides} in place of theirs. */
    public static Settings ofSystem(Map<String, String> overrides) {
        Map<String, String> properties = new HashMap<>();
        System.getProperties().stringPropertyNames().forEach(name -> properties.put(name, System.getProperty(name)));
        properties.putAll(overrides);
        return of(properties);
    }

    /** Copies each setting's variable to its system property, unless that is set. Gradle passes on only variables. */
    public static void copyFromEnvironment() {
        for (Key<?> key : KEYS) {
            String value = System.getenv(key.variable());
            if (value != null && !value.isBlank()) {
                System.getProperties().putIfAbsent(key.property(), value);
            }
        }
    }

    /** These settings with one more, in place of any earlier value. */
    public Settings with(Key<?> key, String text) {
        Map<String, String> changed = new TreeMap<>(texts);
        changed.put(key.property(), text);
        return of(changed);
    }

    @SuppressWarnings("unchecked") // read() stores under each key what that key's parser returned
    public <T> Optional<T> find(Key<T> key) {
        return Optional.ofNullable((T) values.get(key.name()));
    }

    public boolean has(Key<?> key) {
        return values.containsKey(key.name());
    }

    /** The value as it was written. */
    public Optional<String> text(Key<?> key) {
        return Optional.ofNullable(texts.get(key.property()));
    }

    /** All the values as they were written, by full name. */
    public Map<String, String> texts() {
        return Collections.unmodifiableMap(texts);
    }

    /** The nanoseconds of wall time that a run may go without an event. */
    public long stuckAfter() {
        return find(STUCK_AFTER).orElse(30 * Times.SECOND);
    }

    public Strategy strategy() {
        return find(SEARCH).orElse(Strategy.AIMED);
    }

    public boolean onLoopback() {
        return find(NETWORK).orElse(Network.SIMULATED) == Network.LOOPBACK;
    }

    private void read(Key<?> key, String text) {
        if (text.isEmpty()) {
            return;
        }
        try {
            values.put(key.name(), key.parser().apply(text));
            texts.put(key.property(), text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    key.property() + " is \"" + text + "\", but it accepts " + key.accepts() + ".", e);
        }
    }

    private void refuseContradictions() {
        if (has(SEED) && has(REPLAY)) {
            throw new IllegalArgumentException(
                    "Set replicheck.seed or replicheck.replay, not both: a plan has its seed.");
        }
        if (has(SHARD) && find(SERIES).orElse("").equals("random")) {
            throw new IllegalArgumentException("replicheck.shard needs a series that all shards share, such as the"
                    + " build's number, but replicheck.series is random.");
        }
    }

    private static Key<?> key(String name) {
        return KEYS.stream()
                .filter(key -> name.equals(key.property()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(name + " is not a setting. After \"" + PREFIX
                        + "\" comes one of: " + KEYS.stream().map(Key::name).collect(Collectors.joining(", ")) + "."));
    }

    private static <T> Key<T> oneOf(String name, T[] options) {
        List<String> words = Arrays.stream(options)
                .map(it -> it.toString().toLowerCase(Locale.ROOT))
                .toList();
        return new Key<>(name, "one of " + String.join(", ", words), text -> {
            int index = words.indexOf(text.toLowerCase(Locale.ROOT));
            if (index < 0) {
                throw new IllegalArgumentException(text + " is not among " + words);
            }
            return options[index];
        });
    }

    private static int atLeast(int least, String text) {
        int number = Integer.parseInt(text);
        if (number < least) {
            throw new IllegalArgumentException(text + " is below " + least);
        }
        return number;
    }

    private static List<Invariant> invariants(String text) {
        if (text.equals("all")) {
            return List.of(Invariant.values());
        }
        return Arrays.stream(text.split(",", -1))
                .map(id -> Arrays.stream(Invariant.values())
                        .filter(invariant -> invariant.id().equals(id.strip()))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(id + " is not an invariant")))
                .toList();
    }

    private static int threads(String text) {
        return text.equals("auto") ? Runtime.getRuntime().availableProcessors() : atLeast(1, text);
    }

    private static long span(String text) {
        long nanos = Times.parse(text);
        if (nanos == 0) {
            throw new IllegalArgumentException("no time at all");
        }
        return nanos;
    }
}
