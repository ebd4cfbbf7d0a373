package dev.replicheck.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchListener;
import dev.replicheck.testkit.internal.search.SearchResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Runs searches inside a test, with their files in a temporary folder. */
abstract class Searches {
    final List<String> said = new ArrayList<>();
    final List<Long> seeds = new ArrayList<>();

    @TempDir
    Path output;

    TestId id;

    @BeforeEach
    void name(TestInfo test) {
        id = new TestId(
                test.getTestClass().orElseThrow(),
                test.getTestMethod().orElseThrow().getName());
    }

    /** Settings are written as {@code "seeds=3 shrink=0"}. */
    static Map<String, String> properties(String settings) {
        Map<String, String> properties = new TreeMap<>();
        for (String setting : settings.split(" ", -1)) {
            if (!setting.isEmpty()) {
                String[] parts = setting.split("=", 2);
                properties.put(parts[0].contains(".") ? parts[0] : Settings.PREFIX + parts[0], parts[1]);
            }
        }
        return properties;
    }

    SearchResult search(String settings, Trial.Body body) {
        SearchListener listener = new SearchListener() {
            @Override
            public void seedRan(TestId test, long seed, String failure) {
                seeds.add(seed);
            }

            @Override
            public void say(String line) {
                said.add(line);
            }
        };
        return Search.run(
                id, Settings.of(properties(settings)).with(Settings.OUTPUT, output.toString()), listener, body);
    }

    void passes(String settings, Trial.Body body) {
        List<Finding> findings = search(settings, body).findings();
        if (!findings.isEmpty()) {
            throw findings.get(0).error();
        }
    }

    Finding finding(String settings, Trial.Body body) {
        List<Finding> findings = search(settings, body).findings();
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    String report(Trial.Body body) {
        return finding("", body).error().getMessage();
    }

    /** Forgets the last failure, so that the next search starts from its seeds. */
    void forgetLastFailure() throws IOException {
        Files.deleteIfExists(output.resolve(id.folder()).resolve("last-failure.json"));
    }
}
