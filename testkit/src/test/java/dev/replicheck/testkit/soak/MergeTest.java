package dev.replicheck.testkit.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeTest {
    @TempDir
    Path root;

    @Test
    void shardsAddUpAndTheShortestPlanOfACauseIsKept() throws IOException {
        shard("one", json -> json);
        Path two = shard("two", json -> json.replace("[ 1 ]", "[ 2 ]").replace("\"steps\" : 2", "\"steps\" : 1"));
        Cause cause = new ResultFolder(two).read().causes().get(0);
        Files.writeString(Files.createDirectories(two.resolve(cause.folder())).resolve("plan.json"), "the shorter");

        Command merge = merge();

        assertThat(merge.code()).isEqualTo(1);
        assertThat(merge.printed())
                .contains("Series 1042, 2 of 2 shards: 96,422 seeds of 1 test in 1200s, 1 cause of failure.");
        assertThat(merged().read().causes()).extracting(Cause::seeds).containsExactly(6L);
        assertThat(merged().of(cause).resolve("plan.json")).hasContent("the shorter");
    }

    @Test
    void aMissingOrInterruptedShardFailsAMergeThatFoundNothing() throws IOException {
        shard("one", MergeTest::clean);
        Command missing = merge();
        assertThat(missing.code()).isEqualTo(1);
        assertThat(missing.printed()).contains("Missing: shard 2/2.");

        shard("two", json -> clean(json).replace("[ 1 ]", "[ 2 ]").replace("true", "false"));
        Command interrupted = merge();
        assertThat(interrupted.code()).isEqualTo(1);
        assertThat(interrupted.printed()).contains("At least one shard was cut short.");

        shard("two", json -> clean(json).replace("[ 1 ]", "[ 2 ]"));
        assertThat(merge().code()).isZero();
    }

    @Test
    void aChecksNameAndItsReportStayTextInTheSummary() throws IOException {
        shard("one", json -> json);

        merge();

        assertThat(merged().summary()).content().contains("| ore \\| \\<b\\>gems\\</b\\> |", "````\nexpected ``` but");
    }

    @Test
    void aFileSavedWithAByteOrderMarkAndWindowsLineEndsReadsTheSame() throws IOException {
        Path plain = shard("one", json -> json);
        Path windows = shard("two", json -> "\uFEFF" + json.replace("\n", "\r\n") + "\r\n");

        assertThat(new ResultFolder(windows).read()).isEqualTo(new ResultFolder(plain).read());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "1042"          | "1043"        | which is of series 1043 in 2 shards
            "seconds"       | "seconds"     | Shard 1 is in both
            [ 1 ]           | [ 3 ]         | there is no shard [3] of 2
            "version" : 1   | "version" : 2 | it has version 2, and this Replicheck reads 1
            replicheck-soak | other         | it is not the result of a soak
            } ]             | ''            | it is cut short or damaged
            "1042"          | null          | it is cut short or damaged
            """)
    void resultsThatDoNotFitAreRefusedByName(String text, String replacement, String complaint) throws IOException {
        shard("one", json -> json);
        Path two = shard("two", json -> json.replace(text, replacement));

        Command merge = merge();

        assertThat(merge.code()).isEqualTo(2);
        assertThat(merge.printed()).contains(complaint, two.toString());
        assertThat(merged().path()).doesNotExist();
    }

    @Test
    void aShardInTheOutputFolderIsMergedAndNotOverwritten() throws IOException {
        shard("merged", json -> json);
        shard("two", json -> clean(json).replace("[ 1 ]", "[ 2 ]"));

        assertThat(merge().printed()).contains("2 of 2 shards", "1 cause of failure");
    }

    private static String clean(String json) {
        return json.replaceFirst("(?s)\\[ \\{.*} ]", "[]");
    }

    private ResultFolder merged() {
        return new ResultFolder(root.resolve("merged"));
    }

    private Command merge() {
        return Command.run("merge", "--output", merged().path(), root);
    }

    private Path shard(String name, UnaryOperator<String> edit) throws IOException {
        Path folder = Files.createDirectories(root.resolve(name));
        try (InputStream sample = MergeTest.class.getResourceAsStream("soak-v1.json")) {
            Files.writeString(folder.resolve("soak.json"), edit.apply(new String(sample.readAllBytes(), UTF_8)));
        }
        return folder;
    }
}
