package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Shape.Kind;
import dev.replicheck.runtime.internal.codec.Shape.Part;
import java.util.ArrayList;
import java.util.List;

/** Writes and reads the text of a {@link Shape}. The text may come from a hostile client. */
final class ShapeText {
    // A type has up to 32 levels of records, and lists between them.
    private static final int MAX_LEVELS = 4 * ByteReader.MAX_DEPTH;

    private final String text;
    private int position;

    private ShapeText(String text) {
        this.text = text;
    }

    static String of(Shape shape) {
        return append(shape, new StringBuilder()).toString();
    }

    static Shape parse(String text) {
        ShapeText reader = new ShapeText(text);
        Shape shape = reader.shape(0, 0);
        reader.skipSpaces();
        if (reader.position < text.length()) {
            throw reader.expected("its end");
        }
        return shape;
    }

    private static StringBuilder append(Shape shape, StringBuilder out) {
        return switch (shape.kind()) {
            case BUILT_IN, UNKNOWN -> out.append(shape.name());
            case LIST -> append(shape.element(), out.append("List<")).append('>');
            case ENUM -> appendWithParts(shape, out.append("enum "));
            case RECORD -> appendWithParts(shape, out);
            case ENCLOSING -> out.append('^').append(shape.name());
            case CUSTOM -> out.append("custom(").append(shape.name()).append(')');
        };
    }

    private static StringBuilder appendWithParts(Shape shape, StringBuilder out) {
        out.append(shape.name()).append('(');
        String separator = "";
        for (Part part : shape.parts()) {
            out.append(separator).append(part.carried() ? "~" : "").append(part.name());
            for (String former : part.formerly()) {
                out.append('/').append(former);
            }
            if (shape.kind() == Kind.RECORD) {
                append(part.shape(), out.append(": "));
            }
            separator = ", ";
        }
        return out.append(')');
    }

    private Shape shape(int level, int records) {
        if (level > MAX_LEVELS) {
            throw new MalformedDataException("A shape is nested more than " + MAX_LEVELS + " levels deep");
        }
        if (accept('?')) {
            return Shape.UNKNOWN;
        }
        if (accept('^')) {
            String digits = word();
            if (!digits.matches("[0-9]{1,3}") || Integer.parseInt(digits) >= records) {
                throw expected("the number of an enclosing record");
            }
            return Shape.enclosing(Integer.parseInt(digits));
        }
        String name = word();
        if (name.equals("enum")) {
            name = word();
            require('(');
            return new Shape(Kind.ENUM, name, parts(false, level, records), null);
        }
        if (name.equals("List") && accept('<')) {
            Shape element = shape(level + 1, records);
            require('>');
            return Shape.listOf(element);
        }
        if (!accept('(')) {
            Shape builtIn = BuiltInCodec.shapeNamed(name);
            if (builtIn == null) {
                throw expected("a built-in type instead of " + name);
            }
            return builtIn;
        }
        if (!name.equals("custom")) {
            return Shape.record(name, parts(true, level, records));
        }
        int start = position;
        position = Math.max(start, text.indexOf(')', start));
        name = text.substring(start, position);
        require(')');
        return Shape.custom(name, null);
    }

    private List<Part> parts(boolean shaped, int level, int records) {
        List<Part> parts = new ArrayList<>();
        while (!accept(')')) {
            if (!parts.isEmpty()) {
                require(',');
            }
            boolean carried = accept('~');
            String name = word();
            List<String> formerly = new ArrayList<>();
            while (accept('/')) {
                formerly.add(word());
            }
            if (shaped) {
                require(':');
            }
            parts.add(new Part(name, formerly, carried, shaped ? shape(level + 1, records + 1) : Shape.UNKNOWN));
        }
        return parts;
    }

    private String word() {
        skipSpaces();
        int start = position;
        while (position < text.length() && Character.isJavaIdentifierPart(text.codePointAt(position))) {
            position += Character.charCount(text.codePointAt(position));
        }
        if (position == start) {
            throw expected("a name");
        }
        return text.substring(start, position);
    }

    private boolean accept(char mark) {
        skipSpaces();
        boolean there = position < text.length() && text.charAt(position) == mark;
        position += there ? 1 : 0;
        return there;
    }

    private void require(char mark) {
        if (!accept(mark)) {
            throw expected("'" + mark + "'");
        }
    }

    private void skipSpaces() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
    }

    private MalformedDataException expected(String what) {
        return new MalformedDataException("Expected " + what + " after " + position + " characters of the shape '"
                + (text.length() > 200 ? text.substring(0, 200) + "..." : text) + "'");
    }
}
