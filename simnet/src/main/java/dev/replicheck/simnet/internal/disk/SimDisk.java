package dev.replicheck.simnet.internal.disk;

import dev.replicheck.simnet.Disk;
import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.scheduler.Arguments;
import dev.replicheck.simnet.internal.scheduler.FaultState;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A host's disk: its faults, the time that it takes, and what a crash does to it. Its files are made on first use. */
public final class SimDisk implements Disk {
    /** The kind of the trace's notes on what a disk lost or refused. */
    public static final String NOTE = "disk";

    public static final String WORKING_DIRECTORY = "/app";
    public static final String TEMPORARY_DIRECTORY = "/tmp";

    private static final List<String> FIRST_FOLDERS = List.of("/", "/etc", WORKING_DIRECTORY, TEMPORARY_DIRECTORY);
    private static final String HOSTS = "/etc/hosts";
    private static final String RESOLVERS = "/etc/resolv.conf";

    /** Long enough for other threads to run, and for a crash to come, in the middle. */
    private static final long FORCE_NANOS = 1_000_000;

    /** Work on the files. */
    @FunctionalInterface
    public interface Step {
        void run() throws IOException;
    }

    private final Machine machine;
    private final String nameServer;
    private final Runnable announceForce;
    private final FaultState full;
    private final FaultState slow;
    private @Nullable FileTree tree;
    private boolean hasScraps;
    private boolean written;

    /** A library's own resolver is sent to the {@code nameServer}, which also knows hosts that are added later. */
    public SimDisk(Machine machine, String nameServer, Runnable announceForce) {
        this.nameServer = nameServer;
        this.machine = machine;
        this.announceForce = announceForce;
        full = new FaultState(machine.scheduler(), "full disk", () -> hasScraps = true);
        slow = new FaultState(machine.scheduler(), "slow disk", () -> {});
    }

    /** All work on the files goes through here, since Jimfs must see the real JDK, and would heed an interrupt. */
    public static <T extends @Nullable Object> T get(ProgramThread.Call<T, IOException> work) throws IOException {
        return ProgramThread.outside(() -> {
            boolean interrupted = Thread.interrupted();
            try {
                return work.call();
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        });
    }

    /** As {@link #get}, for work with no result. */
    public static void run(Step work) throws IOException {
        get(() -> {
            work.run();
            return work;
        });
    }

    /** As {@link #run}, for work that cannot fail. */
    public static void runSurely(Step work) {
        try {
            run(work);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public FileTree tree() throws IOException {
        if (tree == null) {
            tree = new FileTree(machine, full::isOn);
            for (String folder : FIRST_FOLDERS) {
                FileTree.setMode(Files.createDirectories(tree.path(folder)), 0755);
            }
            Files.writeString(tree.path(HOSTS), "127.0.0.1 localhost\n");
            Files.writeString(tree.path(RESOLVERS), "nameserver " + nameServer + "\n");
        }
        return tree;
    }

    /** Whether a normalised path is known to be missing, without the cost of making the files. */
    public boolean surelyLacks(String path) {
        return tree == null && !FIRST_FOLDERS.contains(path) && !path.equals(HOSTS) && !path.equals(RESOLVERS);
    }

    /** Whether a program has written here, so that a fault of the disk could matter. */
    public boolean isInUse() {
        return written;
    }

    @Override
    public Path path(String path) {
        machine.scheduler().checkThread();
        try {
            return get(() -> {
                tree().collectStores();
                return tree().path(path).toAbsolutePath();
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void fill() {
        machine.scheduler().checkThread();
        full.start(machine.name() + "'s disk is full", machine.name());
    }

    @Override
    public void free() {
        machine.scheduler().checkThread();
        full.end();
    }

    @Override
    public void slow(Duration delay) {
        machine.scheduler().checkThread();
        long nanos = Arguments.nanos("A delay", delay);
        if (nanos == 0) {
            slow.end();
        } else {
            String millis = BigDecimal.valueOf(nanos, 6).stripTrailingZeros().toPlainString();
            slow.start((double) nanos, machine.name() + "'s disk takes " + millis + " ms longer", machine.name());
        }
    }

    public void heal() {
        full.endAll();
        slow.endAll();
    }

    /** Call it once the host's processes have ended. */
    public void crash() {
        if (tree != null) {
            runSurely(() -> tree().crash(machine));
        }
    }

    public long freeBytes() throws IOException {
        return full.isOn() ? 0 : tree().freeBytes();
    }

    /** Returns how many bytes there was room for, which is never none. */
    public int write(DiskFile file, long offset, byte[] bytes) throws IOException {
        written = true;
        int length = bytes.length;
        long growth = offset + length - file.size();
        if (growth > 0 && (full.isOn() || !hasRoomFor(growth))) {
            length = (int) Math.max(0, length - growth);
            if (full.isOn() && hasScraps && offset <= file.size()) {
                hasScraps = false;
                length += (int) machine.scheduler()
                        .choices()
                        .timeless("the last free bytes on " + machine.name())
                        .below(growth);
            }
            if (length == 0) {
                note("a write to " + file.name + " finds no space");
                throw new DiskError(DiskError.Errno.ENOSPC);
            }
            note("only " + length + " of " + bytes.length + " bytes fit into " + file.name);
        }
        file.write(offset, length == bytes.length ? bytes : Arrays.copyOf(bytes, length));
        return length;
    }

    /** A full disk allows it, since a real one would only leave a hole. */
    public void resize(DiskFile file, long size) throws IOException {
        if (size > file.size() && !hasRoomFor(size - file.size())) {
            throw new DiskError(DiskError.Errno.ENOSPC);
        }
        written = true;
        file.resize(size);
    }

    private boolean hasRoomFor(long bytes) throws IOException {
        if (tree().freeBytes() - FileTree.BLOCK < bytes) {
            tree().writeBack();
        }
        return tree().freeBytes() - FileTree.BLOCK >= bytes;
    }

    /** Lets a slow disk's time pass, on a program's thread. */
    public void awaitWrite() {
        await((long) slow.level());
    }

    /** Makes a file or a folder durable, on a program's thread. */
    public void force(int inode) throws IOException {
        written = true;
        Step end = get(() -> {
            announceForce.run();
            return tree().beginForce(inode);
        });
        await(Scheduler.plus(FORCE_NANOS, (long) slow.level()));
        run(end);
    }

    private void await(long nanos) {
        long end = Scheduler.plus(machine.nanoTime(), nanos);
        while (machine.nanoTime() < end) {
            ProgramThread.require().block(() -> "the disk", end - machine.nanoTime(), false);
        }
    }

    /** A folder lists its names in an order of its own, unless that noise is calm. */
    public List<String> inListingOrder(Collection<String> names) {
        List<String> sorted = new ArrayList<>(names);
        sorted.sort(null);
        ChoiceStream noise = machine.scheduler().choices().timeless("the order of listings on " + machine.name());
        if (sorted.size() < 2 || noise.isCalm()) {
            return sorted;
        }
        List<String> mixed = new ArrayList<>(sorted);
        mixed.sort(Comparator.comparingLong(name -> Mix.of(machine.key(), name)));
        if (!mixed.equals(sorted)) {
            noise.note();
        }
        return mixed;
    }

    public void note(String what) {
        machine.scheduler().trace().note(machine.name(), NOTE, null, null, what, null);
    }
}
