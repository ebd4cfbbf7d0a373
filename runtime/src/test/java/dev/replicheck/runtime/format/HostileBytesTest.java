package dev.replicheck.runtime.format;

import static dev.replicheck.runtime.format.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.codec.ByteReader;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Every decoder refuses bad bytes with a reason, throws nothing else, and allocates in proportion to its input. */
class HostileBytesTest {
    /** Large and negative lengths, in each of the ways that the formats write one. */
    private static final List<String> LENGTHS =
            List.of("ffff", "00000001", "ffffff7f", "ffffffff", "80808008", "ffffffff07", "ffffffffffffffffff01");

    record Input(Decoder<?> decoder, byte[] bytes) {
        boolean isAccepted() {
            return decoder.accepts(bytes);
        }

        Input splice(int at, int dropped, byte[] inserted) {
            int start = at % (bytes.length + 1);
            int end = Math.min(bytes.length, start + dropped);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            out.write(bytes, 0, start);
            out.writeBytes(inserted);
            out.write(bytes, end, bytes.length - end);
            return new Input(decoder, out.toByteArray());
        }

        @Override
        public String toString() {
            return decoder + " " + HexFormat.of().formatHex(bytes);
        }
    }

    @Property(seed = "1")
    void validBytesAreAcceptedAndEveryCutOfThemIsRefused(@ForAll("valid") Input valid) {
        assertThat(valid.isAccepted()).isTrue();
        for (int length = 0; length < valid.bytes().length; length++) {
            assertThat(valid.decoder().accepts(Arrays.copyOf(valid.bytes(), length)))
                    .as("the first %d bytes are accepted", length)
                    .isFalse();
        }
    }

    @Property(seed = "2")
    void bytesAfterTheEndAreRefused(@ForAll("valid") Input valid) {
        assertThat(valid.splice(valid.bytes().length, 0, new byte[1]).isAccepted())
                .isFalse();
    }

    @Property(seed = "3")
    void aHugeLengthAtAnyPlaceCostsNoMemory(@ForAll("valid") Input valid) {
        for (int at = 0; at < valid.bytes().length; at++) {
            for (String length : LENGTHS) {
                Input oversized = valid.splice(at, 1, hex(length));
                assertThatCode(oversized::isAccepted).as("%s", oversized).doesNotThrowAnyException();
            }
        }
    }

    @Property(seed = "4", tries = 3000, edgeCases = EdgeCasesMode.NONE)
    @StatisticsReport(onFailureOnly = true)
    void mutatedBytesAreRefusedOrMeanSomething(@ForAll("mutated") Input mutated) {
        Statistics.collect(mutated.isAccepted());
        Statistics.coverage(outcomes -> {
            outcomes.check(true).percentage(share -> share > 5);
            outcomes.check(false).percentage(share -> share > 5);
        });
    }

    @Example
    void aDecoderThatTrustsALengthIsCaught() {
        Decoder<byte[]> trusting =
                new Decoder<>("trusting", bytes -> new byte[new ByteReader(bytes).readInt()], it -> it, List.of());

        assertThatThrownBy(() -> trusting.accepts(hex("00000001"))).hasMessageContaining("did not check");
    }

    @Provide
    Arbitrary<Input> valid() {
        return Arbitraries.of(Decoder.ALL.stream()
                .flatMap(decoder -> decoder.validInputs().stream().map(bytes -> new Input(decoder, bytes)))
                .toList());
    }

    @Provide
    Arbitrary<Input> mutated() {
        Arbitrary<Input> evenly = Arbitraries.of(Decoder.ALL)
                .flatMap(decoder -> Arbitraries.of(decoder.validInputs()).map(bytes -> new Input(decoder, bytes)));
        return Arbitraries.oneOf(List.of(spliced(evenly), spliced(spliced(evenly))));
    }

    private static Arbitrary<Input> spliced(Arbitrary<Input> inputs) {
        return Combinators.combine(
                        inputs,
                        Arbitraries.integers().between(0, 400),
                        Arbitraries.integers().between(0, 2),
                        Arbitraries.bytes().array(byte[].class).ofMaxSize(2))
                .as(Input::splice);
    }
}
