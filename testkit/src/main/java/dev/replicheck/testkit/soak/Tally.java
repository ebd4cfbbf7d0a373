package dev.replicheck.testkit.soak;

import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Stopwatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What all threads have found so far. It is written out at each discovery, so that even a kill loses none. */
final class Tally {
    private final Options options;
    private final ResultFolder folder;
    private final Stopwatch stopwatch = new Stopwatch();
    private final Map<String, Long> seeds = new TreeMap<>();
    private final Map<String, Cause> causes = new TreeMap<>();

    Tally(Options options, ResultFolder folder) {
        this.options = options;
        this.folder = folder;
    }

    long elapsedNanos() {
        return stopwatch.nanos();
    }

    synchronized void seedRan(String test, long seed, @Nullable String failure) {
        seeds.merge(test, 1L, Long::sum);
        if (failure != null) {
            String name = Seeds.format(seed);
            String report = failure + "\nNot shrunk. "
                    + (options.settings().strategy() == Settings.Strategy.GUIDED
                            ? "Its plan is under in-progress, in the soak's output."
                            : "Run the test with -Dreplicheck.seed=" + name);
            add(new Cause(test, failure, 1, name, Cause.UNSHRUNK, report), null);
        }
    }

    synchronized void found(String test, Finding finding) {
        Path evidence = finding.timeline() != null ? finding.timeline() : finding.planFile();
        Path source = evidence == null ? null : evidence.getParent();
        String report = String.valueOf(finding.error().getMessage());
        if (source != null) {
            report = report.replace(source.toUri().toString(), "file://" + Cause.FOLDER + "/")
                    .replace(source.toString(), Cause.FOLDER);
        }
        String seed = Seeds.format(finding.plan().seed());
        add(new Cause(test, finding.identity(), 0, seed, finding.plan().steps().size(), report), source);
    }

    /** Something failed outside any run, such as a constructor or a {@code @BeforeAll}. */
    synchronized void broke(String test, Throwable thrown) {
        add(new Cause(test, "could not run", 0, "", Cause.UNSHRUNK, "The test could not run: " + thrown), null);
    }

    synchronized Results results(boolean complete) {
        return new Results(
                Results.FORMAT,
                Results.VERSION,
                options.series(),
                options.shard().count(),
                List.of(options.shard().number()),
                complete,
                Math.round(elapsedNanos() / 1e9),
                new TreeMap<>(seeds),
                List.copyOf(causes.values()));
    }

    synchronized Results save(boolean complete) throws IOException {
        Results results = results(complete);
        folder.write(results, false);
        return results;
    }

    private void add(Cause cause, @Nullable Path source) {
        Cause known = causes.get(cause.folder());
        causes.merge(cause.folder(), cause, Cause::plus);
        if (known != null && !cause.isBetterThan(known)) {
            return;
        }
        try {
            if (source != null) {
                folder.keep(cause, source);
            }
            save(false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
