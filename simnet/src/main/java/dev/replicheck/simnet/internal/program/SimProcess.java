package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.loader.ProgramLoader;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import dev.replicheck.simnet.internal.trace.Trace;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a program's {@code main}, from its launch or a restart until it exits or its host crashes. */
@OutsideSimulation("it makes real threads, which run only while they have the baton")
public final class SimProcess {
    /** The kind of the trace's notes on a thread's start and end. Their key is the thread's name. */
    public static final String THREAD_NOTE = "thread";

    /** As {@link #THREAD_NOTE}, for a switch that a calm run would not make. */
    public static final String SWITCH_NOTE = "switch";

    public static final String EXIT_NOTE = "exit";

    /** One for all processes, since JDK 17 never frees a group. */
    private static final ThreadGroup GROUP = new ThreadGroup(rootGroup(), "main");

    /** What a process holds, and the system takes back when it ends. */
    public interface Resource {
        /** Called once, before the threads are unwound. After a crash the host is already down. Must not block. */
        void release(boolean crashed);

        /** Whether something outside the process can reach a thread through it. */
        default boolean isOpen() {
            return false;
        }

        /** Called once no thread of the process can run any more. */
        default void dispose() {}
    }

    final LaunchedProgram program;
    final Baton baton;
    private final Machine machine;
    private final long key;
    private final long startedAt;
    private final ProgramLoader loader;
    final Turns turns;
    private final Shutdown shutdown = new Shutdown(this);
    private final Monitors monitors = new Monitors();
    final ClassInitialisation classes = new ClassInitialisation();
    final IdentityHashes hashes;
    final Set<ProgramThread> threads = new LinkedHashSet<>();
    private final IdentityTable<Integer> threadIds = new IdentityTable<>();
    private final IdentityTable<Boolean> pinned = new IdentityTable<>();
    private final Map<Class<?>, Resource> resources = new LinkedHashMap<>();
    final Map<String, @Nullable Object> locals = new HashMap<>();
    private int lastThreadId;
    private int userThreads;

    /** No more of the program's code may run. */
    private volatile boolean ended;

    private boolean released;
    private volatile boolean leftAThread;

    SimProcess(LaunchedProgram program, ProgramLoader loader) {
        this.program = program;
        this.loader = loader;
        baton = program.programs.baton;
        machine = program.machine;
        key = Mix.of(Mix.of(machine.key(), program.label), machine.boot());
        startedAt = machine.nanoTime();
        turns = new Turns(this);
        hashes = new IdentityHashes(key);
    }

    /** The calling thread's, as in a hook. It may have ended. */
    public static SimProcess current() {
        return ProgramThread.calling().process();
    }

    public Machine machine() {
        return machine;
    }

    public NetworkStack stack() {
        return program.stack;
    }

    public ProgramLoader loader() {
        return loader;
    }

    public Monitors monitors() {
        return monitors;
    }

    public Shutdown shutdown() {
        return shutdown;
    }

    /** Where both {@code System.out} and {@code System.err} go. */
    public OutputStream output() {
        return program.outputOf(this);
    }

    /** A seeded number that stands for this process. */
    public long key() {
        return key;
    }

    /** On the host's clock. */
    public long startedAt() {
        return startedAt;
    }

