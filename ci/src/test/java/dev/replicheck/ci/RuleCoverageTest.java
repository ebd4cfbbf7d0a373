package dev.replicheck.ci;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.check.Invariant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Ties the ids in the manual to the tags on tests, both ways. */
class RuleCoverageTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern TABLE_ROW = Pattern.compile("^\\| ([A-Z]\\d+) \\|", Pattern.MULTILINE);
    private static final Pattern TAG =
            Pattern.compile("^ *@(?:[\\w.]+\\.)?Tag\\(\"([A-Y]\\d+)\"\\)", Pattern.MULTILINE);
    private static final Path PLANTED_FAULTS =
            ROOT.resolve("testkit/src/test/java/dev/replicheck/testkit/internal/planted/PlantedFault.java");
    private static final Pattern PLANTED_FAULT = Pattern.compile("[A-Z_]+\\(\\s*\"(I\\d+)\"");

    @Test
    void everyRuleAndFieldCaseHasASpec() throws IOException {
        Set<String> untested = new TreeSet<>(idsIn("rules.md"));
        untested.removeAll(tagsIn("specs"));

        assertThat(untested)
                .as("ids in docs/rules.md that no spec is tagged with")
                .isEmpty();
    }

    @Test
    void everyInvariantIsDocumentedAndHasATest() throws IOException {
        List<String> invariants =
                Stream.of(Invariant.values()).map(Invariant::id).toList();

        assertThat(idsIn("invariants.md")).isEqualTo(invariants);
        Set<String> tested = tagsIn("testkit", "specs");
        tested.addAll(matches(PLANTED_FAULT, PLANTED_FAULTS));
        assertThat(tested).containsAll(invariants);
    }

    @Test
    void everyTagIsAnIdInTheManual() throws IOException {
        Set<String> unknown = tagsIn("runtime", "testkit", "specs");
        unknown.removeAll(idsIn("rules.md"));
        unknown.removeAll(idsIn("invariants.md"));

        assertThat(unknown)
                .as("tags that name no rule, field case or invariant")
                .isEmpty();
    }

    private static List<String> idsIn(String page) throws IOException {
        List<String> ids = matches(TABLE_ROW, ROOT.resolve("docs").resolve(page));
        assertThat(ids).as("ids in %s", page).isNotEmpty().doesNotHaveDuplicates();
        return ids;
    }

    /** Reads only files that Surefire runs. The zoo's Z tags name bugs, not rules, and are left out. */
    private static Set<String> tagsIn(String... modules) throws IOException {
        List<Path> tests = new ArrayList<>();
        for (String module : modules) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve("src/test/java"))) {
                files.filter(file -> file.toString().endsWith("Test.java")).forEach(tests::add);
            }
        }
        Set<String> tags = new TreeSet<>();
        for (Path test : tests) {
            tags.addAll(matches(TAG, test));
        }
        return tags;
    }

    private static List<String> matches(Pattern pattern, Path file) throws IOException {
        return pattern.matcher(Files.readString(file))
                .results()
                .map(it -> it.group(1))
                .toList();
    }
}
