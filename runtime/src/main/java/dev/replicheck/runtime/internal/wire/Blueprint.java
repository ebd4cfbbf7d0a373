package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import java.util.List;

/** What a node needs to build a copy of an entity: its name and its components, in order. */
public record Blueprint(String name, List<Part> parts) {
    private static final ValueType<Blueprint> TYPE = ValueTypes.derived(Blueprint.class);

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
}
