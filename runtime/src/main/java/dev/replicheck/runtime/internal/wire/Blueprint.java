package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import java.util.Arrays;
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

    /** Returns this as it is sent: after the fingerprints of the declarations that the entity's state is in. */
    public byte[] encode(int... fingerprints) {
        ByteWriter out = new ByteWriter();
        out.writeVarLong(fingerprints.length);
        for (int fingerprint : fingerprints) {
            out.writeInt(fingerprint);
        }
        out.writeRaw(TYPE.encode(this));
        return out.toByteArray();
    }

    public static int[] fingerprints(byte[] bytes) {
        return readFingerprints(new ByteReader(bytes));
    }

    /** Returns whether two encoded blueprints differ in their declarations at most. */
    public static boolean sameComponents(byte[] one, byte[] other) {
        return Arrays.equals(withoutFingerprints(one), withoutFingerprints(other));
    }

    public static Blueprint decode(byte[] bytes) {
        return TYPE.decode(withoutFingerprints(bytes));
    }

    private static byte[] withoutFingerprints(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        readFingerprints(in);
        return in.readRaw(in.remaining());
    }

    private static int[] readFingerprints(ByteReader in) {
        int[] fingerprints = new int[in.readCount()];
        for (int i = 0; i < fingerprints.length; i++) {
            fingerprints[i] = in.readInt();
        }
        return fingerprints;
    }
}
