package dev.replicheck.testkit.internal.search;

import static dev.replicheck.testkit.internal.report.Words.count;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.document.AtomicFile;
import dev.replicheck.testkit.internal.explore.Route;
import dev.replicheck.testkit.internal.explore.RouteStep;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * One test's corpus between searches: routes, the best first. What they reach is not stored but found by running them,
 * so it cannot be out of date. The file is a cache, and no trouble with it is more than a note.
 *
 * <p>It is compressed with gzip, whose checksum shows damage.
 */
public final class CorpusFile {
    public static final String SUFFIX = ".corpus";

    static final int MOST_ROUTES = 256;
    private static final int MOST_STEPS = 100_000;
    private static final int MOST_BYTES = 32 << 20;
    private static final String FORMAT = "replicheck-corpus";
    private static final int VERSION = 1;

    private final Path path;
    private final Consumer<String> notes;

    CorpusFile(Path path, Consumer<String> notes) {
        this.path = path;
        this.notes = notes;
    }

    /** Null unless the settings name a folder for corpora. */
    static @Nullable CorpusFile of(TestId test, Settings settings, Consumer<String> notes) {
        return settings.find(Settings.CORPUS)
                .map(folder -> new CorpusFile(folder.resolve(test.folder() + SUFFIX), notes))
                .orElse(null);
    }

    /** Writes the best routes of several files to one, which may be among them. */
    public static void merge(List<Path> parts, Path whole, Consumer<String> notes) {
        new CorpusFile(whole, notes)
                .write(
                        parts.stream()
                                .map(part -> new CorpusFile(part, notes).read())
                                .toList(),
                        0);
    }

    /** The routes, or none if there is no file or it cannot be used. */
    List<RunSpec> read() {
        if (!Files.exists(path)) {
            return List.of();
        }
        try (InputStream file = Files.newInputStream(path);
                InputStream unpacked = new GZIPInputStream(file)) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(unpacked.readNBytes(MOST_BYTES)));
            if (!in.readUTF().equals(FORMAT)) {
                return dropped("it is not a corpus");
            }
            int version = in.readInt();
            if (version != VERSION) {
                return dropped("it has version " + version + ", and this Replicheck reads " + VERSION);
            }
            List<RunSpec> routes = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                routes.add(readRoute(in));
            }
            return routes;
        } catch (IOException | IllegalArgumentException e) {
            return dropped("it is cut short, damaged or unreadable (" + e + ")");
        }
    }

    /** Takes routes from each list in turn, as many as fit. {@code stale} is how many that it read were of no use. */
    void write(List<List<RunSpec>> lists, int stale) {
        if (stale > 0) {
            notes.accept("Dropped " + count(stale, "route") + " of the corpus " + path
                    + ", with steps that the test no longer has.");
        }
        Set<RunSpec> routes = new LinkedHashSet<>();
        int steps = 0;
        for (int rank = 0; rank < MOST_ROUTES; rank++) {
            for (List<RunSpec> list : lists) {
                Route route = rank < list.size() ? list.get(rank).route() : null;
                if (route != null
                        && routes.size() < MOST_ROUTES
                        && steps + route.steps().size() <= MOST_STEPS) {
                    steps += routes.add(list.get(rank)) ? route.steps().size() : 0;
                }
            }
        }
        try {
            if (routes.isEmpty()) {
                Files.deleteIfExists(path);
            } else {
                AtomicFile.write(path, bytesOf(routes));
            }
        } catch (IOException e) {
            notes.accept("Cannot keep the corpus " + path + ": " + e);
        }
    }

    private List<RunSpec> dropped(String why) {
        notes.accept("Dropped the corpus " + path + ", since " + why + ".");
        return List.of();
    }

    private static byte[] bytesOf(Set<RunSpec> routes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(bytes)))) {
            out.writeUTF(FORMAT);
            out.writeInt(VERSION);
            out.writeInt(routes.size());
            for (RunSpec spec : routes) {
                Route route = requireNonNull(spec.route());
                out.writeLong(spec.plan().seed());
                out.writeInt(route.exploration());
                out.writeLong(route.from());
                out.writeLong(route.until());
                out.writeInt(route.steps().size());
                for (RouteStep step : route.steps()) {
                    write(out, step);
                }
            }
        }
        return bytes.toByteArray();
    }

    private static RunSpec readRoute(DataInputStream in) throws IOException {
        long seed = in.readLong();
        int exploration = in.readInt();
        long from = in.readLong();
        long until = in.readLong();
        List<RouteStep> steps = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            steps.add(readStep(in));
        }
        return RunSpec.following(seed, new Route(steps, exploration, from, until, true, 0, List.of()));
    }

    private static void write(DataOutputStream out, RouteStep step) throws IOException {
        Trigger.Moment moment = step.trigger().moment();
        out.writeBoolean(moment != null);
        if (moment != null) {
            out.writeUTF(moment.kind());
            out.writeUTF(moment.subject());
            out.writeInt(moment.occurrence());
            out.writeLong(moment.offset());
        }
        out.writeLong(step.trigger().after());
        out.writeInt(step.draws().size());
        for (long draw : step.draws()) {
            out.writeLong(draw);
        }
        out.writeInt(step.exploration());
        out.writeLong(step.time());
        out.writeUTF(step.name());
        out.writeBoolean(step.isFault());
    }

    private static RouteStep readStep(DataInputStream in) throws IOException {
        Trigger.Moment moment =
                in.readBoolean() ? new Trigger.Moment(in.readUTF(), in.readUTF(), in.readInt(), in.readLong()) : null;
        Trigger trigger = new Trigger(in.readLong(), moment);
        List<Long> draws = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            draws.add(in.readLong());
        }
        return new RouteStep(in.readInt(), in.readLong(), trigger, in.readUTF(), in.readBoolean(), draws);
    }
}
