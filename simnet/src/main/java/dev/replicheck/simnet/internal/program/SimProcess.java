package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** One run of a program's {@code main}, from its launch or a restart until it exits or its host crashes. */
public final class SimProcess {
    /** What a process holds, and the system takes back when it ends. */
    public interface Resource {
        /** Called once, before the threads are unwound. After a crash the host is already down. Must not block. */
        void release(boolean crashed);
    }

    private final Machine machine;
    private final NetworkStack stack;
    private final Map<Class<?>, Resource> resources = new LinkedHashMap<>();

    SimProcess(Machine machine, NetworkStack stack) {
        this.machine = machine;
        this.stack = stack;
    }

    public Machine machine() {
        return machine;
    }

    public NetworkStack stack() {
        return stack;
    }

    /** This process's one resource of a type, made on first use. */
    public <T extends Resource> T resource(Class<T> type, Function<SimProcess, T> create) {
        Resource resource = resources.get(type);
        if (resource == null) {
            resource = create.apply(this);
            resources.put(type, resource);
        }
        return type.cast(resource);
    }
}
