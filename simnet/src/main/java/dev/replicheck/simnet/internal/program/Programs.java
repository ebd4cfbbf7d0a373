package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.loader.ProgramLoader;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The programs of one simulation. The first of these in a JVM installs the agent. */
public final class Programs {
    final Baton baton;
    private final boolean freshLoaders;
    private final List<LaunchedProgram> launched = new ArrayList<>();
    private final BiConsumer<String, String> moments;
    private boolean over;

    /** {@code freshLoaders} gives each process classes that no other has used, which is slower and surer. */
    public Programs(
            Scheduler scheduler,
            Supplier<List<Class<?>>> hooks,
            boolean freshLoaders,
            BiConsumer<String, String> moments) {
        this.moments = moments;
        Installation.ensure(hooks);
        baton = new Baton(scheduler);
        this.freshLoaders = freshLoaders;
    }

    /** The caller boots it. */
    public LaunchedProgram add(NetworkStack stack, Class<?> mainClass, List<String> arguments) {
        return add(stack, EntryPoint.ofMain(mainClass, arguments));
    }

    /** The caller boots it. */
    public LaunchedProgram add(NetworkStack stack, Serializable lambda) {
        ClassLoader source = sourceOf(lambda.getClass());
        LambdaEntry body =
                new LambdaEntry(lambda, type -> Installation.loaders().isShared(source, type));
        return add(stack, new EntryPoint("the lambda", lambda.getClass().getNestHost(), body));
    }

    private LaunchedProgram add(NetworkStack stack, EntryPoint entry) {
        if (over) {
            throw new IllegalStateException("The run is over, so " + entry.name() + " would never start.");
        }
        Machine machine = stack.host();
        long earlier = launched.stream().filter(it -> it.machine == machine).count();
        String label = earlier == 0 ? machine.name() : machine.name() + " (program " + (earlier + 1) + ")";
        LaunchedProgram program = new LaunchedProgram(this, stack, entry, label);
        launched.add(program);
        return program;
    }

    /** Whether every thread waits for something. A server that never exits is at rest. */
    public boolean areAtRest() {
        return launched.stream().noneMatch(LaunchedProgram::isBusy);
    }

    public String describeBusy() {
        return launched.stream()
                .filter(LaunchedProgram::isBusy)
                .map(LaunchedProgram::describeThreads)
                .collect(Collectors.joining("\n"));
    }

    /** Ends every process without running its shutdown hooks. */
    public void close() {
        over = true;
        launched.forEach(LaunchedProgram::close);
    }

    void announce(String kind, String subject) {
        moments.accept(kind, subject);
    }

    boolean areOver() {
        return over;
    }

    ProgramLoader loaderFor(EntryPoint entry) {
        ClassLoader source = sourceOf(entry.home());
        return freshLoaders
                ? Installation.loaders().fresh(source)
                : Installation.loaders().take(source, entry.home().getName());
    }

    void giveBack(ProgramLoader loader, EntryPoint entry) {
        if (freshLoaders) {
            loader.spoil();
        }
        Installation.loaders().giveBack(loader, entry.home().getName());
    }

    private static ClassLoader sourceOf(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader instanceof ProgramLoader) {
            return loader.getParent();
        }
        return loader == null ? ClassLoader.getSystemClassLoader() : loader;
    }
}
