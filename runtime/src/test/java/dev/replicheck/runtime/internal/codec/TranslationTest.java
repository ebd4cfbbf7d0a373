package dev.replicheck.runtime.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TranslationTest {
    record Colour(int rgb) {}

    record OldTree(String name, Colour colour, List<OldTree> children) {}

    record NewTree(List<NewTree> children, Colour colour, long age, String name) {}

    record Item(int id) {}

    record WornItem(int id, int wear) {}

    record Items(List<Item> all) {}

    record WornItems(List<WornItem> all) {}

    private final ValueTypes types = new ValueTypes();

    @Test
    void aRecordThatHoldsItselfAndACustomTypeIsTranslatedAtEveryLevel() {
        types.register(
                Colour.class,
                Codec.of((colour, out) -> out.writeVarLong(colour.rgb()), in -> new Colour((int) in.readVarLong())));
        ValueType<Object> old = types.of(TypeRef.of(OldTree.class));
        byte[] bytes = old.encode(
                new OldTree("oak", new Colour(70_000), List.of(new OldTree("twig", new Colour(1), List.of()))));

        Object read = types.of(TypeRef.of(NewTree.class))
                .as(Shape.parse(old.shape().toString()))
                .decode(bytes);

        assertThat(read)
                .isEqualTo(new NewTree(
                        List.of(new NewTree(List.of(), new Colour(1), 0, "twig")), new Colour(70_000), 0, "oak"));
    }

    /** Before the write, the items 1, 2 and 3 have the wear 10, 20 and 30. */
    @ParameterizedTest
    @CsvSource({
        "3 1 2, 30 10 20",
        "2 3, 20 30",
        "1 7 3, 10 20 30",
        "4 1 2 3, 0 10 20 30",
        "1 7, 10 20",
        "2 2 3, 10 20 30"
    })
    void anElementKeepsWhatTheWriterDoesNotKnowAsItMovesOrChanges(String ids, String wear) {
        ValueType<Object> plain = types.of(TypeRef.of(Items.class));
        ValueType<Object> worn = types.of(TypeRef.of(WornItems.class));
        byte[] before =
                worn.encode(new WornItems(List.of(new WornItem(1, 10), new WornItem(2, 20), new WornItem(3, 30))));
        byte[] written =
                plain.encode(new Items(numbers(ids).stream().map(Item::new).toList()));

        WornItems after = (WornItems)
                worn.decode(Translation.partial(plain.shape(), worn.shape()).replacing(written, before));

        assertThat(after.all()).extracting(WornItem::id).isEqualTo(numbers(ids));
        assertThat(after.all()).extracting(WornItem::wear).isEqualTo(numbers(wear));
    }

    @Test
    void aNumberIsNeverRoundedOrWrapped() {
        assertThat(convert(Float.NaN, Double.class)).isEqualTo(Double.NaN);
        assertThat(convert(-128L, Byte.class)).isEqualTo((byte) -128);
        Map.<Object, Class<?>>of(
                        128,
                        Byte.class,
                        0.1,
                        Float.class,
                        0.5f,
                        Long.class,
                        Float.NaN,
                        Integer.class,
                        Long.MAX_VALUE,
                        Double.class,
                        1e300,
                        Float.class,
                        0x1p63,
                        Long.class)
                .forEach((value, type) ->
                        assertThatThrownBy(() -> convert(value, type)).isInstanceOf(UntranslatableException.class));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "S(a: Integer, b: String) | T(a: Integer) |",
                "S(a: Integer, c: Long) | S(a: Integer, ~b: Long) |",
                "enum E(B, A, C) | enum E(A, B) |",
                "S(a: List<S(b: Long)>) | S(a: List<S(b: Float)>) | in a, in b, the type differs",
                "S(a: Integer, c: custom(C)) | S(a: Integer) | only one build has c",
                "custom(A) | custom(B) | the type differs",
                "enum E(A, C) | enum E(A, B) | B went as C came"
            })
    void onlyATrueConflictIsOne(String ours, String theirs, String conflict) {
        String found = ShapeChanges.conflict(Shape.parse(ours), Shape.parse(theirs), Demand.SIDE_BY_SIDE);

        assertThat(String.valueOf(found)).startsWith(String.valueOf(conflict));
        assertThat(Shape.parse(theirs)).hasToString(theirs);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Intger", "List<Integer", "S(a Integer)", "S(a: ^1)", "^0", "custom(A", "Long Long"})
    void nonsenseIsNoShape(String text) {
        assertThatThrownBy(() -> Shape.parse(text)).isInstanceOf(MalformedDataException.class);
    }

    @Test
    void neitherAShapeNorAValueNestsWithoutEnd() {
        Shape endless = Shape.parse("S(a: Byte, next: ^0)");

        assertThatThrownBy(() -> Shape.parse("List<".repeat(100_000))).hasMessageContaining("nested more than");
        assertThatThrownBy(() ->
                        Translation.whole(Shape.parse("S(a: Byte)"), endless).apply(new byte[1]))
                .hasMessageContaining("nested more than");
    }

    private Object convert(Object value, Class<?> type) {
        ValueType<Object> from = types.of(TypeRef.of(value.getClass()));
        return types.of(TypeRef.of(type)).as(from.shape()).decode(from.encode(value));
    }

    private static List<Integer> numbers(String text) {
        return Arrays.stream(text.split(" ")).map(Integer::valueOf).toList();
    }
}