    public boolean hasEnded() {
        return ended;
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

    /** What the calling thread's process has in place of something of the JVM's, made on first use. */
    @SuppressWarnings("unchecked") // A name always stands for one type.
    public static <T> T local(String name, Supplier<T> create) {
        Object value = current().locals.get(name);
        if (value == null) {
            value = create.get();
            setLocal(name, value);
        }
        return (T) value;
    }

    public static void setLocal(String name, Object value) {
        current().locals.put(name, value);
    }

    /** Keeps an object from the garbage collector until the process ends. */
    public void pin(Object object) {
        pinned.put(object, true);
    }

    /** A thread's id as the program sees it. The main thread's is 1. */
    public int idOf(Thread thread) {
        Integer id = threadIds.get(thread);
        if (id == null) {
            id = ++lastThreadId;
            threadIds.put(thread, id);
        }
        return id;
    }

    /** The threads that have started and not ended, oldest first. */
    public List<Thread> liveThreads() {
        return threads.stream().map(ProgramThread::thread).toList();
    }

    /** Makes a thread ready. It really starts at its first turn. */
    public void start(Thread thread) {
        if (ProgramThread.of(thread) != null) {
            throw new IllegalThreadStateException();
        }
        ProgramThread started = new ProgramThread(this, thread, idOf(thread));
        Installation.agent().attach(thread, started);
        threads.add(started);
        userThreads += thread.isDaemon() ? 0 : 1;
        note(THREAD_NOTE, started, "starts");
        turns.add(started);
    }

    /** An exception ended a thread, and the program has no handler for it. */
    public void uncaught(Thread thread, Throwable thrown) {
        program.uncaught(thread, idOf(thread) == 1, thrown);
    }

    /** Starts a thread that the JVM itself would make. */
    @SuppressWarnings("ThreadPriorityCheck") // it is not to inherit the test's
    void spawn(String name, Runnable task) {
        Thread thread = new Thread(GROUP, task, name, 0, false);
        thread.setDaemon(false);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(loader);
        if (JdkAccess.JDK < 19) {
            // As Thread.start would, whose hook is not for the driver.
            JdkAccess.call(JdkAccess.method(ThreadGroup.class, "add", void.class, Thread.class), GROUP, thread);
        }
        start(thread);
    }

    void run(ProgramThread thread) {
        monitors.resumed(thread);
        baton.lendTo(thread);
        if (!ended && thread.state != ProgramThread.State.DONE) {
            monitors.suspended(thread);
            Wait wait = thread.blockedIn();
            if (wait != null && wait.holder() != Wait.NOBODY) {
                Deadlocks.check(thread, false);
            }
        }
    }

    void exited(ProgramThread thread) {
        if (ended) {
            return;
        }
        threads.remove(thread);
        note(THREAD_NOTE, thread, "ends");
        monitors.notifyWaiters(thread.thread);
        if (!thread.thread.isDaemon() && --userThreads == 0) {
            shutdown.afterTheLastThread();
        }
    }

    /** Stops the program's code at once, in a run that has failed. Any thread may call it. */
    void doom() {
        ended = true;
    }

    /** Gives up on a thread that will not stop. It keeps the loader. */
    void leaveBehind(ProgramThread thread) {
        thread.leftBehind = true;
        leftAThread = true;
    }

    /** Takes back all that the process has. Its threads unwind as soon as the driver has the baton. */
    void end(boolean crashed) {
        if (released) {
            return;
        }
        released = true;
        ended = true;
        turns.cancel();
        threads.forEach(ProgramThread::cancelTimeOut);
        List<Resource> held = new ArrayList<>(resources.values());
        for (int i = held.size() - 1; i >= 0; i--) {
            held.get(i).release(crashed);
        }
        baton.onDriver(this::unwind);
    }

    private void unwind() {
        for (ProgramThread thread : List.copyOf(threads)) {
            if (!thread.carrier.hasStarted()) {
                discard(thread.thread);
            }
            while (thread.carrier.hasStarted() && thread.state != ProgramThread.State.DONE && !thread.leftBehind) {
                baton.lendTo(thread);
            }
        }
        threads.clear();
        if (!leftAThread) {
            resources.values().forEach(Resource::dispose);
            program.programs.giveBack(loader, program.entry);
        }
    }

    private static void discard(Thread unstarted) {
        Installation.agent().attach(unstarted, null);
        if (JdkAccess.JDK < 19) {
            JdkAccess.call(
                    JdkAccess.method(ThreadGroup.class, "threadStartFailed", void.class, Thread.class),
                    unstarted.getThreadGroup(),
                    unstarted);
        }
    }

    void note(String kind, ProgramThread thread, String what) {
        Trace trace = machine.scheduler().trace();
        if (trace.isRecording()) {
            ProgramThread.runOutside(() ->
                    trace.note(machine.name(), kind, null, thread.name(), "\"" + thread.name() + "\" " + what, null));
        }
    }

    boolean hearsTheWorld() {
        return resources.values().stream().anyMatch(Resource::isOpen);
    }

    boolean hasMadeThreads() {
        return lastThreadId > 1;
    }

    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    @Override
    public String toString() {
        return program.toString();
    }
}
