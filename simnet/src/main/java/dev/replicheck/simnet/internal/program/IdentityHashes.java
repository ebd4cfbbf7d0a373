package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.loader.ProgramLoader;
import java.net.SocketOption;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * Seeded stand-ins for the identity hashes of one process's objects, so that its hash tables iterate in one order.
 *
 * <p>An object keeps its real hash if it could be a key in a table that the whole JVM shares. Each class counts its own
 * objects, so that what the JDK hashes only once for a JVM does not shift the hashes of other classes.
 */
@OutsideSimulation("the real hashes only find entries, whose order is never seen")
final class IdentityHashes {
    /** The JDK's classes whose objects belong to whoever made them, and our stand-ins for some. */
    private static final String[] UNSHARED = {
        "java.util.concurrent.",
        "java.util.regex.",
        "java.util.logging.",
        "java.lang.ref.",
        "java.lang.StringB",
        "java.lang.ThreadLocal",
        "java.lang.ThreadGroup",
        "java.nio.Heap",
        "java.nio.Direct",
        "java.net.Socket",
        "java.net.ServerSocket",
        "java.net.DatagramSocket",
        "java.io.",
        "java.security.MessageDigest",
        "java.security.Signature",
        "javax.crypto.Cipher",
        "javax.crypto.Mac",
        "javax.net.",
        "sun.nio.ch.",
        "sun.net.httpserver.",
        "sun.security.ssl.SSL",
        "jdk.internal.net.",
        "dev.replicheck.simnet.internal.javanet."
    };

    private static final class Kind {
        final long key;
        final boolean seeded;
        int count;

        Kind(long key, boolean seeded) {
            this.key = key;
            this.seeded = seeded;
        }
    }

    private final long key;
    private final IdentityTable<Integer> hashes = new IdentityTable<>();
    private final IdentityTable<Kind> kinds = new IdentityTable<>();
    private final Map<String, Kind> kindsByName = new HashMap<>();

    IdentityHashes(long key) {
        this.key = key;
    }

    /** For a class or a constant of an enum. A program's hash by name, for every thread. */
    static int ofConstant(Object constant, int realHash) {
        Class<?> type = constant instanceof Class<?> itself ? itself : constant.getClass();
        return type.getClassLoader() instanceof ProgramLoader ? byName(constant) : realHash;
    }

    private static int byName(Object constant) {
        Class<?> type = constant instanceof Class<?> itself ? itself : constant.getClass();
        int hash = stableName(type).hashCode();
        return constant instanceof Enum<?> value ? 31 * hash + value.name().hashCode() : hash;
    }

    /** {@code counts} is false in work that is not part of the run. */
    int of(Object object, int realHash, boolean counts) {
        Kind kind = kindOf(object);
        if (!kind.seeded || realHash != System.identityHashCode(object)) {
            return realHash;
        }
        return seeded(object, kind, realHash, counts);
    }

    /** Is {@code System.identityHashCode} in the program's own code, which no table of the JVM's depends on. */
    int identityOf(Object object, boolean counts) {
        return object instanceof Class || object instanceof Enum
                ? byName(object)
                : seeded(object, kindOf(object), System.identityHashCode(object), counts);
    }

    private int seeded(Object object, Kind kind, int realHash, boolean counts) {
        Integer hash = hashes.get(object);
        if (hash == null) {
            hash = counts ? (int) (Mix.of(kind.key, kind.count++) >>> 33) : realHash;
            hashes.put(object, hash);
        }
        return hash;
    }

    /** A class's name without what the JVM adds to a hidden one. */
    static String stableName(Class<?> type) {
        String name = type.getName();
        int lambda = type.isHidden() ? name.indexOf("$$Lambda") : -1;
        return lambda < 0 ? name : name.substring(0, lambda).concat("$$Lambda");
    }

    private Kind kindOf(Object object) {
        Kind kind = kinds.get(object.getClass());
        if (kind == null) {
            // Generated classes are numbered in the order of their making, which depends on earlier runs.
            boolean generated = object.getClass().getName().contains("$Proxy");
            String name = generated ? "$Proxy" : stableName(object.getClass());
            kind = kindsByName.get(name);
            if (kind == null) {
                kind = new Kind(Mix.of(key, name), isUnshared(object, name));
                kindsByName.put(name, kind);
            }
            kinds.put(object.getClass(), kind);
        }
        return kind;
    }

    private static boolean isUnshared(Object object, String name) {
        Class<?> type = object.getClass();
        for (@Nullable ClassLoader loader = type.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader instanceof ProgramLoader) {
                return true;
            }
        }
        if (object instanceof SocketOption) {
            // Constants, in sets of the options that each kind of socket supports.
            return false;
        }
        for (String prefix : UNSHARED) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return type == Object.class
                || type.getPackageName().equals("java.util")
                || type.isArray()
                || object instanceof Checksum
                || object instanceof Thread
                || object instanceof Throwable;
    }
}
