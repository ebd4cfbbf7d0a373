package dev.replicheck.testkit.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanFileTest {
    private static final Path SAMPLE = Path.of("src/test/resources/plans/version-1.json");

    @TempDir
    Path folder;

    private PlanFile read(String text) throws IOException {
        return PlanFile.read(Files.writeString(folder.resolve("plan.json"), text));
    }

    @Test
    void versionOneOpensAndIsWrittenBackAsItWas() throws IOException {
        PlanFile file = PlanFile.read(SAMPLE);

        assertThat(file.plan().seed()).isEqualTo(0x8f3a61c2d09b7e44L);
        assertThat(file.plan().steps().get(1).trigger())
                .isEqualTo(new Trigger(1_500_000_000L, new Trigger.Moment("write", "bag", 2, 250_000)));
        assertThat(file.toJson()).isEqualTo(Files.readString(SAMPLE));
    }

    @Test
    void versionTwoAlsoSaysWhenExplorationsEnd() throws IOException {
        Path sample = SAMPLE.resolveSibling("version-2.json");
        PlanFile file = PlanFile.read(sample);

        assertThat(file.plan().ends()).isEqualTo(Map.of(0, 100_000_000L, 2, 0L));
        assertThat(file.toJson()).isEqualTo(Files.readString(sample));
        assertThat(PlanSource.of(file.plan()))
                .containsSubsequence(
                        "give", "endAt(\"100ms\")", "nextExploration", "nextExploration", "endAt(\"0s\");");
        assertThatThrownBy(() -> read(Files.readString(sample).replace("\"2\":", "\"last\":")))
                .hasMessageContaining("\"last\" is not an exploration's number");
    }

    @Test
    void versionThreeAlsoSaysOnWhichJdkItsProgramsRan() throws IOException {
        Path sample = SAMPLE.resolveSibling("version-3.json");
        PlanFile file = PlanFile.read(sample);

        assertThat(file.toJson()).isEqualTo(Files.readString(sample));
        assertThat(PlanSource.of(file.plan())).contains(".onJdk(17)");
    }

    @Test
    void aFileAsWindowsSavesItReadsTheSame() throws IOException {
        String text = "\ufeff\r\n" + Files.readString(SAMPLE).replace("\n", "\r\n") + "\r\n";

        assertThat(read(text)).isEqualTo(PlanFile.read(SAMPLE));
        assertThat(PlanFile.read(Files.writeString(folder.resolve("wide.json"), text, StandardCharsets.UTF_16LE)))
                .isEqualTo(PlanFile.read(SAMPLE));
    }

    @Test
    void everyCutOfAFileIsRefusedByName() throws IOException {
        String whole = Files.readString(SAMPLE).strip();
        for (int length = 0; length < whole.length(); length += 7) {
            String cut = whole.substring(0, length);
            assertThatThrownBy(() -> read(cut))
                    .isInstanceOf(PlanMismatch.class)
                    .hasMessageContaining("plan.json: it is");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version": 1     | "version": 4   | it has version 4, and this Replicheck reads up to 3
            replicheck-plan  | lock-file      | it is not a Replicheck plan
            8f3a61c2d09b7e44 | xyz            | "xyz" is not a seed
            "16ms"           | "soon"         | in step 1, "soon" is not a span of time
            "plus"           | "pluss"        | in step 2, "pluss" is not one of
            "occurrence":2   | "occurrence":0 | in step 2, "occurrence" is missing or is not a fitting whole number
            "00ff"           | "0g"           | in step 1, not a hexadecimal digit
            [1,"ore"         | [1.5,"ore"     | in step 1, 1.5 is not a value that a plan can hold
            [3,4]            | 3              | "alice->gateway-1" is missing or is not a list
            """)
    void aWrongFileIsRefusedWithTheReason(String right, String wrong, String reason) {
        assertThatThrownBy(() -> read(Files.readString(SAMPLE).replace(right, wrong)))
                .isInstanceOf(PlanMismatch.class)
                .hasMessageContaining("plan.json: " + reason);
    }

    @Test
    void deepNestingAndMissingFilesAreRefused() {
        assertThatThrownBy(() -> read("[".repeat(100_000)))
                .isInstanceOf(PlanMismatch.class)
                .hasMessageContaining("nesting depth");
        assertThatThrownBy(() -> PlanFile.read(folder.resolve("gone.json")))
                .hasMessageEndingWith("gone.json: there is no such file.");
    }

    @Test
    void aPlanCannotConstructAClassThatIsNotARecord() {
        Value file = new Value.Compound(
                "java.io.FileOutputStream",
                List.of(new Value.Scalar(folder.resolve("made").toString())));

        assertThatThrownBy(() -> new Arguments().decode(file)).hasMessage("java.io.FileOutputStream is not a record");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aRegisteredCodecStoresOtherTypes() {
        Arguments arguments = new Arguments();
        arguments.addCodec(new Arguments.Codec() {
            @Override
            public byte[] encode(Object value) {
                return value instanceof BitSet bits ? bits.toByteArray() : null;
            }

            @Override
            public Object decode(Class<?> type, byte[] bytes) {
                return type == BitSet.class ? BitSet.valueOf(bytes) : null;
            }
        });
        BitSet bits = BitSet.valueOf(new long[] {5});

        Value stored = arguments.encode(bits);

        assertThat(arguments.decode(stored)).isEqualTo(bits);
        assertThatThrownBy(() -> new Arguments().decode(stored))
                .hasMessage("no codec is registered for java.util.BitSet");
    }
}
