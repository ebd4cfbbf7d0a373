package dev.replicheck.ci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Follows a page as its reader does. A comment before each fence says what to do with it:
 *
 * <ul>
 *   <li>{@code file: CLASS} is a whole source file.
 *   <li>{@code add to: CLASS} goes at the end of that class, or of an empty one with the README's imports. With {@code
 *       , in place of METHOD} it replaces that method.
 *   <li>{@code output: CLASS} is what that test prints at this point, numbers and paths aside.
 * </ul>
 */
@Isolated("It reads System.out")
class WalkthroughTest {
    private static final Pattern STEP = Pattern.compile(
            "^<!-- (file|add to|output): ([\\w.]+)(?:, in place of (\\w+))? -->\\n```\\w*\\n(.*?)^```$",
            Pattern.MULTILINE | Pattern.DOTALL);

    private final Map<String, String> sources = new TreeMap<>();

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/tutorial.md", "docs/invariants.md"})
    void aPagePrintsWhatItShows(String page, @TempDir Path folder) throws Exception {
        String last = "";
        for (Matcher step = STEP.matcher(Manual.read(Manual.ROOT.resolve(page))); step.find(); ) {
            String name = step.group(2);
            String text = step.group(4);
            last = step.group(1);
            switch (last) {
                case "file" -> sources.put(name, text);
                case "add to" -> {
                    if (step.group(3) != null) {
                        removeMethod(name, step.group(3));
                    }
                    append(name, text);
                }
                default -> {
                    String printed = run(name, Files.createTempDirectory(folder, "build"));
                    assertThat(gist(printed)).as("%s%n", printed).containsSubsequence(gist(text));
                }
            }
        }
        assertThat(last).as("the last step, or else some code was never run").isEqualTo("output");
    }

    private void append(String name, String members) throws IOException {
        int dot = name.lastIndexOf('.');
        String empty = "package %s;%n%s class %s {}"
                .formatted(name.substring(0, dot), Manual.imports(), name.substring(dot + 1));
        String source = sources.getOrDefault(name, empty);
        sources.put(name, source.substring(0, source.lastIndexOf('}')) + members + "}\n");
    }

    private void removeMethod(String name, String method) {
        String source = sources.getOrDefault(name, "");
        sources.put(name, source.replaceFirst("(?ms)^ {4}\\w[\\w ]* " + method + "\\(.*?^ {4}}$", ""));
    }

    /** Returns the reports of the test's failures, or if there are none, what it printed. */
    private String run(String test, Path folder) throws IOException, ClassNotFoundException {
        Manual.compile(sources, folder);
        SummaryGeneratingListener results = new SummaryGeneratingListener();
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream console = System.out;
        try (URLClassLoader classes = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            System.setOut(new PrintStream(printed, true, UTF_8));
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(selectClass(classes.loadClass(test)))
                                    .filters(EngineFilter.includeEngines("junit-jupiter"))
                                    .configurationParameter("replicheck.output", folder.toString())
                                    .configurationParameter("replicheck.seeds", "20")
                                    .enableImplicitConfigurationParameters(false)
                                    .build(),
                            results);
        } finally {
            System.setOut(console);
        }
        List<String> reports = results.getSummary().getFailures().stream()
                .map(failure -> String.valueOf(failure.getException().getMessage()))
                .toList();
        return reports.isEmpty() ? printed.toString(UTF_8) : String.join("\n", reports);
    }

    /** The lines without what differs by machine, or with each small change to what a seed draws. */
    private static List<String> gist(String output) {
        return output.lines()
                .map(line -> line.replaceFirst("^(Replay this run|Replay the seed|Timeline|Keep it):.*", "$1")
                        .replaceAll("\\p{XDigit}{16}|\\[at .*]", "")
                        .replaceAll("\\d[\\d.,]*", "0")
                        .strip())
                .toList();
    }
}
