package dev.replicheck.simnet.internal.loader;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far the classes of one loader have been initialised by the process that is using it. */
public final class Statics {
    private static final VarHandle ENUM_CONSTANTS = JdkAccess.field(Class.class, "enumConstants", Object[].class);
    private static final VarHandle ENUM_NAMES = JdkAccess.field(Class.class, "enumConstantDirectory", Map.class);

    /** The states of the JVM's own initialisation of a class. */
    public enum Stage {
        LINKED,
        INITIALISING,
        INITIALISED,
        FAILED
    }

    /** One class that {@linkplain ProgramLoader#resets resets}. */
    public final class Initialisation {
        private final Class<?> type;
        private final @Nullable Initialisation parent;
        private final MethodHandle initialiser;
        private final MethodHandle eraser;
        private Stage stage = Stage.LINKED;
        private @Nullable Object runner;

        private Initialisation(Class<?> type) {
            this.type = type;
            Class<?> above = type.getSuperclass();
            while (above != null && !ProgramLoader.resets(above)) {
                above = above.getSuperclass();
            }
            parent = above == null ? null : of(above);
            initialiser = JdkAccess.staticMethod(type, StaticsRewriter.INITIALISE, void.class);
            eraser = JdkAccess.staticMethod(holderOf(type), StaticsRewriter.ERASE, void.class);
        }

        public Class<?> type() {
            return type;
        }

        /** The nearest superclass that resets. */
        public @Nullable Initialisation parent() {
            return parent;
        }

        public Stage stage() {
            return stage;
        }

        /** Who is initialising it. */
        public @Nullable Object runner() {
            return runner;
        }

        public void begin(@Nullable Object thread) {
            stage = Stage.INITIALISING;
            runner = thread;
            begun.add(this);
        }

        public void runInitialiser() throws Throwable {
            initialiser.invokeExact();
        }

        public void end(boolean succeeded) {
            stage = succeeded ? Stage.INITIALISED : Stage.FAILED;
            runner = null;
        }

        private void erase() throws Throwable {
            stage = Stage.LINKED;
            runner = null;
            eraser.invokeExact();
            if (type.isEnum()) {
                ENUM_CONSTANTS.setVolatile(type, (Object[]) null);
                ENUM_NAMES.setVolatile(type, (Map<?, ?>) null);
            }
        }
    }

    private final Map<String, Initialisation> byName = new HashMap<>();
    private final List<Initialisation> begun = new ArrayList<>();

    /** For a class that resets, or for the holder of such an interface's fields. */
    public Initialisation of(Class<?> type) {
        Initialisation known = byName.get(type.getName());
        if (known == null) {
            String held = StaticsRewriter.interfaceHeldBy(type.getName());
            known = held == null ? new Initialisation(type) : of(load(type, held));
            byName.put(type.getName(), known);
        }
        return known;
    }

    /** The class in which the static fields of a class that resets are kept. */
    public static Class<?> holderOf(Class<?> type) {
        return type.isInterface() ? load(type, type.getName() + StaticsRewriter.HOLDER) : type;
    }

    /** Whether a method of this name is what a class's {@code <clinit>} became. */
    public static boolean isInitialiser(String method) {
        return method.equals(StaticsRewriter.INITIALISE);
    }

    /** Whether a method of this name was added to run an initialiser. */
    public static boolean isGuard(String method) {
        return method.startsWith(StaticsRewriter.GUARD);
    }

    /** Whether a method of this name is one that the class's author did not write. */
    public static boolean isAdded(String method) {
        return isGuard(method) || isInitialiser(method) || method.equals(StaticsRewriter.ERASE);
    }

    void reset() {
        try {
            for (Initialisation initialisation : begun) {
                initialisation.erase();
            }
            begun.clear();
        } catch (Throwable thrown) {
            throw JdkAccess.rethrow(thrown);
        }
    }

    private static Class<?> load(Class<?> beside, String name) {
        try {
            return beside.getClassLoader().loadClass(name);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
