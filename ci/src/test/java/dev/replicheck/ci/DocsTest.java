package dev.replicheck.ci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Java in the README and the manual is code that the build runs, and their links lead somewhere. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?![a-z]+:)([^)#\\s]*)(?:#([^)\\s]+))?\\)");
    private static final String SOURCE = "    // docs:begin sum\n    int a =\n        1;\n    // docs:end sum\n";

    @Test
    void everyJavaFenceMatchesItsSource() throws IOException {
        Snippets snippets = new Snippets();
        for (String module : List.of("simnet", "runtime", "testkit", "specs", "ci")) {
            for (Path source : filesUnder(ROOT.resolve(module).resolve("src"), ".java")) {
                snippets.read(read(source));
            }
        }
        List<String> problems = new ArrayList<>();
        for (Path page : pages()) {
            if (System.getProperty("snippets.update") != null) {
                Files.writeString(page, snippets.update(read(page)));
            }
            snippets.problemsIn(read(page)).forEach(problem -> problems.add(ROOT.relativize(page) + ", " + problem));
        }
        assertThat(problems).isEmpty();
    }

    @Test
    void everyLocalLinkHasItsFileAndHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (Matcher link = LOCAL_LINK.matcher(read(page).replaceAll("(?s)```.*?```", "")); link.find(); ) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchorsOf(target).contains(link.group(2)))) {
                    broken.add(ROOT.relativize(page) + ": " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void aFenceThatIsStaleUnmarkedOrUnknownIsReported() {
        Snippets snippets = new Snippets();
        snippets.read(SOURCE);
        String stale = "<!-- snippet: sum -->\n```java\nint a = 2;\n```\n";
        assertThat(snippets.problemsIn(stale + "```java\nx\n```\n" + stale.replace("sum", "other")))
                .containsExactly(
                        "line 1: sum differs from its source; -Dsnippets.update copies it in",
                        "line 5: a java fence needs <!-- snippet: NAME --> on the line before it",
                        "line 8: no source has // docs:begin other");
        assertThat(snippets.update(stale)).isEqualTo("<!-- snippet: sum -->\n```java\nint a =\n    1;\n```\n");
        assertThat(snippets.problemsIn(snippets.update(stale))).isEmpty();
    }

    @Test
    void aSnippetThatIsRepeatedOrUnendedIsRefused() {
        assertThatThrownBy(() -> new Snippets().read(SOURCE + SOURCE)).hasMessage("Two snippets are named sum");
        assertThatThrownBy(() -> new Snippets().read(SOURCE.replace("end sum", "end other")))
                .hasMessage("The snippet sum has no docs:end");
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return read(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(filesUnder(ROOT.resolve("docs"), ".md"));
        assertThat(pages).isNotEmpty();
        try (Stream<Path> files = Files.list(ROOT)) {
            files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
        }
        return pages;
    }

    private static List<Path> filesUnder(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file).replace("\r\n", "\n");
    }
}
