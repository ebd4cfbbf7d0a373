package dev.replicheck.testkit.internal.build;

import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The oldest libraries that a simulation runs on. A user's build picks the versions, and one that is too old would
 * otherwise show as a linkage error in the middle of a run or a report.
 *
 * <p>A version is read from the name of the jar, which loads no class. Manifests would not do: some state none, and a
 * repackaged jar states its own. A library in a jar of another name is trusted.
 */
public final class Libraries {
    /** A library, known by one of its class files. {@code managedBy} is what a user changes to get another version. */
    private record Library(String artifact, String classFile, String managedBy) {}

    private static final Library JUPITER =
            new Library("junit-jupiter-api", "org/junit/jupiter/api/Test", "org.junit:junit-bom");
    private static final Library PLATFORM =
            new Library("junit-platform-engine", "org/junit/platform/engine/TestEngine", "org.junit:junit-bom");
    private static final Library LAUNCHER =
            new Library("junit-platform-launcher", "org/junit/platform/launcher/Launcher", "org.junit:junit-bom");
    private static final Library NETTY =
            new Library("netty-transport", "io/netty/channel/Channel", "io.netty:netty-bom");
    private static final Library JACKSON =
            new Library("jackson-core", "com/fasterxml/jackson/core/JsonFactory", "com.fasterxml.jackson:jackson-bom");
    private static final Library DATABIND =
            new Library("jackson-databind", "com/fasterxml/jackson/databind/JsonNode", JACKSON.managedBy());
    private static final Library SLF4J = new Library("slf4j-api", "org/slf4j/Logger", "org.slf4j:slf4j-api");
    private static final Library ASSERTJ =
            new Library("assertj-core", "org/assertj/core/api/Assertions", "org.assertj:assertj-core");
    private static final Library JQWIK = new Library("jqwik-api", "net/jqwik/api/Arbitrary", "net.jqwik:jqwik");
    private static final Library AWAITILITY =
            new Library("awaitility", "org/awaitility/Awaitility", "org.awaitility:awaitility");

    private static final Libraries ON_CLASS_PATH = new Libraries(Libraries.class.getClassLoader()::getResource);
    private static final List<String> UNMET = List.copyOf(ON_CLASS_PATH.unmet());

    private final Function<String, @Nullable URL> resources;

    Libraries(Function<String, @Nullable URL> resources) {
        this.resources = resources;
    }

    /** Fails if a library is too old for any simulation. */
    public static void check() {
        refuse(UNMET);
    }

    /** Fails if JUnit cannot keep one test's runs in turn while it runs different tests side by side. */
    public static void checkForConcurrentTests() {
        refuse(ON_CLASS_PATH.atLeast("A @SimTest in parallel mode without @Execution(SAME_THREAD)", JUPITER, "5.12"));
    }

    /** A soak also needs JUnit's launcher, which no build tool brings for it. */
    public static void checkForSoak() {
        check();
        refuse(ON_CLASS_PATH.unmetForSoak());
    }

    List<String> unmet() {
        List<String> sentences = new ArrayList<>();
        sentences.addAll(atLeast("Replicheck", JUPITER, "5.10"));
        sentences.addAll(atLeast("Replicheck", NETTY, "4.1.80"));
        sentences.addAll(atLeast("Replicheck", SLF4J, "1.7.25"));
        sentences.addAll(atLeast("Replicheck", ASSERTJ, "3.19"));
        sentences.addAll(atLeast("Replicheck", JQWIK, "1.8"));
        sentences.addAll(atLeast("Replicheck", AWAITILITY, "4.1"));
        List<String> core = atLeast("Replicheck", JACKSON, "2.15");
        sentences.addAll(core.isEmpty() ? atLeast("Replicheck", DATABIND, "2.15") : core);
        String databind = versionOf(DATABIND);
        if (core.isEmpty() && databind != null) {
            sentences.addAll(atLeast("jackson-databind " + databind, JACKSON, minor(databind)));
        }
        return sentences;
    }

    List<String> unmetForSoak() {
        String platform = versionOf(PLATFORM);
        String launcher = versionOf(LAUNCHER);
        boolean absent = resources.apply(LAUNCHER.classFile() + ".class") == null;
        if (!absent && (platform == null || launcher == null || minor(platform).equals(minor(launcher)))) {
            return List.of();
        }
        return List.of("A soak needs the junit-platform-launcher of your JUnit, but the class path has "
                + (absent ? "none" : launcher) + ": add org.junit.platform:junit-platform-launcher"
                + (platform == null ? "" : ":" + platform) + " to the test dependencies.");
    }

    private List<String> atLeast(String needer, Library library, String minimum) {
        String found = versionOf(library);
        return found == null || Arrays.compare(numbers(found), numbers(minimum)) >= 0
                ? List.of()
                : List.of(needer + " needs " + library.artifact() + " " + minimum + " or later, but the class path has "
                        + found + ": declare a later " + library.managedBy() + " in your build.");
    }

    private @Nullable String versionOf(Library library) {
        Matcher jar = Pattern.compile("/" + library.artifact() + "-(\\d{1,9}(?:\\.\\d{1,9})+)[^/]*\\.jar!")
                .matcher(String.valueOf(resources.apply(library.classFile() + ".class")));
        return jar.find() ? jar.group(1) : null;
    }

    private static int[] numbers(String version) {
        return Arrays.stream(version.split("\\.", -1))
                .mapToInt(Integer::parseInt)
                .toArray();
    }

    private static String minor(String version) {
        int[] numbers = numbers(version);
        return numbers[0] + "." + numbers[1];
    }

    private static void refuse(List<String> sentences) {
        if (!sentences.isEmpty()) {
            throw new IllegalStateException(String.join("\n", sentences));
        }
    }
}
