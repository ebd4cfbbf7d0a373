package dev.replicheck.ci;

import static dev.replicheck.ci.Manual.ROOT;
import static dev.replicheck.ci.Manual.filesUnder;
import static dev.replicheck.ci.Manual.pages;
import static dev.replicheck.ci.Manual.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Java in the README and the manual is code that the build runs, and their links lead somewhere. */
class DocsTest {
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?![a-z]+:)([^)#\\s]*)(?:#([^)\\s]+))?\\)");
    private static final String SOURCE = "    // docs:begin sum\n    int a =\n        1;\n    // docs:end sum\n";

    @Test
    void everyJavaFenceMatchesItsSource() throws IOException {
        Snippets snippets = new Snippets();
        for (Path source : sources()) {
            snippets.read(read(source));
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

    /** Snippets are fragments, so this compiles each name that they take from an import, and sees that it is the same. */
    @Test
    void theReadmesImportsServeEverySnippet(@TempDir Path folder) throws IOException {
        Map<String, String> uses = new TreeMap<>();
        for (Path source : sources()) {
            Snippets snippets = new Snippets();
            snippets.read(read(source));
            for (Map.Entry<String, String> snippet : snippets.code().entrySet()) {
                String name = snippet.getKey().replace('-', '_');
                uses.put(
                        name,
                        "%s%s class %s {%n%s}"
                                .formatted(
                                        Manual.imports(),
                                        importsOnThePageOf(snippet.getKey()),
                                        name,
                                        usesOfImports(snippet.getValue(), source)));
            }
        }
        assertThat(uses.get("game_definition")).contains("Vec3.class");
        Manual.compile(uses, folder);
    }

    @Test
    void theArchitecturePageNamesOnlyPackagesAndClassesThatExist() throws IOException {
        String page = read(ROOT.resolve("docs/architecture.md"));
        Set<String> classes = new TreeSet<>();
        for (String module : List.of("simnet", "runtime", "testkit")) {
            Set<String> packages = new TreeSet<>();
            for (Path source : filesUnder(ROOT.resolve(module).resolve("src/main/java"), ".java")) {
                classes.add(source.getFileName().toString().replace(".java", ""));
                packages.addAll(matches("/internal/(\\w+)/", source.toString().replace('\\', '/')));
            }
            String table = matches("(?s)### " + module + "\\n(.*?)\\n#", page).get(0);
            assertThat(matches("`([a-z]+)`", table)).as(module).isNotEmpty().isSubsetOf(packages);
        }
        assertThat(matches("`([A-Z]\\w+)`", page)).isNotEmpty().allMatch(classes::contains, "is a class");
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

    /** Fields that compile only if each imported type in the code has its meaning. Static imports are checked here. */
    private static String usesOfImports(String code, Path source) throws IOException {
        List<String> names = matches("(?<![.\\w])(\\w+)", code.replaceAll("\".*?\"|//.*", ""));
        List<String> imported = new ArrayList<>(matches("(?m)^import (.*);", read(source)));
        // A test in one of the API's own packages needs no import for the rest of it.
        String home = matches("(?m)^package (.*);", read(source)).get(0);
        Path api = Path.of(source.getParent().toString().replace('\\', '/').replace("/test/", "/main/"));
        names.stream()
                .filter(name -> Character.isUpperCase(name.charAt(0)) && Files.exists(api.resolve(name + ".java")))
                .forEach(name -> imported.add(home + "." + name));

        StringBuilder fields = new StringBuilder();
        for (String full : new TreeSet<>(imported)) {
            String name = full.substring(full.lastIndexOf('.') + 1);
            if (!names.contains(name) || full.contains("io.netty.") || isASample(full)) {
                continue;
            }
            if (full.startsWith("static ")) {
                assertThat(Manual.imports()).containsAnyOf(full + ";", full.replaceFirst("\\w+$", "*;"));
            } else {
                fields.append("Class<%s> a%s = %s.class;%n".formatted(full, name, name));
            }
        }
        return fields.toString();
    }

    /** Whether an import is of the specs' or the tests' own games, in whose place readers have theirs. */
    private static boolean isASample(String imported) {
        String type = imported.replaceAll("^static |(?<=\\.[A-Z]\\w{0,99})\\..*", "");
        return type.startsWith("dev.replicheck.")
                && Stream.of("simnet", "runtime", "testkit")
                        .map(module -> ROOT.resolve(module + "/src/main/java/" + type.replace('.', '/') + ".java"))
                        .noneMatch(Files::exists);
    }

    /** A page names an import of its own where two types have one name. */
    private static String importsOnThePageOf(String snippet) throws IOException {
        for (Path page : pages()) {
            if (read(page).contains("<!-- snippet: " + snippet + " -->")) {
                return String.join("\n", matches("`(import [\\w.*]+;)`", read(page)));
            }
        }
        throw new AssertionError("No page shows the snippet " + snippet);
    }

    private static List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String module : List.of("simnet", "runtime", "testkit", "specs", "libraries", "ci")) {
            sources.addAll(filesUnder(ROOT.resolve(module).resolve("src"), ".java"));
        }
        return sources;
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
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
}
