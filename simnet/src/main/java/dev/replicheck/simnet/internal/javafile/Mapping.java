package dev.replicheck.simnet.internal.javafile;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.disk.DiskFile;
import dev.replicheck.simnet.internal.disk.SimDisk;
import dev.replicheck.simnet.internal.javanet.NativeMemory;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Native memory that stands for a mapped range of a file. It has room to grow, so that later mappings of the file share
 * it and see each other's stores at once.
 */
final class Mapping implements DiskFile.Mirror {
    private static final int READ_WRITE = 1;
    private static final int PRIVATE = 2;
    private static final int CHUNK = 1 << 16;

    /** Memory that is never touched costs nothing. */
    private static final long SPARE = 16L << 20;

    private final DiskFile file;
    private final int inode;
    private final long start;
    private final Memory memory;
    private long end;
    private boolean writable;
    private int processes;

    private Mapping(DiskFile file, int inode, long start, long capacity) {
        this.file = file;
        this.inode = inode;
        this.start = start;
        end = start;
        memory = new Memory(capacity);
    }

    /** Is {@code mmap}, and returns the address. */
    static long map(ProcessFiles files, OpenFile open, int protection, long offset, long length) throws IOException {
        DiskFile file = open.file();
        if (protection == PRIVATE) {
            Mapping copy = new Mapping(file, open.inode, offset, length);
            copy.loadUpTo(offset + length);
            return copy.memory.address;
        }
        Mapping mapping = file.mirrors().stream()
                .map(Mapping.class::cast)
                .filter(it -> it.start <= offset && offset + length <= it.start + it.memory.capacity)
                .findFirst()
                .orElse(null);
        if (mapping == null) {
            mapping = new Mapping(file, open.inode, offset, 2 * length + SPARE);
            files.tree().share(file).mirrors().add(mapping);
        }
        mapping.loadUpTo(offset + length);
        mapping.writable |= protection == READ_WRITE;
        mapping.processes += files.mappings.add(mapping) ? 1 : 0;
        mapping.memory.holders.incrementAndGet();
        return mapping.memory.address + offset - mapping.start;
    }

    private void loadUpTo(long newEnd) throws IOException {
        while (end < newEnd) {
            byte[] chunk = new byte[(int) Math.min(CHUNK, newEnd - end)];
            byte[] inFile = file.read(end, chunk.length);
            System.arraycopy(inFile, 0, chunk, 0, inFile.length);
            put(end, chunk);
            end += chunk.length;
        }
    }

    /** Is {@code msync}, on a program's thread. */
    static void force(long address, long length) throws IOException {
        ProcessFiles files = ProcessFiles.current();
        for (Mapping mapping : files.mappings) {
            if (mapping.memory.contains(address)) {
                long from = mapping.start + address - mapping.memory.address;
                SimDisk.run(() -> mapping.file.collectStores(from, from + length));
                files.disk.force(mapping.inode);
                return;
            }
        }
    }

    /** A process that used it has ended. */
    void leave(ProcessFiles files) throws IOException {
        file.collectStores(start, end);
        if (--processes == 0) {
            file.mirrors().remove(this);
            files.tree().close(file);
            memory.letGo();
        }
    }

    @Override
    public long start() {
        return start;
    }

    @Override
    public long end() {
        return end;
    }

    @Override
    public boolean isWritable() {
        return writable;
    }

    @Override
    public byte[] get(long offset, int length) {
        return NativeMemory.Buffers.single(memory.address + offset - start, length)
                .take(0, length);
    }

    @Override
    public void put(long offset, byte[] bytes) {
        NativeMemory.Buffers.single(memory.address + offset - start, bytes.length)
                .fill(bytes);
    }

    /** Freed once the disk and every buffer have let go. A buffer may do so on the collector's thread, after its run. */
    @OutsideSimulation("no run sees when it is freed")
    static final class Memory {
        private static final long LARGEST_PAGE = 1 << 16;
        private static final MethodHandle ALLOCATE = JdkAccess.unsafe("allocateMemory", long.class, long.class);
        private static final MethodHandle FREE = JdkAccess.unsafe("freeMemory", void.class, long.class);
        private static final ConcurrentSkipListMap<Long, Memory> ALL = new ConcurrentSkipListMap<>();

        private final long allocated;
        private final long address;
        private final long capacity;
        private final AtomicInteger holders = new AtomicInteger(1);

        private Memory(long capacity) {
            this.capacity = capacity;
            allocated = (long) JdkAccess.call(ALLOCATE, capacity + LARGEST_PAGE);
            address = (allocated + LARGEST_PAGE - 1) & -LARGEST_PAGE;
            ALL.put(address, this);
        }

        static @Nullable Memory at(long address) {
            Map.Entry<Long, Memory> below = ALL.floorEntry(address);
            return below != null && below.getValue().contains(address) ? below.getValue() : null;
        }

        private boolean contains(long wanted) {
            return address <= wanted && wanted < address + capacity;
        }

        void letGo() {
            if (holders.decrementAndGet() == 0) {
                ALL.remove(address);
                JdkAccess.call(FREE, allocated);
            }
        }
    }
}
