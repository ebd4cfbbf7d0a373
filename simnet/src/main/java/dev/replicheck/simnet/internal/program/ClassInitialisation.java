package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.loader.ProgramLoader;
import dev.replicheck.simnet.internal.loader.Statics;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Initialises one process's classes as the JVM would (JLS 12.4.2), but waits in the simulation. */
public final class ClassInitialisation {
    private final List<ProgramThread> waiting = new ArrayList<>();

    ClassInitialisation() {}

    /** For a use of a class that its own guards do not see, such as by reflection. */
    public static void ensure(Class<?> type) {
        if (type.getClassLoader() instanceof ProgramLoader) {
            for (Class<?> at = type; at != null; at = at.getSuperclass()) {
                Class<?> candidate = at;
                if (ProgramThread.outside(() -> ProgramLoader.resets(candidate))) {
                    initialise(ProgramThread.of(Thread.currentThread()), candidate);
                    return;
                }
            }
        }
    }

    /** Says whether the class is now initialised, and not only begun. */
    static boolean initialise(@Nullable ProgramThread thread, Class<?> type) {
        ProgramLoader loader = (ProgramLoader) type.getClassLoader();
        if (thread == null || thread.process.loader() != loader) {
            // An object has left its process, and someone else is running its code.
            loader.spoil();
            return new ClassInitialisation().run(null, loader.statics().of(type));
        }
        return thread.process.classes.run(
                thread, ProgramThread.outside(() -> loader.statics().of(type)));
    }

    private boolean run(@Nullable ProgramThread thread, Statics.Initialisation target) {
        while (thread != null && target.runner() != null && target.runner() != thread) {
            await(thread, target);
        }
        return switch (target.stage()) {
            case INITIALISED -> true;
            case INITIALISING -> false;
            case FAILED ->
                throw new NoClassDefFoundError(
                        "Could not initialize class " + target.type().getName());
            case LINKED -> runInitialiser(thread, target);
        };
    }

    private boolean runInitialiser(@Nullable ProgramThread thread, Statics.Initialisation target) {
        boolean succeeded = false;
        target.begin(thread);
        hold(thread, 1);
        try {
            Statics.Initialisation parent = target.parent();
            if (parent != null) {
                run(thread, parent);
            }
            target.runInitialiser();
            succeeded = true;
            return true;
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new ExceptionInInitializerError(e);
        } finally {
            hold(thread, -1);
            target.end(succeeded);
            for (int i = 0; i < waiting.size(); i++) {
                waiting.get(i).wake(Wait.Kind.INITIALISATION);
            }
        }
    }

    private void await(ProgramThread thread, Statics.Initialisation target) {
        waiting.add(thread);
        thread.block(
                new Wait(
                        Wait.Kind.INITIALISATION,
                        () -> "the initialisation of " + target.type().getName(),
                        false,
                        () -> (ProgramThread) target.runner()),
                ProgramThread.FOREVER);
        waiting.remove(thread);
    }

    private static void hold(@Nullable ProgramThread thread, int change) {
        if (thread != null) {
            thread.preemption.held += change;
        }
    }
}
