package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.io.FileDescriptor;
import java.util.LinkedHashMap;
import java.util.Map;

/** A process's table of open descriptors. */
final class Descriptors implements SimProcess.Resource {
    /** Far above any real one, so a cleaner that closes a forgotten socket from its real thread closes nothing. */
    private static final int FIRST_NUMBER = 1 << 30;

    private static final int FREE_POLLS = 100;
    private static final long POLL_STEP = 1_000;
    private static final long LONGEST_POLL = 1_000_000;

    final SimProcess process;

    private final Map<Integer, Descriptor> open = new LinkedHashMap<>();
    private int nextNumber = FIRST_NUMBER;
    private int fruitlessPolls;
    private long lastPollAt;

    private Descriptors(SimProcess process) {
        this.process = process;
    }

    static Descriptors current() {
        return ProgramThread.require().process().resource(Descriptors.class, Descriptors::new);
    }

    static boolean isSimulated(FileDescriptor handle) {
        return JdkInternals.numberOf(handle) >= FIRST_NUMBER;
    }

    static Descriptor of(FileDescriptor handle) {
        return of(JdkInternals.numberOf(handle));
    }

    static Descriptor of(int number) {
        Descriptor descriptor = current().open.get(number);
        if (descriptor == null) {
            throw ProgramThread.require().escape("a socket that its process did not open");
        }
        return descriptor;
    }

    int add(Descriptor descriptor) {
        open.put(nextNumber, descriptor);
        return nextNumber++;
    }

    void close(int number) {
        Descriptor descriptor = open.remove(number);
        if (descriptor != null) {
            descriptor.close();
        }
    }

    /** Passes a call's result on. A call that found nothing to do counts as a poll. */
    int counted(int result) {
        if (result == Descriptor.WOULD_BLOCK) {
            polledInVain();
        } else {
            fruitlessPolls = 0;
        }
        return result;
    }

    /** Calls take no time, so a thread that polls in a loop would wait for ever. Its calls get slower instead. */
    void polledInVain() {
        Scheduler scheduler = process.machine().scheduler();
        fruitlessPolls = scheduler.now() == lastPollAt ? fruitlessPolls + 1 : 1;
        if (fruitlessPolls > FREE_POLLS) {
            long pause = Math.min(LONGEST_POLL, (fruitlessPolls - FREE_POLLS) * POLL_STEP);
            ProgramThread.require().block(() -> "a socket that it polls", pause, false);
        }
        lastPollAt = scheduler.now();
    }

    @Override
    public boolean isOpen() {
        return !open.isEmpty();
    }

    /** After an exit the kernel closes every socket. After a crash there is no kernel, and the peers hear nothing. */
    @Override
    public void release(boolean crashed) {
        if (!crashed) {
            open.values().forEach(Descriptor::close);
        }
        open.clear();
    }
}
