package dev.replicheck.testkit.soak;

import dev.replicheck.testkit.SimTest;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Finds the {@code @SimTest} methods that a command line names. */
final class SimTests {
    /** A test, by the name that plans use and by JUnit's id. */
    record Test(String name, String uniqueId) {}

    /** The names that Surefire runs. Others are often exhibits that fail on purpose. */
    private static final Pattern TEST_CLASS = Pattern.compile("(.*\\.)?(Test[^.]*|[^.]*(Tests?|TestCase))");

    private SimTests() {}

    /** Tells {@code leftOut} of each class that only its name keeps out. */
    static List<Test> find(List<String> names, Consumer<String> leftOut) throws IOException {
        Set<Test> tests = new LinkedHashSet<>();
        if (names.isEmpty()) {
            tests.addAll(discover(DiscoverySelectors.selectClasspathRoots(classPathFolders()), "", leftOut));
        }
        for (String name : names) {
            String[] parts = name.split("#", 2);
            boolean isClass =
                    ReflectionSupport.tryToLoadClass(parts[0]).toOptional().isPresent();
            DiscoverySelector selector =
                    isClass ? DiscoverySelectors.selectClass(parts[0]) : DiscoverySelectors.selectPackage(parts[0]);
            List<Test> found = discover(List.of(selector), parts.length == 2 ? "#" + parts[1] : "", leftOut);
            if (found.isEmpty()) {
                throw new IllegalArgumentException(
                        "There is no @SimTest in " + name + ". Give a class with its package.");
            }
            tests.addAll(found);
        }
        if (tests.isEmpty()) {
            throw new IllegalArgumentException(
                    "There is no @SimTest on the class path. Are the tests compiled, and on it?");
        }
        return tests.stream().sorted(Comparator.comparing(Test::name)).toList();
    }

    /** A request for Jupiter alone, since other engines would discover tests that a soak does not run. */
    static LauncherDiscoveryRequestBuilder request() {
        return LauncherDiscoveryRequestBuilder.request().filters(EngineFilter.includeEngines("junit-jupiter"));
    }

    private static List<Test> discover(
            List<? extends DiscoverySelector> selectors, String suffix, Consumer<String> leftOut) {
        boolean named = selectors.stream().anyMatch(ClassSelector.class::isInstance);
        List<Test> tests = new ArrayList<>();
        // A filter sees the methods of a class template too, which the finished plan leaves out.
        PostDiscoveryFilter collect = test -> {
            if (test.getSource().orElse(null) instanceof MethodSource source
                    && AnnotationSupport.isAnnotated(source.getJavaMethod(), SimTest.class)) {
                String outermost = source.getJavaClass().getNestHost().getName();
                if (named || TEST_CLASS.matcher(outermost).matches()) {
                    String name = source.getClassName() + "#" + source.getMethodName();
                    tests.add(new Test(name, test.getUniqueId().toString()));
                } else {
                    leftOut.accept(outermost);
                }
            }
            return FilterResult.included(null);
        };
        LauncherFactory.create()
                .discover(request().selectors(selectors).filters(collect).build());
        return tests.stream().filter(test -> test.name().endsWith(suffix)).toList();
    }

    /** Asks the class loader, since a build tool that runs this in its own JVM leaves java.class.path as its own. */
    private static Set<Path> classPathFolders() throws IOException {
        Set<Path> folders = new LinkedHashSet<>();
        for (URL url :
                Collections.list(Thread.currentThread().getContextClassLoader().getResources(""))) {
            if (url.getProtocol().equals("file")) {
                folders.add(Path.of(URI.create(url.toString())));
            }
        }
        return folders;
    }
}
