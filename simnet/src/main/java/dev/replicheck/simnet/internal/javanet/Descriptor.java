package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.program.ProgramThread;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** An open socket or end of a pipe, as the kernel holds it for a process. */
abstract class Descriptor {
    // What a call returns in place of a count, as in the JDK's IOStatus.
    static final int END = -1;
    static final int WOULD_BLOCK = -2;

    // What a descriptor is ready for.
    static final int IN = 1;
    static final int OUT = 2;

    /** It has failed or ended, so no call would block. This is told whether or not it was asked for. */
    static final int HUNG_UP = 4;

    final Descriptors table;

    /** Only a write looks at this. For all else the JDK copes with {@link #WOULD_BLOCK} in either mode, and polls. */
    boolean blocking = true;

    private final List<ProgramThread> waiters = new ArrayList<>(1);
    private final List<Runnable> watchers = new ArrayList<>(1);
    private boolean closed;

    Descriptor(Descriptors table) {
        this.table = table;
    }

    /** Which of the wanted calls would not block. If one would, {@link #changed()} is called when that may have ended. */
    abstract int readiness(int wanted);

    /** Reads into the buffers, and returns a count, {@link #END} or {@link #WOULD_BLOCK}. */
    abstract int read(NativeMemory.Buffers target) throws IOException;

    /** Writes what fits of the bytes after those skipped, and returns a count or {@link #WOULD_BLOCK}. */
    abstract int write(NativeMemory.Buffers source, int skipped) throws IOException;

    /** Gives up what lies beneath. */
    abstract void release();

    /** Ends the sentence "The thread waits for". */
    abstract String awaited(int wanted);

    /** As {@link #read}. Message rules and the trace's listeners run beneath, and are no part of the program. */
    final int readNow(NativeMemory.Buffers target) throws IOException {
        return ProgramThread.outside(() -> read(target));
    }

    private int writeNow(NativeMemory.Buffers source, int skipped) throws IOException {
        return ProgramThread.outside(() -> write(source, skipped));
    }

    /** As {@link #write}, but in blocking mode it returns only when all is written, or nothing more can be. */
    final int writeAll(NativeMemory.Buffers source) throws IOException {
        int written = writeNow(source, 0);
        if (!blocking) {
            return written;
        }
        int total = Math.max(0, written);
        while (total < source.length() && !closed) {
            await(OUT, ProgramThread.FOREVER, false);
            if (closed || (total > 0 && !takesWrites())) {
                break;
            }
            total += Math.max(0, writeNow(source, total));
        }
        return total == 0 ? written : total;
    }

    /** Whether a write could succeed at all. One that has made progress ends short, and leaves the error to the next. */
    boolean takesWrites() {
        return true;
    }

    /** Blocks unless the descriptor is ready. It may return before it is. */
    final void await(int wanted, long timeoutNanos, boolean interruptible) {
        if (poll(wanted) == 0) {
            ProgramThread thread = ProgramThread.require();
            waiters.add(thread);
            try {
                thread.block(() -> awaited(wanted), timeoutNanos, interruptible);
            } finally {
                waiters.remove(thread);
            }
        }
    }

    final int poll(int wanted) {
        return closed ? HUNG_UP : readiness(wanted) & (wanted | HUNG_UP);
    }

    final void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    final void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    final void changed() {
        waiters.forEach(ProgramThread::wake);
        watchers.forEach(Runnable::run);
    }

    final boolean isClosed() {
        return closed;
    }

    final void close() {
        if (!closed) {
            closed = true;
            ProgramThread.runOutside(this::release);
            changed();
        }
    }
}
