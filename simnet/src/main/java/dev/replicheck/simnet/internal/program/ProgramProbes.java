package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.agent.Probes;
import java.util.Collections;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Vector;
import org.jspecify.annotations.Nullable;

/** Hands what rewritten code reports to the part of the process that it concerns. The agent extends this class. */
public class ProgramProbes implements Probes<ProgramThread> {
    private static final Class<?> SYNCHRONIZED_COLLECTION =
            Collections.synchronizedCollection(List.of()).getClass();
    private static final Class<?> SYNCHRONIZED_MAP =
            Collections.synchronizedMap(Map.of()).getClass();

    @Override
    public boolean hooksAreOn(ProgramThread thread) {
        return thread.outside == 0;
    }

    @Override
    public void goOutside(ProgramThread thread) {
        thread.outside++;
    }

    @Override
    public void comeInside(ProgramThread thread) {
        thread.outside--;
    }

    @Override
    public void enterMonitor(ProgramThread thread, Object monitor) {
        Objects.requireNonNull(monitor, "Cannot enter a synchronized block on null");
        if (thread.outside == 0) {
            thread.preemption.point();
            thread.process.monitors().enter(thread, monitor, false);
        } else {
            thread.held.push(monitor, false);
        }
    }

    @Override
    public void enterJdkMonitor(ProgramThread thread, @Nullable Object monitor) {
        if (monitor == null) {
            return;
        }
        // The JDK's clean-up goes on in a process that has ended, since it may be of things that the JVM shares.
        if (thread.outside == 0 && !thread.process.hasEnded()) {
            thread.process.monitors().enter(thread, monitor, true);
        } else {
            thread.held.push(monitor, true);
        }
    }

    @Override
    public void exitMonitor(ProgramThread thread, @Nullable Object monitor) {
        if (thread.outside == 0 && !thread.process.hasEnded()) {
            thread.process.monitors().exit(thread, monitor);
        } else {
            thread.held.pop(monitor);
        }
    }

    @Override
    public void exitInnermostMonitor(ProgramThread thread) {
        exitMonitor(thread, null);
    }

    @Override
    public void unwindIfEnded(ProgramThread thread) {
        thread.unwindIfEnded();
    }

    @Override
    public void idleLoop(ProgramThread thread) {
        thread.preemption.idleTurn();
    }

    @Override
    public void switchPoint(ProgramThread thread) {
        if (thread.outside == 0) {
            thread.preemption.point();
        }
    }

    @Override
    public void plainSwitchPoint(ProgramThread thread) {
        if (thread.outside == 0) {
            thread.preemption.plainPoint();
        }
    }

    @Override
    public void touch(ProgramThread thread, @Nullable Object collection) {
        if (collection == null) {
            return;
        }
        if (collection.getClass().getPackageName().equals("java.util.concurrent")
                || SYNCHRONIZED_COLLECTION.isInstance(collection)
                || SYNCHRONIZED_MAP.isInstance(collection)
                || collection instanceof Vector
                || collection instanceof Hashtable) {
            switchPoint(thread);
        } else {
            plainSwitchPoint(thread);
        }
    }

    @Override
    public void holdSwitches(ProgramThread thread) {
        thread.preemption.held++;
    }

    @Override
    public void allowSwitches(ProgramThread thread) {
        thread.preemption.held--;
    }

    @Override
    public void comeBackInside(ProgramThread thread) {
        thread.outsideOfLoaders.push(thread.outside);
        thread.outside = 0;
    }

    @Override
    public void goBackOutside(ProgramThread thread) {
        thread.outside = thread.outsideOfLoaders.pop();
    }

    /** A loader that loads in parallel has a lock for each class, for which any monitor stands. */
    @Override
    public void enterLoader(ProgramThread thread, Object loader) {
        enterJdkMonitor(thread, Thread.holdsLock(loader) ? loader : new Object());
    }

    @Override
    public Map<String, @Nullable Object> statics() {
        return SimProcess.current().locals;
    }

    @Override
    public int hashOf(ProgramThread thread, Object object, int realHash) {
        return thread.process.hashes.of(object, realHash, thread.outside == 0);
    }

    @Override
    public int hashOfConstant(Object constant, int realHash) {
        return IdentityHashes.ofConstant(constant, realHash);
    }

    @Override
    public boolean initialise(@Nullable ProgramThread thread, Class<?> type) {
        return ClassInitialisation.initialise(thread, type);
    }
}
