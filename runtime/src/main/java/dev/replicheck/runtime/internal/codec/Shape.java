package dev.replicheck.runtime.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.MalformedDataException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a value's bytes are laid out, with the names of its parts, so that a build without its classes can take it apart.
 * Two are equal if their texts are:
 *
 * <pre>
 * Integer                                  a built-in type
 * List&lt;String&gt;
 * enum Kind(SWORD, WAND/STAFF)             WAND was once called STAFF
 * Stack(item: Integer, ~wear: Float)       the build that wrote it only carried wear for another
 * Tree(children: List&lt;^0&gt;)                 the enclosing record; ^1 is the one around that
 * custom(Colour)                           only the game's own codec can read it
 * ?                                        from a record that was saved without shapes
 * </pre>
 */
public final class Shape {
    /** The shape of bytes that nothing describes. They are taken to be what the reader expects. */
    public static final Shape UNKNOWN = new Shape(Kind.UNKNOWN, "?", List.of(), null);

    /** The kinds of shape. */
    public enum Kind {
        BUILT_IN,
        LIST,
        ENUM,
        RECORD,
        ENCLOSING,
        CUSTOM,
        UNKNOWN
    }

    /**
     * A record's component, an enum's constant, or a list's element.
     *
     * @param carried whether the build that wrote it does not declare it
     * @param shape {@link #UNKNOWN} for a constant
     */
    public record Part(String name, List<String> formerly, boolean carried, Shape shape) implements Named {}

    private final Kind kind;
    private final String name;
    private final List<Part> parts;
    private final @Nullable Codec<?> codec;
    // Threads may each compute it, and all get the same.
    private @Nullable String text;

    Shape(Kind kind, String name, List<Part> parts, @Nullable Codec<?> codec) {
        this.kind = kind;
        this.name = name;
        this.parts = parts;
        this.codec = codec;
    }

    /** Returns the shape of what a codec of the game's writes. */
    public static Shape custom(String name, @Nullable Codec<?> codec) {
        return new Shape(Kind.CUSTOM, name, List.of(), codec);
    }

    public static Shape listOf(Shape element) {
        return new Shape(Kind.LIST, "List", List.of(new Part("", List.of(), false, element)), null);
    }

    public static Shape record(String name, List<Part> components) {
        return new Shape(Kind.RECORD, name, components, null);
    }

    /** Reads a shape's text, or throws {@link MalformedDataException}. */
    public static Shape parse(String text) {
        return ShapeText.parse(text);
    }

    static Shape enclosing(int levelsOut) {
        return new Shape(Kind.ENCLOSING, Integer.toString(levelsOut), List.of(), null);
    }

    public Kind kind() {
        return kind;
    }

    public List<Part> parts() {
        return parts;
    }

    /** Returns a value of this shape as text, or its bytes if they need a codec of the game's. */
    public String describe(byte[] value) {
        try {
            return ShapeTrees.describe(new ShapeTrees(List.of()).decode(ShapeCursor.at(this), value));
        } catch (UntranslatableException | MalformedDataException e) {
            return "0x" + new Bytes(value);
        }
    }

    String name() {
        return name;
    }

    Shape element() {
        return parts.get(0).shape();
    }

    public Shape with(List<Part> otherParts) {
        return new Shape(kind, name, otherParts, codec);
    }

    @SuppressWarnings("unchecked") // It is only given what it has read.
    Codec<Object> codec() {
        return (Codec<Object>) requireNonNull(codec);
    }

    /** Adds the game's codecs that take part in this, by name. A shape that was parsed has none. */
    void collectCodecs(Map<String, Codec<Object>> codecs) {
        if (kind == Kind.CUSTOM && codec != null) {
            codecs.put(name, codec());
        }
        parts.forEach(part -> part.shape().collectCodecs(codecs));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Shape that && toString().equals(that.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        String known = text;
        if (known == null) {
            known = ShapeText.of(this);
            text = known;
        }
        return known;
    }
}
