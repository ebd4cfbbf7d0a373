package dev.replicheck.simnet.internal.loader;

import dev.replicheck.simnet.internal.agent.Agent;
import dev.replicheck.simnet.internal.loader.ProgramRewriter.Origin;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * The class loader of one process at a time. It defines its own copy of each class that the test's loader finds, unless
 * that is {@linkplain SharedClasses shared}. The agent has each rewritten on the way.
 */
public final class ProgramLoader extends ClassLoader implements Agent.Rewriting {
    private final ClassPath classes;
    private final Agent agent;
    private final Statics statics = new Statics();
    private final Map<ClassPath.Root, ProtectionDomain> domains = new HashMap<>();
    private volatile boolean reusable = true;
    private volatile @Nullable LinkageError unrewritten;

    ProgramLoader(ClassPath classes, Agent agent) {
        super(classes.source);
        this.classes = classes;
        this.agent = agent;
    }

    public Statics statics() {
        return statics;
    }

    /** Notes that the loader now holds something that resetting its statics would not undo. */
    public void spoil() {
        reusable = false;
    }

    boolean isReusable() {
        return reusable;
    }

    /** Whether each process initialises this class anew. */
    public static boolean resets(Class<?> type) {
        if (type.getClassLoader() instanceof ProgramLoader loader && !type.isHidden()) {
            ClassFacts facts = loader.classes.facts(type.getName().replace('.', '/'));
            return facts != null && facts.resets();
        }
        return false;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        String file = name.replace('.', '/');
        ClassFacts held = classes.facts(StaticsRewriter.interfaceHeldBy(file));
        if (held != null) {
            byte[] holder = StaticsRewriter.holderOf(held);
            return defineClass(name, holder, 0, holder.length);
        }
        ClassPath.OwnClass own = classes.ownClass(file);
        if (own == null) {
            return getParent().loadClass(name);
        }
        describePackageOf(name, own.root().manifest());
        ProtectionDomain domain =
                domains.computeIfAbsent(own.root(), root -> new ProtectionDomain(root.source(), null, this, null));
        Class<?> defined = defineClass(name, own.bytes(), 0, own.bytes().length, domain);
        agent.requireSound();
        LinkageError failure = unrewritten;
        if (failure != null) {
            throw failure;
        }
        return defined;
    }

    @Override
    public byte @Nullable [] rewrite(ClassLoader definer, String name, byte[] bytes) {
        try {
            return rewriteOrThrow(definer, name, bytes);
        } catch (RuntimeException e) {
            // The JVM would swallow it, and load the class as it is. It is thrown at this loader's next chance.
            spoil();
            unrewritten = new LinkageError("Replicheck could not rewrite " + name + " for a program: " + e, e);
            return null;
        }
    }

    private byte @Nullable [] rewriteOrThrow(ClassLoader definer, String name, byte[] bytes) {
        boolean jdkMadeIt = name.startsWith("jdk/") || name.startsWith("$Proxy", name.lastIndexOf('/') + 1);
        if (jdkMadeIt || StaticsRewriter.interfaceHeldBy(name) != null) {
            return null;
        }
        if (definer != this) {
            return classes.rewriteOther(isAbove(definer) ? Origin.BESIDE : Origin.APART, bytes);
        }
        if (classes.ownClass(name) != null) {
            return classes.rewriteOwn(name, bytes);
        }
        // The next process could not define it again.
        spoil();
        return classes.rewriteOther(Origin.BESIDE, bytes);
    }

    private boolean isAbove(@Nullable ClassLoader loader) {
        return loader != null && (loader == this || isAbove(loader.getParent()));
    }

    private void describePackageOf(String className, @Nullable Manifest manifest) {
        String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        if (manifest != null && getDefinedPackage(name) == null) {
            Attributes main = manifest.getMainAttributes();
            definePackage(
                    name,
                    main.getValue(Attributes.Name.SPECIFICATION_TITLE),
                    main.getValue(Attributes.Name.SPECIFICATION_VERSION),
                    main.getValue(Attributes.Name.SPECIFICATION_VENDOR),
                    main.getValue(Attributes.Name.IMPLEMENTATION_TITLE),
                    main.getValue(Attributes.Name.IMPLEMENTATION_VERSION),
                    main.getValue(Attributes.Name.IMPLEMENTATION_VENDOR),
                    null);
        }
    }

    /** A program may use its loader as a key, or print it. */
    @Override
    public int hashCode() {
        return 1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }
}
