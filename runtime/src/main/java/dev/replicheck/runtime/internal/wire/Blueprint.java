package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.internal.codec.ValueType;
import java.util.List;

/** What a node needs to build a copy of an entity: its name and its components, in order. */
public record Blueprint(String name, List<Part> parts) {
    private static final ValueType<Blueprint> TYPE =
            new ValueType<>(Blueprint.class, "Blueprint", Codec.of(Blueprint::write, Blueprint::read), false, false);

    /**
     * One component.
     *
     * @param chunk the name of its explicit chunk, or empty
     * @param settings its reflected configuration, or empty
     */
    public record Part(String type, String chunk, byte[] settings) {}

    public byte[] encode() {
        return TYPE.encode(this);
    }

    public static Blueprint decode(byte[] bytes) {
        return TYPE.decode(bytes);
    }

    public void write(ByteWriter bytes) {
        new WireWriter(bytes)
                .put(name)
                .putAll(parts, (out, part) -> out.put(part.type).put(part.chunk).put(part.settings));
    }

    public static Blueprint read(ByteReader in) {
        return new Blueprint(
                in.readString(),
                WireReader.list(in, part -> new Part(part.readString(), part.readString(), part.readBytes())));
    }
}
