package dev.replicheck.simnet.internal.disk;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The writes and changes of length in one file that a crash can still undo.
 *
 * <p>A crash keeps the oldest of them and may tear the next: at any byte where it made the file longer, and else between
 * sectors. Or the disk has reordered them: the file keeps its length, but each sector may be of an earlier time, and holds
 * zeros if the file then ended before it. Bytes that were forced and not written again never change.
 */
final class UnforcedBytes {
    static final int SECTOR = 512;

    /** Beyond these the older half is written back, as a kernel would in time. */
    private static final int MOST_CHANGES = 1 << 16;

    private static final long MOST_OLD_BYTES = 64L << 20;

    /** A write, or with no {@code length} a new size of {@code offset}. {@code old} is what it destroyed there. */
    private record Change(long offset, int length, byte[] old, long oldSize) {}

    private final FileContents file;
    private final List<Change> changes = new ArrayList<>();
    private long forced;
    private long oldBytes;

    UnforcedBytes(FileContents file) {
        this.file = file;
    }

    boolean isEmpty() {
        return changes.isEmpty();
    }

    /** Stands for the changes so far. */
    long mark() {
        return forced + changes.size();
    }

    void force(long mark) {
        List<Change> durable = changes.subList(0, (int) Math.max(0, mark - forced));
        durable.forEach(change -> oldBytes -= change.old.length);
        forced += durable.size();
        durable.clear();
    }

    void write(long offset, byte[] bytes) throws IOException {
        add(new Change(offset, bytes.length, file.read(offset, bytes.length), file.size()));
        file.write(offset, bytes, 0, bytes.length);
    }

    void resize(long size) throws IOException {
        add(new Change(size, 0, file.read(size, Integer.MAX_VALUE), file.size()));
        file.resize(size);
    }

    private void add(Change change) {
        if (changes.size() >= MOST_CHANGES || oldBytes > MOST_OLD_BYTES) {
            force(forced + (changes.size() + 1) / 2);
        }
        changes.add(change);
        oldBytes += change.old.length;
    }

    void crash(CrashNoise noise, String name) throws IOException {
        if (noise.below(CrashNoise.REORDERING, 3) == 1) {
            leaveSectorsBehind(noise, name);
        } else {
            loseTheLatest(noise, name);
        }
        force(mark());
    }

    private void loseTheLatest(CrashNoise noise, String name) throws IOException {
        int all = changes.size();
        int kept = noise.survivors(all);
        if (kept == all) {
            return;
        }
        long sizeBefore = file.size();
        int part = noise.below(CrashNoise.TEARING, 3) == 0 ? 0 : tear(changes.get(kept), noise);
        for (int i = all - 1; i >= kept; i--) {
            undo(changes.get(i), i == kept ? part : 0);
        }
        String which = all == 1
                ? "the unforced write"
                : (kept == 0 ? "all " : "the last " + (all - kept) + " of ") + all + " unforced writes";
        noise.tell("the crash loses " + which + " to " + name
                + (part == 0 ? "" : ", but for the first " + part + " of " + changes.get(kept).length + " bytes")
                + (file.size() == sizeBefore ? "" : ": it has " + file.size() + " bytes, not " + sizeBefore));
    }

    /** How many bytes of a write reached the disk. */
    private static int tear(Change write, CrashNoise noise) {
        long end = write.offset + noise.below(CrashNoise.PLACE_OF_THE_TEAR, write.length);
        return (int) Math.max(0, (end < write.oldSize ? end / SECTOR * SECTOR : end) - write.offset);
    }

    private void undo(Change change, int keptBytes) throws IOException {
        file.resize(keptBytes == 0 ? change.oldSize : Math.max(change.oldSize, change.offset + keptBytes));
        file.write(change.offset + keptBytes, change.old, keptBytes, change.old.length);
    }

    /** Takes each sector back to a time of its own, since the last resizing. */
    private void leaveSectorsBehind(CrashNoise noise, String name) throws IOException {
        long first = -1;
        for (int i = changes.size() - 1; i >= 0 && changes.get(i).length > 0; i--) {
            Change write = changes.get(i);
            for (int from = 0, to; from < write.length; from = to) {
                long at = write.offset + from;
                to = (int) Math.min(write.length, (at / SECTOR + 1) * SECTOR - write.offset);
                if (i >= noise.below(at / SECTOR, 2L * changes.size())) {
                    byte[] old =
                            from < write.old.length ? Arrays.copyOfRange(write.old, from, to) : new byte[to - from];
                    file.write(at, old, 0, old.length);
                    first = first < 0 ? at : Math.min(first, at);
                }
            }
        }
        if (first >= 0) {
            noise.tell("the crash leaves old bytes or zeros in place of unforced ones in " + name + ", from byte "
                    + first);
        }
    }
}
