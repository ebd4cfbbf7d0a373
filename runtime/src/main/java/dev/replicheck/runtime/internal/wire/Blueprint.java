package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.readList;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import dev.replicheck.runtime.internal.codec.ValueType;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** What a node needs to build a copy of an entity: its name and its components, in order. */
public record Blueprint(String name, List<Part> parts) implements Writable {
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
        int start = out.size();
        write(out);
        if (out.size() - start > ValueType.MAX_BYTES) {
            Part largest = Collections.max(parts, Comparator.comparingInt(part -> part.settings.length));
            throw new ValueTooLargeException("'" + name + "' cannot be spawned: its plain settings pass the limit of"
                    + " 65,535 bytes, and those of " + largest.type + " take " + largest.settings.length);
        }
        return out.toByteArray();
    }

    public static int[] fingerprints(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        int[] fingerprints = new int[in.readCount()];
        for (int i = 0; i < fingerprints.length; i++) {
            fingerprints[i] = in.readInt();
        }
        return fingerprints;
    }

    /** Returns whether two encoded blueprints differ in their declarations at most. */
    public static boolean sameComponents(byte[] one, byte[] other) {
        int oneStart = one.length - afterFingerprints(one).remaining();
        int otherStart = other.length - afterFingerprints(other).remaining();
        return Arrays.equals(one, oneStart, one.length, other, otherStart, other.length);
    }

    public static Blueprint decode(byte[] bytes) {
        ByteReader in = afterFingerprints(bytes);
        Blueprint blueprint = read(in);
        in.requireEnd();
        return blueprint;
    }

    /** Returns the name in an encoded blueprint. */
    public static String nameIn(byte[] bytes) {
        return afterFingerprints(bytes).readString();
    }

    @Override
    public void write(ByteWriter out) {
        put(out, name, each(parts, (to, part) -> put(to, part.type, part.chunk, part.settings)));
    }

    public static Blueprint read(ByteReader in) {
        return new Blueprint(
                in.readString(), readList(in, it -> new Part(it.readString(), it.readString(), it.readBytes())));
    }

    private static ByteReader afterFingerprints(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        for (int left = in.readCount(); left > 0; left--) {
            in.readInt();
        }
        return in;
    }
}
