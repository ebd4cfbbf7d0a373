package dev.replicheck.simnet.internal.disk;

import dev.replicheck.simnet.internal.scheduler.Machine;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The creations, renames and deletions that a crash can still undo.
 *
 * <p>As in a journalling file system, each is atomic, and they reach the disk in order if they are related: in the same
 * folder, or one beneath the other. So forcing a change forces the related ones before it, and losing one loses those
 * after it. Unrelated changes commute, which is why the lost ones can be undone by their paths, newest first.
 */
final class UnforcedNames {
    /** With more than this many, the older half is written back, as a kernel would in time. */
    private static final int MOST = 4_096;

    /**
     * A file that has gone from one name to another. A creation comes from nowhere, and a deletion goes there.
     *
     * @param displaced where the file that lost its name is kept meanwhile
     * @param forcedBy the inodes of which a force makes this change durable
     */
    private record Change(
            long number,
            @Nullable Path from,
            @Nullable Path to,
            @Nullable Path displaced,
            List<Integer> forcedBy) {
        List<Path> paths() {
            List<Path> paths = new ArrayList<>(2);
            if (to != null) {
                paths.add(to);
            }
            if (from != null) {
                paths.add(from);
            }
            return paths;
        }

        @Override
        public String toString() {
            return from == null
                    ? "the creation of " + to
                    : to == null ? "the deletion of " + from : "the renaming of " + from + " to " + to;
        }
    }

    private final List<Change> changes = new ArrayList<>();
    private long count;

    /** Stands for the changes so far. */
    long mark() {
        return count;
    }

    void add(@Nullable Path from, @Nullable Path to, @Nullable Path displaced, List<Integer> forcedBy)
            throws IOException {
        changes.add(new Change(count++, from, to, displaced, forcedBy));
        if (changes.size() > MOST) {
            long middle = changes.get(MOST / 2).number;
            force(change -> change.number < middle);
        }
    }

    void force(int inode, long mark) throws IOException {
        force(change -> change.number < mark && change.forcedBy.contains(inode));
    }

    void forceAll() throws IOException {
        force(change -> true);
    }

    private void force(Predicate<Change> wanted) throws IOException {
        Footprint forced = new Footprint();
        for (int i = changes.size() - 1; i >= 0; i--) {
            Change change = changes.get(i);
            if (wanted.test(change) || forced.touches(change)) {
                forced.add(change);
                changes.remove(i);
                if (change.displaced != null) {
                    Files.deleteIfExists(change.displaced);
                }
            }
        }
    }

    void crash(Machine machine) throws IOException {
        Map<String, List<Change>> byFolder = new LinkedHashMap<>();
        for (Change change : changes) {
            byFolder.computeIfAbsent(String.valueOf(change.paths().get(0).getParent()), it -> new ArrayList<>())
                    .add(change);
        }
        Set<Long> firstLost = new HashSet<>();
        byFolder.forEach((folder, inFolder) -> {
            CrashNoise noise = new CrashNoise(machine, "the unforced folder " + folder);
            int kept = noise.survivors(inFolder.size());
            if (kept < inFolder.size()) {
                firstLost.add(inFolder.get(kept).number);
                noise.tell("the crash undoes " + inFolder.get(kept) + ", which was not forced"
                        + (kept + 1 < inFolder.size() ? ", and all later changes in that folder" : ""));
            }
        });
        Footprint footprint = new Footprint();
        List<Change> lost = new ArrayList<>();
        for (Change change : changes) {
            if (firstLost.contains(change.number) || footprint.touches(change)) {
                footprint.add(change);
                lost.add(change);
            }
        }
        for (int i = lost.size() - 1; i >= 0; i--) {
            undo(lost.get(i));
        }
        forceAll();
    }

    private static void undo(Change change) throws IOException {
        try {
            if (change.to != null && change.from != null) {
                Files.move(change.to, change.from);
            } else if (change.to != null) {
                Files.delete(change.to);
            }
            if (change.displaced != null) {
                Files.move(change.displaced, change.paths().get(0));
            }
        } catch (FileSystemException changedByTheTest) {
            // What the test has done to these names since counts as forced, and so stays.
        }
    }

    /** The paths of some changes, kept so that it is quick to tell whether another is related to any. */
    private static final class Footprint {
        private final Set<Path> names = new HashSet<>();
        private final Set<Path> folders = new HashSet<>();
        private final Set<Path> ancestors = new HashSet<>();

        void add(Change change) {
            for (Path path : change.paths()) {
                names.add(path);
                folders.add(path.getParent());
                for (Path above = path.getParent(); above != null; above = above.getParent()) {
                    ancestors.add(above);
                }
            }
        }

        boolean touches(Change change) {
            if (names.isEmpty()) {
                return false;
            }
            for (Path path : change.paths()) {
                if (folders.contains(path.getParent()) || ancestors.contains(path)) {
                    return true;
                }
                for (Path above = path.getParent(); above != null; above = above.getParent()) {
                    if (names.contains(above)) {
                        return true;
                    }
                }
            }
            return false;
        }
    }
}
