package dev.replicheck.testkit.internal.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.SimTest;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.engine.discovery.MethodSelector;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;

/**
 * Loads and verifies the classes that a first run needs, on a spare processor, while JUnit is still discovering tests.
 * It initialises none, so no code of theirs runs: it can neither change a run nor read a setting before the test has
 * made it. {@code ci/preload} writes the list, in the order of need, and a stale one costs only time.
 */
@OutsideSimulation("it runs no code but the class loader's")
final class Preloader implements LauncherDiscoveryListener {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    @Override
    public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
        if (Runtime.getRuntime().availableProcessors() < 2) {
            return;
        }
        for (DiscoverySelector selector : request.getSelectorsByType(DiscoverySelector.class)) {
            if (!STARTED.get() && namesClassWithSimTest(selector) && STARTED.compareAndSet(false, true)) {
                Thread thread = new Thread(null, Preloader::loadAll, "replicheck-preloader", 0, false);
                thread.setDaemon(true);
                thread.start();
            }
        }
    }

    /** Build tools and IDEs select by class or by method. A wrong guess costs only time. */
    static boolean namesClassWithSimTest(DiscoverySelector selector) {
        try {
            return (selector instanceof ClassSelector whole && declaresSimTest(whole.getJavaClass()))
                    || (selector instanceof MethodSelector one && declaresSimTest(one.getJavaClass()));
        } catch (LinkageError | RuntimeException forJUnitToReport) {
            return false;
        }
    }

    static List<String> names() {
        try (InputStream list = Preloader.class.getResourceAsStream("preload.txt")) {
            return list == null
                    ? List.of()
                    : new String(list.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    /** Says whether the class is there. Other versions of the libraries and the JDK lack some. */
    static boolean load(String name) {
        try {
            // Reflection has the JVM verify a class, which loading alone does not.
            Constructor<?>[] unused =
                    Class.forName(name, false, Preloader.class.getClassLoader()).getConstructors();
            return true;
        } catch (ClassNotFoundException | LinkageError | RuntimeException absent) {
            return false;
        }
    }

    private static boolean declaresSimTest(Class<?> type) {
        for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(SimTest.class)) {
                return true;
            }
        }
        return false;
    }

    private static void loadAll() {
        for (String name : names()) {
            load(name);
        }
    }
}
