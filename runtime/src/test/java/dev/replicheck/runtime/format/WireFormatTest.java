package dev.replicheck.runtime.format;

import static dev.replicheck.runtime.format.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The bytes that released nodes speak. A change that fails here needs a new protocol number. */
class WireFormatTest {
    private static final Map<String, byte[]> FRAMES = Samples.read("wire-21.txt");

    static Stream<Named<Message>> messages() {
        return SampleMessages.all().stream().map(message -> Named.of(nameOf(message), message));
    }

    @ParameterizedTest
    @MethodSource("messages")
    void everyMessageHasItsCheckedInBytes(Message message) {
        byte[] frame = Wire.frame(message);
        assertThat(FRAMES.get(nameOf(message)))
                .as(
                        "wire-21.txt needs the line:%n%s %s%n",
                        nameOf(message), HexFormat.of().formatHex(frame))
                .isEqualTo(frame);

        ByteReader in = new ByteReader(frame);
        assertThat(in.readInt()).isEqualTo(in.remaining());
        assertThat(Wire.read(in)).usingRecursiveComparison().isEqualTo(message);
    }

    @Test
    void everyTypeOfMessageHasASample() {
        List<Class<?>> types = Arrays.stream(Message.class.getPermittedSubclasses())
                .flatMap(family -> Arrays.stream(family.getPermittedSubclasses()))
                .toList();

        assertThat(SampleMessages.all()).<Class<?>>map(Message::getClass).containsExactlyInAnyOrderElementsOf(types);
    }

    @ParameterizedTest
    @CsvSource({
        "ff, Unknown message tag 255",
        "18, Unknown message tag 24",
        "00 00, 1 bytes are left over",
        "03 c8000000 13000000 ffff, Protocol 19 is not accepted: the accepted range is 20 to 21",
        "03 c8000000 16000000, Protocol 22 is not accepted: the accepted range is 20 to 21",
        "03 15000000 ffff, 'the one that dialled runs 0.1.0, and the one that answered 0.2.0'",
        "02 d8270000, 'the one that dialled runs 1.2.0, and the one that answered 0.2.0'",
        "02 c8000000 14000000, Protocol 20 is not accepted: the accepted range is 21 to 21",
        "59 ffffffff07, The data is cut short: 2147483647 bytes are needed"
    })
    void aRefusedMessageSaysWhy(String body, String reason) {
        assertThatThrownBy(() -> Wire.read(new ByteReader(hex(body))))
                .isInstanceOf(MalformedDataException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aMapBodyHasTheDocumentedBytes() {
        Bytes one = new Bytes(hex("01000000"));

        assertThat(MapBody.of(Map.of(one, hex("0200 61"))).encode())
                .isEqualTo(hex("01 01 01000000 01 0400 01000000 0300 0200 61"));
        assertThat(new MapBody(false, List.of(new MapBody.Change(one, null))).encode())
                .isEqualTo(hex("01 00 01000000 02 0400 01000000"));
    }

    @ParameterizedTest
    @CsvSource({
        "02 01 00000000, 'format version 2, and this release reads 1'",
        "01 02 00000000, unknown flags",
        "01 01 ffffff7f, claims 2147483647 entries in 0 bytes",
        "01 01 ffffffff, claims -1 entries",
        "01 01 01000000 03 0000, unknown operation 3",
        "01 01 01000000 02 ffff 00, 65535 bytes are needed"
    })
    void aRefusedMapBodySaysWhy(String body, String reason) {
        assertThatThrownBy(() -> MapBody.decode(hex(body)))
                .isInstanceOf(MalformedDataException.class)
                .hasMessageContaining(reason);
    }

    private static String nameOf(Message message) {
        return message.getClass().getSimpleName();
    }
}
