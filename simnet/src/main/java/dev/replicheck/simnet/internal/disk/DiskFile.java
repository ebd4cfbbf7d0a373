package dev.replicheck.simnet.internal.disk;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A regular file that is open, or has changes that are not forced. All of a host's processes share it. */
public final class DiskFile {
    private static final int CHUNK = 128 * UnforcedBytes.SECTOR;

    /** Memory that a range of the file is mapped to. Stores there are noticed when someone next looks at the file. */
    public interface Mirror {
        long start();

        long end();

        boolean isWritable();

        byte[] get(long offset, int length);

        void put(long offset, byte[] bytes);
    }

    private record Lock(Object owner, long start, long end, boolean shared) {}

    final UnforcedBytes unforced;
    final FileContents bytes;

    /** Its latest path, for reports. */
    String name;

    int users;

    private final List<Mirror> mirrors = new ArrayList<>();
    private final List<Lock> locks = new ArrayList<>();

    DiskFile(FileContents bytes, String name) {
        this.bytes = bytes;
        this.name = name;
        unforced = new UnforcedBytes(bytes);
    }

    public long size() throws IOException {
        return bytes.size();
    }

    /** As much of the range as lies within the file. */
    public byte[] read(long offset, int length) throws IOException {
        collectStores(offset, offset + length);
        return bytes.read(offset, length);
    }

    void write(long offset, byte[] written) throws IOException {
        collectStores(offset, offset + written.length);
        store(offset, written);
    }

    void resize(long size) throws IOException {
        long oldSize = size();
        if (size != oldSize) {
            collectStores(size, oldSize);
            unforced.resize(size);
            for (Mirror mirror : mirrors) {
                long from = Math.max(size, mirror.start());
                mirror.put(from, new byte[(int) Math.max(0, Math.min(oldSize, mirror.end()) - from)]);
            }
        }
    }

    private void store(long offset, byte[] written) throws IOException {
        unforced.write(offset, written);
        for (Mirror mirror : mirrors) {
            long from = Math.max(offset, mirror.start());
            long to = Math.min(offset + written.length, mirror.end());
            if (from < to) {
                mirror.put(from, Arrays.copyOfRange(written, (int) (from - offset), (int) (to - offset)));
            }
        }
    }

    public List<Mirror> mirrors() {
        return mirrors;
    }

    /** Turns each sector that a program has changed through a mapping into a write. */
    public void collectStores(long from, long to) throws IOException {
        for (Mirror mirror : mirrors) {
            long end = mirror.isWritable() ? Math.min(Math.min(to, mirror.end()), size()) : 0;
            long start = Math.max(from / UnforcedBytes.SECTOR * UnforcedBytes.SECTOR, mirror.start());
            for (long at = start; at < end; at += CHUNK) {
                byte[] inFile = bytes.read(at, (int) Math.min(CHUNK, end - at));
                byte[] inMemory = mirror.get(at, inFile.length);
                for (int i = 0; i < inFile.length; i += UnforcedBytes.SECTOR) {
                    int next = Math.min(inFile.length, i + UnforcedBytes.SECTOR);
                    if (!Arrays.equals(inFile, i, next, inMemory, i, next)) {
                        store(at + i, Arrays.copyOfRange(inMemory, i, next));
                    }
                }
            }
        }
    }

    /** Takes an advisory lock, unless another process has one in its way. */
    public boolean tryLock(Object process, long start, long end, boolean shared) {
        for (Lock lock : locks) {
            if (lock.owner != process && lock.start < end && start < lock.end && !(shared && lock.shared)) {
                return false;
            }
        }
        return locks.add(new Lock(process, start, end, shared));
    }

    public void unlock(Object process, long start, long end) {
        locks.removeIf(lock -> lock.owner == process && start <= lock.start && lock.end <= end);
    }
}
