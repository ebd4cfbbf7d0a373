package dev.replicheck.simnet.internal.agent;

/** Which of the JDK's classes get which changes, by their internal names. */
public final class JdkScope {
    /** The machinery of the JVM, and of reading classes. It never waits for a program's thread. */
    private static final String[] MACHINERY = {
        "java/lang/",
        "java/nio/Bits",
        "java/util/zip/",
        "java/util/jar/",
        "java/util/ResourceBundle",
        "jdk/internal/",
        "jdk/jfr/",
        "jdk/tools/",
        "com/sun/tools/",
        "sun/invoke/",
        "sun/reflect/",
        "sun/launcher/",
        "sun/instrument/",
        "sun/management/",
        "sun/nio/fs/",
        "sun/util/",
        "sun/net/www/protocol/jar/",
        "sun/net/www/protocol/jrt/"
    };

    private static final String[] NOT_MACHINERY = {
        "java/lang/Thread",
        "java/lang/Throwable",
        "java/lang/StringBuffer",
        "java/lang/ref/ReferenceQueue",
        "jdk/internal/net/",
        "jdk/internal/misc/ThreadFlock"
    };

    /** Classes that catch anything and go on to other work. Elsewhere a handler only cleans up, and should. */
    private static final String[] SWALLOWERS = {
        "java/util/concurrent/", "jdk/internal/net/", "sun/net/httpserver/", "sun/rmi/"
    };

    private JdkScope() {}

    /** Whether a module is one of the JDK's. */
    public static boolean isJdk(Module module) {
        return module.getLayer() == ModuleLayer.boot()
                && (module.getName().startsWith("java.") || module.getName().startsWith("jdk."));
    }

    /** Whether its monitors, waits and clocks are simulated on a program's thread. */
    static boolean isSimulated(String name) {
        return !startsWithAny(name, MACHINERY) || startsWithAny(name, NOT_MACHINERY);
    }

    static boolean swallowsErrors(String name) {
        return startsWithAny(name, SWALLOWERS) && !name.startsWith("java/util/concurrent/locks/");
    }

    static boolean showsHashes(String name) {
        return name.equals("java/lang/Object") || (name.startsWith("java/util/") && isSimulated(name));
    }

    private static boolean startsWithAny(String name, String[] prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
