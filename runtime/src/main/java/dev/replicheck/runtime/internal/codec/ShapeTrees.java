package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.MalformedDataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads and writes values by their shapes alone. In the tree of a value, a built-in type is itself, a constant is its
 * name, a custom type is its bytes, and a list or record is a list of its parts.
 */
final class ShapeTrees {
    private final Map<String, Codec<Object>> customCodecs = new HashMap<>();

    /** Only a custom type's codec can tell where its bytes end, so one of {@code shapes} must have that. */
    ShapeTrees(List<Shape> shapes) {
        for (Shape shape : shapes) {
            shape.collectCodecs(customCodecs);
        }
    }

    Object decode(ShapeCursor at, byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        Object tree = read(at, in);
        in.requireEnd();
        return tree;
    }

    Object read(ShapeCursor at, ByteReader in) {
        return switch (at.kind()) {
            case BUILT_IN -> at.shape().codec().read(in);
            case ENUM -> in.readString();
            case LIST -> readList(at, in);
            case RECORD -> {
                List<Object> components = new ArrayList<>();
                for (int i = 0; i < at.parts().size(); i++) {
                    components.add(read(at.part(i), in));
                }
                yield components;
            }
            case CUSTOM, ENCLOSING, UNKNOWN -> readCustom(at.shape(), in);
        };
    }

    static byte[] encode(ShapeCursor at, Object tree) {
        ByteWriter out = new ByteWriter();
        write(at, tree, out);
        return out.toByteArray();
    }

    static String describe(Object tree) {
        if (tree instanceof List<?> parts) {
            return parts.stream().map(ShapeTrees::describe).toList().toString();
        }
        return tree instanceof byte[] bytes ? "0x" + new Bytes(bytes) : tree.toString();
    }

    /** Returns what stands for a record's component that the writer did not have. */
    static Object zero(ShapeCursor at) {
        if (at.kind() == Shape.Kind.BUILT_IN) {
            return ((BuiltInCodec) at.shape().codec()).zero();
        }
        if (at.kind() == Shape.Kind.ENUM && !at.parts().isEmpty()) {
            return at.parts().get(0).name();
        }
        if (at.kind() != Shape.Kind.LIST && at.kind() != Shape.Kind.RECORD) {
            throw new UntranslatableException("no " + at.shape() + " can be made up");
        }
        List<Object> parts = new ArrayList<>();
        for (int i = 0; at.kind() == Shape.Kind.RECORD && i < at.parts().size(); i++) {
            parts.add(zero(at.part(i)));
        }
        return parts;
    }

    private static void write(ShapeCursor at, Object tree, ByteWriter out) {
        switch (at.kind()) {
            case BUILT_IN -> at.shape().codec().write(tree, out);
            case ENUM -> out.writeString((String) tree);
            case LIST -> {
                out.writeVarLong(((List<?>) tree).size());
                for (Object element : (List<?>) tree) {
                    int before = out.size();
                    write(at.part(0), element, out);
                    if (out.size() == before) {
                        out.writeByte(0);
                    }
                }
            }
            case RECORD -> {
                for (int i = 0; i < at.parts().size(); i++) {
                    write(at.part(i), ((List<?>) tree).get(i), out);
                }
            }
            case CUSTOM, ENCLOSING, UNKNOWN -> out.writeRaw((byte[]) tree);
        }
    }

    private List<Object> readList(ShapeCursor at, ByteReader in) {
        List<Object> elements = new ArrayList<>();
        for (int left = in.readCount(); left > 0; left--) {
            int before = in.remaining();
            elements.add(read(at.part(0), in));
            if (in.remaining() == before) {
                in.readByte();
            }
        }
        return elements;
    }

    private byte[] readCustom(Shape shape, ByteReader in) {
        Codec<Object> codec = customCodecs.get(shape.name());
        if (codec == null) {
            throw new UntranslatableException("this build cannot read a " + shape);
        }
        ByteWriter out = new ByteWriter();
        try {
            codec.write(codec.read(in), out);
        } catch (RuntimeException e) {
            throw new MalformedDataException("Not a valid " + shape + ": " + e, e);
        }
        return out.toByteArray();
    }
}
