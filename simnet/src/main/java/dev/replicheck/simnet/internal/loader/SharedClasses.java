package dev.replicheck.simnet.internal.loader;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.JdkScope;
import java.net.URL;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The classes of which a process has no copy of its own: the JDK, Replicheck's simulator and testkit, and tools that
 * instrument the whole JVM. Their objects can pass between a test and a program. They are not rewritten.
 */
@OutsideSimulation("the JDK's packages never change")
final class SharedClasses {
    private static final List<String> TOOLS =
            List.of("org/jacoco/agent/", "com/intellij/rt/", "org/mockito/", "net/bytebuddy/agent/", "org/opentest4j/");

    /** Shared as far as they are in their module's own jar or folder, which the tests in these packages are not. */
    private static final List<String> MODULES = List.of("dev/replicheck/simnet/", "dev/replicheck/testkit/");

    /** These implement SLF4J, of which a process has its own. */
    private static final List<String> LOGGING =
            List.of("dev/replicheck/testkit/SimLogProvider", "dev/replicheck/testkit/internal/log/");

    private static final Set<String> JDK_PACKAGES = jdkPackages();

    private SharedClasses() {}

    static boolean isJdk(String name) {
        return name.startsWith("java/") || JDK_PACKAGES.contains(name.substring(0, name.lastIndexOf('/') + 1));
    }

    /** {@code file} is where {@code source} finds the class. */
    static boolean contains(String name, URL file, ClassLoader source) {
        if (isJdk(name) || TOOLS.stream().anyMatch(name::startsWith)) {
            return true;
        }
        for (String module : MODULES) {
            if (name.startsWith(module) && LOGGING.stream().noneMatch(name::startsWith)) {
                String anchor = module + (module.contains("simnet") ? "Host" : "Simulation");
                return rootOf(name, file).equals(rootOf(anchor, source.getResource(anchor + ".class")));
            }
        }
        return false;
    }

    /** The jar or folder that a class's file lies in, as a URL that ends in a slash. */
    static String rootOf(String name, @Nullable URL file) {
        String url = file == null ? "" : file.toString();
        int jar = url.lastIndexOf("!/");
        if (jar >= 0) {
            return url.substring(0, jar + 2);
        }
        // By its slashes, since a URL may spell the name with escapes.
        int end = url.length();
        for (int i = name.split("/", -1).length; i > 0 && end > 0; i--) {
            end = url.lastIndexOf('/', end - 1);
        }
        return url.substring(0, Math.min(url.length(), end + 1));
    }

    private static Set<String> jdkPackages() {
        Set<String> packages = new HashSet<>();
        for (Module module : ModuleLayer.boot().modules()) {
            if (JdkScope.isJdk(module)) {
                module.getPackages().forEach(name -> packages.add(name.replace('.', '/') + "/"));
            }
        }
        return packages;
    }
}
