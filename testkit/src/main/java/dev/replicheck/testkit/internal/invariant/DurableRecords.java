package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.DURABLE_RECORDS;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** I10 for one entity: the store takes no save behind what it is known to hold, and a restore misses none it took. */
public final class DurableRecords {
    private static final Version NOTHING = new Version(0, 0, 0);
    private static final int MOST_KEPT = 64;

    private record Acknowledged(Version version, boolean deletion) {}

    private final Subject subject;

    /** For each save under way, what the store was known to hold when it was first sent. */
    private final TreeMap<Version, Version> floors = new TreeMap<>();

    private final TreeMap<Long, Acknowledged> lastOfLine = new TreeMap<>();
    private final TreeMap<Long, Version> restoredFrom = new TreeMap<>();
    private Version known = NOTHING;

    public DurableRecords(Subject subject) {
        this.subject = subject;
    }

    public void saving(Version version) {
        floors.putIfAbsent(version, known);
        trim(floors);
    }

    public void saved(String node, Version version, boolean deletion) {
        Version floor = floors.remove(version);
        if (floor != null && version.isBefore(floor)) {
            report(node, "went back: " + node + " saved " + version + " when the store held " + floor);
        }
        Map.Entry<Long, Version> restore = restoredFrom.higherEntry(version.line());
        if (!deletion && restore != null && restore.getValue().isBefore(version)) {
            report(
                    node,
                    "took " + version + " from " + node + ", though line " + restore.getKey() + " began without it");
        }
        Acknowledged last = lastOfLine.get(version.line());
        if (last == null || last.version().isBefore(version) || deletion) {
            lastOfLine.put(version.line(), new Acknowledged(version, deletion));
            trim(lastOfLine);
        }
        raiseKnown(version);
    }

    /** A node opens a line from a record that was saved at a version, or for null from no record. */
    public void restored(String node, Version opening, @Nullable Version from) {
        Map.Entry<Long, Acknowledged> before = lastOfLine.lowerEntry(opening.line());
        if (before != null && misses(from, before.getValue())) {
            Acknowledged missed = before.getValue();
            report(
                    node,
                    "was restored on " + node + " from " + (from == null ? "nothing" : from) + ", though its "
                            + (missed.deletion() ? "deletion" : "save") + " at " + missed.version()
                            + " was acknowledged");
        }
        restoredFrom.put(opening.line(), from == null ? NOTHING : from);
        trim(restoredFrom);
        raiseKnown(opening);
    }

    private static boolean misses(@Nullable Version from, Acknowledged last) {
        if (last.deletion()) {
            return from != null && !last.version().isBefore(from);
        }
        return from == null || from.isBefore(last.version());
    }

    private void raiseKnown(Version version) {
        known = known.isBefore(version) ? version : known;
    }

    private static void trim(NavigableMap<?, ?> map) {
        if (map.size() > MOST_KEPT) {
            map.pollFirstEntry();
        }
    }

    private void report(String node, String problem) {
        subject.report(DURABLE_RECORDS, node, List.of(), "the record of " + subject.name() + " " + problem);
    }
}
