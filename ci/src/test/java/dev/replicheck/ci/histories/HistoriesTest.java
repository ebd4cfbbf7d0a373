package dev.replicheck.ci.histories;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoriesTest {
    private static final String HEADER = "client|called|returned|operation|key|argument|result\n";
    private static final String REGISTER = HEADER + """
            0|0|1|read|r||nil
            0|2|?|write|r|4|?
            1|3|4|cas|r|4 5|true
            1|5|6|read|r||5
            """;
    private static final String TEXTS = HEADER + """
            0|0|3|append|a|x |
            1|1|2|append|a|y|
            1|4|5|get|b||
            0|6|7|get|a||x y
            0|8|9|append|a|unseen|
            0|10|11|put|a|z|
            1|12|13|get|a||z
            """;

    @TempDir
    Path folder;

    @Test
    void theVerdictComesFromTheContentAndOnlyTheModelFromTheName() throws IOException {
        assertThat(judge("etcd-1.invalid.tsv", REGISTER)).isEqualTo("0 etcd-1.invalid.tsv valid");
        assertThat(judge("etcd-1.valid.tsv", REGISTER.replace("||5", "||4"))).isEqualTo("0 etcd-1.valid.tsv invalid");
        assertThat(judge("kv-1", TEXTS)).isEqualTo("0 kv-1 valid");
        assertThat(judge("kv-1", TEXTS.replace("||x y", "||yx "))).isEqualTo("0 kv-1 valid");
        assertThat(judge("kv-1", TEXTS.replace("||x y", "||y"))).isEqualTo("0 kv-1 invalid");
        assertThat(judge("kv-1", TEXTS.replace("put|a|z", "append|a|z"))).isEqualTo("0 kv-1 invalid");
    }

    @Test
    void aFileReadsTheSameHoweverItWasSaved() throws IOException {
        for (String saved : List.of(
                "\uFEFF" + TEXTS.replace("\n", "\r\n"),
                "\n" + TEXTS.replace("\n", "\n||||||\n\n"),
                TEXTS.replaceAll("\\|+\n", "\n"),
                TEXTS.replaceAll("[^|\n]+", "\"$0\""),
                TEXTS.replaceAll("(?m)^(\\w+)\\|(\\w+)", "$2|$1").replace("client", " Client "))) {
            assertThat(judge("kv-1", saved)).isEqualTo("0 kv-1 valid");
            assertThat(judge("kv-1", saved.replace("x y", "y"))).isEqualTo("0 kv-1 invalid");
        }
    }

    @Test
    void aBadLineIsRefusedByItsNumber() throws IOException {
        assertThat(refusal("x|7|eight|read|r||5")).isEqualTo("returned must be a whole number, but is \"eight\"");
        assertThat(refusal("x|8|7|read|r||5")).isEqualTo("it returned at 7, before its call at 8");
        assertThat(refusal("x|7|?|read|r||5")).isEqualTo("it never returned, but has the result \"5\"");
        assertThat(refusal("x|7|8|get|r||5")).isEqualTo("the operation must be read, write or cas, but is \"get\"");
        assertThat(refusal("x|7|8|read|r")).isEqualTo("a value must be a whole number or nil, but is \"\"");
        assertThat(refusal("x|7|8|cas|r|5|true")).isEqualTo("cas takes two values, but has \"5\"");
        assertThat(refusal("x|7|8|cas|r|5 6|ok")).isEqualTo("cas answers true, false or ?, not \"ok\"");
        assertThat(refusal("x|7|8|write|r|5|fail")).isEqualTo("write has no result, but here it has \"fail\"");
        assertThat(refusal("x|7|8|read|s||5")).isEqualTo("there is one register, \"r\", and no \"s\"");
        assertThat(refusal("x|7|8|read|r||5|6")).isEqualTo("it has 8 cells, but the header has 7");
    }

    @Test
    void aBadFileIsRefusedAndTheOthersAreStillJudged() throws IOException {
        assertThat(judge("kv-1", HEADER)).startsWith("2 ").endsWith("it has no operations");
        assertThat(judge("kv-1", TEXTS.replace('|', ','))).contains("line 1: the header must name \"client\"");
        assertThat(judge("other", TEXTS)).contains("its name must start with etcd- or kv-");
        assertThat(run(Files.writeString(folder.resolve("kv-2"), TEXTS, UTF_16)))
                .endsWith("save it as UTF-8");
        assertThat(run(folder.resolve("kv-missing"), save("kv-3", TEXTS)))
                .startsWith("2 ")
                .contains("kv-missing: it is not a file that can be read", "kv-3 valid");
    }

    private String refusal(String line) throws IOException {
        String said = judge("etcd-1", REGISTER + line);
        assertThat(said).startsWith("2 ").contains("etcd-1: line 6: ");
        return said.replaceFirst(".*line 6: ", "");
    }

    private String judge(String name, String table) throws IOException {
        return run(save(name, table));
    }

    private Path save(String name, String table) throws IOException {
        return Files.writeString(folder.resolve(name), table.replace('|', '\t'));
    }

    /** The exit status, and then all that was printed. */
    private static String run(Path... files) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(bytes, true, UTF_8);
        int status = Histories.run(Stream.of(files).map(Path::toString).toList(), out, out);
        return status + " " + bytes.toString(UTF_8).strip();
    }
}
