package dev.replicheck.runtime.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.math.Quat;
import dev.replicheck.runtime.math.Vec3;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Values end up in stored records, so their bytes must never change. */
class ValueCodecTest {
    enum Item {
        ORE
    }

    record Stack(Item item, int count) {
        Stack {
            if (count < 1) {
                throw new IllegalArgumentException("an empty stack");
            }
        }
    }

    record Box<T>(T content) {}

    record Shelf(List<Box<Short>> boxes) {}

    record Nothing() {}

    record Nothings(List<Nothing> all) {}

    record Tree(List<Tree> children) {}

    record Timer(Duration left) {}

    record Point(float x, float y, float z) {}

    /** Keeps another number than it is given, and gives the first back. */
    record Price(int coins) {
        Price {
            coins *= 100;
        }

        @Override
        public int coins() {
            return coins / 100;
        }
    }

    static Stream<Arguments> encodings() {
        return Stream.of(
                arguments(true, "01"),
                arguments((byte) -2, "fe"),
                arguments((short) 0x0102, "0201"),
                arguments('€', "ac20"),
                arguments(-2, "feffffff"),
                arguments(0x0102030405060708L, "0807060504030201"),
                arguments(-0f, "00000080"),
                arguments(1d, "000000000000f03f"),
                arguments("", "0100"),
                arguments("a€😀", "0900 61 e282ac f09f9880"),
                arguments("\uFFFD", "0400 efbfbd"),
                arguments(new byte[] {1, 2}, "02 0102"),
                arguments(new UUID(1, 2), "0100000000000000 0200000000000000"),
                arguments(new EntityId(-1), "ffffffffffffffff"),
                arguments(new Vec3(1, 2, 0), "0000803f 00000040 00000000"),
                arguments("why?", "0500 7768793f"),
                arguments((short) -2, "feff"),
                arguments(0x80000000L, "0000008000000000"),
                arguments(new Price(3), "03000000"),
                arguments(Quat.IDENTITY, "00000000 00000000 00000000 0000803f"),
                arguments(new Stack(Item.ORE, 12), "0400 4f5245 0c000000"),
                arguments(new Shelf(List.of(new Box<>((short) 1), new Box<>((short) 2))), "02 0100 0200"),
                arguments(new Nothings(List.of(new Nothing(), new Nothing())), "02 00 00"));
    }

    @ParameterizedTest
    @MethodSource("encodings")
    void aValueHasTheseBytesAndComesBackEqual(Object value, String bytes) {
        assertThat(encode(value)).isEqualTo(hex(bytes));
        assertThat(typeOf(value.getClass()).decode(hex(bytes))).isEqualTo(value);
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                arguments(Boolean.class, "02", "A boolean is 2"),
                arguments(Integer.class, "010203", "4 bytes are needed at byte 0 and 3 remain"),
                arguments(Byte.class, "0102", "1 bytes are left over"),
                arguments(String.class, "0000", "A string is null"),
                arguments(String.class, "0300 c080", "not valid UTF-8"),
                arguments(String.class, "0400 eda080", "not valid UTF-8"),
                arguments(byte[].class, "ffffffffffffffffffff01", "more than 10 bytes"),
                arguments(Item.class, "0200 58", "Item has no constant X"),
                arguments(Stack.class, "0400 4f5245 00000000", "an empty stack"),
                arguments(Nothings.class, "ffffffff07", "cut short"),
                arguments(Tree.class, "01".repeat(50_000), "nested more than 32 levels"));
    }

    @ParameterizedTest(name = "{0}: {2}")
    @MethodSource("refusals")
    void badBytesAreRefusedWithTheReason(Class<?> type, String bytes, String reason) {
        assertThatThrownBy(() -> typeOf(type).decode(hex(bytes)))
                .isInstanceOf(MalformedDataException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"0, 00", "127, 7f", "128, 8001", "16384, 808001", "-1, ffffffffffffffffff01"})
    void aVariableNumberTakesSevenBitsAByte(long number, String bytes) {
        ByteWriter out = new ByteWriter();
        out.writeVarLong(number);

        assertThat(out.toByteArray()).isEqualTo(hex(bytes));
        assertThat(new ByteReader(hex(bytes)).readVarLong()).isEqualTo(number);
    }

    @Test
    void aReaderOfARangeSeesNothingOutsideIt() {
        byte[] bytes = hex("ff 01020304 80 01");
        ByteReader in = new ByteReader(bytes, 1, 5);

        assertThat(in.readInt()).isEqualTo(0x04030201);
        assertThatThrownBy(in::readVarLong).hasMessageContaining("cut short");
        assertThatThrownBy(() -> new ByteReader(bytes, 1, 3).readInt()).hasMessageContaining("at byte 0 and 3 remain");
        assertThatThrownBy(() -> new ByteReader(bytes, 1, 3).requireEnd()).hasMessageEndingWith("after byte 0");
        assertThatThrownBy(() -> new ByteReader(bytes, 1, 1).readBytes()).hasMessageContaining("cut short");
        assertThatThrownBy(() -> new ByteReader(bytes, 1, 7)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void aVectorHasTheShapeOfARecordOfThreeFloats() {
        assertThat(typeOf(Vec3.class).shape().parts())
                .isEqualTo(typeOf(Point.class).shape().parts());
    }

    @Test
    void everyNanHasTheSameBytes() {
        assertThat(encode(Float.intBitsToFloat(0x7fc00001))).isEqualTo(encode(Float.NaN));
        assertThat(encode(Double.longBitsToDouble(0x7ff8000000000001L))).isEqualTo(encode(Double.NaN));
    }

    @Test
    void aValueTakesAtMost65535Bytes() {
        assertThat(encode("a".repeat(65_533))).hasSize(65_535);
        assertThatThrownBy(() -> encode("a".repeat(65_534))).isInstanceOf(ValueTooLargeException.class);
        assertThatThrownBy(() -> encode("€".repeat(30_000))).isInstanceOf(ValueTooLargeException.class);
    }

    @Test
    void whatIsTooDeepToReadCannotBeWritten() {
        assertThat(typeOf(Tree.class).decode(encode(tree(16)))).isEqualTo(tree(16));
        assertThatThrownBy(() -> encode(tree(17))).isInstanceOf(ValueTooLargeException.class);
    }

    @Test
    void whatWouldComeBackDifferentCannotBeWritten() {
        assertThatThrownBy(() -> encode("a\uD83D")).hasMessageContaining("half of a surrogate pair at index 1");
        assertThatThrownBy(() -> encode(new Stack(null, 1))).hasMessageContaining("Stack.item is null");
    }

    @Test
    void aPartWithoutACodecIsNamedUntilOneIsRegistered() {
        assertThatThrownBy(() -> typeOf(Timer.class)).hasMessageStartingWith("Duration has no codec");

        ValueTypes types = new ValueTypes();
        types.register(
                Duration.class,
                Codec.of((span, out) -> out.writeVarLong(span.toMillis()), in -> Duration.ofMillis(in.readVarLong())));
        assertThat(types.of(TypeRef.of(Timer.class)).decode(hex("05"))).isEqualTo(new Timer(Duration.ofMillis(5)));
    }

    private static Tree tree(int height) {
        return new Tree(height == 1 ? List.of() : List.of(tree(height - 1)));
    }

    private static byte[] encode(Object value) {
        return typeOf(value.getClass()).encode(value);
    }

    private static ValueType<Object> typeOf(Class<?> type) {
        return new ValueTypes().of(TypeRef.of(type));
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
