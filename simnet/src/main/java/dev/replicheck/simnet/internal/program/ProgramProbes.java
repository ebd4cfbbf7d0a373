package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.agent.Probes;
import java.util.Collections;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Vector;
import org.jspecify.annotations.Nullable;

/** Hands what rewritten code reports to the part of the process that it concerns. The agent extends this class. */
public class ProgramProbes implements Probes {
    private static final Class<?> SYNCHRONIZED_COLLECTION =
            Collections.synchronizedCollection(List.of()).getClass();
    private static final Class<?> SYNCHRONIZED_MAP =
            Collections.synchronizedMap(Map.of()).getClass();

    @Override
    public boolean hooksAreOn(Object thread) {
        return ((ProgramThread) thread).outside == 0;
    }

    @Override
    public void goOutside(Object thread) {
        ((ProgramThread) thread).outside++;
    }

    @Override
    public void comeInside(Object thread) {
        ((ProgramThread) thread).outside--;
    }

    @Override
    public void enterMonitor(Object thread, Object monitor) {
        ProgramThread self = (ProgramThread) thread;
        if (self.outside == 0) {
            self.preemption.point();
            self.process().monitors().enter(self, monitor, false);
        } else {
            self.held.push(monitor, false);
        }
    }

    @Override
    public void enterJdkMonitor(Object thread, Object monitor) {
        ProgramThread self = (ProgramThread) thread;
        // The JDK's clean-up goes on in a process that has ended, since it may be of things that the JVM shares.
        if (self.outside == 0 && !self.process().hasEnded()) {
            self.process().monitors().enter(self, monitor, true);
        } else {
            self.held.push(monitor, true);
        }
    }

    @Override
    public void exitMonitor(Object thread, @Nullable Object monitor) {
        ProgramThread self = (ProgramThread) thread;
        if (self.outside == 0 && !self.process().hasEnded()) {
            self.process().monitors().exit(self, monitor);
        } else {
            self.held.pop(monitor);
        }
    }

    @Override
    public void unwindIfEnded(Object thread) {
        ((ProgramThread) thread).unwindIfEnded();
    }

    @Override
    public void idleLoop(Object thread) {
        ((ProgramThread) thread).preemption.idleTurn();
    }

    @Override
    public void switchPoint(Object thread) {
        ProgramThread self = (ProgramThread) thread;
        if (self.outside == 0) {
            self.preemption.point();
        }
    }

    @Override
    public void plainSwitchPoint(Object thread) {
        ProgramThread self = (ProgramThread) thread;
        if (self.outside == 0) {
            self.preemption.plainPoint();
        }
    }

    @Override
    public void touch(Object thread, Object collection) {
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
    public void holdSwitches(Object thread, int change) {
        ((ProgramThread) thread).preemption.held += change;
    }

    @Override
    public int hashOf(Object thread, Object object, int realHash) {
        ProgramThread self = (ProgramThread) thread;
        return self.process().hashes().of(object, realHash, self.outside == 0);
    }

    @Override
    public int hashOfConstant(Object constant, int realHash) {
        return IdentityHashes.ofConstant(constant, realHash);
    }

    @Override
    public boolean initialise(@Nullable Object thread, Class<?> type) {
        return ClassInitialisation.initialise((ProgramThread) thread, type);
    }
}
