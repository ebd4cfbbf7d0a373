package dev.replicheck.simnet.internal.javafile;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** The real files that show through every host's disk, to be read only: the JDK and the test's class path. */
@OutsideSimulation("it is the same for every run")
final class RealFiles {
    private static final String MANIFEST = "META-INF/MANIFEST.MF";
    private static final Map<ClassLoader, RealFiles> BY_LOADER = new WeakHashMap<>();
    private static final Set<String> OF_TOOLS = ConcurrentHashMap.newKeySet();

    private final Set<String> roots = new HashSet<>();

    private RealFiles(ClassLoader loader) throws IOException {
        add(System.getProperty("java.home"));
        for (String property : List.of("java.class.path", "jdk.module.path")) {
            for (String entry : System.getProperty(property, "").split(File.pathSeparator, -1)) {
                add(entry);
            }
        }
        // A build tool may give the class path to a loader of its own, or in a jar's manifest.
        List<URL> found = new ArrayList<>(Collections.list(loader.getResources("")));
        found.addAll(Collections.list(loader.getResources(MANIFEST)));
        for (URL url : found) {
            String file = url.toString().replaceFirst("^jar:(.*?)!/.*", "$1");
            try {
                add(new File(URI.create(file)).getPath());
            } catch (IllegalArgumentException notAFile) {
                // Then no file call reaches it.
            }
        }
    }

    static synchronized RealFiles of(ClassLoader loader) throws IOException {
        RealFiles files = BY_LOADER.get(loader);
        if (files == null) {
            files = new RealFiles(loader);
            BY_LOADER.put(loader, files);
        }
        return files;
    }

    private void add(String root) throws IOException {
        if (!root.isEmpty()) {
            roots.add(new File(root).toPath().toAbsolutePath().normalize().toString());
            roots.add(new File(root).getCanonicalPath());
        }
    }

    /** Takes a normalised path. */
    boolean contain(String path) {
        for (int end = path.length(); end > 0; end = path.lastIndexOf(File.separatorChar, end - 1)) {
            if (roots.contains(path.substring(0, end))) {
                return true;
            }
        }
        return false;
    }

    /** Mockito sets itself up once for the JVM, on whichever thread comes first, and hands the JVM a jar to load. */
    static boolean adoptIfAToolMakes(String path) {
        boolean tool = path.endsWith(".jar")
                && StackWalker.getInstance()
                        .walk(frames ->
                                frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")
                                        && frame.getClassName().startsWith("org.mockito.")));
        if (tool) {
            OF_TOOLS.add(path);
        }
        return tool;
    }

    static boolean isAToolsOwn(String path) {
        return OF_TOOLS.contains(path);
    }
}
