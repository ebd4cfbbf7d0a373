package dev.replicheck.runtime.internal.record;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readId;
import static dev.replicheck.runtime.internal.codec.Parts.readList;
import static dev.replicheck.runtime.internal.codec.Parts.readStrings;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.ShapedValue;
import java.util.List;

/**
 * An entity's durable calls, as a section of its record and in a handover: a {@code u8} format version, then these fields
 * as values are encoded. An entity with none has no section.
 *
 * @param despawning whether the entity goes once the rest is empty
 */
public record CallsSection(boolean despawning, List<SentCall> sent, List<KeptAnswer> answers) {
    public static final String NAME = "calls";
    public static final CallsSection EMPTY = new CallsSection(false, List.of(), List.of());

    private static final int FORMAT_VERSION = 1;

    /**
     * A call of the entity's that has no outcome yet.
     *
     * @param names of the field that it was made with: first the current one, then former ones
     */
    public record SentCall(EntityId target, long number, List<String> names, ShapedValue argument) {}

    /** The answer to a call to the entity, which its sender may ask for again. */
    public record KeptAnswer(EntityId sender, long number, Answer answer) {}

    public byte[] encode() {
        if (!despawning && sent.isEmpty() && answers.isEmpty()) {
            return Bytes.NONE;
        }
        ByteWriter out = new ByteWriter();
        putTagged(out, FORMAT_VERSION, despawning);
        put(out, each(sent, (to, call) -> put(to, call.target, call.number, call.names, call.argument)));
        put(out, each(answers, (to, kept) -> put(to, kept.sender, kept.number, kept.answer)));
        return out.toByteArray();
    }

    /** Reads a section whole, or throws {@link MalformedDataException}. */
    public static CallsSection decode(byte[] bytes) {
        if (bytes.length == 0) {
            return EMPTY;
        }
        ByteReader in = new ByteReader(bytes);
        int version = Byte.toUnsignedInt(in.readByte());
        if (version != FORMAT_VERSION) {
            throw new MalformedDataException("The saved durable calls have format version " + version
                    + ", and this release reads " + FORMAT_VERSION);
        }
        CallsSection section = new CallsSection(
                in.readBoolean(),
                readList(in, it -> new SentCall(readId(it), it.readLong(), readStrings(it), ShapedValue.read(it))),
                readList(in, it -> new KeptAnswer(readId(it), it.readLong(), Answer.read(it))));
        in.requireEnd();
        return section;
    }
}
