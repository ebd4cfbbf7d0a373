package dev.replicheck.simnet.internal.agent;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandle;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * The hooks, installed in this JVM for good. It rewrites the JDK's classes, those that are loaded and those to come,
 * and has programs' classes rewritten. It does the latter as the last of the JVM's transformers, so that a coverage
 * agent sees each class as it was compiled.
 */
@OutsideSimulation("it is set up once for the JVM")
public final class Agent {
    /** A class loader whose classes, and those of the loaders that its program makes, are a program's. */
    public interface Rewriting {
        /** Null leaves the class as it is. */
        byte @Nullable [] rewrite(ClassLoader definer, String name, byte[] bytes);
    }

    private final Hooks hooks;
    private final Probes<Object> probes;
    private final Function<Thread, @Nullable Object> attachments;
    private final BiConsumer<Thread, @Nullable Object> attacher;
    private final AtomicInteger alarms;
    private final Map<ClassLoader, Boolean> adopted = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile @Nullable LinkageError broken;

    /** Makes the bridge, and changes nothing until {@link #install()}. {@code base} is extended by a generated class. */
    @SuppressWarnings("unchecked")
    public Agent(List<Class<?>> hookClasses, Class<? extends Probes<?>> base) {
        hooks = new Hooks(hookClasses);
        try {
            probes = (Probes<Object>) base.getConstructor().newInstance();
            Object bridge = new BridgeMaker(hooks, base).define();
            attachments = (Function<Thread, @Nullable Object>) bridge;
            attacher = (BiConsumer<Thread, @Nullable Object>) bridge;
            alarms = (AtomicInteger)
                    JdkAccess.call(JdkAccess.staticMethod(bridge.getClass(), "alarms", AtomicInteger.class));
            for (Class<?> type : hookClasses) {
                JdkAccess.lookup().ensureInitialized(type);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Replicheck could not make its hooks: " + e, e);
        }
    }

    /** Looks for loaded classes twice, since looking loads more, which the transformer must not meet half ready. */
    public void install() {
        Instrumentation instrumentation = Attachment.instrumentation();
        // What a hook or the transformer loads on its first use would come back to it before it is ready.
        probes.hashOfConstant(Hook.At.CALL, 0);
        probes.hashOfConstant(Agent.class, 0);
        Transformer transformer = new Transformer();
        for (Class<?> sample : List.of(Thread.class, Object.class, CompletableFuture.class)) {
            transformer.transform(sample.getModule(), null, "", null, null, Code.fileOf(sample));
        }
        Set<Class<?>> seen = new HashSet<>();
        List<Class<?>> stale = staleClasses(instrumentation, seen);
        instrumentation.addTransformer(transformer, true);
        stale.addAll(staleClasses(instrumentation, seen));
        try {
            instrumentation.retransformClasses(stale.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException e) {
            throw new LinkageError("Replicheck could not hook the JDK: " + e, e);
        }
        requireSound();
    }

    /** Throws if a class could not be rewritten, and so would escape the simulation. */
    public void requireSound() {
        LinkageError error = broken;
        if (error != null) {
            throw error;
        }
    }

    public Hooks hooks() {
        return hooks;
    }

    /** Makes a thread a program's, or with null an ordinary one again. */
    public void attach(Thread thread, @Nullable Object attachment) {
        attacher.accept(thread, attachment);
    }

    public @Nullable Object attachedTo(Thread thread) {
        return attachments.apply(thread);
    }

    /** While this is not zero, programs' loops check whether their process has ended. */
    public AtomicInteger alarms() {
        return alarms;
    }

    /** Has the classes of a loader that a program made rewritten, whatever its parent. */
    public void adopt(ClassLoader loader) {
        adopted.put(loader, true);
    }

    /** The loaded classes of the JDK that need a change, apart from those seen before. */
    private List<Class<?>> staleClasses(Instrumentation instrumentation, Set<Class<?>> seen) {
        MethodHandle uninitialised = JdkAccess.unsafe("shouldBeInitialized", boolean.class, Class.class);
        List<Class<?>> stale = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (!JdkScope.isJdk(type.getModule()) || !instrumentation.isModifiableClass(type) || !seen.add(type)) {
                continue;
            }
            String name = type.getName().replace('.', '/');
            try {
                if (!name.startsWith(Code.BRIDGE)
                        && JdkRewriter.mayChange(hooks, name)
                        && new JdkRewriter(hooks, Code.fileOf(type))
                                .changes(!(boolean) JdkAccess.call(uninitialised, type))) {
                    stale.add(type);
                }
            } catch (UncheckedIOException generated) {
                // A class that was made at run time has no file, and nothing to hook.
            }
        }
        return stale;
    }

    private final class Transformer implements ClassFileTransformer {
        @Override
        public byte @Nullable [] transform(
                Module module,
                @Nullable ClassLoader loader,
                @Nullable String name,
                @Nullable Class<?> redefined,
                @Nullable ProtectionDomain domain,
                byte[] bytes) {
            Object thread = attachedTo(Thread.currentThread());
            if (thread != null) {
                probes.goOutside(thread);
            }
            try {
                if (JdkScope.isJdk(module)) {
                    return name == null || name.startsWith(Code.BRIDGE) ? null : rewriteJdk(bytes);
                }
                return loader == null ? null : rewriteProgram(loader, name, bytes, thread);
            } catch (RuntimeException | LinkageError e) {
                // The JVM would swallow it, and load the class as it is.
                broken = new LinkageError("Replicheck could not rewrite " + name + ": " + e, e);
                return null;
            } finally {
                if (thread != null) {
                    probes.comeInside(thread);
                }
            }
        }

        private byte @Nullable [] rewriteJdk(byte[] bytes) {
            JdkRewriter rewriter = new JdkRewriter(hooks, bytes);
            return rewriter.changes(false) ? rewriter.rewrite() : null;
        }

        private byte @Nullable [] rewriteProgram(
                ClassLoader definer, @Nullable String name, byte[] bytes, @Nullable Object thread) {
            Rewriting rewriting = null;
            for (ClassLoader loader = definer; loader != null && rewriting == null; loader = loader.getParent()) {
                rewriting = loader instanceof Rewriting own ? own : null;
            }
            if (rewriting == null && thread instanceof Rewriting own && adopted.containsKey(definer)) {
                rewriting = own;
            }
            return rewriting == null
                    ? null
                    : rewriting.rewrite(definer, name != null ? name : new ClassReader(bytes).getClassName(), bytes);
        }
    }
}
